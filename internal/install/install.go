// Package install puts what Lateen needs into a cluster: the system namespace, the CRDs, the
// built-in definitions and the vela CLI's views.
package install

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/lateen-dev/lateen/api/crds"
	"github.com/lateen-dev/lateen/api/oam"
)

const (
	fieldManager = "lateen-install"
	timeout      = 2 * time.Minute
	// parallelism bounds the definitions of one kind that are being applied at once.
	parallelism = 8
)

// Options adjust an installation.
type Options struct {
	// SingleServer says that the cluster has one API server, as a sandbox does. That saves the
	// two seconds for which Kubernetes holds each creation of a new kind's objects, so that
	// other servers can learn of the kind.
	SingleServer bool
	// Kept is told of each definition or view that is left as it is, because someone else installed or
	// changed it. It may be called concurrently.
	Kept func(kind, name string)
}

// Install installs with the default Options.
func Install(ctx context.Context, config *rest.Config) error {
	return Options{}.Install(ctx, config)
}

// Install applies everything, and returns once the cluster serves it. It can be repeated.
func (o Options) Install(ctx context.Context, config *rest.Config) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	in, err := newInstaller(config, o)
	if err != nil {
		return err
	}
	kinds, err := crds.All()
	if err != nil {
		return err
	}
	builtin, err := builtinsByKind()
	if err != nil {
		return err
	}
	configMaps, err := views()
	if err != nil {
		return err
	}
	if _, err := in.core.Namespaces().Apply(ctx, corev1apply.Namespace(oam.SystemNamespace), metav1.ApplyOptions{FieldManager: fieldManager}); err != nil {
		return fmt.Errorf("install namespace %s: %w", oam.SystemNamespace, err)
	}

	resources := make([]schema.GroupVersionResource, len(kinds))
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error {
		return in.installDefinitions(groupCtx, corev1.SchemeGroupVersion.WithResource("configmaps"), configMaps)
	})
	for i, crd := range kinds {
		group.Go(func() error {
			kind, resource, err := in.installKind(groupCtx, crd)
			if err != nil {
				return fmt.Errorf("install CRD %s: %w", crd.GetName(), err)
			}
			resources[i] = resource
			return in.installDefinitions(groupCtx, resource, builtin[kind])
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return in.awaitDiscovery(ctx, resources)
}

type installer struct {
	Options
	core      corev1client.CoreV1Interface
	dynamic   dynamic.Interface
	discovery discovery.DiscoveryInterfaceWithContext
}

func newInstaller(config *rest.Config, opts Options) (*installer, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1 // the number of requests is small and fixed
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	in := &installer{Options: opts}
	if in.core, err = corev1client.NewForConfigAndClient(config, httpClient); err != nil {
		return nil, err
	}
	if in.dynamic, err = dynamic.NewForConfigAndClient(config, httpClient); err != nil {
		return nil, err
	}
	in.discovery, err = discovery.NewDiscoveryClientForConfigAndClient(config, httpClient)
	return in, err
}

// installDefinitions never forces: replacing a cluster's own webservice, say, would change
// what its Applications render.
func (in *installer) installDefinitions(ctx context.Context, resource schema.GroupVersionResource, all []*unstructured.Unstructured) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelism)
	for _, definition := range all {
		group.Go(func() error {
			_, err := in.dynamic.Resource(resource).Namespace(oam.SystemNamespace).
				Apply(ctx, definition.GetName(), definition, metav1.ApplyOptions{FieldManager: fieldManager})
			if err != nil && !apierrors.IsConflict(err) {
				return fmt.Errorf("install %s %s: %w", definition.GetKind(), definition.GetName(), err)
			}
			if err != nil && in.Kept != nil {
				in.Kept(definition.GetKind(), definition.GetName())
			}
			return nil
		})
	}
	return group.Wait()
}

// awaitDiscovery waits until clients that look kinds up by name can find every resource.
func (in *installer) awaitDiscovery(ctx context.Context, resources []schema.GroupVersionResource) error {
	err := poll(ctx, func(ctx context.Context) (bool, error) {
		_, lists, err := in.discovery.ServerGroupsAndResourcesWithContext(ctx)
		if err != nil && !discovery.IsGroupDiscoveryFailedError(err) { // another group's failure is not ours
			return false, err
		}
		served, err := discovery.GroupVersionResources(lists)
		return !slices.ContainsFunc(resources, func(r schema.GroupVersionResource) bool {
			_, ok := served[r]
			return !ok
		}), err
	})
	if err != nil {
		return fmt.Errorf("wait for the cluster to list the new kinds: %w", err)
	}
	return nil
}

func poll(ctx context.Context, done wait.ConditionWithContextFunc) error {
	delays := wait.Backoff{Duration: 20 * time.Millisecond, Factor: 1.3, Steps: 16}
	return delays.DelayFunc().Until(ctx, true, true, done)
}
