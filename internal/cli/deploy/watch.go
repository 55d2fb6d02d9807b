package deploy

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

const (
	// settleTime is how long a status must stand to be called settled.
	settleTime = 300 * time.Millisecond
	// rewatchDelay paces the watches that replace one that the server has closed.
	rewatchDelay = time.Second
)

// ErrDeleted is returned by Watch when its object is gone.
var ErrDeleted = errors.New("it was deleted")

// Observer is shown each state of an owner, and once more with settled set if that state then
// stands for a moment. It ends the watch by returning true or an error.
type Observer func(owner client.Object, settled bool) (done bool, err error)

// Watch shows an Application or WorkflowRun to observe, as it is now and then at every change.
func Watch(ctx context.Context, c client.WithWatch, owner client.Object, observe Observer) error {
	for {
		done, err := watchOnce(ctx, c, owner, observe)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(rewatchDelay):
		}
	}
}

func watchOnce(ctx context.Context, c client.WithWatch, owner client.Object, observe Observer) (done bool, err error) {
	var list client.ObjectList = &v1beta1.ApplicationList{}
	if _, ok := owner.(*v1alpha1.WorkflowRun); ok {
		list = &v1alpha1.WorkflowRunList{}
	}
	watcher, err := c.Watch(ctx, list, client.InNamespace(owner.GetNamespace()), client.MatchingFields{"metadata.name": owner.GetName()})
	if err != nil {
		return false, err
	}
	defer watcher.Stop()
	// A watch says nothing of an object that went before it began.
	if err := c.Get(ctx, client.ObjectKeyFromObject(owner), owner.DeepCopyObject().(client.Object)); apierrors.IsNotFound(err) {
		return false, ErrDeleted
	} else if err != nil {
		return false, err
	}

	var latest client.Object
	var settled <-chan time.Time
	for !done && err == nil {
		select {
		case event := <-watcher.ResultChan():
			object, ok := event.Object.(client.Object)
			if !ok { // the watch has closed or expired
				return false, nil
			}
			if event.Type == watch.Deleted || object.GetUID() != owner.GetUID() {
				return false, ErrDeleted
			}
			latest, settled = object, time.After(settleTime)
			done, err = observe(latest, false)
		case <-settled:
			done, err = observe(latest, true)
		}
	}
	return done, err
}
