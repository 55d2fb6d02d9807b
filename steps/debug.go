package steps

import (
	"fmt"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"

	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// maxDump is the most bytes of a debug dump, which must fit in a ConfigMap.
const maxDump = 900 << 10

// dump prints an evaluated template as CUE that compiles by itself, whatever state it is in.
func (s *session) dump(value cue.Value) string {
	syntax := snapshot(value)
	s.masker.MaskSyntax(syntax)
	var node ast.Node = syntax
	if fields, ok := syntax.(*ast.StructLit); ok {
		node = &ast.File{Decls: fields.Elts}
	}
	text, err := format.Node(node, format.Simplify())
	switch {
	case err != nil:
		return fmt.Sprintf("omitted: %q\n", s.presentable(err.Error()))
	case len(text) > maxDump:
		return fmt.Sprintf("omitted: \"the template has %d KiB, and the limit is %d\"\n", len(text)>>10, maxDump>>10)
	}
	return string(text)
}

// snapshot returns the data in value. What is in error, or not known, becomes a text that says so.
func snapshot(value cue.Value) ast.Expr {
	value, _ = value.Default()
	if value.Kind() == cue.ListKind {
		list := &ast.ListLit{}
		for items, _ := value.List(); items.Next(); {
			list.Elts = append(list.Elts, snapshot(items.Value()))
		}
		return list
	}
	fields := &ast.StructLit{}
	for _, name := range []string{"#do", "#provider"} {
		if text, err := value.LookupPath(cue.MakePath(cue.Def(name))).String(); err == nil {
			fields.Elts = append(fields.Elts, &ast.Field{Label: ast.NewIdent(name), Value: ast.NewString(text)})
		}
	}
	for each, _ := value.Fields(cue.Hidden(true)); each.Next(); {
		switch selector := each.Selector(); selector.LabelType() {
		case cue.StringLabel:
			fields.Elts = append(fields.Elts, &ast.Field{Label: ast.NewString(selector.Unquoted()), Value: snapshot(each.Value())})
		case cue.HiddenLabel:
			fields.Elts = append(fields.Elts, &ast.Field{Label: ast.NewIdent(selector.String()), Value: snapshot(each.Value())})
		}
	}
	if len(fields.Elts) > 0 || value.Kind() == cue.StructKind {
		return fields
	}
	// As text, a secret is recognised whatever follows it; in base64 it would not be.
	if data, err := value.Bytes(); err == nil {
		return ast.NewString(string(data))
	}
	scalar, err := cuevalue.Scalar(value)
	if err != nil {
		return ast.NewString("<" + err.Error() + ">")
	}
	return cuevalue.Expr(scalar)
}
