package controller

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/delivery"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/runstore"
	"github.com/lateen-dev/lateen/steps"
)

// appRun is one run of an Application: its workflow, and afterwards what that has delivered.
type appRun struct {
	key      string
	release  *plan.Release
	ledger   *apply.Ledger
	delivery *delivery.Delivery
	// execution is nil once the run's end is stored.
	execution *execution
	// engine is the execution's, until its last attempt has returned. Watches read it.
	engine atomic.Pointer[engine.Run]

	resting *time.Timer
	// firstWrite is how long the revision took to store, which shows how busy the API server is.
	firstWrite time.Duration

	// unstored is set while the status knows nothing of the run.
	unstored bool
	// hasPolicies is set once the custom policies are applied.
	hasPolicies bool
	// prunedAt is the run's phase when old revisions were last pruned.
	prunedAt v1alpha1.RunPhase
}

func (a *application) openRun(applied []v1beta1.AppliedResource) *appRun {
	choice := a.aim.choice
	run := &appRun{key: choice.RunKey(), release: choice.Plan.As(choice.Revision, a.clusterVersion)}
	run.ledger = a.deliveries.Cluster.Open(apply.Owner{
		NamespacedName: a.name, UID: a.uid(), Generation: a.object.Generation, Policies: choice.Plan.Resources, Warn: a.warn,
		RunKey: run.key, Revision: choice.Revision.Name, PublishVersion: choice.Plan.PublishVersion(), Held: a.releases.Holds,
	}, applied)
	run.delivery = delivery.New(a.deliveries, run.release, run.ledger, a.warn)
	return run
}

func (a *application) adopt(run *appRun) {
	a.run = run
	a.watched.Store(run)
}

// supersede records on its revision that a run was cut short by a newer one.
func (a *application) supersede(ctx context.Context) error {
	status := a.status.Load()
	if a.run != nil && a.run.execution != nil {
		// A Job that the run has seen end must not be run again by the next.
		if err := a.run.ledger.Flush(ctx); err != nil {
			return err
		}
	}
	if a.retiring != nil || status.Workflow == nil || status.Workflow.Finished || status.LatestRevision == nil {
		return nil
	}
	ended := *status.Workflow
	ended.Progress = cutShort(ended.Progress, v1alpha1.RunTerminated, v1alpha1.ReasonTerminate, "a newer run has taken its place")
	if a.run != nil {
		a.run.execution.endTrace(ctx, ended.Progress)
	}
	return a.revisions.RecordRun(ctx, a.name.Namespace, status.LatestRevision.Name, v1beta1.ApplicationRevisionStatus{Workflow: &ended})
}

// startRun checks the chosen revision, and only then stores it and begins its run.
func (a *application) startRun(ctx context.Context) error {
	if err := a.deliveries.Cluster.Confirm(ctx, a.name); err != nil {
		return err
	}
	choice, run := a.aim.choice, a.openRun(nil)
	var report *preflight.Report
	err := choice.LoadReferences(ctx)
	if err == nil {
		a.loadPackages()
		report, err = preflight.Application(ctx, a.deliveries.Tools, run.release)
	}
	if err == nil {
		err = a.checkClusters(report)
	}
	if isTransient(err) {
		return err
	} else if err != nil {
		a.reject(v1beta1.ConditionRender, err)
		return nil
	}
	if err := a.addFinalizer(ctx); err != nil {
		return err
	}
	began := time.Now()
	if err := a.saveRevision(ctx); err != nil {
		return err
	}
	run.firstWrite = time.Since(began)
	if err := run.delivery.Expect(report); err != nil {
		return err
	}

	previous := cmp.Or(a.status.Load().Workflow, &v1beta1.WorkflowStatus{})
	store := runstore.New(a.client, a.object, previous.ContextBackend)
	memory, begun := freshMemory(), v1alpha1.Progress{Phase: v1alpha1.RunExecuting, StartTime: metav1.Now()}
	// What an earlier run delivered must not change while the status still vouches for it. A first
	// run has no such duty, and saves the write.
	if run.unstored = a.status.Load().LatestRevision == nil; !run.unstored {
		// The earlier run's context stays until this has landed, as a revert would take that run up again.
		begun.ContextBackend = previous.ContextBackend
		status := a.statusOf(run, begun)
		status.Services, status.AppliedResources = nil, nil
		status.WorkflowRestartScheduledAt = stillToCome(status.WorkflowRestartScheduledAt)
		if err := a.write(ctx, status); err != nil {
			return err
		}
	}
	a.forgetWarnings()
	for _, warning := range report.Warnings {
		a.warn(warning)
	}
	a.metrics.RunsStarted.Inc()
	a.execute(run, begun, memory, store)
	return nil
}

func (a *application) saveRevision(ctx context.Context) error {
	err := a.revisions.Save(ctx, a.aim.choice)
	if err != nil { // the name may be taken by now
		a.outdated.Store(true)
		return stageError{v1beta1.ConditionRevision, v1beta1.PhaseRendering, err}
	}
	return nil
}

