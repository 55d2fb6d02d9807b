package ui

import (
	"context"
	"maps"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// relistDelay paces the lists that follow a watch which has ended or failed. Rights and CRDs seldom change.
func relistDelay(err error) time.Duration {
	if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) {
		return 30 * time.Second
	}
	return 2 * time.Second
}

// feed follows the objects of one query, and keeps a T for each. Unlike an informer it says when
// it has lost the cluster or its rights, which the page must show.
type feed[T any] struct {
	client client.WithWatch
	list   client.ObjectList
	query  []client.ListOption
	keep   func(client.Object) T
	// wake is called after each change.
	wake func()

	mu    sync.Mutex
	items map[client.ObjectKey]T
	err   error
}

// start returns once the first list has been answered. The feed goes on until ctx ends.
func (f *feed[T]) start(ctx context.Context) *feed[T] {
	version, err := f.relist(ctx)
	go func() {
		for {
			if err == nil {
				err = f.watch(ctx, version)
			}
			if err != nil {
				f.change(func() { f.err = err })
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(relistDelay(err)):
				version, err = f.relist(ctx)
			}
		}
	}()
	return f
}

// current returns what was last seen, and why that may be out of date.
func (f *feed[T]) current() (map[client.ObjectKey]T, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return maps.Clone(f.items), f.err
}

func (f *feed[T]) change(edit func()) {
	f.mu.Lock()
	edit()
	f.mu.Unlock()
	f.wake()
}

func (f *feed[T]) relist(ctx context.Context) (version string, err error) {
	list, items := f.list.DeepCopyObject().(client.ObjectList), map[client.ObjectKey]T{}
	if err = f.client.List(ctx, list, f.query...); err == nil {
		err = meta.EachListItem(list, func(item runtime.Object) error {
			object := item.(client.Object)
			items[client.ObjectKeyFromObject(object)] = f.keep(object)
			return nil
		})
	}
	f.change(func() {
		if f.err = err; err == nil || apierrors.IsForbidden(err) {
			f.items = items
		}
	})
	return list.GetResourceVersion(), err
}

// watch returns nil when the server ends it, as it does from time to time.
func (f *feed[T]) watch(ctx context.Context, version string) error {
	options := (&client.ListOptions{}).ApplyOptions(f.query)
	options.Raw = options.AsListOptions()
	options.Raw.ResourceVersion = version
	watcher, err := f.client.Watch(ctx, f.list.DeepCopyObject().(client.ObjectList), options)
	if err != nil {
		return err
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		object, ok := event.Object.(client.Object)
		if !ok { // it has expired or broken, and the next list will tell which
			return nil
		}
		f.change(func() {
			if key := client.ObjectKeyFromObject(object); event.Type == watch.Deleted {
				delete(f.items, key)
			} else {
				f.items[key] = f.keep(object)
			}
		})
	}
	return nil
}

// named selects one object, in a way that a role with resourceNames allows.
func named(key client.ObjectKey) []client.ListOption {
	return []client.ListOption{client.InNamespace(key.Namespace), client.MatchingFields{"metadata.name": key.Name}}
}
