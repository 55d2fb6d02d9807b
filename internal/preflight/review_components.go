package preflight

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/problem"
	"github.com/lateen-dev/lateen/internal/treepath"
	"github.com/lateen-dev/lateen/internal/watchdog"
)

// part is a component without its traits, or one of them, once overrides are merged in.
type part struct {
	Written
	// template is nil if the definition is missing or broken.
	template *definitions.Template
	// root leads to the properties from the component's root.
	root treepath.Path
}

func (c *check) partsOf(component *Component) []part {
	template := func(typ v1beta1.DefinitionType, name string) *definitions.Template {
		definition, err := c.release.Definition(typ, name)
		if err != nil || definition.Terraform != nil {
			return nil
		}
		compiled, _ := c.tools.Compiler.CompileDefinition(definition) // rendering has said why not
		return compiled
	}
	site, properties := c.release.ComponentSite(component.Name), cue.Str("properties")
	parts := []part{{Written{Site: site, Properties: TreeOf(component.Properties)}, template(v1beta1.ComponentType, component.Type), treepath.Path{properties}}}
	if plan.IsReference(component.Component) { // its template sees the objects, and not these selectors
		parts[0].template = nil
	}
	for i, trait := range component.Traits {
		parts = append(parts, part{
			Written{plan.TraitSite(site, component.Traits, i), trait.Type, TreeOf(trait.Properties)},
			template(v1beta1.TraitType, trait.Type),
			treepath.Path{cue.Str("traits"), cue.Index(i), properties},
		})
	}
	return parts
}

// within returns the rest of a path from the component's root, if that leads into the part's properties.
func (p part) within(path treepath.Path) (treepath.Path, bool) {
	if len(path) < len(p.root) || !path.Overlaps(p.root) {
		return nil, false
	}
	return path[len(p.root):], true
}

// component returns every problem of a component that has been rendered, or has failed to be.
func (r *Review) component(c *check, component *Component) (problems problem.List) {
	if component.Result != nil && len(component.Result.Warnings) == 0 && len(component.Fed) == 0 {
		return nil
	}
	parts, written := c.partsOf(component), r.Written(component)
	var unknown problem.List
	for _, part := range parts {
		if part.template == nil || part.Properties == nil {
			continue
		}
		for _, found := range unknownProperties(part.template, part.Properties, part.Site) {
			unknown = append(unknown, relocate(found, part.Written, written))
		}
		for _, found := range component.wrongIn(part) {
			problems = append(problems, relocate(found, part.Written, written))
		}
	}
	problems = slices.Concat(problems, placed(problems).displace(unknown), r.inputKeys(component, parts))
	// The renderer stops at its first error, which the checks above have usually found.
	add := func(err error, severity problem.Severity) {
		found := c.inComponent(component, err).Rated(severity)
		if IsUnknownType(found) || slices.ContainsFunc(problems, func(p *problem.Problem) bool { return p.Error() == found.Error() }) {
			return
		}
		for _, part := range slices.Backward(parts) {
			if strings.HasPrefix(found.Path, part.Path) {
				problems = append(problems, relocate(found, part.Written, written))
				return
			}
		}
	}
	switch {
	case component.failure != nil:
		add(component.failure, problem.Refusal)
	case component.Deferred != nil:
		cause := parts[0].Wrap(component.Deferred).Message
		problems = append(problems, parts[0].Wrap(fmt.Errorf("only a run can render it: %s", cause)).Rated(problem.Unchecked))
	default:
		for _, warning := range component.Result.Warnings {
			add(errors.New(warning), problem.Warning)
		}
	}
	return problems
}

// wrongIn lists the wrong and missing properties of one part of a component that did not render.
func (c *Component) wrongIn(p part) (problems problem.List) {
	if c.Result != nil || watchdog.IsRefusal(c.failure) {
		return nil
	}
	var fed []treepath.Path
	for _, key := range keysOf(c.Fed) {
		if rest, inside := p.within(key); inside {
			fed = append(fed, rest)
		}
	}
	for _, fault := range wrongProperties(p.template, p.Properties, fed) {
		found := p.InProperties(fault)
		if found.Step = c.Step; c.failure != nil {
			problems = append(problems, found)
		} else if !fault.Missing || c.Step != "" && len(c.Fed) > 0 { // the run will fail, though the controller cannot be sure
			problems = append(problems, found.Rated(problem.Mistake))
		}
	}
	return problems
}

// inputKeys checks where the component's own inputs go.
func (r *Review) inputKeys(component *Component, parts []part) (problems problem.List) {
	for i, input := range component.Inputs {
		if input.ParameterKey == "" {
			continue
		}
		site := parts[0].At(fmt.Sprintf("inputs[%d].parameterKey", i))
		path, err := treepath.Parse(plan.ComponentKey(input.ParameterKey))
		if err != nil {
			problems = append(problems, site.Wrap(fmt.Errorf("parameterKey: %q is not a path such as env[0].value", input.ParameterKey)).Rated(problem.Mistake))
		}
		for _, part := range parts {
			if rest, inside := part.within(path); inside && part.template != nil {
				problems = append(problems, checkKey(part.template, part.Properties, rest, site)...)
			}
		}
	}
	return problems
}

