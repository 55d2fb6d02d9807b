package flow

import (
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"
)

type builder struct {
	*Graph
	template bool
	// expanding holds the let expressions being followed, which may be cyclic.
	expanding map[ast.Expr]bool
	// conditional is set inside a comprehension; loop is the outermost `for` of the current struct.
	conditional bool
	loop        token.Pos
}

// sink receives the references that an expression makes, and the place that each one feeds.
type sink func(ref reference, site Path, how use)

func build(file *ast.File, template bool) *Graph {
	b := builder{
		Graph:     &Graph{edges: map[string][]edge{}, declared: map[string]int{}, aliases: map[string]bool{}},
		template:  template,
		expanding: map[ast.Expr]bool{},
	}
	imports := &scope{names: map[string][]reference{}}
	for spec := range file.ImportSpecs() {
		quoted, _ := literal.Unquote(spec.Path.Value)
		path := ast.ParseImportPath(quoted)
		if IsStandard(path.Path) {
			continue
		}
		b.Imports = append(b.Imports, path.Path)
		name := path.Qualifier
		if spec.Name != nil {
			name = spec.Name.Name
		}
		imports.names[name] = []reference{{imported: true, pkg: path.Path}}
	}
	b.declarations(file.Decls, imports, nil, copied, func(ref reference, site Path, how use) {
		b.link(ref, []Path{site}, how, 0)
	})
	return b.Graph
}

func (b builder) link(ref reference, sites []Path, how use, offset int) {
	if ref.imported {
		if how <= computed {
			b.origins = append(b.origins, sites...)
		}
		return
	}
	if how == copied && !ref.exact {
		how = computed
	}
	link := edge{from: ref.path, use: how, root: b.template && ref.depth == 0, offset: offset}
	for _, site := range sites {
		link.to = append(link.to, site[min(ref.depth, len(site)):])
	}
	b.edges[ref.path[0]] = append(b.edges[ref.path[0]], link)
}

// declarations follows the body of a struct. Its fields extend site only where the struct is
// itself the value there; in an operand they all feed site.
func (b builder) declarations(decls []ast.Decl, outer *scope, site Path, how use, out sink) {
	inner := &scope{parent: outer, names: map[string][]reference{}}
	for _, decl := range decls {
		switch decl := decl.(type) {
		case *ast.Field:
			name := labelOf(decl.Label)
			var field []reference
			// In an operand, all that the field is made of feeds site already.
			if how == copied {
				field = []reference{{depth: len(site), path: Path{name}, exact: true, lost: name == Any}}
			}
			inner.names[name] = field
			if alias, ok := decl.Label.(*ast.Alias); ok {
				inner.names[alias.Ident.Name] = field
			}
		case *ast.LetClause:
			inner.bindLet(decl)
		}
	}
	for _, decl := range decls {
		switch decl := decl.(type) {
		case *ast.Field:
			b.field(decl, inner, site, how, out)
		case *ast.EmbedDecl:
			b.embeds = b.embeds || len(site) == 0
			b.expression(decl.Expr, inner, site, how, out)
		case *ast.Comprehension:
			b.comprehension(decl, inner, site, how, out)
		case *ast.Alias:
			b.opaque = true
		case ast.Expr:
			b.expression(decl, inner, site, how, out)
		}
	}
}

func (b builder) field(field *ast.Field, in *scope, site Path, how use, out sink) {
	name := labelOf(field.Label)
	b.opaque = b.opaque || field.Alias != nil
	b.constrained = b.constrained || b.template && name == "$returns"
	for _, attribute := range field.Attrs {
		b.ordered = b.ordered || strings.HasPrefix(attribute.Text, "@step(")
	}
	if name == "#do" {
		b.calls = append(b.calls, site)
		out(reference{imported: true}, site, how)
	}
	if how == copied {
		if len(site) == 0 {
			b.declared[name]++
			b.aliases[name] = !b.conditional && isReference(field.Value)
		}
		site = site.With(name)
		at := declaration{start: field.Pos(), end: field.End(), rank: field.Pos().Offset(), conditional: b.conditional}
		if name == Any && b.loop.IsValid() {
			at.rank = b.loop.Offset()
		}
		b.outline.declare(site, at)
		b.loop = token.NoPos
	}
	switch label := field.Label.(type) {
	case *ast.Interpolation:
		b.expression(label, in, site, max(how, guard), out)
	case *ast.ParenExpr:
		b.expression(label, in, site, max(how, guard), out)
	}
	b.expression(field.Value, in, site, how, out)
}

