package preflight

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/internal/problem"
)

// expression is a parsed `if` or `valueFrom`, which collects its mistakes.
type expression struct {
	file     *ast.File
	field    string
	site     problem.Site
	problems problem.List
}

// parseExpression leaves file nil if the text is no expression.
func parseExpression(text, field string, site problem.Site) *expression {
	e := &expression{field: field, site: site}
	file, err := parser.ParseFile(field, text)
	if err != nil {
		e.report(e.mistake("%v", cuevalue.Explain(err)))
	} else {
		e.file = file
	}
	return e
}

func (e *expression) mistake(format string, args ...any) *problem.Problem {
	return e.site.Wrap(fmt.Errorf("%s: %w", e.field, fmt.Errorf(format, args...))).Rated(problem.Mistake)
}

func (e *expression) report(found *problem.Problem) { e.problems = append(e.problems, found) }

// checkScope reports the names that neither the scope nor CUE itself defines.
func (e *expression) checkScope(scope []string) {
	// A standard package needs no import here, and is recognised by the call.
	packages := map[*ast.Ident]bool{}
	ast.Walk(e.file, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok {
			if root, _ := reference(call.Fun); root != nil {
				packages[root] = true
			}
		}
		return true
	}, nil)
	for _, ident := range e.file.Unresolved {
		if !slices.Contains(scope, ident.Name) && !packages[ident] && cuecontext.New().CompileString(ident.Name).Err() != nil {
			e.report(e.mistake("%s is not defined", ident.Name).Suggest(ident.Name, slices.Values(scope)))
		}
	}
}

// reference splits status["a"].failed into status and its constant selectors.
func reference(expr ast.Node) (root *ast.Ident, selectors []string) {
	var container ast.Expr
	var label ast.Label
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr, nil
	case *ast.SelectorExpr:
		container, label = expr.X, expr.Sel
	case *ast.IndexExpr:
		key, isConstant := expr.Index.(*ast.BasicLit)
		if !isConstant {
			return nil, nil
		}
		container, label = expr.X, key
	default:
		return nil, nil
	}
	name, _, err := ast.LabelName(label)
	if root, selectors = reference(container); err != nil || root == nil {
		return nil, nil
	}
	return root, append(selectors, name)
}

// checkOutputs checks each valueFrom against the names in scope, unless that is nil.
func checkOutputs(outputs []v1alpha1.Output, scope []string, siteOf func(field string) problem.Site) (problems problem.List) {
	for i, output := range outputs {
		e := parseExpression(output.ValueFrom, fmt.Sprintf("output %q: valueFrom", output.Name), siteOf(fmt.Sprintf("outputs[%d].valueFrom", i)))
		if e.file != nil && scope != nil {
			e.checkScope(scope)
		}
		problems = append(problems, e.problems...)
	}
	return problems
}

// condition checks the `if` of one step.
func (f *flowReview) condition(position int) problem.List {
	step := f.outline[position]
	e := parseExpression(step.If, "if", f.Declared[position].At("if"))
	if e.file == nil {
		return e.problems
	}
	if name := f.dashedName(step.If); name != "" {
		e.report(e.mistake("status.%s is a subtraction; write status[%q]", name, name))
		return e.problems
	}
	e.checkScope([]string{"always", "context", "inputs", "parameter", "status"})
	statuses, onlyStatus := map[string]v1alpha1.StepStatus{}, true
	ast.Walk(e.file, func(node ast.Node) bool {
		if comparison, ok := node.(*ast.BinaryExpr); ok {
			e.checkPhase(comparison)
		}
		root, selectors := reference(node)
		switch {
		case root == nil:
			return true
		case root.Name == "status" && len(selectors) > 0:
			statuses[selectors[0]] = fullStatus()
			f.checkStatus(e, position, selectors)
		case root.Name == "inputs" && len(selectors) > 0:
			e.checkInput(step.Inputs, selectors[0])
			fallthrough
		default:
			onlyStatus = false
		}
		return false
	}, nil)
	// Nothing else about a status has a bearing on whether the expression can be evaluated.
	if onlyStatus && len(e.problems.Of(problem.Mistake)) == 0 {
		if _, err := f.expressions.Condition(engine.Subject{SubStep: v1alpha1.SubStep{Name: step.Name, If: step.If}}, statuses); err != nil {
			e.report(e.mistake("%v", err))
		}
	}
	return e.problems
}