// policies checks the names in each policy's properties, which the controller only warns of.
func (r Reviewer) policies(ctx context.Context, release *plan.Release) (problems placed) {
	introduced := map[string]bool{}
	for _, declared := range release.Policies {
		for _, patch := range selectionOf(declared).Components {
			introduced[patch.Name] = introduced[patch.Name] || patch.Type != ""
		}
	}
	for i, declared := range release.Policies {
		site := release.PolicySite(i)
		definition, err := release.Definition(v1beta1.PolicyType, declared.Type)
		if policy.IsBuiltin(declared.Type) { // its definition only describes it, and may be absent
			definition, err = r.Sources.Definition(ctx, v1beta1.PolicyType, release.App.Namespace, declared.Type, false)
		}
		if err == nil {
			if template, err := r.Tools.Compiler.CompileDefinition(definition); err == nil {
				problems = append(problems, unknownProperties(template, TreeOf(declared.Properties), site)...)
			}
		}
		for j, name := range selectionOf(declared).Selector {
			if _, known := release.Component(name); !known && !introduced[name] {
				problems = append(problems, release.UnknownComponent(site.At(fmt.Sprintf("properties.selector[%d]", j)), "selector", name).Rated(problem.Mistake))
			}
		}
	}
	return problems
}

// wiring checks what components wait for and hand on, unless they are bound to a step and were checked with it.
func (r *Review) wiring(flow *flowReview) (problems problem.List) {
	deployed := map[string]bool{}
	for _, component := range r.Components {
		deployed[component.Name] = true
	}
	onlyBound := !r.Opaque && len(r.Declared) > 0 && !slices.ContainsFunc(r.Declared, func(step plan.Declared) bool {
		_, places := plan.ScopeOf(step.SubStep)
		return places || step.Type == v1alpha1.StepApplyComponent && !step.IsBound()
	})
	for _, component := range r.Components {
		site := r.Release.ComponentSite(component.Name)
		if component.Step == "" && onlyBound {
			problems = append(problems, site.Wrap(errors.New("no step applies it")).Rated(problem.Warning))
		}
		if !component.deployed {
			continue
		}
		for i, name := range component.DependsOn {
			if _, known := r.Release.Component(name); !known && !deployed[name] {
				problems = append(problems, r.Release.UnknownComponent(site.At(fmt.Sprintf("dependsOn[%d]", i)), "dependsOn", name).Rated(problem.Mistake))
			}
		}
		for i, input := range component.Inputs {
			if len(r.Release.Producers(input)) == 0 && !flow.produces(input) {
				problems = append(problems, flow.unfed(input.From, site.At(fmt.Sprintf("inputs[%d].from", i))))
			}
		}
		problems = append(problems, checkOutputs(component.Outputs, []string{"output", "outputs"}, site.At)...)
	}
	return problems
}

// names checks the names that no API server would take, which needs none to tell.
func (r *Review) names() (problems problem.List) {
	if name := r.Release.Revision.Name; len(name) > validation.LabelValueMaxLength && len(r.Components) > 0 {
		problems = append(problems, problem.Site{}.Errorf("metadata.name", "its revision's name goes into a label of at most %d characters, and would have %d",
			validation.LabelValueMaxLength, len(name)).Rated(problem.Mistake))
	}
	for _, component := range r.Components {
		if component.Result == nil || len(validation.IsValidLabelValue(component.Name)) > 0 || len(validation.IsDNS1123Subdomain(component.Name)) == 0 {
			continue
		}
		for _, object := range component.Result.Objects {
			if object.GetName() == component.Name && object.GroupVersionKind().Group != rbacv1.GroupName {
				problems = append(problems, r.Release.ComponentSite(component.Name).Errorf("name",
					"it names a %s, so must be lower-case letters, digits, '-' and '.'", object.GetKind()).Rated(problem.Mistake))
				break
			}
		}
	}
	return problems
}

// IsFed reports whether an input replaces what a place in the component's own properties holds.
func (r *Review) IsFed(component *Component, place problem.Place) bool {
	return Replaces(component.Fed, r.Release.ComponentSite(component.Name).Place, place)
}

// Replaces reports whether one of the inputs, whose keys start at root, replaces what a place holds.
func Replaces(inputs []v1alpha1.Input, root, place problem.Place) bool {
	field, inside := strings.CutPrefix(place.Path, root.Path+".")
	path, err := treepath.Parse(field)
	return inside && err == nil && slices.ContainsFunc(keysOf(inputs), func(key treepath.Path) bool { return len(key) <= len(path) && key.Overlaps(path) })
}

func (f *flowReview) produces(input v1alpha1.Input) bool {
	return slices.ContainsFunc(f.variables, func(name string) bool {
		return plan.Feeds(v1alpha1.Output{Name: name}, input) || plan.Feeds(v1alpha1.Output{Name: input.From}, v1alpha1.Input{From: name})
	})
}
