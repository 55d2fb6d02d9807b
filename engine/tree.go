package engine

import (
	"errors"
	"maps"
	"reflect"
	"strconv"
	"strings"
)

// errConflict gives no values, since they may be secret.
var errConflict = errors.New("already has a different value")

// lookup follows a dotted path into a JSON tree. A part is a literal key if there is one, and
// otherwise a key followed by list indexes.
func lookup(tree any, path string) (any, bool) {
	for part := range strings.SplitSeq(path, ".") {
		fields, _ := tree.(map[string]any)
		var ok bool
		if tree, ok = fields[part]; ok {
			continue
		}
		key, indexes, indexed := strings.Cut(part, "[")
		if tree, ok = fields[key]; !ok || !indexed {
			return nil, false
		}
		for index := range strings.SplitSeq(strings.TrimSuffix(indexes, "]"), "][") {
			items, _ := tree.([]any)
			i, err := strconv.Atoi(index)
			if err != nil || i < 0 || i >= len(items) {
				return nil, false
			}
			tree = items[i]
		}
	}
	return tree, true
}

// unify merges two JSON trees as CUE would, and changes neither.
func unify(a, b any) (any, error) {
	aFields, aIsObject := a.(map[string]any)
	bFields, bIsObject := b.(map[string]any)
	if !aIsObject || !bIsObject {
		if !reflect.DeepEqual(a, b) {
			return nil, errConflict
		}
		return a, nil
	}
	merged := maps.Clone(aFields)
	for key, value := range bFields {
		if old, ok := merged[key]; ok {
			var err error
			if value, err = unify(old, value); err != nil {
				return nil, err
			}
		}
		merged[key] = value
	}
	return merged, nil
}

// remove deletes a path from fields, and any object that this leaves empty. The objects below
// fields are shared, so it replaces them.
func remove(fields map[string]any, path []string) {
	child, isObject := fields[path[0]].(map[string]any)
	delete(fields, path[0])
	if isObject && len(path) > 1 {
		child = maps.Clone(child)
		if remove(child, path[1:]); len(child) > 0 {
			fields[path[0]] = child
		}
	}
}
