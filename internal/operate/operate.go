// Package operate gives commands to Applications and WorkflowRuns: suspend, resume, terminate,
// restart and rollback. All but the last are edits to a run's status, the ones that the vela
// CLI makes.
//
// An owner, here, is a *v1beta1.Application or a *v1alpha1.WorkflowRun.
package operate

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

var errNoRun = errors.New("the workflow has not started")

// ProgressOf returns the state of an owner's current run, or nil if none has started.
func ProgressOf(owner client.Object) *v1alpha1.Progress {
	switch owner := owner.(type) {
	case *v1beta1.Application:
		if owner.Status.Workflow != nil {
			return &owner.Status.Workflow.Progress
		}
	case *v1alpha1.WorkflowRun:
		if owner.Status.Phase != "" {
			return &owner.Status.Progress
		}
	}
	return nil
}

// Steps yields each step of a run, followed by its sub-steps. A nil run has none.
func Steps(run *v1alpha1.Progress) iter.Seq[*v1alpha1.StepStatus] {
	return func(yield func(*v1alpha1.StepStatus) bool) {
		for i := 0; run != nil && i < len(run.Steps); i++ {
			top := &run.Steps[i]
			if !yield(&top.StepStatus) {
				return
			}
			for j := range top.SubSteps {
				if !yield(&top.SubSteps[j]) {
					return
				}
			}
		}
	}
}

// FindStep returns the entry of a step or sub-step.
func FindStep(run *v1alpha1.Progress, name string) (*v1alpha1.StepStatus, error) {
	var names []string
	for step := range Steps(run) {
		if step.Name == name {
			return step, nil
		}
		names = append(names, step.Name)
	}
	return nil, fmt.Errorf("the workflow has reached no step %q, only [%s]", name, strings.Join(names, ", "))
}

// Apply makes an edit to the run of an owner that was just read, and reports whether that
// changed anything. It leaves the stored result in owner.
func Apply(ctx context.Context, c client.Client, owner client.Object, edit Edit) (changed bool, err error) {
	return patchStatus(ctx, c, owner, func() error {
		run := ProgressOf(owner)
		if run == nil {
			return errNoRun
		}
		return edit(run)
	})
}

// Restart drops an owner's run, so that the controller starts a new one.
func Restart(ctx context.Context, c client.Client, owner client.Object) error {
	_, err := patchStatus(ctx, c, owner, func() error {
		switch owner := owner.(type) {
		case *v1beta1.Application:
			owner.Status.Workflow = nil
		case *v1alpha1.WorkflowRun:
			owner.Status = v1alpha1.WorkflowRunStatus{}
		}
		return nil
	})
	return err
}

// RestartFrom runs a failed or succeeded step again, and then the steps that follow from it.
func RestartFrom(ctx context.Context, c client.Client, owner client.Object, step string) error {
	_, err := patchStatus(ctx, c, owner, func() error {
		run := ProgressOf(owner)
		if run == nil {
			return errNoRun
		}
		workflow, err := WorkflowOf(ctx, c, owner)
		if err != nil {
			return err
		}
		return Rewind(workflow, step)(run)
	})
	return err
}

// patchStatus stores what change does to owner's status.
func patchStatus(ctx context.Context, c client.Client, owner client.Object, change func() error) (changed bool, err error) {
	err = untilStored(ctx, c, owner, func() error {
		before := owner.DeepCopyObject().(client.Object)
		if err := change(); err != nil {
			return err
		}
		if changed = !equality.Semantic.DeepEqual(before, owner); !changed {
			return nil
		}
		return c.Status().Patch(ctx, owner, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	})
	return changed, err
}

// untilStored calls write, and again on a fresh read of object whenever it meets a conflict.
func untilStored(ctx context.Context, c client.Reader, object client.Object, write func() error) error {
	key, stale := client.ObjectKeyFromObject(object), false
	return retry.RetryOnConflict(wait.Backoff{Duration: 2 * time.Millisecond, Factor: 1.3, Jitter: 1, Steps: 20}, func() error {
		if stale {
			// Decoding over the old value would keep fields that the new one lacks.
			reflect.ValueOf(object).Elem().SetZero()
			if err := c.Get(ctx, key, object); err != nil {
				return err
			}
		}
		err := write()
		stale = apierrors.IsConflict(err)
		return err
	})
}
