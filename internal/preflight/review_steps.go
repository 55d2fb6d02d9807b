package preflight

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/problem"
	"github.com/lateen-dev/lateen/internal/toolchain"
	"github.com/lateen-dev/lateen/internal/treepath"
	"github.com/lateen-dev/lateen/internal/watchdog"
	"github.com/lateen-dev/lateen/steps"
)

// flowReview finds the mistakes in steps that the controller only meets once it runs them.
type flowReview struct {
	plan.Flow
	// expressions evaluates those that need nothing of a run.
	expressions *steps.Runner
	// outline has the steps as the engine runs them, in the order of Declared.
	outline engine.Outline
	// templates holds those of the step types that are sound.
	templates map[string]*definitions.Template
	// positions gives the steps that answer to each name in `status`.
	positions map[string][]int
	variables []string
	// setsVariables says that a template may write variables that no step declares, and alone that
	// components which are not known may.
	setsVariables, alone bool
}

func (r Reviewer) flowReview(ctx context.Context, namespace string, flow plan.Flow, workflow *engine.Workflow, find func(string) (*definitions.Definition, error)) *flowReview {
	f := &flowReview{Flow: flow, outline: workflow.Outline(), templates: map[string]*definitions.Template{}, positions: map[string][]int{}}
	f.expressions = r.Tools.Checker(false, steps.Options{}, find)
	for i, step := range f.outline {
		for _, name := range slices.Compact([]string{step.Name, step.Alias}) {
			f.positions[name] = append(f.positions[name], i)
		}
		for _, output := range step.Outputs {
			f.variables = append(f.variables, output.Name)
		}
		if _, seen := f.templates[step.Type]; seen {
			continue
		}
		definition, err := find(step.Type)
		if toolchain.IsFixedStep(step.Type) {
			definition, err = r.Sources.Definition(ctx, v1beta1.WorkflowStepType, namespace, step.Type, false)
		}
		if f.templates[step.Type] = nil; err == nil {
			f.templates[step.Type], _ = r.Tools.Compiler.CompileDefinition(definition) // the step's check says why not
			f.setsVariables = f.setsVariables || strings.Contains(definition.Source, "#DoVar")
		}
	}
	delete(f.positions, "")
	return f
}

func (f *flowReview) opaque() bool {
	return slices.ContainsFunc(f.Declared, func(step plan.Declared) bool {
		_, isDeploy := plan.PoliciesOf(step.SubStep)
		return !isDeploy && !toolchain.IsFixedStep(step.Type) && mayApply(f.templates[step.Type])
	})
}

// mayApply takes any of our packages for one that applies objects, unless it is known not to.
func mayApply(template *definitions.Template) bool {
	if template == nil || slices.ContainsFunc([]string{"vela/kube", "vela/oam", "vela/op"}, template.Imports) { // perhaps through a Package
		return true
	}
	harmless := []string{"base64", "builtin", "cue", "email", "http", "metrics", "probe", "ql", "query", "time", "util"}
	for spec := range template.File.ImportSpecs() {
		if name, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "vela/"); ours && !slices.Contains(harmless, name) {
			return true
		}
	}
	return false
}

// problems takes those that the controller's checks have found in the steps.
func (f *flowReview) problems(checked problem.List) (problems problem.List) {
	failed := map[string]bool{}
	for _, found := range checked {
		failed[found.Step] = !watchdog.IsRefusal(found) // a closer look would run away too
	}
	for i, step := range f.outline {
		declared, template := f.Declared[i], f.templates[step.Type]
		scope := []string{"context"}
		if step.Type != v1alpha1.StepGroup {
			scope = topLevelFields(template)
			problems = append(problems, f.properties(declared, template, failed[step.Name])...)
		}
		if plan.IsConditional(step.SubStep) {
			problems = append(problems, f.condition(i)...)
		}
		problems = append(problems, checkOutputs(step.Outputs, scope, declared.Field)...)
		for _, read := range step.Unfed {
			if !f.alone {
				problems = append(problems, f.unfed(read.Variable, declared.Field(read.Field)))
			}
		}
	}
	return placed(checked).displace(problems)
}

func (f *flowReview) properties(step plan.Declared, template *definitions.Template, failed bool) (problems problem.List) {
	properties := TreeOf(step.Properties)
	if template == nil || properties == nil {
		return nil
	}
	if failed {
		for _, fault := range wrongProperties(template, properties, keysOf(step.Inputs)) {
			if !fault.Missing { // whether a step needs a value is for its check to say
				problems = append(problems, step.Fails(step.InProperties(fault)).Rated(severityIn(step)))
			}
		}
	}
	for i, input := range step.Inputs {
		// The inputs of an apply-component step go to its component.
		if path, err := treepath.Parse(input.ParameterKey); err == nil && input.ParameterKey != "" && step.Type != v1alpha1.StepApplyComponent {
			problems = append(problems, checkKey(template, properties, path, step.At(fmt.Sprintf("inputs[%d].parameterKey", i)))...)
		}
	}
	return append(problems, placed(problems).displace(unknownProperties(template, properties, step.Site))...)
}

func (f *flowReview) unfed(variable string, site problem.Site) *problem.Problem {
	if f.setsVariables {
		return site.Wrap(fmt.Errorf("input %q: no step has such an output, though a template may set it", variable)).Rated(problem.Unchecked)
	}
	return site.Wrap(fmt.Errorf("input %q: nothing has such an output", variable)).Suggest(variable, slices.Values(f.variables)).Rated(problem.Mistake)
}

// topLevelFields lists the names that a valueFrom can start with, or is nil if they cannot be told.
func topLevelFields(template *definitions.Template) []string {
	if template == nil {
		return nil
	}
	names, pending := []string{}, slices.Clone(template.File.Decls)
	for ; len(pending) > 0; pending = pending[1:] {
		var inner ast.Expr
		switch decl := pending[0].(type) {
		case *ast.Field:
			name, _, err := ast.LabelName(decl.Label)
			if err != nil {
				return nil
			}
			names = append(names, name)
			continue
		case *ast.Comprehension:
			inner = decl.Value
		case *ast.EmbedDecl:
			inner = decl.Expr
		default:
			continue
		}
		body, isStruct := inner.(*ast.StructLit)
		if !isStruct {
			return nil
		}
		pending = append(pending, body.Elts...)
	}
	return names
}
