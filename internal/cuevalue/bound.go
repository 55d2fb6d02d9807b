package cuevalue

import (
	"fmt"
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"
)

// Bounds on the result of Repeat: bytes of a string, and items of a list.
const (
	maxRepeatedBytes = 64 << 20
	maxRepeatedItems = 1 << 20
)

// BoundRepeats makes each strings.Repeat and list.Repeat of a freshly parsed file refuse a huge
// result. They allocate it in one piece, which could end the process before any watchdog looks.
func BoundRepeats(file *ast.File) {
	limits := map[string]int{`"strings"`: maxRepeatedBytes, `"list"`: maxRepeatedItems}
	limitOf := map[string]int{}
	for spec := range file.ImportSpecs() {
		if limit := limits[spec.Path.Value]; limit > 0 && spec.Name != nil {
			limitOf[spec.Name.Name] = limit
		} else if limit > 0 {
			limitOf[spec.Path.Value[1:len(spec.Path.Value)-1]] = limit
		}
	}
	if len(limitOf) == 0 {
		return
	}
	ast.Walk(file, nil, func(node ast.Node) {
		call, ok := node.(*ast.CallExpr)
		if !ok || len(call.Args) != 2 {
			return
		}
		if function, ok := call.Fun.(*ast.SelectorExpr); ok {
			name, _, _ := ast.LabelName(function.Sel)
			if pkg, ok := function.X.(*ast.Ident); ok && name == "Repeat" && limitOf[pkg.Name] > 0 {
				call.Args[1] = boundedCount(call.Args[0], call.Args[1], limitOf[pkg.Name])
			}
		}
	})
}

func boundedCount(unit, count ast.Expr, limit int) ast.Expr {
	return &ast.IndexExpr{X: ast.NewList(ifLonger(unit, count, limit), count), Index: ast.NewLit(token.INT, "0")}
}

// IfHugeText returns a comprehension that yields an error if `unit * count` is too long a text,
// and otherwise nothing, whatever the two are.
func IfHugeText(unit, count ast.Expr) ast.Expr { return ifLonger(unit, count, maxRepeatedBytes) }

// ifLonger returns `if (len(unit)*count & >limit) != _|_ {error(...)}`.
func ifLonger(unit, count ast.Expr, limit int) ast.Expr {
	size := ast.NewBinExpr(token.MUL, ast.NewCall(ast.NewIdent("__len"), unit), &ast.ParenExpr{X: count})
	excess := ast.NewBinExpr(token.AND, size, &ast.UnaryExpr{Op: token.GTR, X: ast.NewLit(token.INT, strconv.Itoa(limit))})
	refusal := ast.NewCall(ast.NewIdent("__error"), ast.NewString(fmt.Sprintf("the repetition would be longer than the limit of %d", limit)))
	return &ast.Comprehension{
		Clauses: []ast.Clause{&ast.IfClause{Condition: ast.NewBinExpr(token.NEQ, &ast.ParenExpr{X: excess}, &ast.BottomLit{})}},
		Value:   ast.NewStruct(ast.Embed(refusal)),
	}
}

// Cut bounds a text that a template has made to limit bytes, the mark of the cut included.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("...")], "") + "..."
}
