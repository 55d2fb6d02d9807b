package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/kubevela/workflow/api/condition"
	corev1 "k8s.io/api/core/v1"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/delivery"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/runstore"
	"github.com/lateen-dev/lateen/providers/standard"
	"github.com/lateen-dev/lateen/steps"
)

// notePlan holds a WorkflowRun's plan in its memory. It is kept as a secret, since the
// properties of a referenced Workflow are not for all who can read ConfigMaps.
const (
	notePlan     = "plan"
	notePlanSeal = "plan-seal"
)

// workflowRun is the session of a WorkflowRun.
type workflowRun struct {
	record[v1alpha1.WorkflowRunStatus]
	// execution is nil before the run starts, and once its end is stored.
	execution *execution
	modes     v1alpha1.Modes
	// retiring is a run that was stopped or has ended, and may still have attempts in flight.
	retiring *engine.Run
	// unplanned tells watches that a new definition or Workflow may let the run start.
	unplanned atomic.Bool
}

func (c *core) newWorkflowRun(object *clusters.Object) *workflowRun {
	w := &workflowRun{}
	w.open(c, object)
	return w
}

func (w *workflowRun) phase() string { return cmp.Or(string(w.status.Load().Phase), "-") }

func (w *workflowRun) stop() (idle bool) {
	if w.execution != nil {
		w.retiring, w.execution = w.execution.run, nil
		w.retiring.Stop()
	}
	if w.retiring != nil && w.retiring.Idle() {
		w.retiring = nil
	}
	return w.retiring == nil
}

func (w *workflowRun) pass(ctx context.Context, object *clusters.Object) (wakeAt time.Time, err error) {
	before, inDoubt := w.status.Load(), w.unconfirmed != nil
	edited, err := w.refresh(object)
	if err != nil {
		return wakeAt, err
	}
	if ctx, err = w.act(ctx); err != nil {
		return wakeAt, err
	}
	status := w.status.Load()
	required := object.Annotations[oam.AnnotationRunRequireVersion]
	switch {
	case object.DeletionTimestamp != nil || required != "" && required != w.Version || w.execution == nil && status.Finished:
		w.stop()
		return wakeAt, nil
	case w.execution != nil && edited && status.StartTime.IsZero() && !before.StartTime.IsZero():
		w.stop() // a restart
	case edited && inDoubt:
		w.stop() // nobody knows which status was edited, so there is no difference to take
	case w.execution != nil && edited:
		w.execution.run.Merge(before.Progress, status.Progress)
	}
	if w.execution == nil {
		if !w.stop() {
			return wakeAt, nil
		}
		if wakeAt, err = w.start(ctx); w.execution == nil {
			return wakeAt, err
		}
	}
	finished, wakeAt, err := w.execution.advance(ctx, saver{write: w.storeProgress})
	if finished {
		w.conclude()
	}
	return wakeAt, err
}

// start begins the run, or takes up the one that the status holds.
func (w *workflowRun) start(ctx context.Context) (retryAt time.Time, err error) {
	w.unplanned.Store(true)
	w.loadPackages()
	var owner v1alpha1.WorkflowRun
	if err := w.object.Decode(&owner); err != nil {
		return retryAt, err
	}
	// A run that is waiting to start takes commands too.
	recorded, memory := v1alpha1.Progress{Suspend: owner.Status.Suspend, Terminated: owner.Status.Terminated}, freshMemory()
	store := runstore.New(w.client, w.object, owner.Status.ContextBackend)
	if !owner.Status.StartTime.IsZero() {
		recorded = owner.Status.Progress
		if memory, err = store.Load(ctx); err != nil {
			return retryAt, err
		}
	}
	run, err := w.plan(ctx, &owner, memory)
	if isTransient(err) || isOvertaken(err) {
		return retryAt, err
	} else if err != nil {
		return w.refuse(ctx, err)
	}
	options := steps.Options{Name: owner.Name, Namespace: owner.Namespace, Observer: w.Observer}
	if options.Context, err = run.StepContext(); err != nil {
		return retryAt, err
	}
	if owner.Annotations[oam.AnnotationRunDebug] == "true" {
		options.Debug = store.Debug
	}
	objects := delivery.Untracked(w.deliveries.Cluster, map[string]string{oam.LabelRunName: owner.Name, oam.LabelRunNamespace: owner.Namespace}, w.warn)
	deps := standard.Deps{Namespace: owner.Namespace, Objects: objects, Logs: objects, Outbound: w.deliveries.Network, Impersonating: w.deliveries.Impersonating, ObserveProbe: w.deliveries.ObserveProbe}
	w.unplanned.Store(false)
	w.modes = run.Workflow.Modes()
	w.execution = w.execute(w.name, launch{
		workflow: run.Workflow, runner: w.deliveries.Tools.Runner(deps, options, run.StepDefinition),
		recorded: recorded, memory: memory, store: store, controller: w.workflowRuns.noun, uid: w.uid(),
		wake: func() { w.workflowRuns.wake(w.name) }, warn: w.warn,
	})
	return retryAt, nil
}

