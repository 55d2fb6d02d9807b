package steps

import (
	"errors"
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	corev1 "k8s.io/api/core/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/treepath"
	"github.com/lateen-dev/lateen/providers"
)

// Check refuses a step that cannot work: its template does not compile, a parameter is wrong, or
// one that a call needs is missing and no input supplies it. It makes no call.
func (r *Runner) Check(step v1alpha1.SubStep) error {
	_, err := r.Foresee(step)
	return err
}

// Foresee is [Runner.Check] that also names the objects which the step is likely to apply to the local cluster.
func (r *Runner) Foresee(step v1alpha1.SubStep) ([]corev1.ObjectReference, error) {
	if step.Type == v1alpha1.StepGroup {
		return nil, nil
	}
	template, program, err := r.load(step.Type)
	if err != nil {
		return nil, err
	}
	parameter, err := propertiesOf(step)
	if err != nil {
		return nil, err
	}
	var unknown [][]string
	for _, field := range []string{"each", "stepGroupName", "stepSessionID", "spanID"} {
		unknown = append(unknown, []string{contextField, field})
	}
	for _, input := range step.Inputs {
		if input.ParameterKey == "" {
			continue
		}
		path, err := keyPath(input)
		if err != nil {
			return nil, err
		}
		// An input can be anything, and replaces what the properties hold there. If it cannot
		// be placed yet, an earlier input may be about to make room for it.
		if placed, err := path.Set(parameter, ast.NewIdent("_")); err == nil {
			parameter, _ = placed.(map[string]any)
		}
		unknown = append(unknown, parameterPath(path))
	}
	watched, err := r.watchTemplate(template, engine.Subject{SubStep: step})
	if err != nil {
		return nil, err
	}
	defer watched.End()
	value := template.Fill(parameter, template.Needed(r.context(engine.Subject{SubStep: step}, "")))
	if err := program.Refusal(value, unknown...); err != nil {
		return nil, err
	}
	return program.Foresee(value), faultIn(template, program, value, parameter, unknown)
}

func faultIn(template *definitions.Template, program *providers.Program, value cue.Value, parameter map[string]any, unknown [][]string) error {
	fault, isFault := errors.AsType[*definitions.ParameterError](template.CheckParameter(value, parameter))
	if conflict := program.Conflict(value, unknown...); conflict != nil {
		if isFault && !fault.Missing {
			return fault
		}
		return conflict
	}
	if !isFault || !fault.Missing {
		return nil
	}
	selectors, err := treepath.Parse(fault.Path)
	missing := parameterPath(selectors)
	supplied := slices.ContainsFunc(unknown, func(path []string) bool {
		common := min(len(path), len(missing))
		return slices.Equal(path[:common], missing[:common])
	})
	if err == nil && !supplied && program.Needs(value, missing, unknown...) {
		return fault
	}
	return nil
}

// parameterPath spells a path below `parameter`, up to its first index.
func parameterPath(selectors []cue.Selector) []string {
	path := []string{parameterField}
	for _, selector := range selectors {
		if selector.Type() != cue.StringLabel {
			break
		}
		path = append(path, selector.Unquoted())
	}
	return path
}
