package engine_test

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// userEdit is a change to a run's status, as the vela CLI makes it.
type userEdit func(*v1alpha1.Progress)

// suspend and resume take the name of one step, or "" for all.
func suspend(name string) userEdit {
	return func(p *v1alpha1.Progress) {
		p.Suspend = true
		movePhases(p, name, v1alpha1.StepRunning, v1alpha1.StepSuspending)
	}
}

func resume(name string) userEdit {
	return func(p *v1alpha1.Progress) {
		if p.Suspend && !p.Terminated {
			p.Suspend = false
			movePhases(p, name, v1alpha1.StepSuspending, v1alpha1.StepRunning)
		}
	}
}

func movePhases(p *v1alpha1.Progress, name string, from, to v1alpha1.StepPhase) {
	for i := range p.Steps {
		top := &p.Steps[i]
		for j := range top.SubSteps {
			sub := &top.SubSteps[j]
			if top.Name == name && !sub.Finished() || sub.Phase == from && (name == "" || name == sub.Name) {
				sub.Phase = to
			}
		}
		if top.Phase == from && (name == "" || name == top.Name) {
			top.Phase = to
		}
	}
}

func terminate(p *v1alpha1.Progress) {
	p.Terminated, p.Suspend = true, false
	fail := func(step *v1alpha1.StepStatus) {
		gaveUp := step.Reason == v1alpha1.ReasonFailedAfterRetries || step.Reason == v1alpha1.ReasonTimeout
		if step.Phase == v1alpha1.StepRunning || step.Phase == v1alpha1.StepSuspending || step.Phase == v1alpha1.StepFailed && !gaveUp {
			step.Phase, step.Reason = v1alpha1.StepFailed, v1alpha1.ReasonTerminate
		}
	}
	for i := range p.Steps {
		fail(&p.Steps[i].StepStatus)
		for j := range p.Steps[i].SubSteps {
			fail(&p.Steps[i].SubSteps[j])
		}
	}
}

// restart drops the entries of a step and of those that the CLI takes for its followers.
func restart(names ...string) userEdit {
	return func(p *v1alpha1.Progress) {
		p.Terminated, p.Suspend, p.Finished, p.EndTime = false, false, false, metav1.Time{}
		dropped := func(step v1alpha1.StepStatus) bool { return slices.Contains(names, step.Name) }
		p.Steps = slices.DeleteFunc(p.Steps, func(top v1alpha1.TopStepStatus) bool { return dropped(top.StepStatus) })
		for i := range p.Steps {
			if top := &p.Steps[i]; slices.ContainsFunc(top.SubSteps, dropped) {
				top.SubSteps = slices.DeleteFunc(top.SubSteps, dropped)
				top.Phase, top.Reason = v1alpha1.StepRunning, ""
			}
		}
	}
}
