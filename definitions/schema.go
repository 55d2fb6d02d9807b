package definitions

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/token"

	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// schema is everything that a template's text says about one parameter: the terms of all its
// declarations, alternatives and conditional parts alike. It serves messages, not validation, and
// comes from the text because an unfilled value cannot show what hangs on a condition.
type schema []ast.Expr

// schemaOf splits expr at & and |, and follows references and embeddings. A choice between structs
// is also a term itself.
func schemaOf(exprs ...ast.Expr) schema {
	var terms schema
	seen := map[ast.Node]bool{}
	var add func(ast.Node)
	add = func(node ast.Node) {
		if seen[node] {
			return
		}
		seen[node] = true
		if parts, ok := partsOf(node); ok {
			withStructs := 0
			for _, part := range parts {
				before := len(terms)
				if add(part); len(terms[before:].decls()) > 0 {
					withStructs++
				}
			}
			if choice, ok := node.(*ast.BinaryExpr); ok && choice.Op == token.OR && withStructs > 1 {
				terms = append(terms, choice)
			}
			return
		}
		if expr, ok := node.(ast.Expr); ok {
			terms = append(terms, expr)
		}
		if lit, ok := node.(*ast.StructLit); ok {
			for _, decl := range lit.Elts {
				switch d := decl.(type) {
				case *ast.EmbedDecl:
					add(d.Expr)
				case *ast.Comprehension:
					add(d.Value)
				}
			}
		}
	}
	for _, expr := range exprs {
		add(expr)
	}
	return terms
}

// partsOf returns what node is made of or stands for, unless it is a term itself.
func partsOf(node ast.Node) ([]ast.Expr, bool) {
	switch x := node.(type) {
	case *ast.ParenExpr:
		return []ast.Expr{x.X}, true
	case *ast.UnaryExpr:
		return []ast.Expr{x.X}, x.Op == token.MUL
	case *ast.BinaryExpr:
		return []ast.Expr{x.X, x.Y}, x.Op == token.AND || x.Op == token.OR
	case *ast.CallExpr:
		return x.Args, calledName(x) == "close"
	case *ast.Ident:
		values := declarations(x)
		return values, len(values) > 0
	case *ast.SelectorExpr:
		if name, ok := x.Sel.(*ast.Ident); ok {
			return partsOf(name)
		}
	}
	return nil, false
}

// declarations returns the values of all the fields that ident refers to.
func declarations(ident *ast.Ident) (values []ast.Expr) {
	var decls []ast.Decl
	switch scope := ident.Scope.(type) {
	case *ast.File:
		decls = scope.Decls
	case *ast.StructLit:
		decls = scope.Elts
	}
	for _, decl := range decls {
		if field, ok := decl.(*ast.Field); ok && labelName(field) == ident.Name {
			values = append(values, field.Value)
		}
	}
	return values
}

// isChoice reports whether s has structs that are alternatives.
func (s schema) isChoice() bool {
	return slices.ContainsFunc(s, func(term ast.Expr) bool {
		x, ok := term.(*ast.BinaryExpr)
		return ok && x.Op == token.OR
	})
}

// decls returns the declarations of all the structs in s.
func (s schema) decls() (decls []ast.Decl) {
	for _, term := range s {
		if lit, ok := term.(*ast.StructLit); ok {
			decls = append(decls, lit.Elts...)
		}
	}
	return decls
}

// field returns the schema of the named field, which is empty if nothing declares it.
func (s schema) field(name string) schema {
	var values []ast.Expr
	for _, decl := range s.decls() {
		if field, ok := decl.(*ast.Field); ok {
			if label := labelName(field); label == name || label == "" {
				values = append(values, field.Value)
			}
		}
	}
	return schemaOf(values...)
}

// element returns the schema of a list's elements.
func (s schema) element() schema {
	var values []ast.Expr
	for _, term := range s {
		if list, ok := term.(*ast.ListLit); ok {
			for _, elt := range list.Elts {
				if rest, ok := elt.(*ast.Ellipsis); !ok {
					values = append(values, elt)
				} else if rest.Type != nil {
					values = append(values, rest.Type)
				} else {
					values = append(values, ast.NewStruct(&ast.Ellipsis{}))
				}
			}
		}
	}
	return schemaOf(values...)
}

// names returns the fields that s declares, or nothing if it invites or may declare others too.
func (s schema) names() (names []string) {
	for _, term := range s {
		switch term.(type) {
		case *ast.SelectorExpr, *ast.IndexExpr, *ast.CallExpr:
			return nil
		}
	}
	for _, decl := range s.decls() {
		switch d := decl.(type) {
		case *ast.Ellipsis:
			return nil
		case *ast.Field:
			if labelName(d) == "" {
				return nil
			}
			names = append(names, labelName(d))
		}
	}
	return names
}

// describe says what s accepts, as in `int`, `"TCP" or "UDP"` or `a list`; "" if it cannot tell.
func (s schema) describe() string {
	var types, bounds, literals []string
	for _, term := range s {
		switch x := term.(type) {
		case *ast.StructLit:
			types = append(types, "an object")
		case *ast.ListLit:
			types = append(types, "a list")
		case *ast.Ident:
			if x.Name != "_" {
				types = append(types, x.Name)
			}
		case *ast.BasicLit:
			literals = append(literals, x.Value)
		case *ast.UnaryExpr:
			if x.Op == token.SUB {
				literals = append(literals, source(x))
			} else {
				bounds = append(bounds, source(x))
			}
		case *ast.CallExpr:
			bounds = append(bounds, source(x))
		}
	}
	if len(types)+len(bounds) == 0 {
		types = literals // Beside a type, a literal is only a default.
	}
	var choices []string
	for _, choice := range types {
		if !slices.Contains(choices, choice) {
			choices = append(choices, choice)
		}
	}
	return strings.TrimSpace(strings.Join(choices, " or ") + " " + strings.Join(bounds, " and "))
}

func source(expr ast.Expr) string { return cuevalue.Brief(string(formatted(expr))) }

func formatted(expr ast.Expr) []byte {
	text, _ := format.Node(expr) // It was parsed, so it can be printed.
	return text
}
