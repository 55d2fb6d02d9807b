package steps

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
)

// maxIndex bounds how far a parameterKey may lengthen a list.
const maxIndex = 10_000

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
		placed, err := place(parameter, path, value)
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
	path, err := parsePath(from)
	if err != nil {
		return nil, false
	}
	var tree any = map[string]any{parameterField: parameter, contextField: context}
	for _, selector := range path {
		var ok bool
		switch container := tree.(type) {
		case map[string]any:
			if ok = selector.Type() == cue.StringLabel; ok {
				tree, ok = container[selector.Unquoted()]
			}
		case []any:
			if ok = selector.Type() == cue.IndexLabel && selector.Index() < len(container); ok {
				tree = container[selector.Index()]
			}
		}
		if !ok {
			return nil, false
		}
	}
	return tree, true
}

func keyPath(input v1alpha1.Input) ([]cue.Selector, error) {
	path, err := parsePath(input.ParameterKey)
	if err != nil {
		return nil, fmt.Errorf("input %q: parameterKey %q is not a path such as env[0].value: %w", input.From, input.ParameterKey, err)
	}
	return path, nil
}

// parsePath reads a CUE path of fields and indexes. Plain keys, such as my-key, need no quotes.
func parsePath(text string) (selectors []cue.Selector, err error) {
	if !strings.ContainsAny(text, `[]" `) && !slices.Contains(strings.Split(text, "."), "") {
		for key := range strings.SplitSeq(text, ".") {
			selectors = append(selectors, cue.Str(key))
		}
		return selectors, nil
	}
	path := cue.ParsePath(text)
	if err := path.Err(); err != nil {
		return nil, err
	}
	for _, selector := range path.Selectors() {
		if selector.Type() != cue.StringLabel && selector.Type() != cue.IndexLabel {
			return nil, fmt.Errorf("%s is neither a field nor an index", selector)
		}
	}
	return path.Selectors(), nil
}

// place returns tree with value at path. It changes neither, since variables are shared.
func place(tree any, path []cue.Selector, value any) (any, error) {
	if len(path) == 0 {
		return value, nil
	}
	if path[0].Type() == cue.StringLabel {
		fields, ok := tree.(map[string]any)
		if !ok && tree != nil {
			return nil, fmt.Errorf("field %s is inside something that is not an object", path[0])
		}
		key, changed := path[0].Unquoted(), map[string]any{}
		maps.Copy(changed, fields)
		child, err := place(fields[key], path[1:], value)
		changed[key] = child
		return changed, err
	}
	items, ok := tree.([]any)
	index := path[0].Index()
	switch {
	case !ok && tree != nil:
		return nil, fmt.Errorf("index %d is into something that is not a list", index)
	case index >= len(items) && (len(path) > 1 || index > maxIndex):
		return nil, fmt.Errorf("index %d is past the end of a list of %d", index, len(items))
	}
	changed := slices.Clone(items)
	for len(changed) <= index {
		changed = append(changed, map[string]any{})
	}
	child, err := place(changed[index], path[1:], value)
	changed[index] = child
	return changed, err
}
