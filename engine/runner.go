package engine

import (
	"context"
	"time"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// Runner does what the engine cannot: it evaluates templates and expressions.
type Runner interface {
	// Attempt evaluates a step once. It runs on a goroutine of its own, beside attempts at
	// other steps, and ctx ends when the step times out or the run is terminated.
	Attempt(ctx context.Context, attempt Attempt) Result
	// Condition evaluates a step's `if`. It must not block, and must not keep or change status.
	Condition(step Subject, status map[string]v1alpha1.StepStatus) (bool, error)
	// GroupOutputs evaluates the outputs of a step-group, which see only `context`. It must not block.
	GroupOutputs(step Subject) (map[string]Value, error)
}

// Value is a variable's value.
type Value struct {
	// JSON is a tree of nil, bool, int64, float64, string, []any and map[string]any. It is
	// shared, and never changed.
	JSON any
	// Secret marks a value that derives from a Secret, and is stored in one.
	Secret bool
}

// Subject is a step as a Runner sees it.
type Subject struct {
	v1alpha1.SubStep
	// ID is the step's `context.stepSessionID`.
	ID string
	// Group and GroupID identify the step-group or loop around a sub-step.
	Group, GroupID string
	// Each is the current item, inside a loop.
	Each *Item
	// Values holds the step's inputs by their `from`. One that starts with "context." or
	// "parameter." and names no variable is absent, and is the Runner's to look up.
	Values map[string]Value
}

// Item is one item of a loop.
type Item struct {
	Value Value
	Index int
	// Key is the item's label.
	Key string
}

// Attempt is one evaluation of a step.
type Attempt struct {
	Subject
	// Started is when the step's first attempt began.
	Started time.Time
	// Number counts this process's attempts at the step, from 1.
	Number int
	// Memory is the run's variables and notes.
	Memory *Memory
	// Released reports whether the user, or its duration, has released the named gate.
	Released func(gate string) bool
	// Watch asks for another attempt as soon as the run is notified of key. Call it before
	// reading what key stands for.
	Watch func(key string)
	// Checkpoint returns once the run's status and Memory, as they are now, are stored. Call
	// it around anything that must not be repeated after a crash, and before ID names anything.
	Checkpoint func(ctx context.Context) error
}

// Outcome is how an attempt ended.
type Outcome int

// The outcomes.
const (
	// Succeeded finishes the step.
	Succeeded Outcome = iota
	// Waiting asks for another attempt, on a watched key or after a growing delay.
	Waiting
	// Suspended holds the step at Result.Gate.
	Suspended
	// Errored asks for another attempt, within the step's retry limit.
	Errored
	// Failed finishes the step with Result.Reason.
	Failed
	// Broke finishes the step as a success, and terminates the run.
	Broke
)

// Result is what came of an attempt.
type Result struct {
	Outcome Outcome
	Message string
	// Reason is why the step Failed. An error that no retry can mend is Failed with
	// v1alpha1.ReasonFailedAfterRetries.
	Reason string
	// Gate names where the step is Suspended: the same on every attempt, and unique in the step.
	Gate string
	// After is how long a Suspended step holds (0: until resumed), or the longest that a
	// Waiting step goes without another attempt (0: no limit of its own).
	After time.Duration
	// Watched says that all a Waiting step waits for is watched, so that it is polled rarely.
	Watched bool
	// Outputs holds the step's outputs by name, whatever the outcome. They become variables
	// when the step finishes; missing ones become null.
	Outputs map[string]Value
	// Warnings are shown to the user as Events, once each.
	Warnings []string
}
