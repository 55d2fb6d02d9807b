package engine

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// StepError is a fault in one step's declaration.
type StepError struct {
	Step string
	Err  error
	// Position and Field say where the fault is written, since names may repeat. Position counts
	// the steps from 0, each followed by its sub-steps. Field is a path such as dependsOn[1].
	Position int
	Field    string
}

func (e *StepError) Error() string { return fmt.Sprintf("step %q: %v", e.Step, e.Err) }
func (e *StepError) Unwrap() error { return e.Err }

// UnknownStepError is an entry of dependsOn that no step answers to.
type UnknownStepError struct{ Name string }

func (e *UnknownStepError) Error() string {
	return fmt.Sprintf("dependsOn: no step is named %q, or applies a component of that name", e.Name)
}

func (n *node) fault(field string, err error) *StepError {
	return &StepError{Step: n.spec.Name, Err: err, Position: n.position, Field: field}
}

func entry(list string, index int) string { return list + "[" + strconv.Itoa(index) + "]" }

// checker collects the faults that each step has on its own.
type checker struct {
	// current is the step being checked.
	current node
	faults  []error
}

func (c *checker) failf(field, format string, args ...any) {
	c.faults = append(c.faults, c.current.fault(field, fmt.Errorf(format, args...)))
}

// declarations checks steps and sub-steps, and counts them.
func (c *checker) declarations(steps []v1alpha1.Step) (count int) {
	seen := map[string]bool{}
	for _, step := range steps {
		for i, part := range append([]v1alpha1.SubStep{step.SubStep}, step.SubSteps...) {
			if c.current.spec, c.current.position = part, count; i == 0 {
				c.topLevel(step)
			}
			if seen[part.Name] {
				c.failf("name", "name: another step has this name")
			}
			seen[part.Name] = true
			c.step(part)
			count++
		}
	}
	return count
}

func (c *checker) topLevel(step v1alpha1.Step) {
	for _, field := range step.UnknownFields {
		c.failf(field, "unknown field %q", field)
	}
	if len(step.SubSteps) > 0 && step.Type != v1alpha1.StepGroup {
		c.failf("subSteps", "subSteps: only a %s has sub-steps, and this is a %s", v1alpha1.StepGroup, step.Type)
	}
	for i, sub := range step.SubSteps {
		if sub.Type == v1alpha1.StepGroup {
			c.failf(entry("subSteps", i)+".type", "subSteps: %q is a %s, and groups do not nest", sub.Name, v1alpha1.StepGroup)
		}
	}
	if step.Type == v1alpha1.StepGroup && step.Retry != nil {
		c.failf("retry", "retry: a group makes no attempts of its own; set it on the sub-steps")
	}
	if step.ForEach != nil {
		c.loop(step)
	}
}

func (c *checker) loop(step v1alpha1.Step) {
	loop := step.ForEach
	if (loop.Items == nil) == (loop.From == "") {
		c.failf("forEach", "forEach: set exactly one of items and from")
	}
	if loop.Items != nil && json.Unmarshal(loop.Items.Raw, new([]json.RawMessage)) != nil {
		c.failf("forEach.items", "forEach.items: expected a list; to compute one, make it an earlier step's output and use forEach.from")
	}
	if loop.Mode != "" && loop.Mode != v1alpha1.ModeStepByStep && loop.Mode != v1alpha1.ModeDAG {
		c.failf("forEach.mode", "forEach.mode: expected StepByStep or DAG, got %q", loop.Mode)
	}
	if len(loop.Key) > maxKeyPaths {
		c.failf("forEach.key", "forEach.key: at most %d paths", maxKeyPaths)
	}
	if step.Type == v1alpha1.StepGroup && len(step.Outputs) > 0 {
		c.failf("outputs", "outputs: a looped group has none of its own; declare them on its sub-steps")
	}
	for _, output := range outputsOfBody(step) {
		if within(output.Name, eachVariable) {
			c.failf("outputs", "outputs: the name %q is the loop's current item", eachVariable)
		}
	}
}

func (c *checker) step(step v1alpha1.SubStep) {
	if step.Type == "" {
		c.failf("type", "type: required")
	}
	c.duration("timeout", step.Timeout)
	for i, input := range step.Inputs {
		if input.From == "" {
			c.failf(entry("inputs", i), "inputs[%d].from: required", i)
		}
	}
	for i, output := range step.Outputs {
		if output.Name == "" || output.ValueFrom == "" {
			c.failf(entry("outputs", i), "outputs[%d]: name and valueFrom are both required", i)
		}
	}
	if step.Retry == nil {
		return
	}
	if limit := step.Retry.Limit; limit != nil && *limit < 0 {
		c.failf("retry.limit", "retry.limit: expected 0 or more, got %d", *limit)
	}
	c.duration("retry.backoff", step.Retry.Backoff)
}

func (c *checker) duration(field, text string) {
	if duration, err := time.ParseDuration(text); text != "" && (err != nil || duration < 0) {
		c.failf(field, `%s: expected a duration such as "30s" or "1h30m", got %q`, field, text)
	}
}
