// Package preflight finds what is wrong with a plan before anything is written: it checks every
// step, and renders every component that can be rendered ahead of the run.
//
// Application and WorkflowRun are the controller's checks, and return the first refusal. A
// Reviewer makes the same checks and more, and returns every problem.
package preflight

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/problem"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/internal/toolchain"
	"github.com/lateen-dev/lateen/steps"
)

// Report is what an Application will deliver, as far as can be told.
type Report struct {
	Components []Component
	Policies   []Policy
	// Foreseen names the objects that steps are likely to apply to the local cluster by themselves.
	Foreseen []corev1.ObjectReference
	Warnings []string
}

// Component is a component in one place.
type Component struct {
	policy.Instance
	// Result is nil if only the run can render the component. Deferred then says why.
	Result   *render.Result
	Deferred error
	// Exact says that the run renders the same, and Certain that a run which succeeds has applied it.
	Exact, Certain bool
	// Step applies the component. It is empty if no built-in step does.
	Step string
	// Fed lists the inputs that change the component, with keys that start at its root.
	Fed []v1alpha1.Input

	// deployed is set if Step is a deploy step, and policies are then the ones that it names.
	deployed bool
	policies []string
	// failure is why it can never be rendered.
	failure error
}

// Policy is a custom policy that could be rendered.
type Policy struct {
	// Index is into the plan's Policies.
	Index int
	*render.Result
}

// Applied returns the objects of a result that are applied, which a workload that a trait manages is not.
func Applied(result *render.Result) (objects []render.Object) {
	if result == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(result.Objects), func(object render.Object) bool { return object.IsWorkload() && result.ManagedWorkload })
}

// Objects returns what the policies and then the components have rendered.
func (r *Report) Objects() (objects []*unstructured.Unstructured) {
	add := func(result *render.Result) {
		for _, object := range Applied(result) {
			objects = append(objects, object.Unstructured)
		}
	}
	for _, custom := range r.Policies {
		add(custom.Result)
	}
	for _, component := range r.Components {
		add(component.Result)
	}
	return objects
}

// Application checks a release. The error is a [*problem.Problem].
func Application(ctx context.Context, tools *toolchain.Toolchain, release *plan.Release) (*Report, error) {
	c := &check{tools: tools, release: release}
	problems := c.steps()
	if problems.Err() == nil {
		problems = append(problems, c.place()...)
	}
	if problems.Err() == nil {
		c.renderAll(ctx)
		if i := slices.IndexFunc(c.Components, func(component Component) bool { return component.failure != nil }); i >= 0 {
			return nil, c.inComponent(&c.Components[i], c.Components[i].failure)
		}
		problems = append(problems, c.renderPolicies(ctx)...)
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	c.Warnings = problems.Strings()
	for _, component := range c.Components {
		if component.Result != nil {
			c.Warnings = append(c.Warnings, component.Result.Warnings...)
		}
	}
	return &c.Report, nil
}

// WorkflowRun checks the steps of a WorkflowRun. The error is a [*problem.Problem].
func WorkflowRun(tools *toolchain.Toolchain, owner *v1alpha1.WorkflowRun, run *plan.Run) (warnings []string, err error) {
	problems := checkRun(tools, owner, run)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return problems.Strings(), nil
}

// StepOf returns the name of the step that an error lies in, or "".
func StepOf(err error) string {
	if found, ok := errors.AsType[*problem.Problem](err); ok {
		return found.Step
	}
	return ""
}

// check is the checking of one release.
type check struct {
	tools   *toolchain.Toolchain
	release *plan.Release
	Report
}

func (c *check) steps() (problems problem.List) {
	options := steps.Options{Name: c.release.App.Name, Namespace: c.release.App.Namespace, Context: c.release.StepContext()}
	c.Foreseen, problems = checkSteps(c.tools.Checker(true, options, c.release.StepDefinition), c.release.Steps, c.release.Flow)
	return problems
}

func checkRun(tools *toolchain.Toolchain, owner *v1alpha1.WorkflowRun, run *plan.Run) problem.List {
	context, err := run.StepContext()
	if err != nil {
		return problem.List{problem.Site{}.At("spec.context").Wrap(err)}
	}
	options := steps.Options{Name: owner.Name, Namespace: owner.Namespace, Context: context}
	_, problems := checkSteps(tools.Checker(false, options, run.StepDefinition), engine.Named(run.Steps), run.Flow)
	return problems
}

// checkSteps does not refuse a step with a condition, since its workflow may never reach it.
func checkSteps(checker *steps.Runner, bound []v1alpha1.Step, flow plan.Flow) (foreseen []corev1.ObjectReference, problems problem.List) {
	for i, step := range plan.Each(bound) {
		if target, isApply := plan.TargetOf(*step); isApply && len(step.Inputs) == 0 && target.Component != "" {
			continue // the plan has checked its properties, and its component is rendered
		}
		declared := flow.Declared[i]
		if objects, err := checker.Foresee(*step); err != nil {
			problems = append(problems, declared.Fails(declared.InProperties(err)).Rated(severityIn(declared)))
		} else if !declared.Conditional {
			foreseen = append(foreseen, objects...)
		}
	}
	return foreseen, problems
}

func severityIn(step plan.Declared) problem.Severity {
	if step.Conditional {
		return problem.Mistake
	}
	return problem.Refusal
}

func (c *check) renderPolicies(ctx context.Context) (problems problem.List) {
	for i, custom := range c.release.Policies {
		if policy.IsBuiltin(custom.Type) {
			continue
		}
		result, err := c.tools.Offline.Policy(ctx, c.release.View, custom)
		if err == nil {
			c.Policies = append(c.Policies, Policy{Index: i, Result: result})
			for _, warning := range result.Warnings {
				problems = append(problems, c.release.PolicySite(i).InProperties(errors.New(warning)).Rated(problem.Warning))
			}
		} else if !toolchain.NeedsConnection(err) {
			problems = append(problems, c.release.PolicySite(i).InProperties(err))
		}
	}
	return problems
}
