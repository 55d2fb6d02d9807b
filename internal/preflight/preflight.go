// Package preflight finds what is wrong with a plan before anything is written: it checks every
// step, and renders every component that can be rendered ahead of the run.
package preflight

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/internal/toolchain"
	"github.com/lateen-dev/lateen/steps"
)

// Report is what an Application will deliver, as far as can be told.
type Report struct {
	Components []Component
	Policies   []*render.Result
	Warnings   []string
}

// Component is a component in one place.
type Component struct {
	policy.Instance
	// Result is nil if only the run can render the component. Deferred then says why.
	Result   *render.Result
	Deferred error
	// Exact says that the run renders the same, and Certain that a run which succeeds has applied it.
	Exact, Certain bool

	// step applies the component, if that is known.
	step string
}

// Application checks a release. An error that lies in one step is an [*engine.StepError] or a [*ComponentError].
func Application(ctx context.Context, tools *toolchain.Toolchain, release *plan.Release) (*Report, error) {
	report := &Report{}
	options := steps.Options{Name: release.App.Name, Namespace: release.App.Namespace, Context: release.StepContext()}
	var err error
	if report.Warnings, err = checkSteps(tools.Checker(true, options, release.StepDefinition), release.Steps); err != nil {
		return nil, err
	}
	if err := report.place(release); err != nil {
		return nil, err
	}
	for i := range report.Components {
		if err := report.render(ctx, tools, release, &report.Components[i]); err != nil {
			return nil, &ComponentError{Step: report.Components[i].step, Err: err}
		}
	}
	for _, custom := range release.CustomPolicies() {
		result, err := tools.Offline.Policy(ctx, release.View, custom)
		if err == nil {
			report.Policies, report.Warnings = append(report.Policies, result), append(report.Warnings, result.Warnings...)
		} else if !toolchain.NeedsConnection(err) {
			return nil, err
		}
	}
	return report, nil
}

// ComponentError is a component that cannot be rendered.
type ComponentError struct {
	// Step would have applied the component. It may be empty.
	Step string
	Err  error
}

func (e *ComponentError) Error() string { return e.Err.Error() }
func (e *ComponentError) Unwrap() error { return e.Err }

// StepOf returns the name of the step that an error lies in, or "".
func StepOf(err error) string {
	if inStep, ok := errors.AsType[*engine.StepError](err); ok {
		return inStep.Step
	}
	if inComponent, ok := errors.AsType[*ComponentError](err); ok {
		return inComponent.Step
	}
	return ""
}

// WorkflowRun checks the steps of a WorkflowRun.
func WorkflowRun(tools *toolchain.Toolchain, owner *v1alpha1.WorkflowRun, run *plan.Run) (warnings []string, err error) {
	options := steps.Options{Name: owner.Name, Namespace: owner.Namespace}
	if options.Context, err = run.StepContext(); err != nil {
		return nil, err
	}
	return checkSteps(tools.Checker(false, options, run.StepDefinition), engine.Named(run.Steps))
}

// checkSteps only warns of a step with a condition, since its workflow may never reach it.
func checkSteps(checker *steps.Runner, all []v1alpha1.Step) (warnings []string, err error) {
	for _, top := range all {
		for _, step := range slices.Concat([]v1alpha1.SubStep{top.SubStep}, top.SubSteps) {
			if target, isApply := plan.TargetOf(step); isApply && len(step.Inputs) == 0 && target.Component != "" {
				continue // the plan has checked its properties, and its component is rendered
			}
			if err := checker.Check(step); err != nil {
				fault := &engine.StepError{Step: step.Name, Err: err}
				if !isConditional(top.SubStep) && !isConditional(step) {
					return nil, fault
				}
				warnings = append(warnings, fault.Error())
			}
		}
	}
	return warnings, nil
}

func isConditional(step v1alpha1.SubStep) bool { return step.If != "" && step.If != "always" }

