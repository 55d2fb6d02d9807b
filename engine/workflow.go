// Package engine is the state machine of a workflow run. It decides which steps to start, skip,
// cancel or wait for. It knows neither CUE nor Kubernetes clients: a Runner evaluates steps, and
// the caller stores the Progress and the Memory.
//
// Compile checks a list of steps. Start makes a Run of it, new or from recorded progress, which
// its owner drives with Advance whenever it is woken.
package engine

import (
	"cmp"
	"errors"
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

// StepError is a fault in one step's declaration.
type StepError struct {
	Step string
	Err  error
}

func (e *StepError) Error() string { return fmt.Sprintf("step %q: %v", e.Step, e.Err) }
func (e *StepError) Unwrap() error { return e.Err }

// Compile names unnamed steps, and refuses a workflow that could never run to its end. Blank
// modes are StepByStep for steps and DAG for sub-steps.
func Compile(steps []v1alpha1.Step, modes v1alpha1.Modes) (*Workflow, error) {
	w := &Workflow{steps: Named(steps), modes: v1alpha1.Modes{
		Steps:    cmp.Or(modes.Steps, v1alpha1.ModeStepByStep),
		SubSteps: cmp.Or(modes.SubSteps, v1alpha1.ModeDAG),
	}}
	seen := map[string]bool{}
	for _, step := range w.steps {
		if err := checkTopLevel(step); err != nil {
			return nil, &StepError{step.Name, err}
		}
		for _, part := range append([]v1alpha1.SubStep{step.SubStep}, step.SubSteps...) {
			if seen[part.Name] {
				return nil, &StepError{part.Name, errors.New("name: another step has this name")}
			}
			seen[part.Name] = true
			if err := checkStep(part); err != nil {
				return nil, &StepError{part.Name, err}
			}
		}
	}
	if len(seen) > MaxSteps {
		return nil, fmt.Errorf("the workflow has %d steps; the limit is %d", len(seen), MaxSteps)
	}
	return w, w.checkGraph()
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

func checkTopLevel(step v1alpha1.Step) error {
	if len(step.UnknownFields) > 0 {
		return fmt.Errorf("unknown field %q", step.UnknownFields[0])
	}
	if len(step.SubSteps) > 0 && step.Type != v1alpha1.StepGroup {
		return fmt.Errorf("subSteps: only a %s has sub-steps, and this is a %s", v1alpha1.StepGroup, step.Type)
	}
	for _, sub := range step.SubSteps {
		if sub.Type == v1alpha1.StepGroup {
			return fmt.Errorf("subSteps: %q is a %s, and groups do not nest", sub.Name, v1alpha1.StepGroup)
		}
	}
	if step.Type == v1alpha1.StepGroup && step.Retry != nil {
		return errors.New("retry: a group makes no attempts of its own; set it on the sub-steps")
	}
	if step.ForEach != nil {
		return checkLoop(step)
	}
	return nil
}

func checkStep(step v1alpha1.SubStep) error {
	if step.Type == "" {
		return errors.New("type: required")
	}
	if err := checkDuration("timeout", step.Timeout); err != nil {
		return err
	}
	for i, input := range step.Inputs {
		if input.From == "" {
			return fmt.Errorf("inputs[%d].from: required", i)
		}
	}
	for i, output := range step.Outputs {
		if output.Name == "" || output.ValueFrom == "" {
			return fmt.Errorf("outputs[%d]: name and valueFrom are both required", i)
		}
	}
	if step.Retry == nil {
		return nil
	}
	if limit := step.Retry.Limit; limit != nil && *limit < 0 {
		return fmt.Errorf("retry.limit: expected 0 or more, got %d", *limit)
	}
	return checkDuration("retry.backoff", step.Retry.Backoff)
}

func checkDuration(field, text string) error {
	if duration, err := time.ParseDuration(text); text != "" && (err != nil || duration < 0) {
		return fmt.Errorf(`%s: expected a duration such as "30s" or "1h30m", got %q`, field, text)
	}
	return nil
}

// durationOf reads a duration that checkDuration has passed.
func durationOf(text string) (duration time.Duration, set bool) {
	if text == "" {
		return 0, false
	}
	duration, _ = time.ParseDuration(text)
	return duration, true
}
