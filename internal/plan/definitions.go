package plan

import (
	"context"
	"fmt"
	"slices"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/problem"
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

// resolver fills a catalog, and notes each use of a type that it cannot find.
type resolver struct {
	catalog
	sources    Sources
	namespace  string
	autoUpdate bool

	// misses spares the cluster a request for each further use of a type.
	misses   map[typeName]error
	problems problem.List
}

func (r *resolver) add(ctx context.Context, typ v1beta1.DefinitionType, name string) error {
	key := typeName{typ, name}
	if r.catalog[key] != nil || r.misses[key] != nil {
		return r.misses[key]
	}
	definition, err := r.sources.Definition(ctx, typ, r.namespace, name, r.autoUpdate)
	if err == nil {
		r.catalog[key] = definition
	} else {
		put(&r.misses, key, err)
	}
	return err
}

func (r *resolver) addComponent(ctx context.Context, component v1beta1.Component, site problem.Site) {
	if component.Type != "" {
		if err := r.add(ctx, v1beta1.ComponentType, component.Type); err != nil {
			r.problems = append(r.problems, site.At("type").Wrap(err))
		}
	}
	for i, trait := range component.Traits {
		if err := r.add(ctx, v1beta1.TraitType, trait.Type); err != nil {
			r.problems = append(r.problems, site.At(fmt.Sprintf("traits[%d].type", i)).Wrap(err))
		}
	}
}

func (r *resolver) addPolicy(ctx context.Context, declared v1beta1.AppPolicy, site problem.Site) {
	if declared.Type == policy.TypeOverride {
		introduced, err := policy.Introduced(declared)
		if err != nil {
			r.problems = append(r.problems, site.InProperties(err))
			return
		}
		for i, component := range introduced {
			r.addComponent(ctx, component, site.Within(problem.Component, component.Name, site.Item("properties.components", i)))
		}
	} else if !policy.IsBuiltin(declared.Type) {
		if err := r.add(ctx, v1beta1.PolicyType, declared.Type); err != nil {
			r.problems = append(r.problems, site.At("type").Wrap(err))
		}
	}
}

func (r *resolver) addSteps(ctx context.Context, flow Flow) {
	for _, step := range flow.Declared {
		if toolchain.IsFixedStep(step.Type) || step.Type == "" {
			continue
		}
		if err := r.add(ctx, v1beta1.WorkflowStepType, step.Type); err != nil {
			r.problems = append(r.problems, step.Fails(step.At("type").Wrap(err)))
		}
	}
}

// Resolve finds the plan's definitions. It finds all that it can, and returns the first problem.
func (p *Plan) Resolve(ctx context.Context, sources Sources) error {
	return p.ResolveAll(ctx, sources).Err()
}

// ResolveAll is Resolve that returns every problem.
func (p *Plan) ResolveAll(ctx context.Context, sources Sources) problem.List {
	r := resolver{catalog: p.definitions, sources: sources, namespace: p.App.Namespace, autoUpdate: p.AutoUpdate()}
	for i, component := range p.App.Spec.Components {
		r.addComponent(ctx, component, p.componentSite(i))
	}
	for i, declared := range p.Policies {
		r.addPolicy(ctx, declared, p.PolicySite(i))
	}
	r.addSteps(ctx, p.Flow)
	p.resolved = len(r.problems) == 0
	return r.problems
}

// Resolved reports whether Resolve has found everything.
func (p *Plan) Resolved() bool { return p.resolved }
