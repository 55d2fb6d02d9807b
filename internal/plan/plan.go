// Package plan works out what an Application or a WorkflowRun means: its steps, its policies, and
// every definition and object that it refers to. It evaluates no template and writes nothing.
package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/policy"
)

// Sources is where a plan finds what its owner refers to. Workflow and Policy return nil for an
// object that does not exist.
type Sources interface {
	Definition(ctx context.Context, typ v1beta1.DefinitionType, namespace, name string, autoUpdate bool) (*definitions.Definition, error)
	Workflow(ctx context.Context, namespace, name string) (*v1alpha1.Workflow, error)
	Policy(ctx context.Context, namespace, name string) (*v1alpha1.Policy, error)
	// Objects returns the objects that a ref-objects component selects.
	Objects(ctx context.Context, selector Selector) ([]*unstructured.Unstructured, error)
}

// MissingError is a reference to something that does not exist, but may yet be created.
type MissingError struct{ error }

func (e MissingError) Unwrap() error { return e.error }

// Missing returns a [MissingError].
func Missing(format string, args ...any) error { return MissingError{fmt.Errorf(format, args...)} }

// IsMissing reports whether err is about a definition or object that does not exist yet.
func IsMissing(err error) bool {
	notFound, isDefinition := errors.AsType[*definitions.NotFoundError](err)
	return isDefinition && !notFound.Unsupported || errors.As(err, &MissingError{})
}

// Plan is an Application with all that it refers to. It does not change once Resolve has returned.
type Plan struct {
	// App has no status.
	App *v1beta1.Application
	// Steps are as the engine runs them: generated if the Application has none, and bound to their components.
	Steps    []v1alpha1.Step
	Workflow *engine.Workflow
	// Policies holds the Application's own, all named, and then the Policy objects that its steps name.
	Policies  []v1beta1.AppPolicy
	Resources policy.Resources

	components       map[string]v1beta1.Component
	externalWorkflow *v1alpha1.Workflow
	externalPolicies []*v1alpha1.Policy
	definitions      catalog
	resolved         bool
	// referred holds the objects of each ref-objects component, by the text of its properties.
	referred map[string][]*unstructured.Unstructured
}

// New returns an Application's steps and policies. Its definitions come with Resolve.
func New(ctx context.Context, app *v1beta1.Application, sources Sources) (*Plan, error) {
	p := &Plan{
		App:      &v1beta1.Application{TypeMeta: app.TypeMeta, ObjectMeta: app.ObjectMeta, Spec: app.Spec},
		Policies: policy.Named(app.Spec.Policies), components: map[string]v1beta1.Component{},
		definitions: catalog{}, referred: map[string][]*unstructured.Unstructured{},
	}
	if p.AutoUpdate() && p.PublishVersion() != "" {
		return nil, fmt.Errorf("the annotations %s and %s exclude each other", oam.AnnotationAutoUpdate, oam.AnnotationPublishVersion)
	}
	if err := p.indexComponents(); err != nil {
		return nil, err
	}
	var err error
	if p.Resources, err = policy.ResourcesOf(app); err != nil {
		return nil, err
	}
	if err := p.buildWorkflow(ctx, sources); err != nil {
		return nil, err
	}
	return p, p.loadPolicies(ctx, sources)
}

func (p *Plan) indexComponents() error {
	for i, component := range p.App.Spec.Components {
		_, taken := p.components[component.Name]
		switch {
		case component.Name == "":
			return fmt.Errorf("components[%d]: name: required", i)
		case taken:
			return fmt.Errorf("component %q: name: another component has this name", component.Name)
		case component.Type == "":
			return fmt.Errorf("component %q: type: required", component.Name)
		}
		p.components[component.Name] = component
	}
	return nil
}

// loadPolicies adds the Policy objects that deploy steps name.
func (p *Plan) loadPolicies(ctx context.Context, sources Sources) error {
	for _, step := range p.Workflow.Leaves() {
		names, _ := PoliciesOf(step)
		for _, name := range names {
			if _, err := p.Named([]string{name}); err == nil {
				continue
			}
			external, err := sources.Policy(ctx, p.App.Namespace, name)
			if err != nil {
				return err
			}
			if external == nil {
				return &engine.StepError{Step: step.Name, Err: Missing("policies: %w", unknownPolicy(name))}
			}
			p.externalPolicies = append(p.externalPolicies, external)
			p.Policies = append(p.Policies, v1beta1.AppPolicy{Name: name, Type: external.Type, Properties: external.Properties})
		}
	}
	return nil
}

func unknownPolicy(name string) error { return fmt.Errorf("there is no policy %q", name) }

// Named returns the policies with the given names, in that order.
func (p *Plan) Named(names []string) ([]v1beta1.AppPolicy, error) {
	policies := make([]v1beta1.AppPolicy, len(names))
	for i, name := range names {
		found := slices.IndexFunc(p.Policies, func(candidate v1beta1.AppPolicy) bool { return candidate.Name == name })
		if found < 0 {
			return nil, unknownPolicy(name)
		}
		policies[i] = p.Policies[found]
	}
	return policies, nil
}

// Component returns one of the Application's components.
func (p *Plan) Component(name string) (v1beta1.Component, bool) {
	component, ok := p.components[name]
	return component, ok
}

// CustomPolicies returns the policies that are rendered rather than interpreted.
func (p *Plan) CustomPolicies() []v1beta1.AppPolicy {
	return slices.DeleteFunc(slices.Clone(p.Policies), func(candidate v1beta1.AppPolicy) bool { return policy.IsBuiltin(candidate.Type) })
}

// PublishVersion is the version that the Application is pinned to, or "".
func (p *Plan) PublishVersion() string { return p.App.Annotations[oam.AnnotationPublishVersion] }

// AutoUpdate reports whether a change of a definition makes a new revision.
func (p *Plan) AutoUpdate() bool { return p.App.Annotations[oam.AnnotationAutoUpdate] == "true" }

// Debug reports whether steps keep debug data.
func (p *Plan) Debug() bool { return len(p.policiesOfType(policy.TypeDebug)) > 0 }

// RefersOutside reports whether the plan depends on a Workflow or Policy object.
func (p *Plan) RefersOutside() bool { return p.externalWorkflow != nil || len(p.externalPolicies) > 0 }

// JudgesHealth is false if a policy has taken over that job.
func (p *Plan) JudgesHealth() bool {
	return !slices.ContainsFunc(p.CustomPolicies(), func(custom v1beta1.AppPolicy) bool {
		definition, err := p.Definition(v1beta1.PolicyType, custom.Type)
		return err == nil && definition.Policy().ManageHealthCheck
	})
}

// Needs names the components that one depends on or takes inputs from.
func (p *Plan) Needs(component v1beta1.Component) []string {
	needs := slices.Clone(component.DependsOn)
	for _, input := range p.components[component.Name].Inputs {
		for _, other := range p.App.Spec.Components {
			if slices.ContainsFunc(other.Outputs, func(output v1alpha1.Output) bool { return Feeds(output, input) }) {
				needs = append(needs, other.Name)
			}
		}
	}
	return needs
}

func (p *Plan) policiesOfType(policyType string) (names []string) {
	for _, candidate := range p.Policies {
		if candidate.Type == policyType {
			names = append(names, candidate.Name)
		}
	}
	return names
}
