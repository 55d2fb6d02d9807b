package secrets

import (
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"
)

// MaskSyntax hides the secrets in CUE syntax, in place. Only string and bytes values change, so
// the result still compiles.
func (m *Masker) MaskSyntax(node ast.Node) {
	labels := map[ast.Node]bool{}
	ast.Walk(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ImportSpec:
			return false
		case *ast.Field:
			labels[node.Label] = true
		case *ast.BasicLit:
			if node.Kind == token.STRING && !labels[node] {
				m.maskLiteral(node)
			}
		}
		return true
	}, nil)
}

func (m *Masker) maskLiteral(lit *ast.BasicLit) {
	text, err := literal.Unquote(lit.Value)
	if err != nil { // a fragment of an interpolation
		lit.Value = m.Mask(lit.Value)
		return
	}
	masked := m.MaskValue(text)
	switch {
	case masked == text:
	case strings.HasPrefix(strings.TrimLeft(lit.Value, "#"), "'"):
		lit.Value = literal.Bytes.Quote(masked)
	default:
		lit.Value = literal.String.Quote(masked)
	}
}
