package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/problem"
)

// This file says where each part of a plan is written.

func spec() problem.Place { return problem.Place{Path: "spec"} }

// ComponentSite returns where a component is written. For one that only an override policy
// brings in, that is the policies.
func (p *Plan) ComponentSite(name string) problem.Site {
	if i, known := p.components[name]; known {
		return p.componentSite(i)
	}
	return problem.Site{}.Within(problem.Component, name, spec().Below("policies"))
}

func (p *Plan) componentSite(i int) problem.Site {
	site := problem.Site{Place: spec().Item("components", i)}
	if name := p.App.Spec.Components[i].Name; name != "" {
		return site.Within(problem.Component, name, site.Place)
	}
	return site
}

// TraitSite returns where one of a component's traits is written.
func TraitSite(component problem.Site, traits []v1beta1.Trait, i int) problem.Site {
	return component.Within(problem.Trait, traits[i].Type, component.Item("traits", i))
}

// PolicySite returns where one of Policies is written.
func (p *Plan) PolicySite(i int) problem.Site {
	place := spec().Item("policies", i)
	if own := len(p.App.Spec.Policies); i >= own {
		place = problem.Place{Document: problem.Document{Kind: "Policy", Namespace: p.App.Namespace, Name: p.externalPolicies[i-own].Name}}
	}
	return problem.Site{}.Within(problem.Policy, p.Policies[i].Name, place)
}

// Flow is the steps of an Application, a WorkflowRun or a Workflow, as their author wrote them.
type Flow struct {
	// Declared has each step followed by its sub-steps, so that an index is a Position of the engine's.
	Declared []Declared
}

// Declared is a step or sub-step as it was written, but with a name.
type Declared struct {
	v1alpha1.SubStep
	problem.Site
	// Conditional is set if the step, or its group, has an `if` that may be false.
	Conditional bool
	// component is the site of what an apply-component step applies.
	component *problem.Site
	// added gives, for each entry that binding added to dependsOn, the component's entry that it came of.
	added []int
}

// IsConditional reports whether a step has an `if` that may be false.
func IsConditional(step v1alpha1.SubStep) bool { return step.If != "" && step.If != "always" }

// newFlow takes named steps, and the place of each.
func newFlow(steps []v1alpha1.Step, placeOf func(i int) problem.Place) (f Flow) {
	add := func(step v1alpha1.SubStep, place problem.Place, inConditional bool) {
		f.Declared = append(f.Declared, Declared{
			SubStep: step, Site: problem.Site{}.Within(problem.Step, step.Name, place), Conditional: inConditional || IsConditional(step),
		})
	}
	for i, step := range steps {
		place := placeOf(i)
		add(step.SubStep, place, false)
		for j, sub := range step.SubSteps {
			add(sub, place.Item("subSteps", j), IsConditional(step.SubStep))
		}
	}
	return f
}

func stepsIn(holder problem.Place) func(int) problem.Place {
	return func(i int) problem.Place { return holder.Item("steps", i) }
}

func placeOfWorkflow(workflow *v1alpha1.Workflow) problem.Place {
	return problem.Place{Document: problem.Document{Kind: "Workflow", Namespace: workflow.Namespace, Name: workflow.Name}}
}

// Field returns the site of a field of the step as the engine runs it. The inputs, outputs and
// dependencies that it has from its component are written there.
func (d Declared) Field(field string) problem.Site {
	list, rest, _ := strings.Cut(field, "[")
	var index int
	if _, err := fmt.Sscanf(rest, "%d]", &index); err != nil || d.component == nil {
		return d.At(field)
	}
	_, rest, _ = strings.Cut(rest, "]")
	switch {
	case list == "inputs" && index >= len(d.Inputs):
		index -= len(d.Inputs)
	case list == "outputs" && index >= len(d.Outputs):
		index -= len(d.Outputs)
	case list == "dependsOn" && index >= len(d.DependsOn):
		index = d.added[index-len(d.DependsOn)]
	default:
		return d.At(field)
	}
	return problem.Site{Subjects: d.Subjects, Place: d.component.Item(list, index).Below(strings.TrimPrefix(rest, "."))}
}

// IsBound reports whether the step applies a component that exists.
func (d Declared) IsBound() bool { return d.component != nil }

// Fails makes a problem one that fails the step, and returns it.
func (d Declared) Fails(p *problem.Problem) *problem.Problem {
	if p.Step = d.Name; !slices.Contains(p.Subjects, d.Subjects[0]) {
		p.Subjects = slices.Concat(d.Subjects, p.Subjects)
	}
	return p
}
