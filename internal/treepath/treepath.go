// Package treepath reads and writes JSON trees at the paths that users give in `parameterKey`
// and `valueFrom`, such as env[0].value.
package treepath

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// maxIndex bounds how far Set may lengthen a list.
const maxIndex = 10_000

// Path is a list of fields and indexes.
type Path []cue.Selector

// Parse reads a CUE path of fields and indexes. Plain keys, such as my-key, need no quotes.
func Parse(text string) (path Path, err error) {
	if keys := strings.Split(text, "."); !strings.ContainsAny(text, `[]" `) && !slices.Contains(keys, "") {
		for _, key := range keys {
			path = append(path, cue.Str(key))
		}
		return path, nil
	}
	parsed, err := cuevalue.ParsePath(text)
	if err != nil {
		return nil, err
	}
	for _, selector := range parsed.Selectors() {
		if selector.Type() != cue.StringLabel && selector.Type() != cue.IndexLabel {
			return nil, fmt.Errorf("%s is neither a field nor an index", selector)
		}
	}
	return parsed.Selectors(), nil
}

// Get returns what tree holds at the path.
func (p Path) Get(tree any) (any, bool) {
	for _, selector := range p {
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

// Set returns tree with value at the path. It changes neither, since both may be shared.
func (p Path) Set(tree, value any) (any, error) {
	if len(p) == 0 {
		return value, nil
	}
	if p[0].Type() == cue.StringLabel {
		fields, ok := tree.(map[string]any)
		if !ok && tree != nil {
			return nil, fmt.Errorf("field %s is inside something that is not an object", p[0])
		}
		key, changed := p[0].Unquoted(), map[string]any{}
		maps.Copy(changed, fields)
		child, err := p[1:].Set(fields[key], value)
		changed[key] = child
		return changed, err
	}
	items, ok := tree.([]any)
	index := p[0].Index()
	switch {
	case !ok && tree != nil:
		return nil, fmt.Errorf("index %d is into something that is not a list", index)
	case index >= len(items) && (len(p) > 1 || index > maxIndex):
		return nil, fmt.Errorf("index %d is past the end of a list of %d", index, len(items))
	}
	changed := slices.Clone(items)
	for len(changed) <= index {
		changed = append(changed, map[string]any{})
	}
	child, err := p[1:].Set(changed[index], value)
	changed[index] = child
	return changed, err
}
