package flow

import (
	"slices"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"
)

// reference is a path into the struct that stands depth labels deep in the file.
type reference struct {
	depth int
	path  Path
	// exact is unset for something that was computed from path, whose fields are not path's.
	exact bool
	// imported marks anything from a package that may have calls.
	imported bool
	// pkg is the import path, while the reference is to the package itself.
	pkg string
	// lost marks a field whose place in the evaluated template is not known.
	lost bool
}

// scope binds names to what they stand for.
type scope struct {
	parent *scope
	names  map[string][]reference
	lets   map[string]ast.Expr
}

func (s *scope) bindLet(let *ast.LetClause) {
	if s.lets == nil {
		s.lets = map[string]ast.Expr{}
	}
	s.lets[let.Ident.Name] = let.Expr
}

// borrow notes the use of a package's field, such as op.#Apply.
func (b builder) borrow(expr ast.Expr, in *scope) {
	selector, ok := expr.(*ast.SelectorExpr)
	if !ok {
		return
	}
	if name, ok := selector.X.(*ast.Ident); ok {
		if refs := b.lookup(name.Name, in); len(refs) == 1 && refs[0].pkg != "" {
			b.borrowed = append(b.borrowed, Name{Package: refs[0].pkg, Field: labelOf(selector.Sel)})
		}
	}
}

// resolve returns the fields that an expression stands for, or is computed from.
func (b builder) resolve(expr ast.Expr, in *scope) (refs []reference) {
	switch expr := expr.(type) {
	case *ast.Ident:
		return b.lookup(expr.Name, in)
	case *ast.SelectorExpr:
		return selecting(b.resolve(expr.X, in), labelOf(expr.Sel))
	case *ast.IndexExpr:
		label := Any
		if text, ok := expr.Index.(*ast.BasicLit); ok && text.Kind == token.STRING {
			label = labelOf(text)
		}
		return selecting(b.resolve(expr.X, in), label)
	}
	b.expression(expr, in, nil, computed, func(ref reference, _ Path, _ use) {
		ref.exact, ref.pkg = false, ""
		refs = append(refs, ref)
	})
	return refs
}

func (b builder) lookup(name string, in *scope) (refs []reference) {
	for ; in != nil; in = in.parent {
		if refs, ok := in.names[name]; ok {
			if len(refs) == 1 && refs[0].lost {
				b.opaque = true
				return nil
			}
			return refs
		}
		let, ok := in.lets[name]
		if !ok {
			continue
		}
		if b.expanding[let] {
			return nil
		}
		b.expanding[let] = true
		refs = b.resolve(let, in)
		for _, subscript := range subscripts(let) {
			refs = slices.Concat(refs, b.resolve(&ast.ParenExpr{X: subscript}, in))
		}
		delete(b.expanding, let)
		// Remembering the result keeps a chain of lets linear.
		in.names[name] = refs
		return refs
	}
	b.opaque = b.opaque || name == "self"
	return nil
}

func selecting(refs []reference, label string) []reference {
	selected := slices.Clone(refs)
	for i, ref := range selected {
		selected[i].pkg = ""
		if ref.exact {
			selected[i].path = ref.path.With(label)
		}
	}
	return selected
}

// subscripts lists the indexes along a chain of selections.
func subscripts(expr ast.Expr) []ast.Expr {
	switch expr := expr.(type) {
	case *ast.SelectorExpr:
		return subscripts(expr.X)
	case *ast.IndexExpr:
		return append(subscripts(expr.X), expr.Index)
	}
	return nil
}
