package controllers

import (
	"context"
	"sync"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/cache"
	"k8s.io/controller-manager/pkg/informerfactory"
	"k8s.io/kubernetes/pkg/controller/garbagecollector"

	"github.com/lateen-dev/lateen/internal/sandbox/queue"
)

const (
	collectorWorkers = 20

	// The bounds of the time between two looks for new kinds.
	minDiscoveryPause = 200 * time.Millisecond
	maxDiscoveryPause = 30 * time.Second
)

func newGarbageCollector(ctx context.Context, client kubernetes.Interface, metadataClient metadata.Interface, typed informers.SharedInformerFactory) (Loop, error) {
	untyped := metadatainformer.NewSharedInformerFactory(metadataClient, 0)
	mapper := restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(client.Discovery()))
	started := make(chan struct{})
	collector, err := garbagecollector.NewGarbageCollector(ctx, client, metadataClient, mapper,
		garbagecollector.DefaultIgnoredResources(), informerfactory.NewInformerFactory(typed, untyped), started)
	if err != nil {
		return nil, err
	}

	kinds := &pacedDiscovery{ServerResourcesInterface: client.Discovery(), done: ctx.Done(), changed: make(chan struct{}, 1)}
	crds := untyped.ForResource(apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions"))
	if err := queue.OnChange(crds.Informer(), kinds.wake); err != nil {
		return nil, err
	}

	return func(ctx context.Context) {
		untyped.Start(ctx.Done())
		defer untyped.Shutdown()
		close(started)

		var running sync.WaitGroup
		running.Go(func() { collector.Run(ctx, collectorWorkers, maxDiscoveryPause) })
		running.Go(func() { collector.Sync(ctx, kinds, minDiscoveryPause) })
		running.Wait()
	}, nil
}

// pacedDiscovery turns the collector's polling for new kinds into waiting. It
// answers at once after a CRD changes, and then ever more slowly: discovery
// shows a CRD only some time after the change.
type pacedDiscovery struct {
	discovery.ServerResourcesInterface
	done    <-chan struct{}
	changed chan struct{}
	pause   time.Duration
}

func (d *pacedDiscovery) wake(cache.ObjectName) {
	select {
	case d.changed <- struct{}{}:
	default:
	}
}

func (d *pacedDiscovery) ServerPreferredResources() ([]*metav1.APIResourceList, error) {
	select {
	case <-d.done:
		return nil, context.Canceled
	case <-d.changed:
		d.pause = 0
	case <-time.After(d.pause):
		d.pause = min(2*d.pause+minDiscoveryPause, maxDiscoveryPause)
	}
	return d.ServerResourcesInterface.ServerPreferredResources()
}
