// Package cuevalue converts between JSON trees and CUE values, and words CUE's errors for users.
//
// A tree is made of nil, bool, int64, float64, string, []any and map[string]any, as in an
// unstructured Kubernetes object. Nothing passes through text, and integers stay exact.
package cuevalue

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/token"
	kjson "k8s.io/apimachinery/pkg/util/json"
)

// Fill unifies v with tree at path. The tree may have a [cue.Value] for a leaf.
//
// It goes through a literal and not through CUE's conversion of Go values, which takes nil for
// "anything" and makes structs that lose their fields when a disjunction meets them.
func Fill(v cue.Value, path cue.Path, tree any) cue.Value {
	var b builder
	expr := b.expr(tree)
	if len(b.values) == 0 {
		return v.FillPath(path, expr)
	}
	ctx := cuecontext.New()
	scope := ctx.BuildExpr(ast.NewStruct()).FillPath(cue.MakePath(cue.Str(valuesName)), ctx.NewList(b.values...))
	return v.FillPath(path, ctx.BuildExpr(expr, cue.Scope(scope)))
}

// Unify returns the unification of two trees, either of which may be or hold a [cue.Value].
func Unify(a, b any) cue.Value {
	valueA, isValueA := a.(cue.Value)
	valueB, isValueB := b.(cue.Value)
	switch {
	case isValueA && isValueB:
		return valueA.Unify(valueB)
	case isValueA:
		return Fill(valueA, cue.Path{}, b)
	case isValueB:
		return Fill(valueB, cue.Path{}, a)
	}
	return Fill(Fill(cuecontext.New().BuildExpr(ast.NewIdent("_")), cue.Path{}, a), cue.Path{}, b)
}

// OpenList stands in a tree for a list that ends in `...`.
type OpenList []any

// valuesName is how a literal refers to the list of a tree's CUE leaves.
const valuesName = "values"

// Filename is the name to parse a template under. CUE orders fields by their place in a file, so
// literals pretend to stand at the end of that one. A template then lists or marshals its input in
// the order of its schema, as it does in KubeVela, which appends the input to the text.
const Filename = "template"

// endOfTemplate is an offset that no template reaches.
const endOfTemplate = 1 << 28

type builder struct {
	values []cue.Value
	file   *token.File
	labels int
}

func (b *builder) label(name string) ast.Label {
	if b.file == nil {
		b.file = token.NewFile(Filename, -1, 2*endOfTemplate)
	}
	b.labels++
	// Always quoted, so that keys such as "_x" and "#x" stay ordinary fields.
	label := ast.NewString(name)
	label.ValuePos = b.file.Pos(endOfTemplate+b.labels, token.NoRelPos)
	return label
}

// Expr returns tree as a CUE literal, with the keys of maps in order. An [ast.Expr] in the tree
// is kept, and any other Go value is converted as encoding/json would.
func Expr(tree any) ast.Expr {
	return new(builder).expr(tree)
}

func (b *builder) expr(tree any) ast.Expr {
	switch x := tree.(type) {
	case nil:
		return ast.NewNull()
	case bool:
		return ast.NewBool(x)
	case string:
		return ast.NewString(x)
	case int:
		return number(token.INT, strconv.Itoa(x))
	case int64:
		return number(token.INT, strconv.FormatInt(x, 10))
	case float64:
		return number(token.FLOAT, formatFloat(x))
	case []any:
		list := &ast.ListLit{Elts: make([]ast.Expr, len(x))}
		for i, item := range x {
			list.Elts[i] = b.expr(item)
		}
		return list
	case OpenList:
		list := b.expr([]any(x)).(*ast.ListLit)
		list.Elts = append(list.Elts, &ast.Ellipsis{})
		return list
	case map[string]any:
		return structOf(b, x)
	case map[string]string:
		return structOf(b, x)
	case ast.Expr:
		return x
	case cue.Value:
		b.values = append(b.values, x)
		return &ast.IndexExpr{X: ast.NewIdent(valuesName), Index: b.expr(len(b.values) - 1)}
	default:
		converted, err := From(x)
		if err != nil {
			return ast.NewCall(ast.NewIdent("error"), ast.NewString(err.Error()))
		}
		return b.expr(converted)
	}
}

// From returns the tree that value has when written as JSON.
func From(value any) (any, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("convert %T: %w", value, err)
	}
	var tree any
	err = kjson.Unmarshal(data, &tree)
	return tree, err
}

func structOf[V any](b *builder, fields map[string]V) ast.Expr {
	lit := &ast.StructLit{Elts: make([]ast.Decl, 0, len(fields))}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		lit.Elts = append(lit.Elts, &ast.Field{Label: b.label(key), Value: b.expr(fields[key])})
	}
	return lit
}

func number(kind token.Token, text string) ast.Expr {
	if digits, negative := strings.CutPrefix(text, "-"); negative {
		return &ast.UnaryExpr{Op: token.SUB, X: ast.NewLit(kind, digits)}
	}
	return ast.NewLit(kind, text)
}

// formatFloat spells f as JSON does. A whole number therefore becomes a CUE int, which is what it
// would be after a trip through the API server.
func formatFloat(f float64) string {
	const firstWithExponent = 1e21
	if f > -firstWithExponent && f < firstWithExponent {
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	return strconv.FormatFloat(f, 'g', -1, 64)
}