// place lists where the built-in steps put components, and then the components that only a step
// of the user's own could apply.
func (r *Report) place(release *plan.Release) error {
	straight := !release.Resources.Collection.ContinueOnFailure && !slices.ContainsFunc(release.Steps, func(top v1alpha1.Step) bool {
		return top.ForEach != nil || isConditional(top.SubStep) || slices.ContainsFunc(top.SubSteps, isConditional)
	})
	placed, deploys := map[string]bool{}, false
	for _, step := range release.Workflow.Leaves() {
		instances, err := r.instancesOf(release, step)
		if err != nil {
			return &engine.StepError{Step: step.Name, Err: err}
		}
		_, isDeploy := plan.PoliciesOf(step)
		deploys = deploys || isDeploy
		for _, instance := range instances {
			exact := !slices.ContainsFunc(slices.Concat(step.Inputs, instance.Inputs), func(input v1alpha1.Input) bool { return input.ParameterKey != "" })
			// Whether a deploy step applies Terraform components is up to its template.
			certain := straight && exact && !(isDeploy && release.IsTerraform(instance.Component))
			r.Components = append(r.Components, Component{Instance: instance, Exact: exact, Certain: certain, step: step.Name})
			placed[instance.Name] = true
		}
	}
	for _, component := range release.App.Spec.Components {
		if !placed[component.Name] && !deploys {
			r.Components = append(r.Components, Component{Instance: policy.Instance{Component: component}})
		}
	}
	return nil
}

func (r *Report) instancesOf(release *plan.Release, step v1alpha1.SubStep) ([]policy.Instance, error) {
	if target, isApply := plan.TargetOf(step); isApply {
		component, _ := release.Component(target.Component)
		return []policy.Instance{{Component: component, Placement: policy.Placement{Cluster: target.Cluster, Namespace: target.Namespace}}},
			policy.CheckCluster(target.Cluster)
	}
	names, isDeploy := plan.PoliciesOf(step)
	if !isDeploy {
		return nil, nil
	}
	policies, err := release.Named(names)
	if err != nil {
		return nil, err
	}
	instances, warnings, err := policy.Layout(release.App.Spec.Components, policies)
	if err != nil {
		return nil, err
	}
	r.Warnings = append(r.Warnings, warnings...)
	return instances, checkOrder(instances)
}

func (r *Report) render(ctx context.Context, tools *toolchain.Toolchain, release *plan.Release, component *Component) error {
	var result *render.Result
	request, err := release.Request(component.Instance)
	if err == nil {
		result, err = tools.Offline.Component(ctx, release.View, request)
	}
	if err == nil {
		component.Result, r.Warnings = result, append(r.Warnings, result.Warnings...)
		component.Exact = component.Exact && !result.ReadsLive
		component.Certain = component.Certain && component.Exact
		return nil
	}
	incomplete := errors.Is(err, render.ErrMissingParameter) || errors.Is(err, cuevalue.ErrIncomplete)
	deferred := toolchain.NeedsConnection(err) || errors.As(err, &plan.MissingError{}) || incomplete && !component.Exact
	if !deferred && !errors.Is(err, render.ErrMissingParameter) && release.HasPostDispatch(component.Component) {
		// Such a trait may need the status of the live workload.
		request.SkipPostDispatch = true
		_, earlyErr := tools.Offline.Component(ctx, release.View, request)
		deferred = earlyErr == nil && incomplete
	}
	if !deferred {
		return err
	}
	component.Deferred, component.Exact, component.Certain = err, false, false
	return nil
}

// checkOrder refuses components of one deploy step that wait for each other.
func checkOrder(instances []policy.Instance) error {
	var components []v1beta1.Component
	for _, instance := range instances {
		if !slices.ContainsFunc(components, func(c v1beta1.Component) bool { return c.Name == instance.Name }) {
			components = append(components, instance.Component)
		}
	}
	// The engine already knows how to find a cycle, and to name it.
	asSteps := make([]v1alpha1.Step, len(components))
	for i, component := range components {
		asSteps[i].SubStep = v1alpha1.SubStep{Name: component.Name, Type: component.Type, Inputs: component.Inputs, Outputs: component.Outputs}
		for _, name := range component.DependsOn {
			if slices.ContainsFunc(components, func(c v1beta1.Component) bool { return c.Name == name }) {
				asSteps[i].DependsOn = append(asSteps[i].DependsOn, name)
			}
		}
	}
	_, err := engine.Compile(asSteps, v1alpha1.Modes{Steps: v1alpha1.ModeDAG})
	if fault, ok := errors.AsType[*engine.StepError](err); ok {
		return fmt.Errorf("component %q: %w", fault.Step, fault.Err)
	}
	return err
}
