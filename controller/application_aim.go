package controller

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net"
	"time"

	"github.com/kubevela/workflow/api/condition"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/revision"
)

// missingPoll is how often something missing is looked for, since not all of it can be watched.
const missingPoll = 15 * time.Second

// aim is the revision that an Application should be at, or why there is none.
type aim struct {
	// generation, labels, annotations and latest are what the choice was made from.
	generation          int64
	labels, annotations map[string]string
	latest              string

	choice  *revision.Choice
	refusal error
	// refusedBy is the condition that the refusal makes false.
	refusedBy condition.ConditionType
	retryAt   time.Time
}

func (a *application) isAimed() bool {
	latest := cmp.Or(a.status.Load().LatestRevision, &v1beta1.Revision{}).Name
	sameLatest := latest == a.aim.latest || a.aim.choice != nil && latest == a.aim.choice.Revision.Name
	return a.aim.generation == a.object.Generation && sameLatest &&
		maps.Equal(a.aim.annotations, a.object.Annotations) && maps.Equal(a.aim.labels, a.object.Labels) &&
		(a.aim.retryAt.IsZero() || time.Now().Before(a.aim.retryAt))
}

// takeAim chooses the revision, unless nothing that bears on the choice has changed.
func (a *application) takeAim(ctx context.Context) error {
	if outdated := a.outdated.Swap(false); !outdated && a.isAimed() {
		a.aim.latest = cmp.Or(a.status.Load().LatestRevision, &v1beta1.Revision{}).Name
		return nil
	}
	defer a.metrics.TimeStage("prepare-current-apprev")()
	// Set first, so that no change during the choice is missed.
	a.followsLibrary.Store(true)
	a.followsReferences.Store(true)
	a.loadPackages()
	app := a.current()
	accepted := app.Status.ObservedGeneration == app.Generation && app.Status.GetCondition(v1beta1.ConditionParsed).Status == corev1.ConditionTrue &&
		app.Status.GetCondition(v1beta1.ConditionRender).Status == corev1.ConditionTrue
	choice, err := a.revisions.Choose(ctx, app, accepted, a.sources)
	a.aim = aim{}
	if isTransient(err) {
		return err
	} else if err == nil {
		if err := a.creditChoice(ctx, choice); err != nil {
			return err
		}
	}
	a.aim = aim{
		generation: app.Generation, labels: app.Labels, annotations: a.object.Annotations,
		latest: cmp.Or(app.Status.LatestRevision, &v1beta1.Revision{}).Name, choice: choice,
	}
	if err != nil {
		a.reject(v1beta1.ConditionParsed, err)
	} else {
		a.followsLibrary.Store(choice.Plan.AutoUpdate())
		a.followsReferences.Store(choice.Plan.RefersOutside())
	}
	return nil
}

// isTransient tells a failure to reach the API server from a fault in what the user wrote.
func isTransient(err error) bool {
	_, fromServer := errors.AsType[*apierrors.StatusError](err)
	_, fromNetwork := errors.AsType[net.Error](err)
	return !plan.IsMissing(err) && (fromServer || fromNetwork || clusters.IsOutage(err) || errors.Is(err, context.Canceled))
}

func (a *application) reject(by condition.ConditionType, cause error) {
	a.aim.choice, a.aim.refusal, a.aim.refusedBy = nil, cause, by
	if plan.IsMissing(cause) {
		a.aim.retryAt = time.Now().Add(missingPoll)
	}
	a.followsLibrary.Store(true)
	a.followsReferences.Store(true)
}

// refuse says why the spec cannot run, and touches nothing else. A run under way rests until the spec is mended.
func (a *application) refuse(ctx context.Context) (wakeAt time.Time, err error) {
	a.stop()
	cause := a.aim.refusal
	status := a.status.Load().DeepCopy()
	isNews := status.GetCondition(a.aim.refusedBy).Message != cause.Error()
	status.ObservedGeneration, status.Phase = a.object.Generation, v1beta1.PhaseWorkflowFailed
	dropConditions(status, v1beta1.ConditionSynced)
	if a.aim.refusedBy == v1beta1.ConditionRender {
		status.SetConditions(holds(v1beta1.ConditionParsed, condition.ReasonAvailable))
	} else if status.GetCondition(v1beta1.ConditionRender).Status == corev1.ConditionFalse {
		dropConditions(status, v1beta1.ConditionRender)
	}
	status.SetConditions(fails(a.aim.refusedBy, cause), fails(v1beta1.ConditionReady, cause))

	// The status of a real run stays, since the Application is still at it if the edit is undone.
	neverRan := status.Workflow == nil || status.Workflow.AppRevision == ""
	switch {
	case plan.IsMissing(cause):
		if status.Phase = v1beta1.PhaseRendering; neverRan {
			status.Workflow = nil
		}
	case neverRan && (isNews || status.Workflow == nil):
		status.Workflow = &v1beta1.WorkflowStatus{Progress: refusedProgress(cause)}
	}
	if err := a.write(ctx, status); err != nil {
		return wakeAt, err
	}
	if isNews {
		a.event(corev1.EventTypeWarning, "FailedParse", cause.Error())
	}
	return a.aim.retryAt, nil
}

// refusedProgress is the status of a run that failed before it began.
func refusedProgress(cause error) v1alpha1.Progress {
	now := metav1.Now()
	progress := v1alpha1.Progress{Phase: v1alpha1.RunFailed, Message: cause.Error(), Terminated: true, Finished: true, StartTime: now, EndTime: now}
	if name := preflight.StepOf(cause); name != "" {
		progress.Steps = []v1alpha1.TopStepStatus{{StepStatus: v1alpha1.StepStatus{
			ID: rand.String(10), Name: name, Phase: v1alpha1.StepFailed, Reason: v1alpha1.ReasonFailedAfterRetries,
			Message: cause.Error(), FirstExecuteTime: now, LastExecuteTime: now,
		}}}
	}
	return progress
}
