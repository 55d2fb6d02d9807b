package patch

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// place is a path in a document, innermost step first. It is spelled out only for an error.
type place struct {
	parent   *place
	selector cue.Selector
}

func (p *place) at(selector cue.Selector) *place { return &place{p, selector} }

func (p *place) errorf(format string, args ...any) error {
	var selectors []cue.Selector
	for ; p != nil; p = p.parent {
		selectors = append([]cue.Selector{p.selector}, selectors...)
	}
	return &cuevalue.Error{Path: cue.MakePath(selectors...).String(), Cause: fmt.Sprintf(format, args...)}
}

// merge unifies base with patch, in place where it can.
func merge(base node, patch cue.Value, how directives, where *place) (node, error) {
	kind := patch.Kind()
	// As in KubeVela, a list that is only a default is no list to the directives: an optional
	// `args: *[] | [...string]` that is not given leaves the base as it is.
	if kind == cue.ListKind && how.strategy == replace || kind != cue.ListKind && how.strategy == retainKeys {
		return read(patch)
	}
	switch b := base.(type) {
	case cue.Value:
		return unify(b, patch, where)
	case map[string]node:
		if kind == cue.StructKind {
			return b, mergeStruct(b, patch, how.key, where)
		}
	case *list:
		if kind == cue.ListKind {
			return b, mergeList(b, patch, how, where)
		}
	}
	if kind == cue.BottomKind {
		return unify(base, patch, where)
	}
	value, err := read(patch)
	if err != nil {
		return nil, err
	}
	if !isScalar(base) || !isScalar(value) || base != value {
		return nil, where.errorf("is already %s and cannot also be %s; to overwrite, a patch needs +patchStrategy=%s or %s",
			describe(base), describe(value), retainKeys, replace)
	}
	return base, nil
}

// unify leaves the merging to CUE, for when one side is still open. That a struct comes from a
// #Definition must not stop the other side from adding to it.
func unify(base node, patch cue.Value, where *place) (node, error) {
	openBase, baseWasClosed := opened(base)
	openPatch, patchWasClosed := opened(patch)
	if baseWasClosed || patchWasClosed {
		if n, err := read(cuevalue.Unify(plain(openBase), plain(openPatch))); err == nil {
			return n, nil
		}
	}
	n, err := read(cuevalue.Unify(plain(base), patch))
	if conflict, ok := errors.AsType[*cuevalue.Error](err); ok {
		return nil, where.errorf("%s", conflict.Cause)
	}
	return n, err
}

// opened returns the fields of n if it is a closed struct, or has one for its default, and else n.
func opened(n node) (node, bool) {
	if v, ok := n.(cue.Value); ok {
		if v, _ = v.Default(); v.Kind() == cue.StructKind && !v.Allows(cue.AnyString) {
			if fields, err := read(v); err == nil {
				return fields, true
			}
		}
	}
	return n, false
}

func mergeStruct(base map[string]node, patch cue.Value, key string, where *place) error {
	fields, err := patch.Fields()
	if err != nil {
		return cuevalue.Explain(err)
	}
	for fields.Next() {
		name, value := fields.Selector().Unquoted(), fields.Value()
		if current, ok := base[name]; ok {
			how := directivesOf(value)
			how.key = cmp.Or(how.key, key)
			base[name], err = merge(current, value, how, where.at(fields.Selector()))
		} else {
			base[name], err = read(value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isScalar(n node) bool {
	switch n.(type) {
	case map[string]node, *list, cue.Value:
		return false
	}
	return true
}

func describe(n node) string {
	switch x := n.(type) {
	case map[string]node:
		return "an object"
	case *list:
		return "a list"
	case nil:
		return "null"
	case string:
		return cuevalue.Brief(strconv.Quote(x))
	default:
		return fmt.Sprint(x)
	}
}
