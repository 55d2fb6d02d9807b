package admission

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/plan"
)

const annotationForceMutations = "app.oam.dev/force-param-mutations"

// checkImmutable refuses to change or drop a +immutable parameter of a component or trait that stays.
func (s *Server) checkImmutable(planned *plan.Plan, old *v1beta1.Application) error {
	for _, was := range old.Spec.Components {
		is, stays := planned.Component(was.Name)
		if !stays || is.Type != was.Type {
			continue
		}
		if err := s.compare(planned, v1beta1.ComponentType, is.Type, was.Properties, is.Properties); err != nil {
			return fmt.Errorf("component %q: %w", is.Name, err)
		}
		// Traits of one type are paired in order.
		unpaired := slices.Clone(is.Traits)
		for _, trait := range was.Traits {
			i := slices.IndexFunc(unpaired, func(other v1beta1.Trait) bool { return other.Type == trait.Type })
			if i < 0 {
				continue
			}
			if err := s.compare(planned, v1beta1.TraitType, trait.Type, trait.Properties, unpaired[i].Properties); err != nil {
				return fmt.Errorf("component %q: trait %q: %w", is.Name, trait.Type, err)
			}
			unpaired = slices.Delete(unpaired, i, i+1)
		}
	}
	return nil
}

func (s *Server) compare(planned *plan.Plan, typ v1beta1.DefinitionType, name string, was, is *runtime.RawExtension) error {
	definition, err := planned.Definition(typ, name)
	if err != nil || definition.Source == "" || reflect.DeepEqual(was, is) {
		return err
	}
	template, err := s.Tools.Compiler.CompileDefinition(definition)
	if err != nil {
		return err
	}
	var trees [2]any
	for i, properties := range []*runtime.RawExtension{was, is} {
		if properties != nil {
			if err := kjson.Unmarshal(properties.Raw, &trees[i]); err != nil {
				return err
			}
		}
	}
	if path := changedImmutable(template.OpenAPI(), "properties", trees[0], trees[1]); path != "" {
		return fmt.Errorf("%s cannot change once it is set; the annotation %s: \"true\" allows it", path, annotationForceMutations)
	}
	return nil
}

// changedImmutable returns the path of the first immutable value that was set and now differs, or "".
func changedImmutable(schema *definitions.Property, path string, was, is any) string {
	if schema == nil || was == nil || reflect.DeepEqual(was, is) {
		return ""
	}
	if schema.Immutable {
		return path
	}
	switch was := was.(type) {
	case map[string]any:
		is, _ := is.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(was)) {
			field := schema.Properties[key]
			if field == nil {
				field = schema.AdditionalProperties
			}
			if changed := changedImmutable(field, path+"."+key, was[key], is[key]); changed != "" {
				return changed
			}
		}
	case []any:
		is, _ := is.([]any)
		for i := range min(len(was), len(is)) {
			if changed := changedImmutable(schema.Items, fmt.Sprintf("%s[%d]", path, i), was[i], is[i]); changed != "" {
				return changed
			}
		}
	}
	return ""
}
