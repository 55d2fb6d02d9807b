package steps

import (
	"fmt"

	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/treepath"
)

func propertiesOf(step v1alpha1.SubStep) (properties map[string]any, err error) {
	if step.Properties != nil && len(step.Properties.Raw) > 0 {
		if err := kjson.Unmarshal(step.Properties.Raw, &properties); err != nil {
			return nil, fmt.Errorf("properties must be an object: %w", err)
		}
	}
	if properties == nil {
		properties = map[string]any{}
	}
	return properties, nil
}

// parameterOf returns a step's properties with its inputs placed.
func parameterOf(step engine.Subject, context map[string]any) (map[string]any, error) {
	parameter, err := propertiesOf(step.SubStep)
	if err != nil {
		return nil, err
	}
	for _, input := range step.Inputs {
		value, ok := inputValue(step, input.From, parameter, context)
		if !ok {
			return nil, fmt.Errorf("input %q: not found", input.From)
		}
		if input.ParameterKey == "" {
			continue
		}
		path, err := keyPath(input)
		if err != nil {
			return nil, err
		}
		placed, err := path.Set(parameter, value)
		if err != nil {
			return nil, fmt.Errorf("input %q: parameterKey %q: %w", input.From, input.ParameterKey, err)
		}
		parameter, _ = placed.(map[string]any)
	}
	return parameter, nil
}

// inputValue finds an input among the run's variables, or else in the step's own fields.
func inputValue(step engine.Subject, from string, parameter, context map[string]any) (any, bool) {
	if value, ok := step.Values[from]; ok {
		return value.JSON, true
	}
	path, err := treepath.Parse(from)
	if err != nil {
		return nil, false
	}
	return path.Get(map[string]any{parameterField: parameter, contextField: context})
}

func keyPath(input v1alpha1.Input) (treepath.Path, error) {
	path, err := treepath.Parse(input.ParameterKey)
	if err != nil {
		return nil, fmt.Errorf("input %q: parameterKey %q is not a path such as env[0].value: %w", input.From, input.ParameterKey, err)
	}
	return path, nil
}
