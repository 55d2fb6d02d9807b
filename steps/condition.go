package steps

import (
	"fmt"

	"cuelang.org/go/cue/ast"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/cuevalue"
)

const statusField = "status"

// stepView is a step's status as an `if` sees it.
type stepView struct {
	v1alpha1.StepStatus
	Succeeded          bool `json:"succeeded"`
	Failed             bool `json:"failed"`
	Skipped            bool `json:"skipped"`
	Timeout            bool `json:"timeout"`
	FailedAfterRetries bool `json:"failedAfterRetries"`
	Terminate          bool `json:"terminate"`
}

func viewOf(status v1alpha1.StepStatus) stepView {
	return stepView{
		StepStatus:         status,
		Succeeded:          status.Phase == v1alpha1.StepSucceeded,
		Failed:             status.Phase == v1alpha1.StepFailed,
		Skipped:            status.Phase == v1alpha1.StepSkipped,
		Timeout:            status.Reason == v1alpha1.ReasonTimeout,
		FailedAfterRetries: status.Reason == v1alpha1.ReasonFailedAfterRetries,
		Terminate:          status.Reason == v1alpha1.ReasonTerminate,
	}
}

// Condition implements [engine.Runner].
func (r *Runner) Condition(step engine.Subject, status map[string]v1alpha1.StepStatus) (bool, error) {
	holds, err := r.condition(step, status)
	if err != nil {
		return false, r.newSession(engine.Attempt{Subject: step}).presentableError(err)
	}
	return holds, nil
}

func (r *Runner) condition(step engine.Subject, status map[string]v1alpha1.StepStatus) (bool, error) {
	watched, err := r.watchExpression("if", step)
	if err != nil {
		return false, err
	}
	defer watched.End()
	expr, err := parseExpression(step.If)
	if err != nil {
		return false, err
	}
	properties, err := propertiesOf(step.SubStep)
	if err != nil {
		return false, err
	}
	context := r.context(step, "")
	inputs := map[string]any{}
	for _, input := range step.Inputs {
		if value, ok := inputValue(step, input.From, properties, context); ok {
			inputs[input.From] = value
		}
	}
	tree, err := cuevalue.Tree(expr.evaluate(scopeOf(map[string]any{
		contextField: context, parameterField: properties, "inputs": inputs, statusField: viewsFor(expr, status),
	})))
	holds, isBool := tree.(bool)
	if err == nil && !isBool {
		err = fmt.Errorf("%s is neither true nor false", step.If)
	}
	return holds, err
}

// viewsFor returns the statuses that an expression names, so that conditions do not slow down as
// a workflow grows. One that uses `status` in any other way gets them all.
func viewsFor(expr expression, status map[string]v1alpha1.StepStatus) map[string]any {
	views := map[string]any{}
	isStatus := func(node ast.Node) bool {
		ident, ok := node.(*ast.Ident)
		return ok && ident.Name == statusField
	}
	named := func(container ast.Expr, label ast.Label) bool {
		name, _, err := ast.LabelName(label)
		if !isStatus(container) || err != nil {
			return false
		}
		if step, ok := status[name]; ok {
			views[name] = viewOf(step)
		}
		return true
	}
	ast.Walk(expr.file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			return !named(node.X, node.Sel)
		case *ast.IndexExpr:
			key, isLiteral := node.Index.(*ast.BasicLit)
			return !isLiteral || !named(node.X, key)
		}
		if isStatus(node) {
			for name, step := range status {
				views[name] = viewOf(step)
			}
		}
		return true
	}, nil)
	return views
}
