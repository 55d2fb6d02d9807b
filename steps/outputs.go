package steps

import (
	"errors"
	"fmt"
	"strings"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// scope returns a value in which at least the named top-level fields are up to date.
type scope func(names ...string) cue.Value

// readOutputs adds the step's outputs to its result. One that cannot be read is left out.
func (s *session) readOutputs(result *engine.Result, in scope) {
	outputs, err := s.outputs(in)
	result.Outputs = outputs
	if err != nil && result.Outcome == engine.Succeeded {
		result.Message = err.Error()
		s.Warn(result.Message)
	}
}

func (s *session) outputs(in scope) (map[string]engine.Value, error) {
	if len(s.attempt.Outputs) == 0 {
		return nil, nil
	}
	outputs := map[string]engine.Value{}
	var problems []error
	for _, output := range s.attempt.Outputs {
		tree, err := valueFrom(output.ValueFrom, in)
		if err != nil {
			problems = append(problems, fmt.Errorf("failed to get output from %s: %w", output.ValueFrom, err))
			continue
		}
		outputs[output.Name] = s.written(tree)
	}
	return outputs, errors.Join(problems...)
}

// valueFrom also takes paths from before calls had `$returns`, such as output.value.data.
func valueFrom(text string, in scope) (any, error) {
	tree, err := treeOf(text, in)
	if err == nil || strings.Contains(text, "$returns.") {
		return tree, err
	}
	current := strings.ReplaceAll(text, "output.", "output.$returns.")
	if current == text {
		current += ".$returns"
	}
	if tree, retryErr := treeOf(current, in); retryErr == nil {
		return tree, nil
	}
	return nil, err
}

func treeOf(text string, in scope) (any, error) {
	expr, err := parseExpression(text)
	if err != nil {
		return nil, err
	}
	return cuevalue.Tree(expr.evaluate(in(expr.names()...)))
}

// GroupOutputs implements [engine.Runner].
func (r *Runner) GroupOutputs(step engine.Subject) (map[string]engine.Value, error) {
	watched, err := r.watchExpression("outputs", step)
	if err != nil {
		return nil, err
	}
	defer watched.End()
	group := r.newSession(engine.Attempt{Subject: step})
	outputs, err := group.outputs(func(...string) cue.Value {
		return scopeOf(map[string]any{contextField: r.context(step, "")})
	})
	return outputs, group.presentableError(err)
}
