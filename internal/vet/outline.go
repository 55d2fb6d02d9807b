package vet

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"
)

// field is all that a template writes at one path, under any condition. It comes from the text,
// because an unfilled value lacks whatever hangs on a parameter or a result.
type field struct {
	// path has "" for a list's item or a computed label.
	path []string
	pos  token.Pos
	// step is the field's @step attribute, by which it goes before its siblings.
	step     int
	children []*field
	// operations are the definitions of imported packages that the field is made of.
	operations []operation
	// calls counts the declarations that name one. Several are alternatives, each in its own place.
	calls int
	// values are the field's declarations, by which references to it are known.
	values []ast.Expr
}

type operation struct {
	pkg, name string
	// written is how the template spells it.
	written string
}

func (f *field) label() string { return f.path[len(f.path)-1] }

func (f *field) String() string {
	labels := make([]string, len(f.path))
	for i, label := range f.path {
		labels[i] = cmp.Or(label, "*")
	}
	return strings.Join(labels, ".")
}

func outlineOf(file *ast.File) *field {
	root := &field{}
	root.addAll(file.Decls)
	return root
}

func (f *field) child(label string, pos token.Pos) *field {
	if i := slices.IndexFunc(f.children, func(c *field) bool { return c.label() == label }); i >= 0 && label != "" {
		return f.children[i]
	}
	child := &field{path: append(slices.Clip(f.path), label), pos: pos, step: math.MaxInt}
	f.children = append(f.children, child)
	return child
}

func (f *field) addAll(decls []ast.Decl) {
	for _, decl := range decls {
		f.add(decl)
	}
}

func (f *field) add(node ast.Node) {
	switch node := node.(type) {
	case *ast.Field:
		label, _, _ := ast.LabelName(node.Label)
		child := f.child(label, node.Pos())
		for _, attribute := range node.Attrs {
			if key, body := attribute.Split(); key == "step" {
				if step, err := strconv.Atoi(body); err == nil {
					child.step = step
				}
			}
		}
		child.values = append(child.values, node.Value)
		child.add(node.Value)
	case *ast.StructLit:
		f.addAll(node.Elts)
	case *ast.ListLit:
		for _, item := range node.Elts {
			f.child("", item.Pos()).add(item)
		}
	case *ast.EmbedDecl:
		f.add(node.Expr)
	case *ast.Comprehension:
		f.add(node.Value)
	case *ast.ParenExpr:
		f.add(node.X)
	case *ast.BinaryExpr:
		if node.Op == token.AND {
			f.add(node.X)
			f.add(node.Y)
		}
	case *ast.SelectorExpr:
		if op, ok := operationOf(node); ok {
			if f.calls++; !slices.Contains(f.operations, op) {
				f.operations = append(f.operations, op)
			}
		}
	}
}

func operationOf(selector *ast.SelectorExpr) (operation, bool) {
	pkg, isIdent := selector.X.(*ast.Ident)
	if !isIdent {
		return operation{}, false
	}
	spec, isImport := pkg.Node.(*ast.ImportSpec)
	name, _, _ := ast.LabelName(selector.Sel)
	if !isImport || !strings.HasPrefix(name, "#") {
		return operation{}, false
	}
	path, _ := literal.Unquote(spec.Path.Value) // It has compiled.
	return operation{pkg: path, name: name, written: pkg.Name + "." + name}, true
}

// inOrder lists the fields that are made of operations, as an attempt would come to them.
func (f *field) inOrder() (fields []*field) {
	for _, child := range slices.SortedStableFunc(slices.Values(f.children), func(a, b *field) int { return cmp.Compare(a.step, b.step) }) {
		fields = append(fields, child.inOrder()...)
	}
	if len(f.operations) > 0 {
		fields = append(fields, f)
	}
	return fields
}
