package controller

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
	"github.com/lateen-dev/lateen/internal/revision"
	"github.com/lateen-dev/lateen/internal/rollout"
)

// minResync is the least that an Application's own reconcile-interval may ask for.
const minResync = 10 * time.Second

// application is the session of an Application.
type application struct {
	record[v1beta1.ApplicationStatus]
	// spec is that of specGeneration.
	spec           v1beta1.ApplicationSpec
	specGeneration int64

	aim aim
	// run is nil until a run has been started or reopened.
	run *appRun
	// retiring is a run that was stopped, and may still have attempts in flight.
	retiring *engine.Run
	// remains is the ledger of an Application that is being deleted.
	remains  *apply.Ledger
	resyncAt time.Time
	// uncredited are authors whom a step waits to see recorded.
	uncredited atomic.Pointer[identity.Authors]
	releases   *rollout.Keeper

	// Watches read watched and the two that follow, and set the rest.
	watched                           atomic.Pointer[appRun]
	followsLibrary, followsReferences atomic.Bool
	outdated                          atomic.Bool
	objectsChanged                    atomic.Bool
	orphaned                          atomic.Bool
}

func (c *core) newApplication(object *clusters.Object) *application {
	a := &application{}
	a.open(c, object)
	a.releases = a.newKeeper()
	return a
}

func (a *application) phase() string { return cmp.Or(string(a.status.Load().Phase), "-") }

func (a *application) wake() { a.applications.wake(a.name) }

// reconsider has the next pass choose the revision again.
func (a *application) reconsider() {
	a.outdated.Store(true)
	a.wake()
}

func (a *application) stop() (idle bool) {
	if a.run != nil {
		if steps := a.run.engine.Load(); steps != nil {
			steps.Stop()
			a.retiring = steps
		}
		a.run = nil
		a.watched.Store(nil)
	}
	if a.retiring != nil && a.retiring.Idle() {
		a.retiring = nil
	}
	return a.retiring == nil
}

// current returns the Application as it was last read or written.
func (a *application) current() *v1beta1.Application {
	return &v1beta1.Application{TypeMeta: a.object.TypeMeta, ObjectMeta: withoutRecord(a.object.ObjectMeta), Spec: a.spec, Status: *a.status.Load()}
}

// isOurs is false for an Application that is paused, frozen by the vela CLI, or another controller's.
func (a *application) isOurs() bool {
	required := a.object.Annotations[oam.AnnotationRequireVersion]
	return a.object.Labels[oam.LabelPause] != "true" && (required == "" || required == a.Version)
}

func (a *application) pass(ctx context.Context, object *clusters.Object) (wakeAt time.Time, err error) {
	if err := a.read(object); err != nil {
		return wakeAt, err
	}
	if ctx, err = a.act(ctx); err != nil {
		return wakeAt, err
	}
	switch {
	case !a.isOurs():
		a.stop()
		a.aim = aim{}
		return wakeAt, nil
	case object.DeletionTimestamp != nil:
		return a.dismantle(ctx)
	}
	if now := time.Now(); !now.Before(a.resyncAt) {
		a.resyncAt = now.Add(a.resyncPeriod())
		if a.followsLibrary.Load() { // nothing watches what ref-objects copies
			a.outdated.Store(true)
		}
	}
	if wakeAt, err = a.deliver(ctx); err != nil {
		a.reportFault(ctx, err)
	}
	if releaseAt := a.tendReleases(ctx); !releaseAt.IsZero() {
		a.applications.queue.AddAfter(a.name, time.Until(releaseAt)) // even if the pass has failed
	}
	return earliest(wakeAt, a.resyncAt), err
}

func (a *application) read(object *clusters.Object) error {
	before, inDoubt := a.status.Load().Workflow, a.unconfirmed != nil
	edited, err := a.refresh(object)
	if err != nil {
		return err
	}
	switch {
	case a.run == nil:
	case edited && inDoubt: // nobody knows which status was edited, so there is no difference to take
		a.stop()
	case edited:
		a.obey(before, a.status.Load().Workflow)
	case a.status.Load().LatestRevision != nil: // perhaps by a write whose reply was lost
		a.run.unstored = false
	}
	if object.Generation != a.specGeneration {
		var decoded struct {
			Spec v1beta1.ApplicationSpec `json:"spec"`
		}
		if err := object.Decode(&decoded); err != nil {
			return err
		}
		a.spec, a.specGeneration = decoded.Spec, object.Generation
	}
	return nil
}

// obey takes an edit of the run's status as a command. For any edit but that of a run under way,
// it is enough to start again from what is now stored.
func (a *application) obey(before, after *v1beta1.WorkflowStatus) {
	switch run := a.run; {
	case run.unstored:
	case before == nil || after == nil || before.AppRevision != after.AppRevision:
		a.stop()
	case run.execution != nil:
		run.execution.run.Merge(before.Progress, after.Progress)
	case !after.Finished:
		a.stop()
	}
}

func (a *application) resyncPeriod() time.Duration {
	if own, err := time.ParseDuration(a.object.Annotations[oam.AnnotationReconcileInterval]); err == nil && own >= minResync {
		return own
	}
	return a.Resync
}

// deliver takes the Application from its spec to a running workflow, and looks after what that leaves.
func (a *application) deliver(ctx context.Context) (wakeAt time.Time, err error) {
	if err := a.creditEarlier(ctx); err != nil {
		return wakeAt, err
	}
	if err := a.takeAim(ctx); err != nil {
		return wakeAt, err
	}
	if a.aim.refusal != nil {
		return a.refuse(ctx)
	}
	restartAt, err := a.schedule(ctx)
	if err != nil {
		return wakeAt, err
	}
	if a.needsNewRun(restartAt) {
		if err := a.supersede(ctx); err != nil || !a.stop() {
			return wakeAt, err
		}
		if err := a.startRun(ctx); err != nil {
			return wakeAt, err
		} else if a.aim.refusal != nil {
			return a.refuse(ctx)
		}
	} else if a.run == nil {
		if !a.stop() {
			return wakeAt, nil
		}
		if err := a.reopenRun(ctx); err != nil {
			return wakeAt, err
		}
	}
	if err := a.releases.Sync(ctx, a.run.ledger); err != nil {
		return wakeAt, err
	}
	if a.run.execution != nil {
		if wakeAt, err = a.drive(ctx); err != nil || a.run.execution != nil {
			return wakeAt, err
		}
		if restartAt, err = a.schedule(ctx); err != nil {
			return wakeAt, err
		}
	}
	wakeAt, err = a.tend(ctx)
	return earliest(wakeAt, restartAt), err
}

func (a *application) needsNewRun(restartAt time.Time) bool {
	key := a.aim.choice.RunKey()
	if a.run != nil && a.run.unstored {
		return a.run.key != key
	}
	stored := a.status.Load().Workflow
	return stored == nil || !revision.SameRun(stored.AppRevision, key) || stored.Finished && !restartAt.IsZero() && !time.Now().Before(restartAt)
}

func (a *application) addFinalizer(ctx context.Context) error {
	if slices.Contains(a.object.Finalizers, oam.FinalizerApplication) {
		return nil
	}
	return a.patch(ctx, clusters.MetadataPatch{Finalizers: new(slices.Concat(a.object.Finalizers, []string{oam.FinalizerApplication}))})
}
