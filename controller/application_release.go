package controller

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/delivery"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/probe"
	"github.com/lateen-dev/lateen/internal/rollout"
)

// releaseRetry is how soon a release goes on after an error. A growing delay would starve its probes.
const releaseRetry = 500 * time.Millisecond

func (c *core) registerReleases() (err error) {
	c.releaseMetrics, err = rollout.NewMetrics(c.Registry, func() (all []*rollout.Keeper) {
		for _, app := range c.applications.all() {
			all = append(all, app.releases)
		}
		return all
	})
	return err
}

func (a *application) newKeeper() *rollout.Keeper {
	return rollout.NewKeeper(rollout.Options{
		Owner: a.name, Metrics: a.releaseMetrics, Wake: a.wake,
		Probes: probe.Deps{
			Objects: delivery.Untracked(a.deliveries.Cluster, nil, a.warn), Network: a.deliveries.Network,
			Namespace: a.name.Namespace, Observe: a.deliveries.ObserveProbe,
		},
		Notify: func() {
			if run := a.watched.Load(); run != nil {
				if steps := run.engine.Load(); steps != nil {
					steps.Notify(rollout.WatchKey)
				}
			}
		},
		Event: func(warning bool, reason, message string) {
			if warning {
				a.event(corev1.EventTypeWarning, reason, message)
			} else {
				a.event(corev1.EventTypeNormal, reason, message)
			}
		},
	})
}

// runID tells a run from a restart of it, which has the same key.
func runID(key string, progress v1alpha1.Progress) string {
	return key + "@" + strconv.FormatInt(progress.StartTime.Unix(), 10)
}

func (a *application) situation() rollout.Situation {
	stored := cmp.Or(a.status.Load().Workflow, &v1beta1.WorkflowStatus{})
	return rollout.Situation{
		Run: runID(stored.AppRevision, stored.Progress), Progress: stored.Progress, Resting: a.run == nil,
		Deleting: a.object.DeletionTimestamp != nil, Orphaning: a.orphaned.Load(),
	}
}

// releaseLedger returns the run's ledger or, while a refused spec keeps the run at rest, one like it.
func (a *application) releaseLedger() *apply.Ledger {
	if a.run != nil {
		return a.run.ledger
	}
	app := a.current()
	policies, _ := policy.ResourcesOf(app) // those that are sound must hold
	return a.deliveries.Cluster.Open(apply.Owner{
		NamespacedName: a.name, UID: a.uid(), Generation: app.Generation, Policies: policies, Warn: a.warn,
		RunKey: cmp.Or(app.Status.Workflow, &v1beta1.WorkflowStatus{}).AppRevision, Revision: cmp.Or(app.Status.LatestRevision, &v1beta1.Revision{}).Name,
	}, app.Status.AppliedResources)
}

// tendReleases moves the releases on, whatever the rest of the pass has come to: a probe must be
// able to abort one while its step is suspended, finished or refused.
func (a *application) tendReleases(ctx context.Context) time.Time {
	// A run's releases were read before its steps, and a step that opens one asks for a pass.
	if a.run != nil && !a.releases.HasWork() {
		return time.Time{}
	}
	wakeAt, err := a.releases.Advance(ctx, a.releaseLedger(), a.situation())
	if err != nil {
		if !isOvertaken(err) && ctx.Err() == nil {
			a.warn(err.Error())
		}
		wakeAt = earliest(wakeAt, time.Now().Add(releaseRetry))
	}
	if a.run != nil && a.run.execution != nil {
		a.withdrawGates(a.run.execution.run)
	}
	return wakeAt
}

// withdrawGates lets go of the steps that wait for an answer which their release no longer wants.
func (a *application) withdrawGates(run *engine.Run) {
	before := run.Progress()
	after, withdrawn := before.DeepCopy(), false
	eachStep(after, func(step *v1alpha1.StepStatus) {
		if a.releases.HasWithdrawn(*step) {
			step.Phase, withdrawn = v1alpha1.StepRunning, true
		}
	})
	if withdrawn {
		run.Merge(before, *after)
		a.wake()
	}
}

// closeReleases lifts what releases have put on objects that may outlive a deleted Application.
// What its authors are no longer allowed to lift must not keep it from going.
func (a *application) closeReleases(ctx context.Context) (closed bool, wakeAt time.Time, err error) {
	wakeAt, err = a.releases.Advance(ctx, a.remains, a.situation())
	if apierrors.IsForbidden(err) {
		a.warn(fmt.Sprintf("a release is left as it is: %v", err))
		return true, wakeAt, nil
	}
	return err == nil && !a.releases.IsOpen(), wakeAt, err
}

// wasRolledBack reports whether a run has ended by restoring an earlier revision, which is then kept in its state.
func wasRolledBack(progress v1alpha1.Progress) bool {
	isRolledBack := func(step v1alpha1.StepStatus) bool { return step.Reason == v1alpha1.ReasonRolledBack }
	return slices.ContainsFunc(progress.Steps, func(top v1alpha1.TopStepStatus) bool {
		return isRolledBack(top.StepStatus) || slices.ContainsFunc(top.SubSteps, isRolledBack)
	})
}
