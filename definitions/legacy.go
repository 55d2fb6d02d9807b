package definitions

import (
	"regexp"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/ast/astutil"
	cueerrors "cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"

	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// This file keeps definitions working that were written for older versions of CUE.

// Names that the rewrites bring in, chosen so as not to hide any that a template has.
const (
	listPackage = "lateen_list"
	leftName    = "lateen_left"
	rightName   = "lateen_right"
	resultName  = "lateen_result"
)

var infixDivision = regexp.MustCompile(`^(div|mod|quo|rem)\b`)

// parse parses source as older versions of CUE would. text is the source that the positions in the
// file refer to.
func parse(filename, source string) (file *ast.File, text string, err error) {
	if file, err = parseDivisions(filename, source); err == nil {
		return file, source, nil
	}
	text = closeOnOwnLine(source)
	if file, retried := parseDivisions(filename, text); retried == nil {
		return file, text, nil
	}
	return nil, "", err
}

// closeOnOwnLine moves the quotes that end a multi-line string to a line of their own, where CUE
// now requires them.
func closeOnOwnLine(source string) string {
	const quotes = `"""`
	pieces := strings.Split(source, quotes)
	for i := 1; i < len(pieces)-1; i += 2 {
		if lastLine := pieces[i][strings.LastIndexByte(pieces[i], '\n')+1:]; strings.TrimSpace(lastLine) != "" {
			pieces[i] += "\n"
		}
	}
	return strings.Join(pieces, quotes)
}

// parseDivisions accepts the former infix operators div, mod, quo and rem, and turns them into calls.
func parseDivisions(filename, source string) (*ast.File, error) {
	divisions := map[int]string{}
	for {
		file, err := parser.ParseFile(filename, source, parser.ParseComments)
		if err == nil {
			restoreDivisions(file, divisions)
			return file, nil
		}
		// Put an operator of the same precedence and width in the word's place, and try again.
		offset := min(cueerrors.Errors(err)[0].Position().Offset(), len(source))
		word := infixDivision.FindString(source[offset:])
		if word == "" {
			return nil, cueerrors.Errors(err)[0]
		}
		divisions[offset] = word
		source = source[:offset] + "/  " + source[offset+len(word):]
	}
}

func restoreDivisions(file *ast.File, divisions map[int]string) {
	if len(divisions) == 0 {
		return
	}
	rewriteOperators(file, func(op *ast.BinaryExpr) ast.Expr {
		if word, ok := divisions[op.OpPos.Offset()]; ok {
			return ast.NewCall(ast.NewIdent(word), op.X, op.Y)
		}
		return nil
	})
}

// rewriteOperators replaces each binary expression for which rewrite returns one, innermost first.
func rewriteOperators(file *ast.File, rewrite func(*ast.BinaryExpr) ast.Expr) {
	astutil.Apply(file, nil, func(cursor astutil.Cursor) bool {
		if op, ok := cursor.Node().(*ast.BinaryExpr); ok {
			if replacement := rewrite(op); replacement != nil {
				cursor.Replace(replacement)
			}
		}
		return true
	})
}

// modernize makes a freshly parsed file evaluate as it used to, and bounds its repetitions.
func modernize(file *ast.File) {
	mendAbsenceTests(file)
	restoreListOperators(file)
	cuevalue.BoundRepeats(file)
	forgetScopes(file)
}

// restoreListOperators makes + and * work on lists again. Where the text does not show whether an
// operand is a list, the choice is left to evaluation.
func restoreListOperators(file *ast.File) {
	var rewritten bool
	rewriteOperators(file, func(op *ast.BinaryExpr) ast.Expr {
		var replacement ast.Expr
		switch op.Op {
		case token.ADD:
			replacement = addition(op.X, op.Y)
		case token.MUL:
			replacement = multiplication(op.X, op.Y)
		}
		rewritten = rewritten || replacement != nil
		return replacement
	})
	if rewritten {
		imports := &ast.ImportDecl{Specs: []*ast.ImportSpec{ast.NewImport(ast.NewIdent(listPackage), "list")}}
		file.Decls = slices.Insert(file.Decls, len(file.Preamble()), ast.Decl(imports))
	}
}

// forgetScopes drops what the parser worked out about references, so that the build resolves them
// against the file as it is now.
func forgetScopes(file *ast.File) {
	file.Unresolved = nil
	ast.Walk(file, nil, func(node ast.Node) {
		if ident, ok := node.(*ast.Ident); ok {
			ident.Scope, ident.Node = nil, nil
		}
	})
}

func addition(x, y ast.Expr) ast.Expr {
	concat := func(x, y ast.Expr) ast.Expr { return listCall("Concat", ast.NewList(x, y)) }
	switch {
	case shapeOf(x) == listShape || shapeOf(y) == listShape:
		return concat(x, y)
	case shapeOf(x) == scalarShape || shapeOf(y) == scalarShape:
		return nil
	}
	return choose(x, token.ADD, y, ifList(left(), concat(left(), right())))
}

func multiplication(x, y ast.Expr) ast.Expr {
	switch {
	case shapeOf(x) == listShape:
		return listCall("Repeat", x, y)
	case shapeOf(y) == listShape:
		return listCall("Repeat", y, x)
	case shapeOf(x) == scalarShape && shapeOf(y) == scalarShape && !holdsText(x) && !holdsText(y):
		return nil
	}
	return choose(x, token.MUL, y,
		ifList(left(), listCall("Repeat", left(), right())),
		ifList(right(), listCall("Repeat", right(), left())),
		cuevalue.IfHugeText(left(), right()), cuevalue.IfHugeText(right(), left()))
}

// holdsText reports whether an expression of scalarShape may be a string.
func holdsText(expr ast.Expr) (found bool) {
	ast.Walk(expr, nil, func(node ast.Node) {
		literal, ok := node.(*ast.BasicLit)
		found = found || ok && literal.Kind == token.STRING
	})
	return found
}

// choose returns {left: x, right: y, result: [cases..., left op right][0]}.result. Each operand
// appears once, so a chain of operators does not grow faster than its text.
func choose(x ast.Expr, op token.Token, y ast.Expr, cases ...ast.Expr) ast.Expr {
	cases = append(cases, &ast.BinaryExpr{X: left(), Op: op, Y: right()})
	first := &ast.IndexExpr{X: ast.NewList(cases...), Index: ast.NewLit(token.INT, "0")}
	return ast.NewSel(ast.NewStruct(left(), x, right(), y, ast.NewIdent(resultName), first), resultName)
}

func ifList(operand, then ast.Expr) ast.Expr {
	// Take accepts any list, whatever its elements and also as a default.
	isList := &ast.BinaryExpr{X: listCall("Take", operand, ast.NewLit(token.INT, "0")), Op: token.NEQ, Y: &ast.BottomLit{}}
	return &ast.Comprehension{Clauses: []ast.Clause{&ast.IfClause{Condition: isList}}, Value: ast.NewStruct(ast.Embed(then))}
}

func left() *ast.Ident  { return ast.NewIdent(leftName) }
func right() *ast.Ident { return ast.NewIdent(rightName) }

func listCall(function string, args ...ast.Expr) ast.Expr {
	return ast.NewCall(ast.NewSel(ast.NewIdent(listPackage), function), args...)
}

// shape is what the text of an expression shows about its value.
type shape int

const (
	unknownShape shape = iota
	listShape
	scalarShape
)

func shapeOf(expr ast.Expr) shape {
	switch x := expr.(type) {
	case *ast.ListLit:
		return listShape
	case *ast.BasicLit, *ast.Interpolation:
		return scalarShape
	case *ast.ParenExpr:
		return shapeOf(x.X)
	case *ast.BinaryExpr:
		// Operands are rewritten first, so an operator that is still here is not on lists.
		if x.Op != token.AND && x.Op != token.OR {
			return scalarShape
		}
	case *ast.CallExpr:
		if name := calledName(x); name == "len" || strings.HasPrefix(name, "strconv.") || strings.HasPrefix(name, "math.") {
			return scalarShape
		} else if strings.HasPrefix(name, listPackage+".") {
			return listShape
		}
	}
	return unknownShape
}

func calledName(call *ast.CallExpr) string {
	switch fun := call.Fun.(type) {
	case *ast.Ident:
		return fun.Name
	case *ast.SelectorExpr:
		if pkg, ok := fun.X.(*ast.Ident); ok {
			name, _, _ := ast.LabelName(fun.Sel)
			return pkg.Name + "." + name
		}
	}
	return ""
}
