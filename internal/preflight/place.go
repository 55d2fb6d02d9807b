package preflight

import (
	"errors"
	"slices"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/problem"
)

// place lists where the built-in steps put components, and then the components that only a step
// of the user's own could apply.
func (c *check) place() (problems problem.List) {
	release := c.release
	straight := !release.Resources.Collection.ContinueOnFailure &&
		!slices.ContainsFunc(release.Steps, func(top v1alpha1.Step) bool { return top.ForEach != nil }) &&
		!slices.ContainsFunc(release.Declared, func(step plan.Declared) bool { return step.Conditional })
	placed, deploys := map[string]bool{}, false
	for _, step := range release.Declared {
		instances, found := c.instancesOf(step)
		problems = append(problems, found...)
		policies, isDeploy := plan.PoliciesOf(step.SubStep)
		// If its policies are at fault, the components are still worth checking as they are.
		deploys = deploys || isDeploy && (len(instances) > 0 || found.Err() == nil && c.hasPolicies(step))
		// An input to a deploy step is none to its components, but may change where they go.
		steered := len(keyed(step.Inputs)) > 0
		for _, instance := range instances {
			component := Component{Instance: instance, Step: step.Name, Fed: keyed(instance.Inputs), deployed: isDeploy, policies: policies}
			if !isDeploy {
				component.Fed = append(keyed(step.Inputs), component.Fed...)
			}
			component.Exact = !steered && len(component.Fed) == 0
			// Whether a deploy step applies Terraform components is up to its template.
			component.Certain = straight && component.Exact && (!isDeploy || !release.IsTerraform(instance.Component))
			c.Components, placed[instance.Name] = append(c.Components, component), true
		}
	}
	for _, component := range release.App.Spec.Components {
		if !placed[component.Name] && !deploys && component.Name != "" {
			c.Components = append(c.Components, Component{Instance: policy.Instance{Component: component}, Fed: keyed(component.Inputs)})
			placed[component.Name] = true
		}
	}
	return problems
}

// keyed returns the inputs that have a parameterKey, with that as a path from a component's root.
func keyed(inputs []v1alpha1.Input) (fed []v1alpha1.Input) {
	for _, input := range inputs {
		if input.ParameterKey != "" {
			fed = append(fed, v1alpha1.Input{From: input.From, ParameterKey: plan.ComponentKey(input.ParameterKey)})
		}
	}
	return fed
}

func (c *check) instancesOf(step plan.Declared) (instances []policy.Instance, problems problem.List) {
	if target, isApply := plan.TargetOf(step.SubStep); isApply {
		if component, known := c.release.Component(target.Component); known {
			instances = []policy.Instance{{Component: component, Placement: policy.Placement{Cluster: target.Cluster, Namespace: target.Namespace}}}
		}
		return instances, problems
	}
	names, isDeploy := plan.PoliciesOf(step.SubStep)
	if !isDeploy {
		return nil, nil
	}
	policies, err := c.release.Named(names)
	if err != nil { // the plan has said so
		return nil, nil
	}
	instances, warnings, err := policy.Layout(c.release.App.Spec.Components, policies)
	if err != nil {
		return nil, problem.List{step.Fails(c.inPolicy(step, err))}
	}
	for _, warning := range warnings {
		problems = append(problems, c.inPolicy(step, errors.New(warning)).Rated(problem.Warning))
	}
	for _, found := range c.checkOrder(step, instances) {
		problems = append(problems, step.Fails(found))
	}
	return instances, problems
}

// inPolicy puts what came of a step's policies in the one that it names.
func (c *check) inPolicy(step plan.Declared, err error) *problem.Problem {
	for i := range c.release.Policies {
		if site := c.release.PolicySite(i); site.Owns(err.Error()) {
			return site.InProperties(err)
		}
	}
	return step.Wrap(err)
}

// checkOrder refuses components of one deploy step that wait for each other.
func (c *check) checkOrder(step plan.Declared, instances []policy.Instance) (problems problem.List) {
	// The engine already knows how to find a cycle, and to name it.
	var asSteps []v1alpha1.Step
	listed := map[string]bool{"": true}
	for _, instance := range instances {
		if !listed[instance.Name] {
			listed[instance.Name] = true
			asSteps = append(asSteps, v1alpha1.Step{SubStep: v1alpha1.SubStep{
				Name: instance.Name, Type: v1alpha1.StepApplyComponent, DependsOn: instance.DependsOn, Inputs: instance.Inputs, Outputs: instance.Outputs,
			}})
		}
	}
	_, faults := engine.Inspect(asSteps, v1alpha1.Modes{Steps: v1alpha1.ModeDAG})
	for _, err := range faults {
		if _, elsewhere := errors.AsType[*engine.UnknownStepError](err); elsewhere { // another step's to order
			continue
		}
		if fault, ok := errors.AsType[*engine.StepError](err); ok {
			place := c.release.ComponentSite(asSteps[fault.Position].Name).Below(fault.Field)
			problems = append(problems, problem.Site{}.Within(problem.Component, fault.Step, place).Wrap(fault.Err))
		} else {
			problems = append(problems, step.Wrap(err))
		}
	}
	return problems
}

func (c *check) hasPolicies(step plan.Declared) bool {
	names, _ := plan.PoliciesOf(step.SubStep)
	_, err := c.release.Named(names)
	return err == nil
}
