package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/policy"
)

const stepDeploy = "deploy"

// valueField is the property of an apply-component step that holds the component itself.
const valueField = "value"

func (p *Plan) buildWorkflow(ctx context.Context, sources Sources) (err error) {
	steps, modes := []v1alpha1.Step(nil), &v1alpha1.Modes{Steps: v1alpha1.ModeDAG}
	if declared := p.App.Spec.Workflow; declared != nil {
		steps, modes = declared.Steps, declared.Mode
		if declared.Ref != "" {
			if len(steps) > 0 {
				return errors.New("workflow: ref and steps exclude each other")
			}
			if p.externalWorkflow, err = findWorkflow(ctx, sources, declared.Ref, p.App.Namespace); err != nil {
				return fmt.Errorf("workflow.ref: %w", err)
			}
			steps, modes = p.externalWorkflow.Steps, cmp.Or(modes, p.externalWorkflow.Mode)
		}
	}
	if len(steps) == 0 {
		steps = p.generateSteps()
	}
	p.Steps = engine.Named(steps)
	if err := p.bindComponents(); err != nil {
		return err
	}
	p.Workflow, err = engine.Compile(p.Steps, *cmp.Or(modes, &v1alpha1.Modes{}))
	return err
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

func (p *Plan) generateSteps() (steps []v1alpha1.Step) {
	add := func(name, stepType string, properties any) {
		text, _ := json.Marshal(properties) // they hold only strings
		steps = append(steps, v1alpha1.Step{SubStep: v1alpha1.SubStep{Name: name, Type: stepType, Properties: &runtime.RawExtension{Raw: text}}})
	}
	overrides := p.policiesOfType(policy.TypeOverride)
	for _, topology := range p.policiesOfType(policy.TypeTopology) {
		add(stepDeploy+"-"+topology, stepDeploy, deployProperties{append(slices.Clone(overrides), topology)})
	}
	switch {
	case len(steps) > 0:
	case len(overrides) > 0 || slices.ContainsFunc(p.App.Spec.Components, isReference):
		add(stepDeploy, stepDeploy, deployProperties{overrides})
	default:
		for _, component := range p.App.Spec.Components {
			add(component.Name, v1alpha1.StepApplyComponent, Target{Component: component.Name})
		}
	}
	return steps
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

func (p *Plan) bindComponents() error {
	var applying []*v1alpha1.SubStep
	stepsOf := map[string][]string{}
	note := func(step *v1alpha1.SubStep) {
		if step.Type == v1alpha1.StepApplyComponent {
			target, _ := TargetOf(*step)
			applying, stepsOf[target.Component] = append(applying, step), append(stepsOf[target.Component], step.Name)
		}
	}
	for i := range p.Steps {
		note(&p.Steps[i].SubStep)
		for j := range p.Steps[i].SubSteps {
			note(&p.Steps[i].SubSteps[j])
		}
	}
	for _, step := range applying {
		if err := p.bind(step, stepsOf); err != nil {
			return &engine.StepError{Step: step.Name, Err: err}
		}
	}
	return nil
}

// bind gives an apply-component step its component, with that one's inputs, outputs and dependencies.
func (p *Plan) bind(step *v1alpha1.SubStep, stepsOf map[string][]string) error {
	var target Target
	properties := map[string]json.RawMessage{}
	if err := cmp.Or(decodeProperties(step.Properties, &target), decodeProperties(step.Properties, &properties)); err != nil {
		return fmt.Errorf("properties: %w", err)
	}
	component, known := p.components[target.Component]
	if target.Component == "" {
		return errors.New("properties.component: required")
	} else if !known {
		return fmt.Errorf("properties.component: there is no component %q", target.Component)
	}
	step.DependsOn = slices.Clone(step.DependsOn)
	for _, name := range component.DependsOn {
		if _, known := p.components[name]; !known {
			return fmt.Errorf("component %q: dependsOn: there is no component %q", component.Name, name)
		}
		// A component that no such step applies may still be the name or alias of another step.
		dependencies := stepsOf[name]
		if len(dependencies) == 0 {
			dependencies = []string{name}
		}
		for _, dependency := range dependencies {
			if !slices.Contains(step.DependsOn, dependency) {
				step.DependsOn = append(step.DependsOn, dependency)
			}
		}
	}
	step.Inputs, step.Outputs = slices.Concat(step.Inputs, component.Inputs), slices.Concat(step.Outputs, component.Outputs)
	for i, input := range step.Inputs {
		if input.ParameterKey != "" {
			step.Inputs[i].ParameterKey = valueField + "." + ComponentKey(input.ParameterKey)
		}
	}
	var err error
	if properties[valueField], err = json.Marshal(Bare(component)); err != nil {
		return err
	}
	step.Properties = &runtime.RawExtension{}
	step.Properties.Raw, err = json.Marshal(properties)
	return err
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
