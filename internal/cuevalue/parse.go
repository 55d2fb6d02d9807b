package cuevalue

import (
	"errors"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"
)

// ParseExpr is [parser.ParseExpr], which panics on a stray alias such as `[A=0]`.
func ParseExpr(name, text string) (expr ast.Expr, err error) {
	defer recoverSyntax(&err)
	return parser.ParseExpr(name, text)
}

// ParsePath is [cue.ParsePath], which does the same.
func ParsePath(text string) (path cue.Path, err error) {
	defer recoverSyntax(&err)
	path = cue.ParsePath(text)
	return path, path.Err()
}

func recoverSyntax(err *error) {
	if recover() != nil {
		*err = errors.New("invalid syntax")
	}
}
