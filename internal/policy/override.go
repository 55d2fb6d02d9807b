package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/v1beta1"
)

type override struct {
	Components []componentPatch `json:"components"`
	Selector   []string         `json:"selector"`
}

type componentPatch struct {
	Name             string                `json:"name"`
	Type             string                `json:"type"`
	Properties       *runtime.RawExtension `json:"properties"`
	ExternalRevision string                `json:"externalRevision"`
	Traits           []traitPatch          `json:"traits"`
}

type traitPatch struct {
	v1beta1.Trait `json:",inline"`
	Disable       bool `json:"disable"`
}

// Introduced returns the types that an override policy can bring in, as components with traits.
// A component's Type is empty if the policy only adds traits to it.
func Introduced(policy v1beta1.AppPolicy) ([]v1beta1.Component, error) {
	patches, _, err := decode[override](policy)
	var components []v1beta1.Component
	for _, patch := range patches.Components {
		component := v1beta1.Component{Name: patch.Name}
		if patch.Name != "" { // without a name, the type only selects
			component.Type = patch.Type
		}
		for _, trait := range patch.Traits {
			if !trait.Disable {
				component.Traits = append(component.Traits, trait.Trait)
			}
		}
		components = append(components, component)
	}
	return components, err
}

func applyOverride(components []v1beta1.Component, policy v1beta1.AppPolicy) ([]v1beta1.Component, []string, error) {
	patches, warnings, err := decode[override](policy)
	if err != nil {
		return nil, nil, err
	}
	components = slices.Clone(components)
	for p, patch := range patches.Components {
		fail := func(err error) error { return fmt.Errorf("policy %q: components[%d]: %w", policy.Name, p, err) }
		pattern, err := regexp.Compile(strings.ReplaceAll(patch.Name, "*", ".*"))
		if err != nil {
			return nil, nil, fail(fmt.Errorf("name: %w", err))
		}
		matches := func(c v1beta1.Component) bool {
			return pattern.MatchString(c.Name) && (patch.Name != "" || patch.Type == "" || patch.Type == c.Type)
		}
		if patch.Name != "" && !slices.ContainsFunc(components, matches) {
			if patch.Type == "" {
				return nil, nil, fail(fmt.Errorf("no component matches %q, and adding one needs a type", patch.Name))
			}
			components = append(components, v1beta1.Component{Name: patch.Name, Type: patch.Type})
		}
		for i, component := range components {
			if !matches(component) {
				continue
			}
			if patch.Name != "" && pattern.FindString(component.Name) != component.Name {
				warnings = append(warnings, fmt.Sprintf("policy %q: the name %q also matches the component %q; write %q for an exact match",
					policy.Name, patch.Name, component.Name, "^"+patch.Name+"$"))
			}
			if components[i], err = patch.apply(component); err != nil {
				return nil, nil, fail(err)
			}
		}
	}
	return selectComponents(components, patches.Selector), warnings, nil
}

func (patch componentPatch) apply(component v1beta1.Component) (_ v1beta1.Component, err error) {
	if patch.Type != "" && patch.Type != component.Type {
		component = v1beta1.Component{Name: component.Name, Type: patch.Type}
	}
	component.ExternalRevision = cmp.Or(patch.ExternalRevision, component.ExternalRevision)
	if component.Properties, err = mergeProperties(component.Properties, patch.Properties); err != nil {
		return component, fmt.Errorf("properties: %w", err)
	}
	component.Traits = slices.Clone(component.Traits)
	for _, change := range patch.Traits {
		sameType := func(trait v1beta1.Trait) bool { return trait.Type == change.Type }
		switch {
		case change.Disable:
			component.Traits = slices.DeleteFunc(component.Traits, sameType)
		case !slices.ContainsFunc(component.Traits, sameType):
			component.Traits = append(component.Traits, change.Trait)
		default:
			for i, trait := range component.Traits {
				if !sameType(trait) {
					continue
				}
				if component.Traits[i].Properties, err = mergeProperties(trait.Properties, change.Properties); err != nil {
					return component, fmt.Errorf("trait %q: properties: %w", trait.Type, err)
				}
			}
		}
	}
	return component, nil
}

// mergeProperties merges maps deeply and replaces lists; null removes a key.
func mergeProperties(base, patch *runtime.RawExtension) (*runtime.RawExtension, error) {
	if patch == nil {
		return base, nil
	}
	if !bytes.HasPrefix(bytes.TrimSpace(patch.Raw), []byte("{")) {
		return nil, errors.New("expected a map")
	}
	if base == nil {
		base = &runtime.RawExtension{Raw: []byte("{}")}
	}
	merged, err := jsonpatch.MergePatch(base.Raw, patch.Raw)
	return &runtime.RawExtension{Raw: merged}, err
}
