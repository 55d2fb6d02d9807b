// Package plan works out what an Application or a WorkflowRun means: its steps, its policies, and
// every definition and object that it refers to. It evaluates no template and writes nothing.
package plan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/problem"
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
	Flow
	// Policies holds the Application's own, all named, and then the Policy objects that its steps name.
	Policies  []v1beta1.AppPolicy
	Resources policy.Resources

	// components gives the index of each name, and producers those with an output of each name.
	components       map[string]int
	producers        map[string][]int
	externalWorkflow *v1alpha1.Workflow
	externalPolicies []*v1alpha1.Policy
	definitions      catalog
	resolved         bool
	// referred holds the objects of each ref-objects component, by the text of its properties.
	referred map[string][]*unstructured.Unstructured
}

// New returns an Application's steps and policies. Its definitions come with Resolve. The error
// is a [*problem.Problem].
func New(ctx context.Context, app *v1beta1.Application, sources Sources) (*Plan, error) {
	p, problems := Inspect(ctx, app, sources)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return p, nil
}

// Inspect is New that returns every problem, and as much of the plan as can be made. A plan that
// has refusals may be examined, but not run.
func Inspect(ctx context.Context, app *v1beta1.Application, sources Sources) (*Plan, problem.List) {
	p := &Plan{
		App:      &v1beta1.Application{TypeMeta: app.TypeMeta, ObjectMeta: app.ObjectMeta, Spec: app.Spec},
		Policies: policy.Named(app.Spec.Policies), components: map[string]int{}, producers: map[string][]int{},
		definitions: catalog{}, referred: map[string][]*unstructured.Unstructured{},
	}
	problems := refuseCEL(app.Annotations, "app.oam.dev/cel-expressions")
	if p.AutoUpdate() && p.PublishVersion() != "" {
		problems = append(problems, problem.Site{}.At("metadata.annotations."+oam.AnnotationAutoUpdate).Wrap(
			fmt.Errorf("the annotations %s and %s exclude each other", oam.AnnotationAutoUpdate, oam.AnnotationPublishVersion)))
	}
	return p, slices.Concat(problems, p.indexComponents(), p.readResources(), p.buildWorkflow(ctx, sources), p.loadPolicies(ctx, sources))
}

// refuseCEL stops expressions from being taken for plain text.
func refuseCEL(annotations map[string]string, key string) problem.List {
	if annotations[key] != "true" {
		return nil
	}
	return problem.List{problem.Site{}.Errorf("metadata.annotations."+key, "CEL expressions are not supported yet; use inputs, outputs and an `if` in CUE")}
}

// Every component and trait has an entry in the status, and each trait sees the work of those before it.
const (
	maxComponents = 2000
	maxTraits     = 100
)

func (p *Plan) indexComponents() (problems problem.List) {
	if count := len(p.App.Spec.Components); count > maxComponents {
		problems = append(problems, problem.Site{}.At("spec.components").Wrap(fmt.Errorf("the Application has %d components; the limit is %d", count, maxComponents)))
	}
	for i, component := range p.App.Spec.Components {
		switch _, taken := p.components[component.Name]; {
		case component.Name == "":
			problems = append(problems, p.componentSite(i).Wrap(fmt.Errorf("components[%d]: name: required", i)))
			continue
		case taken:
			problems = append(problems, p.componentSite(i).Errorf("name", "another component has this name"))
			continue
		case len(validation.IsValidLabelValue(component.Name)) > 0:
			problems = append(problems, p.componentSite(i).Errorf("name",
				"it goes into a label, so must be at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"))
		}
		if component.Type == "" {
			problems = append(problems, p.componentSite(i).Errorf("type", "required"))
		}
		if len(component.Traits) > maxTraits {
			problems = append(problems, p.componentSite(i).Errorf("traits", "there are %d; the limit is %d", len(component.Traits), maxTraits))
		}
		p.components[component.Name] = i
		for _, output := range component.Outputs {
			p.producers[output.Name] = append(p.producers[output.Name], i)
		}
	}
	return problems
}

// readResources reads the policies together, and only if that finds something, each on its own
// to tell where.
func (p *Plan) readResources() (problems problem.List) {
	var err error
	if p.Resources, err = policy.ResourcesOf(p.App); err == nil && len(p.Resources.Warnings) == 0 {
		return nil
	}
	for i := range p.Policies {
		alone, err := policy.ResourcesOf(&v1beta1.Application{Spec: v1beta1.ApplicationSpec{Policies: p.Policies[i : i+1]}})
		if err != nil {
			problems = append(problems, p.PolicySite(i).InProperties(err))
		}
		for _, warning := range alone.Warnings {
			problems = append(problems, p.PolicySite(i).InProperties(errors.New(warning)).Rated(problem.Mistake))
		}
	}
	return problems
}

// loadPolicies adds the Policy objects that deploy steps name.
func (p *Plan) loadPolicies(ctx context.Context, sources Sources) (problems problem.List) {
	for _, step := range p.Declared {
		scope, _ := ScopeOf(step.SubStep)
		for i, name := range scope.Policies {
			if _, err := p.Named([]string{name}); err == nil {
				continue
			}
			site := step.At(fmt.Sprintf("properties.policies[%d]", i))
			switch external, err := sources.Policy(ctx, p.App.Namespace, name); {
			case err != nil:
				problems = append(problems, step.Fails(site.Wrap(err)))
			case external == nil:
				known := namesOf(p.Policies, func(candidate v1beta1.AppPolicy) string { return candidate.Name })
				problems = append(problems, step.Fails(site.Wrap(Missing("policies: %w", unknownPolicy(name))).Suggest(name, slices.Values(known))))
			default:
				p.externalPolicies = append(p.externalPolicies, external)
				p.Policies = append(p.Policies, v1beta1.AppPolicy{Name: name, Type: external.Type, Properties: external.Properties})
			}
		}
	}
	return problems
}

func namesOf[T any](items []T, nameOf func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = nameOf(item)
	}
	return names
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
	if i, known := p.components[name]; known {
		return p.App.Spec.Components[i], true
	}
	return v1beta1.Component{}, false
}

// UnknownComponent returns the problem of a field, written at site, that names no component.
func (p *Plan) UnknownComponent(site problem.Site, field, name string) *problem.Problem {
	unknown := site.Wrap(fmt.Errorf("%s: there is no component %q", field, name))
	return unknown.Suggest(name, maps.Keys(p.components))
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
	declared, _ := p.Component(component.Name)
	for _, input := range declared.Inputs {
		needs = append(needs, p.Producers(input)...)
	}
	return needs
}

// Producers names the components that have an output which feeds an input.
func (p *Plan) Producers(input v1alpha1.Input) []string {
	var found []int
	for end := len(input.From); end > 0; end = strings.LastIndexAny(input.From[:end], ".[") {
		found = append(found, p.producers[input.From[:end]]...)
	}
	slices.Sort(found)
	return namesOf(slices.Compact(found), func(i int) string { return p.App.Spec.Components[i].Name })
}

func (p *Plan) policiesOfType(policyType string) (names []string) {
	for _, candidate := range p.Policies {
		if candidate.Type == policyType {
			names = append(names, candidate.Name)
		}
	}
	return names
}