// reopenRun takes up the run that the status holds.
func (a *application) reopenRun(ctx context.Context) error {
	if err := a.deliveries.Cluster.Confirm(ctx, a.name); err != nil {
		return err
	}
	status := a.status.Load()
	run := a.openRun(status.AppliedResources)
	if err := a.addFinalizer(ctx); err != nil {
		return err
	}
	if err := run.delivery.Inherit(ctx); err != nil {
		return err
	}
	if status.Workflow.Finished {
		a.adopt(run)
		return nil
	}
	if err := a.aim.choice.LoadReferences(ctx); err != nil {
		return err
	}
	store := runstore.New(a.client, a.object, status.Workflow.ContextBackend)
	memory := freshMemory()
	if len(status.Workflow.Steps) > 0 { // until then, the context may be an earlier run's
		var err error
		if memory, err = store.Load(ctx); err != nil {
			return err
		}
	}
	a.execute(run, status.Workflow.Progress, memory, store)
	return nil
}

func (a *application) execute(run *appRun, recorded v1alpha1.Progress, memory *engine.Memory, store *runstore.Store) {
	options := steps.Options{Name: a.name.Name, Namespace: a.name.Namespace, Context: run.release.StepContext(), Observer: a.Observer}
	if run.release.Debug() {
		options.Debug = store.Debug
	}
	run.delivery.Join(delivery.Releases{Keeper: a.releases, Run: runID(run.key, recorded), Revision: func(ctx context.Context, name string) (*plan.Release, error) {
		return a.planEarlier(ctx, run.release, name)
	}})
	run.execution = a.core.execute(a.name, launch{
		workflow: run.release.Workflow, runner: a.deliveries.Tools.Runner(run.delivery.Deps(), options, run.release.StepDefinition),
		recorded: recorded, memory: memory, store: store, lastWrite: run.firstWrite,
		controller: a.applications.noun, uid: a.uid(), key: run.key, wake: a.wake, warn: a.warn,
	})
	run.engine.Store(run.execution.run)
	a.adopt(run)
}

// drive moves the workflow on. It lets go of the execution once the run's end is stored.
func (a *application) drive(ctx context.Context) (wakeAt time.Time, err error) {
	defer a.metrics.TimeStage("execute-workflow")()
	run := a.run
	if !run.hasPolicies {
		if err := run.delivery.ApplyPolicies(ctx); err != nil {
			return wakeAt, stageError{v1beta1.ConditionPolicy, v1beta1.PhaseGeneratingPolicy, err}
		}
		run.hasPolicies = true
	}
	var applied []v1beta1.AppliedResource
	stored := a.status.Load()
	finished, wakeAt, err := run.execution.advance(ctx, saver{
		changed: a.objectsChanged.Swap(false) || stored.ObservedGeneration != a.object.Generation || isFaulted(stored),
		prepare: func(ctx context.Context) error {
			applied = run.ledger.Applied()
			return run.ledger.Flush(ctx)
		},
		write: func(ctx context.Context, progress v1alpha1.Progress) error {
			return a.storeProgress(ctx, progress, applied)
		},
	})
	if err != nil {
		return wakeAt, err
	}
	if finished {
		a.conclude()
		return wakeAt, nil
	}
	if run.unstored {
		return wakeAt, nil
	}
	repairAt, err := a.tendUnderway(ctx)
	return earliest(wakeAt, repairAt), err
}

func (a *application) storeProgress(ctx context.Context, progress v1alpha1.Progress, applied []v1beta1.AppliedResource) error {
	run := a.run
	status := a.statusOf(run, progress)
	status.AppliedResources = applied
	if err := a.judge(ctx, status); err != nil {
		return err
	}
	// First, since nothing would come back to it once the status says that the run has ended.
	if progress.Finished {
		outcome := v1beta1.ApplicationRevisionStatus{Succeeded: progress.Phase == v1alpha1.RunSucceeded, Workflow: status.Workflow, WorkflowContext: run.execution.store.Public()}
		if err := a.revisions.RecordRun(ctx, a.name.Namespace, run.release.Revision.Name, outcome); err != nil {
			return err
		}
	}
	if err := a.write(ctx, status); err != nil {
		return err
	}
	run.unstored = false
	return nil
}

func (a *application) conclude() {
	a.run.execution = nil
	a.run.delivery.Rest()
	progress := a.status.Load().Workflow.Progress
	a.metrics.ApplicationFinished.WithLabelValues(string(progress.Phase)).Observe(progress.EndTime.Sub(progress.StartTime.Time).Seconds())
	if progress.Phase == v1alpha1.RunSucceeded {
		a.event(corev1.EventTypeNormal, "Deployed", "Revision "+a.run.release.Revision.Name+" is deployed")
	} else {
		a.event(corev1.EventTypeWarning, "FailedWorkflow", failureOf(progress))
	}
}
