package definitions

import (
	"encoding/json"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/token"
)

// maxProperties bounds a description: a few lines of CUE can declare exponentially many. Those
// past it are given no detail.
const maxProperties = 5000

// Property describes a parameter, and encodes as an OpenAPI v3 schema.
type Property struct {
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	// Type is empty if the parameter may have several, or if the text does not tell.
	Type       string               `json:"type,omitempty"`
	Default    json.RawMessage      `json:"default,omitempty"`
	Enum       []json.RawMessage    `json:"enum,omitempty"`
	Immutable  bool                 `json:"x-immutable,omitempty"`
	Required   []string             `json:"required,omitempty"`
	Properties map[string]*Property `json:"properties,omitempty"`
	// AdditionalProperties describes the values of a map.
	AdditionalProperties *Property `json:"additionalProperties,omitempty"`
	Items                *Property `json:"items,omitempty"`

	// Internal is set by a comment `+ignore`, on a parameter that is not for users to give.
	Internal bool `json:"-"`
	// HasDefault is set even if the default is not a constant.
	HasDefault bool `json:"-"`
	Nullable   bool `json:"-"`
	// Choice is set if Properties holds the fields of several alternatives.
	Choice bool `json:"-"`
}

// OpenAPI describes the template's parameters, for people and for forms. It accepts more than the
// template may: alternatives and conditional parts are merged, and bounds are left out.
func (t *Template) OpenAPI() *Property {
	d := describer{context: cuecontext.New(), enclosing: map[ast.Expr]bool{}}
	root := d.property(t.schema)
	root.Type = "object"
	return root
}

type describer struct {
	context *cue.Context
	// enclosing holds the structs being described, at which a recursive schema ends.
	enclosing map[ast.Expr]bool
	described int
}

func (d *describer) property(s schema) *Property {
	p := &Property{Choice: s.isChoice()}
	d.described++
	var kinds cue.Kind
	onlyLiterals, recurs := true, false
	for _, term := range s {
		kind := kindOfTerm(term)
		kinds |= kind
		recurs = recurs || d.enclosing[term] && kind&(cue.StructKind|cue.ListKind) != 0
		literal, isLiteral := term.(*ast.BasicLit)
		onlyLiterals = onlyLiterals && isLiteral
		p.Nullable = p.Nullable || isLiteral && literal.Kind == token.NULL
	}
	p.Type = openAPIType(kinds &^ cue.NullKind)
	if recurs || d.described > maxProperties {
		return p
	}
	for _, term := range s {
		d.enclosing[term] = true
		if onlyLiterals {
			if choice := d.constant(term); choice != nil {
				p.Enum = append(p.Enum, choice)
			}
		}
	}
	if kinds&cue.ListKind != 0 {
		p.Items = d.property(s.element())
	}
	d.addFields(p, s)
	for _, term := range s {
		delete(d.enclosing, term)
	}
	return p
}

func (d *describer) addFields(p *Property, s schema) {
	var names []string
	fields := map[string][]*ast.Field{}
	for _, decl := range s.decls() {
		if field, ok := decl.(*ast.Field); ok && !isHidden(field) {
			name := labelName(field)
			if fields[name] == nil {
				names = append(names, name)
			}
			fields[name] = append(fields[name], field)
		}
	}
	for _, name := range names {
		child, required := d.field(fields[name])
		if name == "" {
			p.AdditionalProperties = child
			continue
		}
		if p.Properties == nil {
			p.Properties = map[string]*Property{}
		}
		child.Title, p.Properties[name] = name, child
		// Of several structs, some may be alternatives or hang on a condition.
		if first, ok := s[0].(*ast.StructLit); ok && required && !p.Choice && slices.Contains(first.Elts, ast.Decl(fields[name][0])) {
			p.Required = append(p.Required, name)
		}
	}
}

// field describes the declarations of one field.
func (d *describer) field(declarations []*ast.Field) (p *Property, required bool) {
	values := make([]ast.Expr, len(declarations))
	for i, field := range declarations {
		values[i] = field.Value
	}
	p = d.property(schemaOf(values...))
	for _, field := range declarations {
		required = required || field.Constraint != token.OPTION
		if marked := markedDefault(field.Value); marked != nil {
			p.Default, p.HasDefault = d.constant(marked), true
		}
		p.readComments(field)
	}
	return p, required
}

func (p *Property) readComments(field *ast.Field) {
	var usage string
	var prose []string
	for _, group := range ast.Comments(field) {
		for line := range strings.Lines(group.Text()) {
			line = strings.TrimSpace(line)
			if text, ok := strings.CutPrefix(line, "+usage="); ok {
				usage = text
			} else if !strings.HasPrefix(line, "+") {
				prose = append(prose, line)
			}
			p.Immutable = p.Immutable || line == "+immutable"
			p.Internal = p.Internal || line == "+ignore"
		}
	}
	if usage != "" {
		p.Description = usage
	} else if p.Description == "" {
		p.Description = strings.Join(prose, " ")
	}
}

// constant returns expr as JSON, or nil if it depends on anything.
func (d *describer) constant(expr ast.Expr) json.RawMessage {
	// Evaluating the template's own nodes would resolve their names afresh, and they are shared.
	data, err := d.context.CompileBytes(formatted(expr)).MarshalJSON()
	if err != nil {
		return nil
	}
	return data
}

func markedDefault(expr ast.Expr) ast.Expr {
	switch x := expr.(type) {
	case *ast.ParenExpr:
		return markedDefault(x.X)
	case *ast.UnaryExpr:
		if x.Op == token.MUL {
			return x.X
		}
	case *ast.BinaryExpr:
		if marked := markedDefault(x.X); marked != nil {
			return marked
		}
		return markedDefault(x.Y)
	}
	return nil
}

func isHidden(field *ast.Field) bool {
	ident, ok := field.Label.(*ast.Ident)
	return ok && strings.ContainsAny(ident.Name[:1], "_#")
}

func kindOfTerm(term ast.Expr) cue.Kind {
	switch x := term.(type) {
	case *ast.StructLit:
		return cue.StructKind
	case *ast.ListLit:
		return cue.ListKind
	case *ast.Interpolation:
		return cue.StringKind
	case *ast.BasicLit:
		return map[token.Token]cue.Kind{
			token.STRING: cue.StringKind, token.INT: cue.IntKind, token.FLOAT: cue.FloatKind, token.TRUE: cue.BoolKind, token.FALSE: cue.BoolKind,
		}[x.Kind]
	case *ast.Ident:
		if strings.HasPrefix(strings.TrimPrefix(x.Name, "u"), "int") {
			return cue.IntKind
		}
		return map[string]cue.Kind{
			"string": cue.StringKind, "bytes": cue.StringKind, "bool": cue.BoolKind, "number": cue.NumberKind, "float": cue.FloatKind,
		}[x.Name]
	}
	return cue.BottomKind
}

func openAPIType(kinds cue.Kind) string {
	return map[cue.Kind]string{
		cue.StructKind: "object", cue.ListKind: "array", cue.StringKind: "string", cue.BoolKind: "boolean",
		cue.IntKind: "integer", cue.FloatKind: "number", cue.NumberKind: "number",
	}[kinds]
}