// plan returns the plan that the run started with, or else makes one, checks it and pins it.
func (w *workflowRun) plan(ctx context.Context, owner *v1alpha1.WorkflowRun, memory *engine.Memory) (*plan.Run, error) {
	if pinned := memory.Note(notePlan); pinned != "" && w.isSealed(pinned, memory.Note(notePlanSeal)) {
		run, err := plan.ParseRun([]byte(pinned))
		if err != nil {
			return nil, fmt.Errorf("read the stored plan: %w", err)
		}
		return run, nil
	}
	run, err := w.newRun(ctx, owner)
	if err != nil {
		return nil, err
	}
	warnings, err := preflight.WorkflowRun(w.deliveries.Tools, owner, run)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(run)
	if err != nil {
		return nil, err
	}
	memory.SetNote(notePlan, string(text), true)
	if w.authority != nil {
		memory.SetNote(notePlanSeal, w.authority.Sign(string(w.uid()), string(text)), true)
	}
	w.forgetWarnings()
	for _, warning := range warnings {
		w.warn(warning)
	}
	w.metrics.RunsStarted.Inc()
	return run, nil
}

// refuse says why the run cannot start. It starts once its spec, or what that names, is mended.
func (w *workflowRun) refuse(ctx context.Context, cause error) (retryAt time.Time, err error) {
	status := w.status.Load().DeepCopy()
	isNews := status.GetCondition(v1alpha1.ConditionWorkflowRun).Message != cause.Error()
	status.Phase = v1alpha1.RunInitializing
	status.SetConditions(fails(v1alpha1.ConditionWorkflowRun, cause))
	if err := w.write(ctx, status); err != nil {
		return retryAt, err
	}
	if isNews {
		w.event(corev1.EventTypeWarning, "Generate", cause.Error())
	}
	return time.Now().Add(w.Resync), nil
}

func (w *workflowRun) storeProgress(ctx context.Context, progress v1alpha1.Progress) error {
	status := &v1alpha1.WorkflowRunStatus{Progress: progress, Mode: w.modes}
	status.Conditions = slices.DeleteFunc(slices.Clone(w.status.Load().Conditions), func(c condition.Condition) bool {
		return c.Type == v1alpha1.ConditionWorkflowRun
	})
	if progress.Phase == v1alpha1.RunSucceeded {
		status.SetConditions(holds(v1alpha1.ConditionWorkflowRun, condition.ReasonAvailable))
	}
	return w.write(ctx, status)
}

func (w *workflowRun) conclude() {
	w.stop()
	progress := w.status.Load().Progress
	w.metrics.WorkflowRunFinished.WithLabelValues(string(progress.Phase)).Observe(progress.EndTime.Sub(progress.StartTime.Time).Seconds())
	if progress.Phase == v1alpha1.RunSucceeded {
		w.event(corev1.EventTypeNormal, "Execute", "The workflow has succeeded")
	} else {
		w.event(corev1.EventTypeWarning, "Execute", failureOf(progress))
	}
}
