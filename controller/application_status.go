package controller

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/go-logr/logr"
	"github.com/kubevela/workflow/api/condition"
	corev1 "k8s.io/api/core/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

// statusOf returns the stored status, brought up to date with a run's progress. Its phase takes
// the components to be healthy, until judge says otherwise.
func (a *application) statusOf(run *appRun, progress v1alpha1.Progress) *v1beta1.ApplicationStatus {
	stored := a.status.Load()
	status := *stored
	status.Conditions = slices.Clone(stored.Conditions)
	status.ObservedGeneration, status.LatestRevision = a.object.Generation, &run.release.Revision

	modes := run.release.Workflow.Modes()
	status.Workflow = &v1beta1.WorkflowStatus{AppRevision: run.key, Mode: string(modes.Steps) + "-" + string(modes.SubSteps), Progress: progress}
	status.Phase = phaseOf(progress)
	for _, passed := range []condition.ConditionType{v1beta1.ConditionParsed, v1beta1.ConditionRevision, v1beta1.ConditionPolicy, v1beta1.ConditionRender} {
		status.SetConditions(holds(passed, condition.ReasonAvailable))
	}
	dropConditions(&status, v1beta1.ConditionSynced)
	if progress.Phase == v1alpha1.RunSucceeded {
		status.SetConditions(holds(v1beta1.ConditionWorkflow, condition.ReasonAvailable), holds(v1beta1.ConditionReady, condition.ReasonReconcileSuccess))
	} else {
		dropConditions(&status, v1beta1.ConditionWorkflow, v1beta1.ConditionReady)
	}
	if progress.Phase != v1alpha1.RunSucceeded && !progress.Suspend {
		dropConditions(&status, v1beta1.ConditionStateKeep)
	}
	return &status
}

func phaseOf(progress v1alpha1.Progress) v1beta1.Phase {
	switch progress.Phase {
	case v1alpha1.RunSucceeded:
		return v1beta1.PhaseRunning
	case v1alpha1.RunFailed:
		return v1beta1.PhaseWorkflowFailed
	case v1alpha1.RunTerminated:
		return v1beta1.PhaseWorkflowTerminated
	case v1alpha1.RunSuspending:
		return v1beta1.PhaseWorkflowSuspending
	default:
		return v1beta1.PhaseRunningWorkflow
	}
}

// judge adds the health of the components to a status.
func (a *application) judge(ctx context.Context, status *v1beta1.ApplicationStatus) error {
	services, err := a.run.delivery.Services(ctx)
	if err != nil {
		return err
	}
	status.Services = services
	unhealthy := slices.ContainsFunc(status.Services, func(service v1beta1.ComponentStatus) bool { return !service.Healthy })
	if status.Phase == v1beta1.PhaseRunning && unhealthy && a.run.release.JudgesHealth() {
		status.Phase = v1beta1.PhaseUnhealthy
	}
	return nil
}

func dropConditions(status *v1beta1.ApplicationStatus, types ...condition.ConditionType) {
	status.Conditions = slices.DeleteFunc(status.Conditions, func(c condition.Condition) bool { return slices.Contains(types, c.Type) })
}

// isFaulted reports whether the status shows an error that a pass which gets this far has overcome.
func isFaulted(status *v1beta1.ApplicationStatus) bool {
	return status.GetCondition(v1beta1.ConditionReady).Reason == condition.ReasonReconcileError
}

// stageError is a failure in one stage of a delivery, which has a condition and a phase of its own.
type stageError struct {
	condition condition.ConditionType
	phase     v1beta1.Phase
	error
}

func (e stageError) Unwrap() error { return e.error }

// reportedError is an error that the status already shows.
type reportedError struct{ error }

func (e reportedError) Unwrap() error { return e.error }

// reportFault shows why a pass failed, as far as the API server lets it.
func (a *application) reportFault(ctx context.Context, cause error) {
	if isOvertaken(cause) || ctx.Err() != nil || a.unconfirmed != nil || errors.As(cause, &reportedError{}) {
		return
	}
	status := a.status.Load().DeepCopy()
	stage, _ := errors.AsType[stageError](cause)
	conditionType := cmp.Or(stage.condition, v1beta1.ConditionSynced)
	isNews := status.GetCondition(conditionType).Message != cause.Error()
	status.SetConditions(fails(conditionType, cause), fails(v1beta1.ConditionReady, cause))
	status.Phase = cmp.Or(stage.phase, status.Phase, v1beta1.PhaseStarting)
	if stage.phase != "" {
		status.ObservedGeneration = a.object.Generation
	}
	if err := a.write(ctx, status); err != nil && !isOvertaken(err) {
		logr.FromContextOrDiscard(ctx).Error(err, "The status cannot show why the pass failed")
	} else if isNews {
		a.event(corev1.EventTypeWarning, "Failed"+string(conditionType), cause.Error())
	}
}
