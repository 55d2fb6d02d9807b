package definitions

import (
	"slices"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"
)

// mendAbsenceTests works around a fault of CUE v0.17. If m comes from a disjunction and has no
// field a, `m.a == _|_` waits for more of m. A field that is a disjunction too then goes on without
// whatever holds the test, and silently takes its default:
//
//	m:   *{} | {...}
//	out: *[] | [...int]
//	out: [if m.a == _|_ {1}] // [] in v0.17, and [1] before
//
// `(m.a | _|_) == _|_` means the same and does not wait. It is slower, so other tests stay as they are.
func mendAbsenceTests(file *ast.File) {
	choices := choicesOf(file)
	mend := func(operand ast.Expr) ast.Expr {
		if container := containerOf(operand); container == nil || !choices.has(container) {
			return operand
		}
		return &ast.ParenExpr{X: ast.NewBinExpr(token.OR, operand, &ast.BottomLit{})}
	}
	inList := map[ast.Node]bool{}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ListLit:
			for _, item := range n.Elts {
				inList[item] = true
			}
		case *ast.Comprehension:
			if !inList[n] { // the clauses that add fields are spared, and may have to wait for one another
				ast.Walk(n.Value, visit, nil)
				return false
			}
		case *ast.BinaryExpr:
			if (n.Op == token.EQL || n.Op == token.NEQ) && (isBottom(n.X) || isBottom(n.Y)) {
				n.X, n.Y = mend(n.X), mend(n.Y)
			}
		}
		return true
	}
	ast.Walk(file, visit, nil)
}

func isBottom(expr ast.Expr) bool {
	_, is := expr.(*ast.BottomLit)
	return is
}

// containerOf returns the m of m.a or m[a], or else nil.
func containerOf(expr ast.Expr) ast.Expr {
	switch x := expr.(type) {
	case *ast.ParenExpr:
		return containerOf(x.X)
	case *ast.SelectorExpr:
		return x.X
	case *ast.IndexExpr:
		return x.X
	}
	return nil
}

// choices holds the names that may stand for a disjunction, or for a list or map of them. It
// overlooks scopes, since to mend a sound test does no harm.
type choices map[string]bool

func choicesOf(file *ast.File) choices {
	values := map[string][]ast.Expr{}
	ast.Walk(file, nil, func(node ast.Node) {
		switch n := node.(type) {
		case *ast.Field:
			values[labelName(n)] = append(values[labelName(n)], n.Value)
		case *ast.LetClause:
			values[n.Ident.Name] = append(values[n.Ident.Name], n.Expr)
		case *ast.ForClause:
			values[n.Value.Name] = append(values[n.Value.Name], n.Source)
		}
	})
	found := choices{}
	for known := -1; known < len(found); {
		known = len(found)
		for name, exprs := range values {
			if !found[name] && slices.ContainsFunc(exprs, found.has) {
				found[name] = true
			}
		}
	}
	return found
}

func (c choices) has(expr ast.Expr) bool {
	switch x := expr.(type) {
	case *ast.BinaryExpr:
		return x.Op == token.OR || x.Op == token.AND && (c.has(x.X) || c.has(x.Y))
	case *ast.ParenExpr:
		return c.has(x.X)
	case *ast.Ident:
		return c[x.Name]
	case *ast.SelectorExpr:
		name, _, _ := ast.LabelName(x.Sel)
		return c[name]
	case *ast.IndexExpr:
		if key, ok := x.Index.(*ast.BasicLit); ok && key.Kind == token.STRING {
			name, _ := literal.Unquote(key.Value) // The parser has checked it.
			return c[name] || c.has(x.X)
		}
		return c.has(x.X)
	case *ast.ListLit:
		return slices.ContainsFunc(x.Elts, c.has)
	case *ast.Ellipsis:
		return c.has(x.Type)
	case *ast.Comprehension:
		return c.has(x.Value)
	case *ast.StructLit:
		return slices.ContainsFunc(x.Elts, c.inDeclaration)
	}
	return false
}

func (c choices) inDeclaration(decl ast.Decl) bool {
	switch d := decl.(type) {
	case *ast.EmbedDecl:
		return c.has(d.Expr)
	case *ast.Comprehension:
		return c.has(d.Value)
	case *ast.Field:
		return labelName(d) == "" && c.has(d.Value)
	}
	return false
}
