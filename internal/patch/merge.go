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
	if kind == cue.BottomKind && how != (directives{}) {
		// Directives for lists also hold for one that is a default.
		if chosen, _ := patch.Default(); chosen.Kind() == cue.ListKind {
			patch, kind = chosen, cue.ListKind
		}
	}
	if kind == cue.ListKind && how.strategy == replace || kind != cue.ListKind && how.strategy == retainKeys {
		return read(patch)
	}
	switch b := base.(type) {
	case cue.Value:
		return readUnified(b.Unify(patch), where)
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
		return readUnified(cuevalue.Fill(patch, cue.Path{}, plain(base)), where)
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

func readUnified(v cue.Value, where *place) (node, error) {
	n, err := read(v)
	var conflict *cuevalue.Error
	if errors.As(err, &conflict) {
		return nil, where.errorf("%s", conflict.Cause)
	}
	return n, err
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
