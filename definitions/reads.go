package definitions

import (
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"
)

// reads is the set of paths below a top-level field that a template's text refers to.
type reads struct {
	// whole is set if the value here is used as it is, so that anything below may be read.
	whole  bool
	fields map[string]*reads
}

// readsOf errs on the side of reading: any name that is spelled like root counts as root.
func readsOf(file *ast.File, root string) *reads {
	found := &reads{}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Field:
			if labelName(n) == "" {
				ast.Walk(n.Label, visit, nil)
			} else if labelName(n) == root && isMoreThanTypes(n) {
				found.whole = true
			}
			ast.Walk(n.Value, visit, nil)
			return false
		case *ast.BinaryExpr:
			// Asking whether something exists reads nothing below it.
			if isBottom(n.Y) && (n.Op == token.EQL || n.Op == token.NEQ) {
				if base, path := selection(n.X); isNamed(base, root) {
					found.add(path)
					return false
				}
			}
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr:
			base, path := selection(n.(ast.Expr))
			if isNamed(base, root) {
				found.add(path).whole = true
			} else if len(path) > 0 {
				ast.Walk(base, visit, nil)
			}
			return len(path) == 0
		}
		return true
	}
	ast.Walk(file, visit, nil)
	return found
}

func isNamed(expr ast.Expr, name string) bool {
	ident, ok := expr.(*ast.Ident)
	return ok && ident.Name == name
}

// isMoreThanTypes reports whether a declaration of the root could read it without naming it: by
// an alias, or by one of its fields referring to another.
func isMoreThanTypes(field *ast.Field) (refers bool) {
	if _, aliased := field.Label.(*ast.Alias); aliased {
		return true
	}
	ast.Walk(field.Value, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Alias:
			refers = true
		case *ast.Ident:
			if _, inner := n.Scope.(*ast.StructLit); inner {
				refers = true
			}
		}
		return !refers
	}, nil)
	return refers
}

// selection splits a.b["c"] into a and the path b, c.
func selection(expr ast.Expr) (base ast.Expr, path []string) {
	switch x := expr.(type) {
	case *ast.SelectorExpr:
		name, _, _ := ast.LabelName(x.Sel)
		base, path = selection(x.X)
		return base, append(path, name)
	case *ast.IndexExpr:
		if lit, ok := x.Index.(*ast.BasicLit); ok && lit.Kind == token.STRING {
			name, _ := literal.Unquote(lit.Value) // The parser has checked it.
			base, path = selection(x.X)
			return base, append(path, name)
		}
	}
	return expr, nil
}

func (r *reads) add(path []string) *reads {
	for _, name := range path {
		if r.fields == nil {
			r.fields = map[string]*reads{}
		}
		if r.fields[name] == nil {
			r.fields[name] = &reads{}
		}
		r = r.fields[name]
	}
	return r
}

// has reports whether the value at path, or anything below it, may be read.
func (r *reads) has(path ...string) bool {
	for _, name := range path {
		if r.whole {
			return true
		}
		if r = r.fields[name]; r == nil {
			return false
		}
	}
	return len(path) > 0 || r.whole || len(r.fields) > 0
}

// prune returns the part of tree that may be read. It shares structure with tree.
func (r *reads) prune(tree map[string]any) map[string]any {
	if r.whole {
		return tree
	}
	kept := make(map[string]any, len(r.fields))
	for name, below := range r.fields {
		if child, isMap := tree[name].(map[string]any); isMap {
			kept[name] = below.prune(child)
		} else if child, ok := tree[name]; ok {
			kept[name] = child
		}
	}
	return kept
}
