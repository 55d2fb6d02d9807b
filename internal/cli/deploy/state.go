package deploy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kubevela/workflow/api/condition"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/operate"
)

var errDeleting = errors.New("it is being deleted")

// Outcome is how far an Application or WorkflowRun has come with its present spec.
type Outcome int

// The outcomes.
const (
	// Unseen means that the status is still about an earlier spec.
	Unseen Outcome = iota
	Underway
	// Refused means that the controller cannot make a run of the spec.
	Refused
	Failed
	Succeeded
)

// State is what an owner's status comes to.
type State struct {
	Outcome Outcome
	// Phase is the owner's own word for it.
	Phase string
	// Problem is why the owner failed, or what other than a step holds it up.
	Problem string
}

// StateOf judges an Application or WorkflowRun.
func StateOf(owner client.Object) State {
	if app, ok := owner.(*v1beta1.Application); ok {
		return applicationState(app)
	}
	status := owner.(*v1alpha1.WorkflowRun).Status
	state := State{Outcome: Underway, Phase: string(status.Phase), Problem: errorIn(status.GetCondition(v1alpha1.ConditionWorkflowRun))}
	switch {
	case status.Finished && status.Phase == v1alpha1.RunSucceeded:
		state.Outcome = Succeeded
	case status.Finished:
		state.Outcome, state.Problem = Failed, cmp.Or(state.Problem, failure(&status.Progress))
	case status.Phase == v1alpha1.RunInitializing && state.Problem != "":
		state.Outcome = Refused
	case status.Phase == "":
		state.Outcome = Unseen
	}
	return state
}

func applicationState(app *v1beta1.Application) State {
	phase, run := app.Status.Phase, operate.ProgressOf(app)
	state := State{Outcome: Underway, Phase: string(phase), Problem: errorIn(app.Status.GetCondition(v1beta1.ConditionReady))}
	version := app.Annotations[oam.AnnotationPublishVersion]
	ended := run != nil && run.Finished
	switch {
	case app.DeletionTimestamp != nil:
		state.Outcome, state.Problem = Failed, errDeleting.Error()
	case app.Status.ObservedGeneration < app.Generation:
		state.Outcome, state.Problem = Unseen, ""
	case state.Problem != "" && (phase == v1beta1.PhaseRendering || phase == v1beta1.PhaseWorkflowFailed):
		state.Outcome = Refused
	case version != "" && version != runKey(app): // an annotation has no generation
		state.Outcome = Unseen
	case ended && run.Phase != v1alpha1.RunSucceeded:
		state.Outcome, state.Problem = Failed, failure(run)
	case ended && phase == v1beta1.PhaseRunning:
		state.Outcome = Succeeded
	case ended && phase == v1beta1.PhaseUnhealthy:
		state.Problem = unhealthy(app)
	}
	return state
}

func runKey(owner client.Object) string {
	if app, ok := owner.(*v1beta1.Application); ok && app.Status.Workflow != nil {
		return app.Status.Workflow.AppRevision
	}
	return ""
}

func errorIn(c condition.Condition) string {
	if c.Status == corev1.ConditionFalse && c.Reason == condition.ReasonReconcileError {
		return c.Message
	}
	return ""
}

// failure names the first step that failed, and not the group around it.
func failure(run *v1alpha1.Progress) string {
	for _, top := range run.Steps {
		for _, step := range slices.Concat(top.SubSteps, []v1alpha1.StepStatus{top.StepStatus}) {
			if step.Phase == v1alpha1.StepFailed {
				return Describe(step)
			}
		}
	}
	return cmp.Or(run.Message, "the workflow was "+string(run.Phase))
}

// holdUp says why an owner has not ended.
func holdUp(owner client.Object) string {
	state := StateOf(owner)
	if state.Outcome == Unseen {
		return "no controller has taken it up"
	}
	reason := "it is " + state.Phase
	for step := range operate.Steps(operate.ProgressOf(owner)) {
		if !step.Finished() && step.Phase != v1alpha1.StepPending {
			if reason = Describe(*step); step.Message != "" {
				break
			}
		}
	}
	return cmp.Or(state.Problem, reason)
}

// Describe words where a step stands.
func Describe(step v1alpha1.StepStatus) string {
	return strings.TrimSuffix(fmt.Sprintf("step %q %s: %s", step.Name, display.PhaseOf(step), step.Message), ": ")
}

func unhealthy(app *v1beta1.Application) string {
	for _, component := range app.Status.Services {
		if !component.Healthy {
			return strings.TrimSuffix(fmt.Sprintf("component %q is not healthy: %s", component.Name, component.Message), ": ")
		}
	}
	return "not healthy"
}
