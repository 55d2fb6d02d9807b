package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/problem"
)

const typeReference = "ref-objects"

// AnnotationURL says where a referred object was fetched from.
const AnnotationURL = "app.oam.dev/resource-url"

// Selector picks the objects of a ref-objects component: by URL, or else by type and by name or labels.
type Selector struct {
	URL string `json:"-"`

	Resource string `json:"resource"`
	Group    string `json:"group"`
	// APIVersion and Kind are an older way to give the type.
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`

	Name          string            `json:"name"`
	LabelSelector map[string]string `json:"labelSelector"`
	Namespace     string            `json:"namespace"`
	Cluster       string            `json:"cluster"`
}

// Filter returns the objects that the selector picks.
func (s Selector) Filter(objects []*unstructured.Unstructured) []*unstructured.Unstructured {
	return slices.DeleteFunc(slices.Clone(objects), func(object *unstructured.Unstructured) bool { return !s.matches(object) })
}

func (s Selector) matches(object *unstructured.Unstructured) bool {
	if url := object.GetAnnotations()[AnnotationURL]; s.URL != "" {
		return url == s.URL
	}
	kind := object.GroupVersionKind()
	plural, singular := meta.UnsafeGuessKindToResource(kind)
	ofType := slices.Contains([]string{plural.Resource, singular.Resource}, strings.ToLower(s.Resource)) && (s.Group == "" || s.Group == kind.Group)
	if s.Resource == "" {
		ofType = kind.GroupKind() == schema.FromAPIVersionAndKind(s.APIVersion, s.Kind).GroupKind()
	}
	return ofType && cmp.Or(object.GetNamespace(), s.Namespace) == s.Namespace && cmp.Or(s.Name, object.GetName()) == object.GetName() &&
		labels.SelectorFromSet(s.LabelSelector).Matches(labels.Set(object.GetLabels()))
}

// IsReference reports whether a component copies objects that exist.
func IsReference(component v1beta1.Component) bool { return component.Type == typeReference }

func referenceKey(component v1beta1.Component) string {
	text, _ := canonical(component.Properties) // what was decoded encodes
	return component.Name + string(text)
}

func (p *Plan) selectorsOf(component v1beta1.Component) ([]Selector, error) {
	var properties struct {
		Objects []Selector `json:"objects"`
		URLs    []string   `json:"urls"`
	}
	if err := decodeProperties(component.Properties, &properties); err != nil {
		return nil, fmt.Errorf("properties: %w", err)
	}
	for i := range properties.Objects {
		selector := &properties.Objects[i]
		var err error
		if selector.Resource == "" && (selector.APIVersion == "" || selector.Kind == "") {
			err = errors.New("resource: required")
		} else if selector.Name != "" && selector.LabelSelector != nil {
			err = errors.New("name and labelSelector exclude each other")
		}
		if err != nil {
			return nil, fmt.Errorf("objects[%d]: %w", i, err)
		}
		if selector.Namespace = cmp.Or(selector.Namespace, p.App.Namespace); selector.LabelSelector == nil {
			selector.Name = cmp.Or(selector.Name, component.Name)
		}
	}
	for _, url := range properties.URLs {
		properties.Objects = append(properties.Objects, Selector{URL: url})
	}
	return properties.Objects, nil
}

// HasReferences reports whether there are objects for LoadReferences to load.
func (p *Plan) HasReferences() bool { return slices.ContainsFunc(p.App.Spec.Components, IsReference) }

// LoadReferences finds the objects that ref-objects components copy: all that it can, and returns
// the first error. It is apart from Resolve because it costs requests, which only a new revision
// or a run needs.
func (p *Plan) LoadReferences(ctx context.Context, sources Sources) error {
	return p.LoadAllReferences(ctx, sources).Err()
}

// LoadAllReferences is LoadReferences that returns every problem.
func (p *Plan) LoadAllReferences(ctx context.Context, sources Sources) (problems problem.List) {
	components := slices.Clone(p.App.Spec.Components)
	for _, step := range p.Workflow.Leaves() {
		if names, isDeploy := PoliciesOf(step); isDeploy {
			policies, _ := p.Named(names)                                     // New has found them
			instances, _, _ := policy.Layout(p.App.Spec.Components, policies) // whoever deploys them will say
			for _, instance := range instances {
				components = append(components, instance.Component)
			}
		}
	}
	for _, component := range components {
		if !IsReference(component) {
			continue
		}
		key := referenceKey(component)
		if _, loaded := p.referred[key]; loaded {
			continue
		}
		if objects, err := p.loadReference(ctx, component, sources); err == nil {
			p.referred[key] = objects
		} else {
			problems = append(problems, p.ComponentSite(component.Name).InProperties(err))
		}
	}
	return problems
}

func (p *Plan) loadReference(ctx context.Context, component v1beta1.Component, sources Sources) (objects []*unstructured.Unstructured, err error) {
	selectors, err := p.selectorsOf(component)
	if err != nil {
		return nil, err
	}
	for _, selector := range selectors {
		found, err := sources.Objects(ctx, selector)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 && selector.Name != "" {
			return nil, Missing("there is no %s %q in the namespace %q", cmp.Or(selector.Resource, selector.Kind), selector.Name, selector.Namespace)
		}
		for _, object := range found {
			objects = append(objects, copyOf(object))
		}
	}
	return distinct(objects), nil
}

// distinct keeps the first of the objects that share an identity.
func distinct(objects []*unstructured.Unstructured) []*unstructured.Unstructured {
	seen := map[string]bool{}
	return slices.DeleteFunc(objects, func(object *unstructured.Unstructured) bool {
		identity := identityOf(object)
		repeats := seen[identity]
		seen[identity] = true
		return repeats
	})
}

func identityOf(object *unstructured.Unstructured) string {
	return object.GroupVersionKind().GroupKind().String() + "/" + object.GetNamespace() + "/" + object.GetName()
}

// copyOf leaves out what ties an object to where it was found.
func copyOf(source *unstructured.Unstructured) *unstructured.Unstructured {
	object := source.DeepCopy()
	delete(object.Object, "status")
	object.Object["metadata"] = map[string]any{}
	object.SetName(source.GetName())
	object.SetNamespace(source.GetNamespace())
	object.SetLabels(source.GetLabels())
	unstructured.RemoveNestedField(object.Object, "metadata", "labels", oam.LabelCluster) // it would send the copy back
	object.SetAnnotations(withoutLastApplied(source.GetAnnotations()))
	if ip, _, _ := unstructured.NestedString(object.Object, "spec", "clusterIP"); object.GetKind() == "Service" && ip != corev1.ClusterIPNone {
		unstructured.RemoveNestedField(object.Object, "spec", "clusterIP")
		unstructured.RemoveNestedField(object.Object, "spec", "clusterIPs")
	}
	if isSecret(object) {
		object.SetResourceVersion(source.GetResourceVersion()) // stands for the data in a revision's hash
	}
	return object
}

func isSecret(object *unstructured.Unstructured) bool {
	return object.GetAPIVersion() == "v1" && object.GetKind() == "Secret"
}

// withoutLastApplied drops the annotations that repeat a whole object.
func withoutLastApplied(annotations map[string]string) map[string]string {
	var kept map[string]string
	for key, value := range annotations {
		if key != corev1.LastAppliedConfigAnnotation && key != oam.AnnotationLastApplied {
			if kept == nil {
				kept = map[string]string{}
			}
			kept[key] = value
		}
	}
	return kept
}

// Expand returns a component as its template needs it: that of ref-objects gets the objects
// in place of their selectors.
func (p *Plan) Expand(component v1beta1.Component) (v1beta1.Component, error) {
	if !IsReference(component) {
		return component, nil
	}
	objects, loaded := p.referred[referenceKey(component)]
	if !loaded {
		return component, Missing("component %q: the objects that it copies were not found before the run", component.Name)
	}
	text, err := json.Marshal(map[string][]*unstructured.Unstructured{"objects": append([]*unstructured.Unstructured{}, objects...)})
	component.Properties = &runtime.RawExtension{Raw: text}
	return component, err
}
