package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/tools/cache"
)

// Deployments are reported ready at once, but in this namespace only after startUp.
const (
	slowNamespace = "slow"
	startUp       = 3 * time.Second
)

// observer follows objects, and stands in for the Deployment controller.
type observer struct {
	ctx         context.Context
	client      dynamic.Interface
	informers   dynamicinformer.DynamicSharedInformerFactory
	deployments cache.Store

	mu sync.Mutex
	// starting counts the slow Deployments that are not ready, and overlapped is set once two were.
	starting   int
	overlapped bool
}

func observe(ctx context.Context, client dynamic.Interface) (*observer, error) {
	o := &observer{ctx: ctx, client: client, informers: dynamicinformer.NewDynamicSharedInformerFactory(client, 0)}
	_, err := o.informers.ForResource(deployments).Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: func(added any) { go o.rollOut(added.(*unstructured.Unstructured)) },
		UpdateFunc: func(before, after any) {
			if changed := after.(*unstructured.Unstructured); changed.GetGeneration() != before.(*unstructured.Unstructured).GetGeneration() {
				go o.rollOut(changed)
			}
		},
	})
	o.deployments = o.follow(deployments)
	return o, err
}

func (o *observer) follow(resource schema.GroupVersionResource) cache.Store {
	informer := o.informers.ForResource(resource).Informer()
	o.informers.Start(o.ctx.Done())
	o.informers.WaitForCacheSync(o.ctx.Done())
	return informer.GetStore()
}

func (o *observer) rollOut(deployment *unstructured.Unstructured) {
	if deployment.GetNamespace() == slowNamespace {
		o.mu.Lock()
		o.starting++
		o.overlapped = o.overlapped || o.starting > 1
		o.mu.Unlock()
		time.Sleep(startUp)
		o.mu.Lock()
		o.starting--
		o.mu.Unlock()
	}
	status := fmt.Appendf(nil, `{"status":{"observedGeneration":%d,"replicas":%[2]d,"updatedReplicas":%[2]d,"readyReplicas":%[2]d,"availableReplicas":%[2]d}}`,
		deployment.GetGeneration(), number(deployment, "spec", "replicas"))
	for o.ctx.Err() == nil {
		_, err := o.client.Resource(deployments).Namespace(deployment.GetNamespace()).
			Patch(o.ctx, deployment.GetName(), types.MergePatchType, status, metav1.PatchOptions{}, "status")
		if err == nil || apierrors.IsNotFound(err) {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (o *observer) hasOverlapped() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.overlapped
}

// in returns what a store holds of a namespace.
func in(store cache.Store, namespace string) (objects []*unstructured.Unstructured) {
	for _, item := range store.List() {
		if object := item.(*unstructured.Unstructured); object.GetNamespace() == namespace {
			objects = append(objects, object)
		}
	}
	return objects
}

// latest returns what a store holds of an object, or an empty one.
func latest(store cache.Store, object *unstructured.Unstructured) *unstructured.Unstructured {
	if item, exists, _ := store.Get(object); exists {
		return item.(*unstructured.Unstructured)
	}
	return &unstructured.Unstructured{}
}

func text(object *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(object.Object, path...)
	return value
}

func number(object *unstructured.Unstructured, path ...string) int64 {
	value, _, _ := unstructured.NestedInt64(object.Object, path...)
	return value
}
