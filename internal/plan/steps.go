package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/problem"
)

const stepDeploy = "deploy"

// valueField is the property of an apply-component step that holds the component itself.
const valueField = "value"

func (p *Plan) buildWorkflow(ctx context.Context, sources Sources) (problems problem.List) {
	site := problem.Site{Place: spec().Below("workflow")}
	steps, modes, placeOf := []v1alpha1.Step(nil), &v1alpha1.Modes{Steps: v1alpha1.ModeDAG}, stepsIn(site.Place)
	if declared := p.App.Spec.Workflow; declared != nil {
		var err error
		if steps, modes = declared.Steps, declared.Mode; declared.Ref != "" && len(steps) > 0 {
			problems = append(problems, site.At("ref").Wrap(errors.New("workflow: ref and steps exclude each other")))
		} else if declared.Ref != "" {
			if p.externalWorkflow, err = findWorkflow(ctx, sources, declared.Ref, p.App.Namespace); err != nil {
				problems = append(problems, site.At("ref").Wrap(fmt.Errorf("workflow.ref: %w", err)))
			} else {
				steps, modes, placeOf = p.externalWorkflow.Steps, cmp.Or(modes, p.externalWorkflow.Mode), stepsIn(placeOfWorkflow(p.externalWorkflow))
			}
		}
	}
	if len(steps) == 0 && len(problems) == 0 {
		var places []problem.Place
		steps, places = p.generateSteps()
		placeOf = func(i int) problem.Place { return places[i] }
	}
	p.Steps = engine.Named(steps)
	p.Flow = newFlow(p.Steps, placeOf)
	problems = append(problems, p.bindComponents()...)
	workflow, faults := p.compile(p.Steps, *cmp.Or(modes, &v1alpha1.Modes{}), site)
	p.Workflow = workflow
	return append(problems, faults...)
}

// compile has the engine check the flow's steps, and says where its faults are written.
func (f Flow) compile(steps []v1alpha1.Step, modes v1alpha1.Modes, whole problem.Site) (_ *engine.Workflow, problems problem.List) {
	workflow, faults := engine.Inspect(steps, modes)
	names := namesOf(f.Declared, func(step Declared) string { return step.Name })
	for _, err := range faults {
		fault, inStep := errors.AsType[*engine.StepError](err)
		if !inStep {
			problems = append(problems, whole.Wrap(err))
			continue
		}
		found := problem.Site{}.Within(problem.Step, fault.Step, f.Declared[fault.Position].Field(fault.Field).Place).Wrap(fault)
		if unknown, ok := errors.AsType[*engine.UnknownStepError](err); ok {
			found = found.Suggest(unknown.Name, slices.Values(names))
		}
		found.Step, problems = fault.Step, append(problems, found)
	}
	return workflow, problems
}

// findWorkflow looks in each namespace in turn.
func findWorkflow(ctx context.Context, sources Sources, name string, namespaces ...string) (*v1alpha1.Workflow, error) {
	for _, namespace := range namespaces {
		if workflow, err := sources.Workflow(ctx, namespace, name); workflow != nil || err != nil {
			return workflow, err
		}
	}
	return nil, Missing("there is no Workflow %q in the namespace %q", name, namespaces[0])
}

type deployProperties struct {
	Policies []string `json:"policies,omitempty"`
}

// Target is the properties of an apply-component step.
type Target struct {
	Component string `json:"component"`
	Cluster   string `json:"cluster,omitempty"`
	Namespace string `json:"namespace,omitempty"`
}

// generateSteps also returns the place of what each step comes of.
func (p *Plan) generateSteps() (steps []v1alpha1.Step, places []problem.Place) {
	add := func(name, stepType string, properties any, place problem.Place) {
		text, _ := json.Marshal(properties) // they hold only strings
		steps = append(steps, v1alpha1.Step{SubStep: v1alpha1.SubStep{Name: name, Type: stepType, Properties: &runtime.RawExtension{Raw: text}}})
		places = append(places, place)
	}
	overrides := p.policiesOfType(policy.TypeOverride)
	for i, topology := range p.Policies {
		if topology.Type == policy.TypeTopology {
			add(stepDeploy+"-"+topology.Name, stepDeploy, deployProperties{append(slices.Clone(overrides), topology.Name)}, p.PolicySite(i).Place)
		}
	}
	switch {
	case len(steps) > 0:
	case len(overrides) > 0 || slices.ContainsFunc(p.App.Spec.Components, IsReference):
		add(stepDeploy, stepDeploy, deployProperties{overrides}, spec())
	default:
		for i, component := range p.App.Spec.Components {
			if first, named := p.components[component.Name]; named && first == i {
				add(component.Name, v1alpha1.StepApplyComponent, Target{Component: component.Name}, spec().Item("components", i))
			}
		}
	}
	return steps, places
}

// PoliciesOf returns the policies that a deploy step names. It reports false for any other step.
func PoliciesOf(step v1alpha1.SubStep) (names []string, isDeploy bool) {
	var properties deployProperties
	isDeploy = step.Type == stepDeploy && decodeProperties(step.Properties, &properties) == nil
	return properties.Policies, isDeploy
}

