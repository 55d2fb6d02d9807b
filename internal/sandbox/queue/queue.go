// Package queue is the work loop of the sandbox's own small controllers.
package queue

import (
	"context"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/klog/v2"
)

const (
	workers    = 4
	firstRetry = 20 * time.Millisecond
	lastRetry  = 10 * time.Second
)

// Queue syncs the objects of one informer as they change, and retries failures.
type Queue[T metav1.Object] struct {
	workqueue.TypedRateLimitingInterface[cache.ObjectName]
	store cache.Indexer
	sync  func(context.Context, T) error
}

// New returns a queue that calls sync with each added or changed object, which
// belongs to the informer's cache and must not be modified. It lasts as long as ctx.
func New[T metav1.Object](ctx context.Context, informer cache.SharedIndexInformer, sync func(context.Context, T) error) (*Queue[T], error) {
	backoff := workqueue.NewTypedItemExponentialFailureRateLimiter[cache.ObjectName](firstRetry, lastRetry)
	q := &Queue[T]{TypedRateLimitingInterface: workqueue.NewTypedRateLimitingQueue(backoff), store: informer.GetIndexer(), sync: sync}
	context.AfterFunc(ctx, q.ShutDown)
	return q, OnChange(informer, q.Add)
}

// Follow also syncs an object whenever one that it depends on changes in other.
// It must be called before the informers start. index names the relation.
func (q *Queue[T]) Follow(other cache.SharedInformer, index string, dependencies func(T) []cache.ObjectName) error {
	err := q.store.AddIndexers(cache.Indexers{index: func(object any) ([]string, error) {
		var keys []string
		for _, name := range dependencies(object.(T)) {
			keys = append(keys, name.String())
		}
		return keys, nil
	}})
	if err != nil {
		return err
	}
	return OnChange(other, func(changed cache.ObjectName) {
		dependents, _ := q.store.ByIndex(index, changed.String()) // fails only for an unknown index
		for _, dependent := range dependents {
			q.Add(cache.MetaObjectToName(dependent.(T)))
		}
	})
}

// OnChange calls changed for each object that is added, updated or deleted.
func OnChange(informer cache.SharedInformer, changed func(cache.ObjectName)) error {
	notify := func(object any) {
		if name, err := cache.DeletionHandlingObjectToName(object); err == nil {
			changed(name)
		}
	}
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    notify,
		UpdateFunc: func(_, object any) { notify(object) },
		DeleteFunc: notify,
	})
	return err
}

// Run works until the queue's context ends.
func (q *Queue[T]) Run(ctx context.Context) {
	var running sync.WaitGroup
	for range workers {
		running.Go(func() {
			for name, closed := q.Get(); !closed; name, closed = q.Get() {
				q.process(ctx, name)
			}
		})
	}
	running.Wait()
}

func (q *Queue[T]) process(ctx context.Context, name cache.ObjectName) {
	defer q.Done(name)
	object, exists, err := q.store.GetByKey(name.String())
	if exists && ctx.Err() == nil {
		err = q.sync(ctx, object.(T))
	}
	if err == nil {
		q.Forget(name)
		return
	}
	// These two only mean that the cache is behind.
	if !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
		klog.FromContext(ctx).Info("Will retry", "object", name, "reason", err)
	}
	q.AddRateLimited(name)
}
