package operate

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/engine"
)

// Workflow is what a run was started from, as far as it orders the steps.
type Workflow struct {
	Modes v1alpha1.Modes
	// Steps all have names. There are none if the controller generated them.
	Steps []v1alpha1.Step
	// Components lend their dependencies, inputs and outputs to apply-component steps.
	Components []v1beta1.Component
}

// WorkflowOf returns the workflow of an owner whose run has started.
func WorkflowOf(ctx context.Context, c client.Reader, owner client.Object) (Workflow, error) {
	switch owner := owner.(type) {
	case *v1beta1.Application:
		return applicationWorkflow(ctx, c, owner)
	case *v1alpha1.WorkflowRun:
		if owner.Spec.WorkflowSpec != nil {
			return Workflow{Modes: owner.Status.Mode, Steps: engine.Named(owner.Spec.WorkflowSpec.Steps)}, nil
		}
		var referred v1alpha1.Workflow
		err := c.Get(ctx, client.ObjectKey{Namespace: owner.Namespace, Name: owner.Spec.WorkflowRef}, &referred)
		if apierrors.IsNotFound(err) {
			err = c.Get(ctx, client.ObjectKey{Namespace: oam.SystemNamespace, Name: owner.Spec.WorkflowRef}, &referred)
		}
		return Workflow{Modes: owner.Status.Mode, Steps: engine.Named(referred.Steps)}, err
	default:
		return Workflow{}, fmt.Errorf("a %T has no workflow", owner)
	}
}

// applicationWorkflow reads the revision, since a publishVersion lets the spec differ from what runs.
func applicationWorkflow(ctx context.Context, c client.Reader, app *v1beta1.Application) (Workflow, error) {
	if app.Status.Workflow == nil || app.Status.LatestRevision == nil {
		return Workflow{}, errNoRun
	}
	var revision v1beta1.ApplicationRevision
	if err := c.Get(ctx, client.ObjectKey{Namespace: app.Namespace, Name: app.Status.LatestRevision.Name}, &revision); err != nil {
		return Workflow{}, err
	}
	spec := revision.Spec.Application.Spec
	steps, subSteps, _ := strings.Cut(app.Status.Workflow.Mode, "-")
	workflow := Workflow{Modes: v1alpha1.Modes{Steps: v1alpha1.Mode(steps), SubSteps: v1alpha1.Mode(subSteps)}, Components: spec.Components}
	if revision.Spec.Workflow != nil {
		workflow.Steps = engine.Named(revision.Spec.Workflow.Steps)
	} else if spec.Workflow != nil {
		workflow.Steps = engine.Named(spec.Workflow.Steps)
	}
	return workflow, nil
}

// declared returns the step behind a top-level entry. One that is not listed was generated,
// and if it applies a component it has the component's name.
func (w Workflow) declared(name string) v1alpha1.Step {
	if i := slices.IndexFunc(w.Steps, func(step v1alpha1.Step) bool { return step.Name == name }); i >= 0 {
		return w.Steps[i]
	}
	return v1alpha1.Step{SubStep: w.withComponent(v1alpha1.SubStep{Name: name}, name)}
}

// declaredIn returns the step behind a sub-step's entry. In a loop the entry is named
// <loop>-<label> or <loop>-<label>-<step>, and iteration is its first two parts.
func declaredIn(top v1alpha1.Step, entry string) (step v1alpha1.SubStep, iteration string) {
	if top.ForEach != nil && top.Type != v1alpha1.StepGroup {
		return top.SubStep, entry
	}
	for _, sub := range top.SubSteps {
		if top.ForEach == nil && sub.Name == entry {
			return sub, ""
		}
		if prefix, ok := strings.CutSuffix(entry, "-"+sub.Name); ok && top.ForEach != nil && len(sub.Name) > len(step.Name) {
			step, iteration = sub, prefix
		}
	}
	return step, iteration
}

// complete returns a step's alias, and the step with what it takes over from its component.
func (w Workflow) complete(step v1alpha1.SubStep) (alias string, completed v1alpha1.SubStep) {
	var properties struct{ Name, Component string }
	if step.Properties != nil {
		_ = json.Unmarshal(step.Properties.Raw, &properties) // only a string is an alias
	}
	if step.Type == v1alpha1.StepApplyComponent {
		step = w.withComponent(step, properties.Component)
	}
	if properties.Name != "" {
		return properties.Name, step
	}
	return properties.Component, step
}

func (w Workflow) withComponent(step v1alpha1.SubStep, name string) v1alpha1.SubStep {
	for _, component := range w.Components {
		if component.Name == name {
			step.DependsOn = slices.Concat(step.DependsOn, component.DependsOn)
			step.Inputs = slices.Concat(step.Inputs, component.Inputs)
			step.Outputs = slices.Concat(step.Outputs, component.Outputs)
		}
	}
	return step
}
