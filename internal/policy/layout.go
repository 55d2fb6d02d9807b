package policy

import (
	"fmt"
	"slices"

	"github.com/lateen-dev/lateen/api/v1beta1"
)

// Instance is a component in one place.
type Instance struct {
	v1beta1.Component
	Placement
	ReplicaKey string
}

type replication struct {
	Keys     []string `json:"keys"`
	Selector []string `json:"selector"`
}

// Layout is [Clusters.Layout] where the clusters are not known.
func Layout(components []v1beta1.Component, policies []v1beta1.AppPolicy) (instances []Instance, warnings []string, err error) {
	return Clusters(nil).Layout(components, policies)
}

// Layout applies the overrides in order, then replication, and puts every component in every
// placement.
func (known Clusters) Layout(components []v1beta1.Component, policies []v1beta1.AppPolicy) (instances []Instance, warnings []string, err error) {
	placements, warnings, err := known.Placements(policies)
	if err != nil {
		return nil, nil, err
	}
	for _, policy := range policies {
		if policy.Type == TypeOverride {
			var more []string
			if components, more, err = applyOverride(components, policy); err != nil {
				return nil, nil, err
			}
			warnings = append(warnings, more...)
		}
	}
	keys, err := replicaKeys(components, policies, &warnings)
	if err != nil {
		return nil, nil, err
	}
	for _, placement := range placements {
		for _, component := range components {
			for _, key := range keys[component.Name] {
				instances = append(instances, Instance{Component: component, Placement: placement, ReplicaKey: key})
			}
		}
	}
	return instances, warnings, nil
}

func replicaKeys(components []v1beta1.Component, policies []v1beta1.AppPolicy, warnings *[]string) (map[string][]string, error) {
	keys := map[string][]string{}
	for _, component := range components {
		keys[component.Name] = []string{""}
	}
	for _, policy := range policies {
		if policy.Type != TypeReplication {
			continue
		}
		replicas, more, err := decode[replication](policy)
		*warnings = append(*warnings, more...)
		if err != nil {
			return nil, err
		}
		if len(replicas.Keys) == 0 {
			return nil, fmt.Errorf("policy %q: keys: required", policy.Name)
		}
		for i, key := range replicas.Keys {
			if slices.Index(replicas.Keys, key) < i {
				return nil, fmt.Errorf("policy %q: keys: %q is listed twice", policy.Name, key)
			}
		}
		selected := selectComponents(components, replicas.Selector)
		if len(selected) == 0 {
			return nil, fmt.Errorf("policy %q: selector: no component is selected", policy.Name)
		}
		for _, component := range selected {
			keys[component.Name] = replicas.Keys
		}
	}
	return keys, nil
}

// selectComponents keeps the named components: all for a nil selector, and none for an empty one.
func selectComponents(components []v1beta1.Component, selector []string) []v1beta1.Component {
	if selector == nil {
		return components
	}
	return slices.DeleteFunc(slices.Clone(components), func(c v1beta1.Component) bool { return !slices.Contains(selector, c.Name) })
}
