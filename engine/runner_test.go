package engine_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	kjson "sigs.k8s.io/json"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
)

type behaviour func(context.Context, engine.Attempt) engine.Result

// scripted is a Runner whose steps do what their type says, or what a test has scripted for it.
//
// An `if` is true, false, `<step>.<phase>` or the name of a boolean input. A valueFrom is JSON, or
// `$<from>` for an input.
type scripted struct {
	types map[string]behaviour

	mu         sync.Mutex
	attempts   []attempted
	conditions int
}

type attempted struct {
	engine.Subject
	at time.Time
}

func newScripted() *scripted {
	return &scripted{types: map[string]behaviour{
		"ok":    returns(engine.Result{Outcome: engine.Succeeded}),
		"fail":  returns(engine.Result{Outcome: engine.Failed, Reason: v1alpha1.ReasonAction, Message: "refused"}),
		"input": returns(engine.Result{Outcome: engine.Failed, Reason: v1alpha1.ReasonInput}),
		"error": returns(engine.Result{Outcome: engine.Errored, Message: "broken"}),
		"wait":  returns(engine.Result{Outcome: engine.Waiting, Message: "not yet"}),
		"break": returns(engine.Result{Outcome: engine.Broke}),
		"gate":  gates(0, "approval"),
		"nap":   gates(time.Minute, "nap"),
		"poll":  waitsFor(10 * time.Second),
		"slow":  takes(time.Minute),
	}}
}

func returns(result engine.Result) behaviour {
	return func(context.Context, engine.Attempt) engine.Result { return result }
}

func gates(after time.Duration, names ...string) behaviour {
	return func(_ context.Context, attempt engine.Attempt) engine.Result {
		for _, name := range names {
			if !attempt.Released(name) {
				return engine.Result{Outcome: engine.Suspended, Gate: name, Message: "at " + name, After: after}
			}
		}
		return engine.Result{}
	}
}

// waitsFor is a step whose condition holds some time after its start.
func waitsFor(delay time.Duration) behaviour {
	return func(_ context.Context, attempt engine.Attempt) engine.Result {
		if time.Since(attempt.Started) < delay {
			return engine.Result{Outcome: engine.Waiting}
		}
		return engine.Result{}
	}
}

// takes is a step that makes one long call, and claims success even if that is cancelled.
func takes(delay time.Duration) behaviour {
	return func(ctx context.Context, _ engine.Attempt) engine.Result {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		}
		return engine.Result{}
	}
}

func (s *scripted) Attempt(ctx context.Context, attempt engine.Attempt) engine.Result {
	s.mu.Lock()
	s.attempts = append(s.attempts, attempted{attempt.Subject, time.Now()})
	s.mu.Unlock()
	result := s.types[attempt.Type](ctx, attempt)
	if result.Outputs == nil && result.Outcome == engine.Succeeded {
		result.Outputs, _ = s.GroupOutputs(attempt.Subject)
	}
	return result
}

func (s *scripted) Condition(step engine.Subject, status map[string]v1alpha1.StepStatus) (bool, error) {
	s.conditions++
	if holds, ok := step.Values[step.If].JSON.(bool); ok {
		return holds, nil
	}
	name, phase, ofStep := strings.Cut(step.If, ".")
	if !ofStep {
		var holds bool
		err := json.Unmarshal([]byte(step.If), &holds)
		return holds, err
	}
	if _, ok := status[name]; !ok {
		return false, errors.New("no status of " + name)
	}
	return string(status[name].Phase) == phase, nil
}

func (*scripted) GroupOutputs(step engine.Subject) (map[string]engine.Value, error) {
	outputs := map[string]engine.Value{}
	for _, output := range step.Outputs {
		var value engine.Value
		if from, isInput := strings.CutPrefix(output.ValueFrom, "$"); isInput {
			value = step.Values[from]
		} else if err := kjson.UnmarshalCaseSensitivePreserveInts([]byte(output.ValueFrom), &value.JSON); err != nil {
			return nil, fmt.Errorf("output %s is broken", output.Name)
		}
		outputs[output.Name] = value
	}
	return outputs, nil
}

// attemptsAt returns the attempts at a step, or at every step if name is empty.
func (s *scripted) attemptsAt(name string) []attempted {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.attempts), func(a attempted) bool { return name != "" && a.Name != name })
}
