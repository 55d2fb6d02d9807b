package steps

import (
	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/parser"

	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// expression is the CUE text of an `if` or a `valueFrom`, which may begin with imports.
type expression struct {
	text string
	file *ast.File
}

func parseExpression(text string) (expression, error) {
	file, err := parser.ParseFile("expression", text)
	if err == nil {
		cuevalue.BoundRepeats(file)
	}
	return expression{text: text, file: file}, cuevalue.Explain(err)
}

// names lists the fields of its scope that the expression refers to.
func (e expression) names() (names []string) {
	for _, ident := range e.file.Unresolved {
		names = append(names, ident.Name)
	}
	return names
}

func (e expression) evaluate(scope cue.Value) cue.Value {
	// Most are plain paths, for which the scope need not be evaluated again.
	if path, err := cuevalue.ParsePath(e.text); err == nil && len(e.file.Unresolved) == 1 {
		for _, selector := range path.Selectors() {
			if scope, _ = scope.Default(); scope.Exists() {
				scope = scope.LookupPath(cue.MakePath(selector))
			}
		}
		return scope
	}
	body := &ast.StructLit{Elts: e.file.Decls[len(e.file.Preamble()):]}
	result := cue.MakePath(cue.Str("lateen.dev/result"))
	return scope.FillPath(result, body).LookupPath(result)
}

// scopeOf makes a scope of JSON trees.
func scopeOf(fields map[string]any) cue.Value {
	return cuecontext.New().BuildExpr(cuevalue.Expr(fields))
}
