package controller

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/kubevela/workflow/api/condition"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/identity"
	"github.com/lateen-dev/lateen/internal/policy"
)

// collectionPoll is the backstop for an object that is going, whose end a watch reports.
const collectionPoll = 3 * time.Second

// tend looks after what a finished run has left: drift, health, and all that is no longer wanted.
// If nothing has changed it renders nothing, and makes no request.
func (a *application) tend(ctx context.Context) (wakeAt time.Time, err error) {
	run, stored := a.run, a.status.Load()
	// A cancelled attempt may still be writing. It asks for a pass when it returns.
	if steps := run.engine.Load(); steps != nil && !steps.Idle() {
		return wakeAt, nil
	}
	defer a.metrics.TimeStage("state-keep")()
	run.engine.Store(nil)
	defer run.restSoon()
	a.objectsChanged.Store(false)
	if err := a.saveRevision(ctx); err != nil {
		return wakeAt, err
	}

	progress := stored.Workflow.Progress
	succeeded := progress.Phase == v1alpha1.RunSucceeded
	var driftErr, collectErr error
	var pending string
	var incomplete bool
	if succeeded {
		var lateErr error
		wakeAt, driftErr = run.ledger.KeepState(ctx)
		incomplete, lateErr = run.delivery.CatchUp(ctx)
		driftErr = errors.Join(driftErr, lateErr)
	} else if wasRolledBack(progress) {
		wakeAt, driftErr = run.ledger.KeepState(ctx)
	}
	applied := run.ledger.Applied()
	if err := errors.Join(run.ledger.Flush(ctx), run.ledger.Renumber(ctx, a.object.Generation)); err != nil {
		return wakeAt, err
	}
	collects := succeeded && !incomplete || progress.Phase == v1alpha1.RunFailed && run.release.Resources.Collection.ContinueOnFailure
	if collects && !a.releases.IsOpen() {
		pending, collectErr = run.ledger.Collect(ctx)
	}
	if collectErr == nil && pending == "" {
		collectErr = a.prune(ctx, progress.Phase)
	}

	status := a.statusOf(run, progress)
	status.Workflow, status.AppliedResources = stored.Workflow, applied
	if err := a.judge(ctx, status); err != nil {
		return wakeAt, err
	}
	a.showDrift(status, driftErr)
	if pending != "" {
		wakeAt = earliest(wakeAt, time.Now().Add(collectionPoll))
	}
	a.showCollection(status, pending, collectErr)
	if err := a.write(ctx, status); err != nil {
		return wakeAt, err
	}
	if !wakeAt.IsZero() { // a repair that is put off is not a failure to try again sooner
		driftErr = nil
	}
	if err := errors.Join(collectErr, driftErr); err != nil {
		return wakeAt, reportedError{err}
	}
	return wakeAt, nil
}

// restAfter is how long a finished run goes without a pass before it gives up what only makes passes quick.
const restAfter = 2 * time.Second

func (r *appRun) restSoon() {
	if r.resting == nil {
		r.resting = time.AfterFunc(restAfter, r.ledger.Rest)
	}
	r.resting.Reset(restAfter)
}

// tendUnderway keeps history within its limit while runs never end, and repairs drift while a
// run waits for a person.
func (a *application) tendUnderway(ctx context.Context) (wakeAt time.Time, err error) {
	run, stored := a.run, a.status.Load()
	if err := errors.Join(a.saveRevision(ctx), a.prune(ctx, v1alpha1.RunExecuting)); err != nil {
		return wakeAt, err
	}
	if !stored.Workflow.Suspend || !run.execution.run.Idle() {
		return wakeAt, nil
	}
	wakeAt, driftErr := run.ledger.KeepState(ctx)
	status := stored.DeepCopy()
	a.showDrift(status, driftErr)
	return wakeAt, a.write(ctx, status)
}

func (a *application) showDrift(status *v1beta1.ApplicationStatus, cause error) {
	if cause == nil {
		dropConditions(status, v1beta1.ConditionStateKeep)
	} else if !isOvertaken(cause) && status.GetCondition(v1beta1.ConditionStateKeep).Message != cause.Error() {
		status.SetConditions(fails(v1beta1.ConditionStateKeep, cause))
		a.event(corev1.EventTypeWarning, "FailedStateKeep", cause.Error())
	}
}

