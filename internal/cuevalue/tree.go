package cuevalue

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"

	"cuelang.org/go/cue"
)

// ErrIncomplete marks an error about a value that is not wrong, only not known yet.
var ErrIncomplete = errors.New("value is not known")

// Tree returns the concrete tree of v, with defaults taken. Bytes become base64, as in JSON.
// The error matches [ErrIncomplete] only if v holds no conflict.
func Tree(v cue.Value) (any, error) {
	tree, err := toTree(v)
	if errors.Is(err, ErrIncomplete) && v.Exists() {
		if conflict := v.Validate(); conflict != nil {
			return nil, Explain(conflict)
		}
	}
	return tree, err
}

func toTree(v cue.Value) (any, error) {
	v, _ = v.Default()
	switch v.Kind() {
	case cue.StructKind:
		return toMap(v)
	case cue.ListKind:
		return toList(v)
	default:
		return Scalar(v)
	}
}

// Scalar returns the tree of a concrete value that is neither a struct nor a list. It takes no
// default.
func Scalar(v cue.Value) (any, error) {
	switch v.Kind() {
	case cue.NullKind:
		return nil, nil
	case cue.BoolKind:
		return v.Bool()
	case cue.StringKind:
		return v.String()
	case cue.BytesKind:
		data, err := v.Bytes()
		return base64.StdEncoding.EncodeToString(data), err
	case cue.IntKind:
		if n, err := v.Int(nil); err == nil && n.IsInt64() {
			return n.Int64(), nil
		}
		return nil, &Error{Path: v.Path().String(), Cause: fmt.Sprintf("%v does not fit in 64 bits", v)}
	case cue.FloatKind, cue.NumberKind:
		return toNumber(v)
	default:
		return nil, whyNotConcrete(v)
	}
}

// toNumber gives 4/2, which is a float in CUE, as the integer that its JSON would decode to.
func toNumber(v cue.Value) (any, error) {
	const exactBelow = 1 << 53
	f, err := v.Float64()
	if math.IsInf(f, 0) {
		return nil, &Error{Path: v.Path().String(), Cause: fmt.Sprintf("%v: %v", v, err)}
	}
	if f == math.Trunc(f) && math.Abs(f) < exactBelow {
		return int64(f), nil
	}
	return f, nil
}

func toMap(v cue.Value) (any, error) {
	fields, err := v.Fields()
	if err != nil {
		return nil, Explain(err)
	}
	tree := map[string]any{}
	for fields.Next() {
		if tree[fields.Selector().Unquoted()], err = toTree(fields.Value()); err != nil {
			return nil, err
		}
	}
	return tree, nil
}

func toList(v cue.Value) (any, error) {
	items, err := v.List()
	if err != nil {
		return nil, Explain(err)
	}
	tree := []any{}
	for items.Next() {
		item, err := toTree(items.Value())
		if err != nil {
			return nil, err
		}
		tree = append(tree, item)
	}
	return tree, nil
}

func whyNotConcrete(v cue.Value) error {
	if err := v.Err(); err != nil {
		return Explain(err)
	}
	return &Error{Path: v.Path().String(), Cause: fmt.Sprintf("needs a value, has only %s", Brief(v)), Incomplete: true}
}
