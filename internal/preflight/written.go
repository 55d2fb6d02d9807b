package preflight

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/problem"
	"github.com/lateen-dev/lateen/internal/treepath"
)

// Written is the properties of a component or trait as one place gives them.
type Written struct {
	problem.Site
	// Trait is the trait's type, and empty for the component.
	Trait      string
	Properties map[string]any
}

// selection is what a review needs of an override or a replication policy.
type selection struct {
	Components []v1beta1.Component `json:"components"`
	Selector   []string            `json:"selector"`
}

func selectionOf(declared v1beta1.AppPolicy) (s selection) {
	if declared.Properties != nil && (declared.Type == policy.TypeOverride || declared.Type == policy.TypeReplication) {
		_ = json.Unmarshal(declared.Properties.Raw, &s) // whoever applies the policy reports it
	}
	return s
}

// Written returns all that may have gone into a component: the component itself and its traits,
// and then the patches of override policies, the last first.
func (r *Review) Written(component *Component) (all []Written) {
	add := func(site problem.Site, written v1beta1.Component) {
		all = append(all, Written{Site: site, Properties: TreeOf(written.Properties)})
		for i, trait := range written.Traits {
			all = append(all, Written{Site: plan.TraitSite(site, written.Traits, i), Trait: trait.Type, Properties: TreeOf(trait.Properties)})
		}
	}
	if own, declared := r.Release.Component(component.Name); declared {
		add(r.Release.ComponentSite(own.Name), own)
	}
	for i, override := range slices.Backward(r.Release.Policies) {
		if !slices.Contains(component.policies, override.Name) {
			continue
		}
		for j, patch := range slices.Backward(selectionOf(override).Components) {
			if _, isAnother := r.Release.Component(patch.Name); patch.Name == component.Name || !isAnother {
				add(problem.Site{}.Within(problem.Component, component.Name, r.Release.PolicySite(i).Item("properties.components", j)), patch)
			}
		}
	}
	return all
}

// relocate moves a problem in the merged properties of a part to where the value is written.
func relocate(found *problem.Problem, part Written, all []Written) *problem.Problem {
	field, _ := strings.CutPrefix(found.Path, part.Path)
	path, whole := treepath.Locate(part.Properties, strings.TrimPrefix(field, ".properties"))
	value, _ := path.Get(part.Properties)
	var best *Written
	for i, written := range all {
		if written.Trait != part.Trait {
			continue
		}
		if given, has := path.Get(written.Properties); has && whole && reflect.DeepEqual(given, value) {
			best = &all[i]
			break
		}
		if best == nil || written.Place == part.Place {
			best = &all[i]
		}
	}
	if best != nil {
		found.Place = best.Below(strings.TrimPrefix(field, "."))
	}
	return found
}
