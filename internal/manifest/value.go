package manifest

import (
	"fmt"
	"slices"
)

// CaseSuffix ends the name of a file that holds a definition's test cases, and no objects.
const CaseSuffix = "_test.yaml"

// Value is part of a file that holds something other than objects. It knows where it stands.
type Value struct {
	source source
	at     path
	tree   any
}

// ReadItems returns the items of the lists that a file's documents are.
func ReadItems(file string, text []byte) ([]Value, error) {
	if len(text) > MaxFileSize {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", file, MaxFileSize>>20)
	}
	roots, err := parse(file, text)
	if err != nil {
		return nil, err
	}
	var values []Value
	var faults []*Fault
	budget := 2 * MaxFileSize
	for _, root := range roots {
		document := source{file: file, root: root, faults: &faults}
		tree, err := document.expand(root, nil, &budget)
		if err != nil {
			return nil, err
		}
		if len(faults) > 0 {
			return nil, faults[0]
		}
		items, isList := tree.([]any)
		if !isList && tree != nil {
			return nil, document.errorf(nil, "must be a list, with a dash before each item")
		}
		for i, item := range items {
			values = append(values, Value{source: source{file: file, root: root.Content[i]}, tree: item})
		}
	}
	return values, nil
}

// Decode fills a T from a value, or says which of its fields is unknown or of the wrong type.
func Decode[T any](v Value) (*T, error) {
	decoded := new(T)
	err := fill(decoded, v.tree)
	if err == nil {
		return decoded, nil
	}
	var faults []*Fault
	v.source.faults = &faults
	if noteMisfits(v.source, slices.Clip(v.at), v.tree, func() any { return new(T) }); len(faults) == 0 {
		return nil, v.Errorf("%v", err)
	}
	return nil, faults[0]
}

// Field returns a field of a mapping, which need not exist.
func (v Value) Field(key string) Value {
	fields, _ := v.tree.(map[string]any)
	return Value{source: v.source, at: slices.Clip(v.at).field(key), tree: fields[key]}
}

// Item returns an item of a list, which need not exist.
func (v Value) Item(index int) Value {
	item := Value{source: v.source, at: append(slices.Clip(v.at), segment{index: index, inList: true})}
	if items, _ := v.tree.([]any); index < len(items) {
		item.tree = items[index]
	}
	return item
}

// Exists reports whether the value is there, and not null.
func (v Value) Exists() bool { return v.tree != nil }

// Origin returns the value's line, or that of the nearest one around it that is written out.
func (v Value) Origin() Origin {
	_, label := v.source.find(v.at)
	return v.source.positionOf(label).Origin
}

// Errorf returns an error that starts with the value's file, line and path.
func (v Value) Errorf(format string, args ...any) error {
	return v.source.errorf(v.at, format, args...)
}