// TargetOf returns what an apply-component step applies. It reports false for any other step.
func TargetOf(step v1alpha1.SubStep) (target Target, isApply bool) {
	isApply = step.Type == v1alpha1.StepApplyComponent && decodeProperties(step.Properties, &target) == nil
	return target, isApply
}

func decodeProperties[T any](properties *runtime.RawExtension, into *T) error {
	if properties == nil || len(properties.Raw) == 0 {
		return nil
	}
	return json.Unmarshal(properties.Raw, into)
}

// Each yields steps, each followed by its sub-steps, with their positions.
func Each(steps []v1alpha1.Step) iter.Seq2[int, *v1alpha1.SubStep] {
	return func(yield func(int, *v1alpha1.SubStep) bool) {
		position := 0
		for i := range steps {
			if !yield(position, &steps[i].SubStep) {
				return
			}
			for j := range steps[i].SubSteps {
				if !yield(position+1+j, &steps[i].SubSteps[j]) {
					return
				}
			}
			position += 1 + len(steps[i].SubSteps)
		}
	}
}

func (p *Plan) bindComponents() (problems problem.List) {
	stepsOf := map[string][]string{}
	for _, step := range Each(p.Steps) {
		if target, isApply := TargetOf(*step); isApply {
			stepsOf[target.Component] = append(stepsOf[target.Component], step.Name)
		}
	}
	for i, step := range Each(p.Steps) {
		if step.Type == v1alpha1.StepApplyComponent {
			for _, found := range p.bind(step, &p.Declared[i], stepsOf) {
				problems = append(problems, p.Declared[i].Fails(found))
			}
		}
	}
	return problems
}

// bind gives an apply-component step its component, with that one's inputs, outputs and dependencies.
func (p *Plan) bind(step *v1alpha1.SubStep, declared *Declared, stepsOf map[string][]string) problem.List {
	var target Target
	properties := map[string]json.RawMessage{}
	if err := cmp.Or(decodeProperties(step.Properties, &target), decodeProperties(step.Properties, &properties)); err != nil {
		return problem.List{declared.InProperties(err)}
	}
	const field = "properties.component"
	component, known := p.Component(target.Component)
	if target.Component == "" {
		return problem.List{declared.Errorf(field, "required")}
	} else if !known {
		return problem.List{p.UnknownComponent(declared.At(field), field, target.Component)}
	}
	declared.component = new(p.ComponentSite(component.Name))
	problems := p.inheritDependencies(step, declared, component, stepsOf)
	step.Inputs, step.Outputs = slices.Concat(step.Inputs, component.Inputs), slices.Concat(step.Outputs, component.Outputs)
	for i, input := range step.Inputs {
		if input.ParameterKey != "" {
			step.Inputs[i].ParameterKey = valueField + "." + ComponentKey(input.ParameterKey)
		}
	}
	var errs [2]error
	step.Properties = &runtime.RawExtension{}
	// Only inputs need the component to pass through CUE. For any other step its name will do.
	value := v1beta1.Component{Name: component.Name}
	if slices.ContainsFunc(step.Inputs, func(input v1alpha1.Input) bool { return input.ParameterKey != "" }) {
		value = Bare(component)
	}
	properties[valueField], errs[0] = json.Marshal(value)
	step.Properties.Raw, errs[1] = json.Marshal(properties)
	if err := cmp.Or(errs[:]...); err != nil {
		problems = append(problems, declared.Wrap(err))
	}
	return problems
}

func (p *Plan) inheritDependencies(step *v1alpha1.SubStep, declared *Declared, component v1beta1.Component, stepsOf map[string][]string) (problems problem.List) {
	step.DependsOn = slices.Clone(step.DependsOn)
	listed := sets.New(step.DependsOn...)
	for i, name := range component.DependsOn {
		if _, known := p.components[name]; !known {
			problems = append(problems, p.UnknownComponent(declared.component.At(fmt.Sprintf("dependsOn[%d]", i)), "dependsOn", name))
			continue
		}
		// A component that no such step applies may still be the name or alias of another step.
		dependencies := stepsOf[name]
		if len(dependencies) == 0 {
			dependencies = []string{name}
		}
		for _, dependency := range dependencies {
			if !listed.Has(dependency) {
				listed.Insert(dependency)
				step.DependsOn, declared.added = append(step.DependsOn, dependency), append(declared.added, i)
			}
		}
	}
	return problems
}

// ComponentKey turns the parameterKey of a component's input into a path from the component's root.
func ComponentKey(key string) string {
	if key == "properties" || strings.HasPrefix(key, "properties.") || strings.HasPrefix(key, "properties[") || strings.HasPrefix(key, "traits[") {
		return key
	}
	if strings.HasPrefix(key, "[") {
		return "properties" + key
	}
	return "properties." + key
}

// Bare returns a component as it is rendered: its inputs and outputs are the workflow's business.
func Bare(component v1beta1.Component) v1beta1.Component {
	component.Inputs, component.Outputs = nil, nil
	return component
}

// Feeds reports whether an input reads an output, or a part of it.
func Feeds(output v1alpha1.Output, input v1alpha1.Input) bool {
	rest, found := strings.CutPrefix(input.From, output.Name)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
