package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/toolchain"
)

// typeName is a definition as its user spells it, such as "web@v1".
type typeName struct {
	typ  v1beta1.DefinitionType
	name string
}

// catalog holds the definitions of one plan.
type catalog map[typeName]*definitions.Definition

func (c catalog) find(typ v1beta1.DefinitionType, name string) (*definitions.Definition, error) {
	if definition := c[typeName{typ, name}]; definition != nil {
		return definition, nil
	}
	return nil, &definitions.NotFoundError{Type: typ, Name: name}
}

// Definition returns a definition that the Application names.
func (p *Plan) Definition(typ v1beta1.DefinitionType, name string) (*definitions.Definition, error) {
	return p.definitions.find(typ, name)
}

// StepDefinition is Definition for steps.
func (p *Plan) StepDefinition(name string) (*definitions.Definition, error) {
	return p.Definition(v1beta1.WorkflowStepType, name)
}

// IsTerraform reports whether a component is a Terraform module.
func (p *Plan) IsTerraform(component v1beta1.Component) bool {
	definition, err := p.Definition(v1beta1.ComponentType, component.Type)
	return err == nil && definition.Terraform != nil
}

// StageOf returns when a trait's objects are applied.
func (p *Plan) StageOf(trait v1beta1.Trait) v1beta1.Stage {
	if definition, err := p.Definition(v1beta1.TraitType, trait.Type); err == nil && definition.Trait().Stage != "" {
		return definition.Trait().Stage
	}
	return v1beta1.DefaultDispatch
}

// HasPostDispatch reports whether a component has a trait that waits for its workload.
func (p *Plan) HasPostDispatch(component v1beta1.Component) bool {
	return slices.ContainsFunc(component.Traits, func(trait v1beta1.Trait) bool { return p.StageOf(trait) == v1beta1.PostDispatch })
}

// resolver fills a catalog.
type resolver struct {
	catalog
	sources    Sources
	namespace  string
	autoUpdate bool
}

func (r resolver) add(ctx context.Context, typ v1beta1.DefinitionType, name string) error {
	if r.catalog[typeName{typ, name}] != nil {
		return nil
	}
	definition, err := r.sources.Definition(ctx, typ, r.namespace, name, r.autoUpdate)
	if err == nil {
		r.catalog[typeName{typ, name}] = definition
	}
	return err
}

func (r resolver) addComponent(ctx context.Context, component v1beta1.Component) (err error) {
	if component.Type != "" {
		err = r.add(ctx, v1beta1.ComponentType, component.Type)
	}
	for _, trait := range component.Traits {
		err = cmp.Or(err, r.add(ctx, v1beta1.TraitType, trait.Type))
	}
	if err != nil {
		return fmt.Errorf("component %q: %w", component.Name, err)
	}
	return nil
}

func (r resolver) addPolicy(ctx context.Context, declared v1beta1.AppPolicy) error {
	if declared.Type == policy.TypeOverride {
		introduced, err := policy.Introduced(declared)
		if err != nil {
			return err
		}
		for _, component := range introduced {
			if err := r.addComponent(ctx, component); err != nil {
				return fmt.Errorf("policy %q: %w", declared.Name, err)
			}
		}
	} else if !policy.IsBuiltin(declared.Type) {
		if err := r.add(ctx, v1beta1.PolicyType, declared.Type); err != nil {
			return fmt.Errorf("policy %q: %w", declared.Name, err)
		}
	}
	return nil
}

func (r resolver) addSteps(ctx context.Context, steps []v1alpha1.SubStep) error {
	for _, step := range steps {
		if toolchain.IsFixedStep(step.Type) {
			continue
		}
		if err := r.add(ctx, v1beta1.WorkflowStepType, step.Type); err != nil {
			return &engine.StepError{Step: step.Name, Err: err}
		}
	}
	return nil
}

// Resolve finds the plan's definitions. It finds all that it can, and returns the first error.
func (p *Plan) Resolve(ctx context.Context, sources Sources) (err error) {
	r := resolver{catalog: p.definitions, sources: sources, namespace: p.App.Namespace, autoUpdate: p.AutoUpdate()}
	for _, component := range p.App.Spec.Components {
		err = cmp.Or(err, r.addComponent(ctx, component))
	}
	for _, declared := range p.Policies {
		err = cmp.Or(err, r.addPolicy(ctx, declared))
	}
	err = cmp.Or(err, r.addSteps(ctx, p.Workflow.Leaves()))
	p.resolved = err == nil
	return err
}

// Resolved reports whether Resolve has found everything.
func (p *Plan) Resolved() bool { return p.resolved }
