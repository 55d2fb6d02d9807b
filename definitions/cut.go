package definitions

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
)

// cutter takes pieces out of a definition file as text, so that they keep their comments, their
// layout and their line numbers.
type cutter struct {
	text string
	file *ast.File
}

// template returns the body of the template after the imports, less those only the header uses.
func (c cutter) template(templates, headers []*ast.Field) (string, origin) {
	var source strings.Builder
	from := origin{file: c.file.Filename}
	for spec := range c.file.ImportSpecs() {
		usedBy := func(field *ast.Field) bool { return usesImport(field, spec) }
		if slices.ContainsFunc(headers, usedBy) && !slices.ContainsFunc(templates, usedBy) {
			continue
		}
		source.WriteString(c.importLine(spec))
		from.importLines = append(from.importLines, spec.Pos().Line())
	}
	for i, field := range templates {
		body, line := c.body(field.Value.(*ast.StructLit))
		if i == 0 {
			from.bodyLine = line
		}
		source.WriteString(body)
	}
	return source.String(), from
}

// quoteSnippets replaces the status snippets that a header gives as structs with their text.
func (c cutter) quoteSnippets(header *ast.Field) {
	for _, attributes := range fieldsNamed(header, "attributes") {
		for _, status := range fieldsNamed(attributes, "status") {
			for _, field := range fieldsNamed(status, "healthPolicy", "customStatus", "details") {
				if lit, ok := field.Value.(*ast.StructLit); ok {
					field.Value = ast.NewString(c.snippet(lit))
				}
			}
		}
	}
}

func (c cutter) snippet(lit *ast.StructLit) string {
	var text strings.Builder
	for spec := range c.file.ImportSpecs() {
		if usesImport(lit, spec) {
			text.WriteString(c.importLine(spec))
		}
	}
	body, _ := c.body(lit)
	return text.String() + body
}

func (c cutter) importLine(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return "import " + spec.Name.Name + " " + spec.Path.Value + "\n"
	}
	return "import " + spec.Path.Value + "\n"
}

// body returns what stands between a struct's braces, unindented, and the line it starts on.
func (c cutter) body(lit *ast.StructLit) (string, int) {
	if !lit.Lbrace.IsValid() {
		return c.text[lit.Pos().Offset():endOf(lit)] + "\n", lit.Pos().Line()
	}
	first, rest, _ := strings.Cut(c.text[lit.Lbrace.Offset()+1:lit.Rbrace.Offset()], "\n")
	if first = strings.TrimSpace(first); first == "" {
		return unindent(rest), lit.Lbrace.Line() + 1
	}
	return first + "\n" + unindent(rest), lit.Lbrace.Line()
}

// endOf returns the offset after node's text. CUE's own End is short for `_|_`, and unknown for
// a rewritten division.
func endOf(node ast.Node) (end int) {
	ast.Walk(node, func(inner ast.Node) bool {
		switch inner.(type) {
		case *ast.CommentGroup:
			return false
		case *ast.BottomLit:
			end = max(end, inner.Pos().Offset()+len("_|_"))
		default:
			end = max(end, inner.End().Offset())
		}
		return true
	}, nil)
	return end
}

// unindent removes the indentation that all lines share, which leaves multi-line strings intact.
func unindent(text string) string {
	var shared string
	var seen bool
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if !seen {
			shared, seen = line[:len(line)-len(strings.TrimLeft(line, " \t"))], true
		}
		for !strings.HasPrefix(line, shared) {
			shared = shared[:len(shared)-1]
		}
	}
	if !seen {
		return ""
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimPrefix(line, shared))
	}
	return strings.TrimRight(out.String(), " \t\n") + "\n"
}

func fieldsNamed(parent *ast.Field, names ...string) []*ast.Field {
	lit, ok := parent.Value.(*ast.StructLit)
	if !ok {
		return nil
	}
	var found []*ast.Field
	for _, decl := range lit.Elts {
		if field, ok := decl.(*ast.Field); ok && slices.Contains(names, labelName(field)) {
			found = append(found, field)
		}
	}
	return found
}

func usesImport(node ast.Node, spec *ast.ImportSpec) (used bool) {
	ast.Walk(node, func(n ast.Node) bool {
		if ident, ok := n.(*ast.Ident); ok && ident.Node == spec {
			used = true
		}
		return !used
	}, nil)
	return used
}

// line returns the line in the file for a line of the template.
func (o origin) line(inTemplate int) int {
	switch {
	case o.file == "" || inTemplate == 0:
		return inTemplate
	case inTemplate <= len(o.importLines):
		return o.importLines[inTemplate-1]
	default:
		return o.bodyLine + inTemplate - len(o.importLines) - 1
	}
}
