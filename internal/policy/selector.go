package policy

import (
	"slices"

	"github.com/lateen-dev/lateen/api/oam"
)

// Subject is what a selector sees of an object.
type Subject struct {
	Kind, Name string
	Labels     map[string]string
}

// Selector matches an object if each list that is set holds the object's value.
type Selector struct {
	ComponentNames []string `json:"componentNames"`
	ComponentTypes []string `json:"componentTypes"`
	OAMTypes       []string `json:"oamTypes"`
	TraitTypes     []string `json:"traitTypes"`
	ResourceTypes  []string `json:"resourceTypes"`
	ResourceNames  []string `json:"resourceNames"`
}

// matches is false for an empty selector.
func (s Selector) matches(object Subject) (matched bool) {
	for _, test := range []struct {
		allowed []string
		value   string
	}{
		{s.ComponentNames, object.Labels[oam.LabelComponent]},
		{s.ComponentTypes, object.Labels[oam.LabelWorkloadType]},
		{s.OAMTypes, object.Labels[oam.LabelResourceType]},
		{s.TraitTypes, object.Labels[oam.LabelTraitType]},
		{s.ResourceTypes, object.Kind},
		{s.ResourceNames, object.Name},
	} {
		if len(test.allowed) > 0 {
			if matched = test.value != "" && slices.Contains(test.allowed, test.value); !matched {
				return false
			}
		}
	}
	return matched
}

type rule[S any] struct {
	Selector Selector `json:"selector"`
	Strategy S        `json:"strategy"`
	// Propagation is for garbage-collect only.
	Propagation string `json:"propagation"`
}

type rules[S any] []rule[S]

func (list rules[S]) find(object Subject) *rule[S] {
	if i := slices.IndexFunc(list, func(r rule[S]) bool { return r.Selector.matches(object) }); i >= 0 {
		return &list[i]
	}
	return nil
}
