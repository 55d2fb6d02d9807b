package providers

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/providers/internal/flow"
)

// The fields that make a struct a call.
const (
	doField       = "#do"
	providerField = "#provider"
	paramsField   = "$params"
	returnsField  = "$returns"
)

// node is a call in a template.
type node struct {
	value              cue.Value
	provider, function string
	selectors          []cue.Selector
	path               flow.Path
	name               string
	outline            *flow.Outline
}

func (n node) args(function Function) cue.Value {
	if function.Flat {
		return n.value
	}
	return n.value.LookupPath(cue.MakePath(cue.Str(paramsField)))
}

// arg returns where the named argument stands.
func (n node) arg(function Function, name string) flow.Path {
	if function.Flat {
		return n.path.With(name)
	}
	return n.path.With(paramsField, name)
}

// results returns where the call's results go.
func (n node) results(function Function) (paths []flow.Path) {
	switch {
	case !function.Flat:
		return []flow.Path{n.path.With(returnsField)}
	case function.Results == nil:
		return []flow.Path{n.path}
	}
	for _, name := range function.Results {
		paths = append(paths, n.path.With(name))
	}
	return paths
}

type child struct {
	selector cue.Selector
	label    string
	value    cue.Value
	order    int
}

// find lists the calls that have not been made, in the order in which they are due: children
// before their parent, and siblings by their @step attribute and then as they are written.
func (e *Evaluation) find() []node {
	if !e.program.plan.HasCalls() {
		return nil
	}
	var due []node
	var visit func(at node, holder flow.Holder)
	visit = func(at node, holder flow.Holder) {
		if holder.Within {
			at.function, _ = at.value.LookupPath(cue.MakePath(cue.Def(doField))).String()
		}
		if at.function != "" && !e.program.plan.NestsCalls {
			holder = holder.Data()
		}
		if !holder.Exhausted() {
			for _, child := range e.children(at) {
				if inner, ok := holder.Child(child.label); ok {
					selectors := append(slices.Clip(at.selectors), child.selector)
					visit(node{value: child.value, selectors: selectors, path: at.path.With(child.label), outline: at.outline.Field(child.label)}, inner)
				}
			}
		}
		if at.function == "" {
			return
		}
		if at.name = cue.MakePath(at.selectors...).String(); !e.done[at.name] {
			at.provider, _ = at.value.LookupPath(cue.MakePath(cue.Def(providerField))).String()
			due = append(due, at)
		}
	}
	visit(node{value: e.value, outline: e.program.plan.Outline()}, e.program.plan.Root())
	return due
}

func (e *Evaluation) children(parent node) (children []child) {
	if parent.value.Kind() == cue.ListKind {
		items, _ := parent.value.List()
		for items.Next() {
			children = append(children, child{selector: items.Selector(), label: flow.Any, value: items.Value()})
		}
		return children
	}
	fields, _ := parent.value.Fields(cue.Optional(true), cue.Hidden(true))
	for fields.Next() {
		next := child{selector: fields.Selector(), value: fields.Value(), order: math.MaxInt}
		if next.selector.IsDefinition() {
			continue
		}
		if next.label = next.selector.String(); next.selector.LabelType() == cue.StringLabel {
			next.label = next.selector.Unquoted()
		}
		if e.program.plan.Ordered {
			attribute := next.value.Attribute("step")
			if order, err := strconv.Atoi(attribute.Contents()); err == nil {
				next.order = order
			}
		}
		children = append(children, next)
	}
	// Filling results in can change CUE's order, so the order of an earlier walk counts for more.
	name := cue.MakePath(parent.selectors...).String()
	arrange(children, func(c child) (int, bool) { position, known := e.positions[name][c.label]; return position, known })
	arrange(children, func(c child) (int, bool) { return parent.outline.Field(c.label).Rank(c.value.Pos) })
	slices.SortStableFunc(children, func(a, b child) int { return cmp.Compare(a.order, b.order) })
	positions := make(map[string]int, len(children))
	for i, field := range children {
		positions[field.label] = i
	}
	e.positions[name] = positions
	return children
}

// arrange sorts the fields that have a rank. The others keep their places.
func arrange(fields []child, rankOf func(child) (rank int, known bool)) {
	type ranked struct{ index, rank int }
	var known []ranked
	for i, field := range fields {
		if rank, ok := rankOf(field); ok {
			known = append(known, ranked{i, rank})
		}
	}
	byRank := func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) }
	if slices.IsSortedFunc(known, byRank) {
		return
	}
	before := slices.Clone(fields)
	for i, next := range slices.SortedStableFunc(slices.Values(known), byRank) {
		fields[known[i].index] = before[next.index]
	}
}
