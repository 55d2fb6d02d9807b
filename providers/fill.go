package providers

import (
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// result is what a call returned, and where it belongs.
type result struct {
	selectors []cue.Selector
	value     any
}

// fill unifies results into a template in as few evaluations as it can: one for each hidden or
// optional field that holds any, since a literal cannot name those, and one for all the rest.
func fill(value cue.Value, results []result) cue.Value {
	var roots []cue.Path
	overlays := map[string]*overlay{}
	for _, r := range results {
		split := len(r.selectors)
		for split > 0 && isLiteral(r.selectors[split-1]) {
			split--
		}
		root := cue.MakePath(r.selectors[:split]...)
		key := root.String()
		if overlays[key] == nil {
			overlays[key] = &overlay{}
			roots = append(roots, root)
		}
		overlays[key].add(r.selectors[split:], cuevalue.Expr(r.value))
	}
	for _, root := range roots {
		value = value.FillPath(root, overlays[root.String()].expr())
	}
	return value
}

func isLiteral(selector cue.Selector) bool {
	return selector.Type() == cue.StringLabel || selector.Type() == cue.IndexLabel
}

// overlay is a literal that holds several results.
type overlay struct {
	values []ast.Expr
	labels []string
	fields map[string]*overlay
	items  []*overlay
}

func (o *overlay) add(path []cue.Selector, value ast.Expr) {
	switch {
	case len(path) == 0:
		o.values = append(o.values, value)
	case path[0].Type() == cue.IndexLabel:
		for len(o.items) <= path[0].Index() {
			o.items = append(o.items, &overlay{})
		}
		o.items[path[0].Index()].add(path[1:], value)
	default:
		label := path[0].Unquoted()
		if o.fields == nil {
			o.fields = map[string]*overlay{}
		}
		if o.fields[label] == nil {
			o.fields[label], o.labels = &overlay{}, append(o.labels, label)
		}
		o.fields[label].add(path[1:], value)
	}
}

func (o *overlay) expr() ast.Expr {
	parts := slices.Clone(o.values)
	if o.labels != nil {
		fields := &ast.StructLit{}
		for _, label := range o.labels {
			fields.Elts = append(fields.Elts, &ast.Field{Label: ast.NewString(label), Value: o.fields[label].expr()})
		}
		parts = append(parts, fields)
	}
	if o.items != nil {
		list := &ast.ListLit{}
		for _, item := range o.items {
			list.Elts = append(list.Elts, item.expr())
		}
		list.Elts = append(list.Elts, &ast.Ellipsis{})
		parts = append(parts, list)
	}
	if parts == nil {
		return ast.NewIdent("_")
	}
	return ast.NewBinExpr(token.AND, parts...)
}
