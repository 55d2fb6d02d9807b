package lint

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/problem"
)

// candidate is an object for the API server to judge, with the way back to what its author wrote.
type candidate struct {
	object *unstructured.Unstructured
	// maker is the component, trait, policy or step that it comes of.
	maker problem.Site
	// sources is called only if there is a complaint.
	sources func() []source
	locate  func(problem.Place) manifest.Position
	// isFed is set if inputs change the object, and says whether one replaces what a place holds.
	isFed func(problem.Place) bool
	// adopted is set if the object may be only a part of one that the cluster has.
	adopted bool
}

// source is a tree that someone wrote, from which values may have gone into an object.
type source struct {
	problem.Site
	tree any
}

func asWritten(document manifest.Document) candidate {
	return candidate{
		object:  document.Content,
		sources: func() []source { return []source{{tree: document.Content.Object}} },
		locate:  func(place problem.Place) manifest.Position { return document.Locate(place.Path) },
	}
}

// candidatesOf returns what an owner's components and policies render, and its apply-object steps apply.
func candidatesOf(review *preflight.Review, locate func(problem.Place) manifest.Position, namespace string) (all []candidate) {
	faulty := map[problem.Place]bool{}
	for _, found := range review.Problems {
		faulty[found.Place] = true
	}
	for i, component := range review.Components {
		// A bad name is all over the objects.
		if !faulty[review.Release.ComponentSite(component.Name).Below("name")] {
			all = append(all, renderedBy(review, &review.Components[i])...)
		}
	}
	for _, custom := range review.Policies {
		site := review.Release.PolicySite(custom.Index)
		properties := source{site.At("properties"), preflight.TreeOf(review.Release.Policies[custom.Index].Properties)}
		for _, object := range custom.Objects {
			all = append(all, candidate{object: object.Unstructured, maker: site, sources: func() []source { return []source{properties} }})
		}
	}
	for _, step := range review.Declared {
		if applied, ok := appliedBy(step, namespace); ok {
			all = append(all, applied)
		}
	}
	for i := range all {
		all[i].locate = locate
	}
	return all
}

func renderedBy(review *preflight.Review, component *preflight.Component) (all []candidate) {
	site := review.Release.ComponentSite(component.Name)
	for _, object := range preflight.Applied(component.Result) {
		subject := policy.Subject{Kind: object.GetKind(), Name: object.GetName(), Labels: object.GetLabels()}
		if review.Release.Resources.ReadOnly(subject) { // it is never sent
			continue
		}
		c := candidate{object: object.Unstructured, maker: site, adopted: review.Release.Resources.TakesOver(subject)}
		if object.Trait > 0 {
			c.maker = plan.TraitSite(site, component.Traits, object.Trait-1)
		}
		c.sources = func() (sources []source) {
			for _, written := range review.Written(component) {
				sources = append(sources, source{written.At("properties"), written.Properties})
			}
			app := review.Release.App
			return append(sources,
				source{site, map[string]any{"name": component.Name}},
				source{problem.Site{}.At("metadata"), map[string]any{"namespace": app.Namespace, "labels": treeOf(app.Labels), "annotations": treeOf(app.Annotations)}})
		}
		if len(component.Fed) > 0 {
			c.isFed = func(place problem.Place) bool { return review.IsFed(component, place) }
		}
		all = append(all, c)
	}
	return all
}

func treeOf(pairs map[string]string) map[string]any {
	tree := map[string]any{}
	for key, value := range pairs {
		tree[key] = value
	}
	return tree
}

func appliedBy(step plan.Declared, namespace string) (c candidate, ok bool) {
	if step.Type != "apply-object" {
		return c, false
	}
	properties := preflight.TreeOf(step.Properties)
	value, _ := properties["value"].(map[string]any)
	object := (&unstructured.Unstructured{Object: value}).DeepCopy()
	if object.GetAPIVersion() == "" || object.GetKind() == "" { // the step's check has said so, or an input gives them
		return c, false
	}
	object.SetNamespace(cmp.Or(object.GetNamespace(), namespace))
	c = candidate{object: object, maker: step.Site, sources: func() []source { return []source{{step.At("properties"), properties}} }}
	if keys := slices.DeleteFunc(slices.Clone(step.Inputs), func(input v1alpha1.Input) bool { return input.ParameterKey == "" }); len(keys) > 0 {
		c.isFed = func(place problem.Place) bool { return preflight.Replaces(keys, step.Below("properties"), place) }
	}
	return c, true
}
