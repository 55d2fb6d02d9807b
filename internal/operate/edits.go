package operate

import (
	"fmt"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// Edit is a command to a run, as a change to its status.
type Edit func(*v1alpha1.Progress) error

// Suspend pauses the named step, or every running one if step is empty.
func Suspend(step string) Edit {
	return func(run *v1alpha1.Progress) error {
		if run.Finished {
			return errFinished(run)
		}
		if step != "" {
			if err := checkPhase(run, step, v1alpha1.StepRunning); err != nil {
				return err
			}
		}
		run.Suspend = true
		move(run, step, v1alpha1.StepRunning, v1alpha1.StepSuspending)
		return nil
	}
}

// Resume releases the named step, or every suspended one if step is empty. It leaves a run
// that is not suspended as it is.
func Resume(step string) Edit {
	return func(run *v1alpha1.Progress) error {
		if run.Finished {
			return errFinished(run)
		}
		if step != "" {
			if err := checkPhase(run, step, v1alpha1.StepSuspending); err != nil {
				return err
			}
		}
		if run.Suspend || step != "" {
			run.Suspend = false
			move(run, step, v1alpha1.StepSuspending, v1alpha1.StepRunning)
		}
		return nil
	}
}

// Terminate fails every step that is under way. Steps that have an `if` may still run.
func Terminate(run *v1alpha1.Progress) error {
	if run.Finished {
		return errFinished(run)
	}
	run.Terminated, run.Suspend = true, false
	for step := range Steps(run) {
		underWay := step.Phase == v1alpha1.StepRunning || step.Phase == v1alpha1.StepSuspending
		gaveUp := step.Reason == v1alpha1.ReasonFailedAfterRetries || step.Reason == v1alpha1.ReasonTimeout
		if underWay || step.Phase == v1alpha1.StepFailed && !gaveUp {
			step.Phase, step.Reason = v1alpha1.StepFailed, v1alpha1.ReasonTerminate
		}
	}
	return nil
}

// move changes the phase of a step together with its group or its sub-steps, or of all steps.
func move(run *v1alpha1.Progress, name string, from, to v1alpha1.StepPhase) {
	for i := range run.Steps {
		top := &run.Steps[i]
		whole := name == "" || name == top.Name
		chosen := whole
		for j := range top.SubSteps {
			if sub := &top.SubSteps[j]; sub.Phase == from && (whole || name == sub.Name) {
				sub.Phase, chosen = to, true
			}
		}
		if chosen && top.Phase == from {
			top.Phase = to
		}
	}
}

func errFinished(run *v1alpha1.Progress) error {
	return fmt.Errorf("the workflow has already finished (%s)", run.Phase)
}

func checkPhase(run *v1alpha1.Progress, name string, want v1alpha1.StepPhase) error {
	step, err := FindStep(run, name)
	if err == nil && step.Phase != want {
		return fmt.Errorf("step %q is %s, not %s", name, step.Phase, want)
	}
	return err
}