// dashedName returns the step that an expression names with a dot, although its name has a dash.
func (f *flowReview) dashedName(text string) string {
	for _, after := range strings.Split(text, "status.")[1:] {
		if name, _, _ := strings.Cut(after, "."); strings.Contains(name, "-") && len(f.positions[name]) > 0 {
			return name
		}
	}
	return ""
}

func fullStatus() v1alpha1.StepStatus {
	now := metav1.Now()
	return v1alpha1.StepStatus{ID: "-", Name: "-", Type: "-", Phase: "-", Message: "-", Reason: "-", FirstExecuteTime: now, LastExecuteTime: now}
}

func (f *flowReview) checkStatus(e *expression, reader int, selectors []string) {
	name := selectors[0]
	positions := f.positions[name]
	isEarlier := func(position int) bool { return f.outline.Follows(reader, position) }
	isLater := func(position int) bool { return f.outline.Follows(position, reader) }
	switch {
	case len(positions) == 0 && f.mayBeIteration(name):
	case len(positions) == 0:
		e.report(e.mistake("no step is named %q", name).Suggest(name, maps.Keys(f.positions)))
	case slices.ContainsFunc(positions, isEarlier):
	case slices.ContainsFunc(positions, isLater):
		e.report(e.mistake("the step %q runs after this one, so has no status yet", name))
	default:
		e.report(e.mistake("nothing makes this step wait for %q; add it to dependsOn", name).Rated(problem.Warning))
	}
	fields := []string{
		"succeeded", "failed", "skipped", "timeout", "failedAfterRetries", "terminate",
		"phase", "message", "reason", "id", "name", "type", "firstExecuteTime", "lastExecuteTime",
	}
	if len(selectors) > 1 && !slices.Contains(fields, selectors[1]) {
		e.report(e.mistake("a step's status has no field %q", selectors[1]).Suggest(selectors[1], slices.Values(fields)))
	}
}

// mayBeIteration reports whether a loop could give one of its steps this name.
func (f *flowReview) mayBeIteration(name string) bool {
	return slices.ContainsFunc(f.outline, func(step engine.OutlineStep) bool {
		return step.ForEach != nil && strings.HasPrefix(name, step.Name+"-")
	})
}

func (e *expression) checkInput(inputs []v1alpha1.Input, name string) {
	known := make([]string, len(inputs))
	for i, input := range inputs {
		known[i] = input.From
	}
	if !slices.Contains(known, name) {
		e.report(e.mistake("the step has no input from %q", name).Suggest(name, slices.Values(known)))
	}
}

// checkPhase reports the comparison of a step's phase with a text that none has.
func (e *expression) checkPhase(comparison *ast.BinaryExpr) {
	root, selectors := reference(comparison.X)
	literal, isLiteral := comparison.Y.(*ast.BasicLit)
	if root == nil || root.Name != "status" || len(selectors) != 2 || selectors[1] != "phase" || !isLiteral || !isEquality(comparison) {
		return
	}
	phases := []string{
		string(v1alpha1.StepSucceeded), string(v1alpha1.StepFailed), string(v1alpha1.StepSkipped),
		string(v1alpha1.StepRunning), string(v1alpha1.StepPending), string(v1alpha1.StepSuspending),
	}
	if phase, err := strconv.Unquote(literal.Value); err == nil && !slices.Contains(phases, phase) {
		e.report(e.mistake("no step has the phase %q", phase).Suggest(phase, slices.Values(phases)))
	}
}

func isEquality(comparison *ast.BinaryExpr) bool {
	return comparison.Op == token.EQL || comparison.Op == token.NEQ
}
