package probe

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/token"

	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/internal/watchdog"
	"github.com/lateen-dev/lateen/providers"
)

const (
	maxExpectation = 4096
	// shownValue is how much of a value that an expectation read is quoted.
	shownValue = 80
)

// expectation is a CUE boolean about what a sample saw. The empty one is always met.
type expectation struct {
	source string
	expr   ast.Expr
}

func parseExpectation(source string) (expectation, error) {
	if source == "" {
		return expectation{}, nil
	}
	if len(source) > maxExpectation {
		return expectation{}, providers.Permanent(fmt.Errorf("expect: it is longer than %d bytes", maxExpectation))
	}
	expr, err := cuevalue.ParseExpr("expect", source)
	if err != nil {
		return expectation{}, providers.Permanent(fmt.Errorf("expect: %w", cuevalue.Explain(err)))
	}
	return expectation{source, expr}, nil
}

// validateExpectation compiles an expectation against the declarations of what it may read.
func validateExpectation(source, declarations string) error {
	e, err := parseExpectation(source)
	if err != nil || e.expr == nil {
		return err
	}
	scope := newScope(declarations, nil)
	value := scope.evaluate(e.expr)
	if err := value.Validate(); err != nil {
		return fmt.Errorf("expect: %w; it may read %s", cuevalue.Explain(err), strings.Join(scope.names(), ", "))
	}
	if value.Err() == nil && value.IncompleteKind()&cue.BoolKind == 0 {
		return fmt.Errorf("expect: `%s` must be true or false, and is of type %s", source, value.IncompleteKind())
	}
	return nil
}

// scope is what an expectation may read.
type scope struct {
	ctx    *cue.Context
	fields cue.Value
}

func newScope(declarations string, values map[string]any) scope {
	ctx := cuecontext.New()
	return scope{ctx, cuevalue.Fill(ctx.CompileString(declarations), cue.Path{}, values)}
}

func (s scope) names() (names []string) {
	for fields, _ := s.fields.Fields(); fields.Next(); {
		names = append(names, fields.Selector().String())
	}
	return names
}

func (s scope) evaluate(expr ast.Expr) cue.Value {
	return s.ctx.BuildExpr(expr, cue.Scope(s.fields), cue.InferBuiltins(true))
}

// references returns the longest paths, such as json.items[0].id, that start at the given name.
func (e expectation) references(name string) (paths []ast.Expr) {
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		if expr, ok := node.(ast.Expr); ok && rootOf(expr) == name {
			paths = append(paths, expr)
			return false
		}
		if selector, ok := node.(*ast.SelectorExpr); ok { // json.status does not read status
			ast.Walk(selector.X, visit, nil)
			return false
		}
		return true
	}
	if e.expr != nil {
		ast.Walk(e.expr, visit, nil)
	}
	return paths
}

func (e expectation) reads(name string) bool { return len(e.references(name)) > 0 }

func rootOf(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return rootOf(expr.X)
	case *ast.IndexExpr:
		return rootOf(expr.X)
	}
	return ""
}

// unknown stands for something that a sample did not find.
func unknown() ast.Expr { return ast.NewIdent("_") }

// judge evaluates an expectation, and says what it read.
func (t *try) judge(e expectation, seen map[string]any) Sample {
	if e.expr == nil {
		return Sample{Outcome: Pass}
	}
	defer watchdog.Rejoin(t.ctx)()
	known := maps.Clone(seen)
	maps.DeleteFunc(known, func(name string, _ any) bool { return !e.reads(name) })
	scope := newScope("", known)

	var read []string
	for _, name := range slices.Sorted(maps.Keys(known)) {
		for _, path := range e.references(name) {
			fact := e.source[path.Pos().Offset():path.End().Offset()] + " is " + t.show(scope.evaluate(path))
			if !slices.Contains(read, fact) {
				read = append(read, fact)
			}
		}
	}
	outcome, err := scope.decide(e.expr)
	verb := map[Outcome]string{Pass: "holds", Fail: "does not hold", NoData: "cannot be decided"}[outcome]
	if err != nil {
		read = append(read, err.Error())
	}
	return found(outcome, "`%s` %s: %s", e.source, verb, strings.Join(read, ", "))
}

func (t *try) show(value cue.Value) string {
	tree, err := cuevalue.Tree(value)
	if err != nil {
		return "missing"
	}
	if text, ok := tree.(string); ok {
		return `"` + t.brief(text, shownValue) + `"`
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(tree) // a tree always encodes
	return t.brief(text.String(), shownValue)
}

// decide gives && and || three values. CUE alone would take `status == 200 && json.db == "up"`
// for incomplete when an error page has no JSON, although the status has settled it.
func (s scope) decide(expr ast.Expr) (Outcome, error) {
	switch expr := expr.(type) {
	case *ast.ParenExpr:
		return s.decide(expr.X)
	case *ast.BinaryExpr:
		if settling, logical := map[token.Token]Outcome{token.LAND: Fail, token.LOR: Pass}[expr.Op]; logical {
			left, leftErr := s.decide(expr.X)
			if left == settling {
				return left, leftErr
			}
			if right, err := s.decide(expr.Y); right == settling || left != NoData {
				return right, err
			}
			return left, leftErr
		}
	}
	value := s.evaluate(expr)
	met, err := value.Bool()
	switch {
	case met:
		return Pass, nil
	case err == nil:
		return Fail, nil
	case isMissing(value):
		return NoData, nil
	}
	return Fail, cuevalue.Explain(err)
}

// isMissing reports whether a value lacks a field or an item, rather than having the wrong type.
func isMissing(value cue.Value) bool {
	conflict := value.Validate()
	if conflict == nil {
		return !value.IsConcrete() || value.Err() != nil
	}
	cause := cuevalue.Explain(conflict).Error()
	return strings.Contains(cause, "index out of range") || strings.Contains(cause, "found null, want list or struct")
}