func (b builder) comprehension(c *ast.Comprehension, in *scope, site Path, how use, out sink) {
	b.conditional = true
	guarded := out
	if how == copied {
		sites := declaredBy(c.Value, site)
		guarded = func(ref reference, _ Path, _ use) { b.link(ref, sites, guard, c.Pos().Offset()) }
	}
	for _, clause := range c.Clauses {
		inner := &scope{parent: in, names: map[string][]reference{}}
		switch clause := clause.(type) {
		case *ast.IfClause:
			b.expression(clause.Condition, in, site, max(how, computed), guarded)
		case *ast.ForClause:
			if !b.loop.IsValid() {
				b.loop = clause.Pos()
			}
			b.expression(clause.Source, in, site, max(how, computed), guarded)
			inner.names[clause.Value.Name] = selecting(b.resolve(clause.Source, in), Any)
			if clause.Key != nil {
				inner.names[clause.Key.Name] = nil
			}
		case *ast.LetClause:
			inner.bindLet(clause)
		default:
			b.opaque = true
		}
		in = inner
	}
	b.opaque = b.opaque || c.Fallback != nil
	b.expression(c.Value, in, site, how, out)
}

// declaredBy lists the fields that a comprehension's body adds at site.
func declaredBy(body ast.Expr, site Path) (sites []Path) {
	fields, ok := body.(*ast.StructLit)
	if !ok {
		return []Path{site}
	}
	for _, decl := range fields.Elts {
		switch decl := decl.(type) {
		case *ast.Field:
			sites = append(sites, declaredBy(decl.Value, site.With(labelOf(decl.Label)))...)
		case *ast.Comprehension:
			sites = append(sites, declaredBy(decl.Value, site)...)
		case *ast.LetClause:
		default:
			sites = append(sites, site)
		}
	}
	if sites == nil {
		return []Path{site}
	}
	return sites
}

func (b builder) expression(expr ast.Expr, in *scope, site Path, how use, out sink) {
	operands := func(how use, exprs ...ast.Expr) {
		for _, operand := range exprs {
			b.expression(operand, in, site, how, out)
		}
	}
	switch expr := expr.(type) {
	case nil, *ast.BasicLit, *ast.BottomLit:
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr:
		for _, ref := range b.resolve(expr, in) {
			out(ref, site, how)
		}
		operands(address, subscripts(expr)...)
		if how == copied {
			b.borrow(expr, in)
		}
	case *ast.StructLit:
		b.declarations(expr.Elts, in, site, how, out)
	case *ast.ListLit:
		if how == copied {
			site = site.With(Any)
		}
		operands(how, expr.Elts...)
	case *ast.Comprehension:
		b.comprehension(expr, in, site, how, out)
	case *ast.BinaryExpr:
		if expr.Op != token.AND && expr.Op != token.OR {
			how = max(how, computed)
		}
		operands(how, expr.X, expr.Y)
	case *ast.UnaryExpr:
		if expr.Op != token.MUL {
			how = max(how, computed)
		}
		operands(how, expr.X)
	case *ast.ParenExpr:
		operands(how, expr.X)
	case *ast.Alias:
		var itself []reference
		if last := len(site) - 1; how == copied && last >= 0 {
			itself = []reference{{depth: last, path: site[last:], exact: true, lost: site[last] == Any}}
		}
		b.expression(expr.Expr, &scope{parent: in, names: map[string][]reference{expr.Ident.Name: itself}}, site, how, out)
	case *ast.Ellipsis:
		operands(how, expr.Type)
	case *ast.Interpolation:
		operands(max(how, computed), expr.Elts...)
	case *ast.CallExpr:
		operands(max(how, computed), expr.Args...)
	case *ast.SliceExpr:
		operands(max(how, computed), expr.X, expr.Low, expr.High)
	default:
		b.opaque = true
	}
}

func isReference(expr ast.Expr) bool {
	switch expr := expr.(type) {
	case *ast.Ident:
		return true
	case *ast.SelectorExpr:
		return isReference(expr.X)
	}
	return false
}

func labelOf(label ast.Label) string {
	if alias, ok := label.(*ast.Alias); ok {
		if label, ok = alias.Expr.(ast.Label); !ok {
			return Any
		}
	}
	name, _, err := ast.LabelName(label)
	if err != nil || name == "" {
		return Any
	}
	return name
}