func (a *application) showCollection(status *v1beta1.ApplicationStatus, pending string, cause error) {
	var shown []condition.Condition
	switch {
	case cause != nil && !isOvertaken(cause):
		shown = []condition.Condition{fails(v1beta1.ConditionSynced, cause), fails(v1beta1.ConditionReady, cause)}
		if a.status.Load().GetCondition(v1beta1.ConditionSynced).Message != cause.Error() {
			a.event(corev1.EventTypeWarning, "FailedGC", cause.Error())
		}
	case pending != "":
		shown = []condition.Condition{condition.Deleting().WithMessage("Waiting for " + pending + " to be deleted")}
	}
	for _, c := range shown {
		// The status may have been built without it, and an unchanged condition keeps its time.
		if old := a.status.Load().GetCondition(c.Type); old.Equal(c) {
			c = old
		}
		status.SetConditions(c)
	}
}

// prune keeps the history within its limit, once for each phase of the run.
func (a *application) prune(ctx context.Context, phase v1alpha1.RunPhase) error {
	run := a.run
	if run.prunedAt == phase {
		return nil
	}
	limit := *a.RevisionLimit
	if own := run.release.Resources.Collection.ApplicationRevisionLimit; own != nil {
		limit = *own
	}
	if err := a.revisions.Prune(ctx, a.current(), run.release.Revision.Name, phase == v1alpha1.RunSucceeded, limit); err != nil {
		return err
	}
	err := run.ledger.Compact(ctx, func(name string) bool { return a.revisions.Exists(a.name.Namespace, name) })
	if err == nil && phase != v1alpha1.RunExecuting {
		err = run.ledger.PruneComponentRevisions(ctx, limit)
	}
	if err == nil {
		run.prunedAt = phase
	}
	return err
}

// dismantle removes or releases all of a deleted Application's objects, and then lets it go.
func (a *application) dismantle(ctx context.Context) (wakeAt time.Time, err error) {
	app := a.current()
	if !a.stop() || !slices.Contains(app.Finalizers, oam.FinalizerApplication) && !slices.Contains(app.Finalizers, oam.FinalizerOrphan) {
		return wakeAt, nil
	}
	if slices.Contains(app.Finalizers, oam.FinalizerOrphan) || slices.Contains(app.Finalizers, metav1.FinalizerOrphanDependents) {
		a.orphaned.Store(true)
	}
	if a.remains == nil {
		orphaned, err := a.revisions.Orphaned(ctx, app)
		if err := cmp.Or(err, a.deliveries.Cluster.Confirm(ctx, a.name)); err != nil {
			return wakeAt, err
		}
		a.orphaned.CompareAndSwap(false, orphaned)
		policies, _ := policy.ResourcesOf(app) // those that are sound must hold, and the rest never did
		a.remains = a.deliveries.Cluster.Open(apply.Owner{NamespacedName: a.name, UID: a.uid(), Generation: app.Generation, Policies: policies, Warn: a.warn}, app.Status.AppliedResources)
	}
	if closed, wakeAt, err := a.closeReleases(ctx); !closed {
		return wakeAt, err
	}
	pending, cause := a.remains.Dismantle(ctx, a.orphaned.Load())
	if cause = a.unblock(ctx, cause); pending == "" && cause == nil {
		if cause = a.revisions.DeleteAll(ctx, app); cause == nil {
			_, err := a.client.RemoveFinalizers(identity.Without(ctx), a.object, oam.FinalizerApplication, oam.FinalizerOrphan)
			a.wake() // to let go of the session
			return wakeAt, err
		}
	}
	status := app.Status.DeepCopy()
	status.Phase, status.ObservedGeneration = v1beta1.PhaseDeleting, app.Generation
	dropConditions(status, v1beta1.ConditionSynced)
	a.showCollection(status, pending, cause)
	return time.Now().Add(collectionPoll), errors.Join(cause, a.write(ctx, status))
}
