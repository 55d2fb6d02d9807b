// Package engine is the state machine of a workflow run. It decides which steps to start, skip,
// cancel or wait for. It knows neither CUE nor Kubernetes clients: a Runner evaluates steps, and
// the caller stores the Progress and the Memory.
//
// Compile checks a list of steps. Start makes a Run of it, new or from recorded progress, which
// its owner drives with Advance whenever it is woken.
package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// MaxSteps bounds the steps and sub-steps of a workflow, whose statuses share one object.
const MaxSteps = 2000

// Workflow is a checked list of steps. It is immutable.
type Workflow struct {
	steps []v1alpha1.Step
	modes v1alpha1.Modes
}

// Compile names unnamed steps, and refuses a workflow that could never run to its end. Blank
// modes are StepByStep for steps and DAG for sub-steps.
func Compile(steps []v1alpha1.Step, modes v1alpha1.Modes) (*Workflow, error) {
	w, faults := Inspect(steps, modes)
	if len(faults) > 0 {
		return nil, faults[0]
	}
	return w, nil
}

// Inspect is Compile that returns every fault, each a [*StepError] unless it lies in no one step.
// A Workflow that has faults may be examined, but not started.
func Inspect(steps []v1alpha1.Step, modes v1alpha1.Modes) (*Workflow, []error) {
	w := &Workflow{steps: Named(steps), modes: v1alpha1.Modes{
		Steps:    cmp.Or(modes.Steps, v1alpha1.ModeStepByStep),
		SubSteps: cmp.Or(modes.SubSteps, v1alpha1.ModeDAG),
	}}
	var c checker
	count := c.declarations(w.steps)
	if count > MaxSteps {
		return w, append(c.faults, fmt.Errorf("the workflow has %d steps; the limit is %d", count, MaxSteps))
	}
	return w, append(c.faults, w.checkGraph()...)
}

// Modes returns the workflow's modes, with defaults filled in.
func (w *Workflow) Modes() v1alpha1.Modes { return w.modes }

// Leaves returns the steps and sub-steps that have a template, in declaration order.
func (w *Workflow) Leaves() []v1alpha1.SubStep {
	var leaves []v1alpha1.SubStep
	for _, step := range w.steps {
		leaves = append(leaves, bodyOf(step)...)
	}
	return leaves
}

// bodyOf returns a group's sub-steps, or the step itself.
func bodyOf(step v1alpha1.Step) []v1alpha1.SubStep {
	if step.Type == v1alpha1.StepGroup {
		return step.SubSteps
	}
	return []v1alpha1.SubStep{step.SubStep}
}

// Named returns a copy of steps in which blank names are step-<i> and step-<i>-<j>.
func Named(steps []v1alpha1.Step) []v1alpha1.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		step := &steps[i]
		if step.Name == "" {
			step.Name = fmt.Sprintf("step-%d", i)
		}
		step.SubSteps = slices.Clone(step.SubSteps)
		for j := range step.SubSteps {
			if step.SubSteps[j].Name == "" {
				step.SubSteps[j].Name = fmt.Sprintf("step-%d-%d", i, j)
			}
		}
	}
	return steps
}

// durationOf reads a duration that Compile has passed.
func durationOf(text string) (duration time.Duration, set bool) {
	if text == "" {
		return 0, false
	}
	duration, _ = time.ParseDuration(text)
	return duration, true
}
