package plan

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
)

// Snapshot returns the plan as a revision stores it. Referred Secrets are there without their data.
func (p *Plan) Snapshot() (v1beta1.Snapshot, error) {
	snapshot := v1beta1.Snapshot{Application: v1beta1.Application{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1beta1.GroupVersion.String(), Kind: "Application"},
		ObjectMeta: essentials(p.App.ObjectMeta), Spec: p.App.Spec,
	}}
	for key, definition := range p.storedDefinitions() {
		switch object := definition.Object.(type) {
		case *v1beta1.ComponentDefinition:
			put(&snapshot.ComponentDefinitions, key.name, object)
		case *v1beta1.WorkloadDefinition:
			put(&snapshot.WorkloadDefinitions, key.name, object)
		case *v1beta1.TraitDefinition:
			put(&snapshot.TraitDefinitions, key.name, object)
		case *v1beta1.PolicyDefinition:
			put(&snapshot.PolicyDefinitions, key.name, object)
		case *v1beta1.WorkflowStepDefinition:
			put(&snapshot.WorkflowStepDefinitions, key.name, object)
		}
	}
	for _, external := range p.externalPolicies {
		stored := *external
		stored.ObjectMeta = essentials(stored.ObjectMeta)
		put(&snapshot.Policies, p.App.Namespace+"/"+stored.Name, stored)
	}
	if p.externalWorkflow != nil {
		snapshot.Workflow = new(*p.externalWorkflow)
		snapshot.Workflow.ObjectMeta = essentials(snapshot.Workflow.ObjectMeta)
	}
	for _, object := range p.storedReferences() {
		text, err := object.MarshalJSON()
		if err != nil {
			return snapshot, err
		}
		snapshot.ReferredObjects = append(snapshot.ReferredObjects, runtime.RawExtension{Raw: text})
	}
	return snapshot, nil
}

// storedDefinitions also lists a pinned definition under its plain name, where the vela CLI looks.
func (p *Plan) storedDefinitions() catalog {
	stored := maps.Clone(p.definitions)
	for _, key := range slices.SortedFunc(maps.Keys(p.definitions), func(a, b typeName) int { return strings.Compare(a.name, b.name) }) {
		plainName, _, _ := strings.Cut(key.name, "@")
		if plain := (typeName{key.typ, plainName}); stored[plain] == nil {
			stored[plain] = p.definitions[key]
		}
	}
	return stored
}

func (p *Plan) storedReferences() (objects []*unstructured.Unstructured) {
	for _, key := range slices.Sorted(maps.Keys(p.referred)) {
		for _, object := range p.referred[key] {
			if isSecret(object) {
				object = &unstructured.Unstructured{Object: maps.Clone(object.Object)}
				delete(object.Object, "data")
				delete(object.Object, "stringData")
			}
			objects = append(objects, object)
		}
	}
	return distinct(objects)
}

func put[K comparable, V any](entries *map[K]V, key K, value V) {
	if *entries == nil {
		*entries = map[K]V{}
	}
	(*entries)[key] = value
}

func essentials(metadata metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: metadata.Name, Namespace: metadata.Namespace, Labels: metadata.Labels, Annotations: withoutLastApplied(metadata.Annotations)}
}

// Frozen returns the Sources that a revision holds. live supplies what it does not: the data of
// Secrets, and the definitions of traits that make no revision.
func Frozen(snapshot *v1beta1.Snapshot, live Sources) Sources { return frozen{snapshot, live} }

type frozen struct {
	*v1beta1.Snapshot
	live Sources
}

func (f frozen) Definition(ctx context.Context, typ v1beta1.DefinitionType, namespace, name string, autoUpdate bool) (*definitions.Definition, error) {
	// KubeVela keys a pinned definition by its revision's name, or by its plain one.
	revisionName := strings.Replace(name, "@", "-", 1)
	plainName, _, _ := strings.Cut(name, "@")
	for _, key := range []string{name, revisionName, plainName} {
		if object := f.stored(typ, key); object != nil {
			definition, err := definitions.FromObject(object)
			if err != nil {
				return nil, err
			}
			return definition.As(revisionName), nil
		}
	}
	return f.live.Definition(ctx, typ, namespace, name, autoUpdate)
}

func (f frozen) stored(typ v1beta1.DefinitionType, key string) runtime.Object {
	switch {
	case typ == v1beta1.ComponentType && f.ComponentDefinitions[key] != nil:
		return f.ComponentDefinitions[key]
	case typ == v1beta1.ComponentType && f.WorkloadDefinitions[key] != nil:
		return f.WorkloadDefinitions[key]
	case typ == v1beta1.TraitType && f.TraitDefinitions[key] != nil:
		return f.TraitDefinitions[key]
	case typ == v1beta1.PolicyType && f.PolicyDefinitions[key] != nil:
		return f.PolicyDefinitions[key]
	case typ == v1beta1.WorkflowStepType && f.WorkflowStepDefinitions[key] != nil:
		return f.WorkflowStepDefinitions[key]
	}
	return nil
}

func (f frozen) Workflow(context.Context, string, string) (*v1alpha1.Workflow, error) {
	return f.Snapshot.Workflow, nil
}

func (f frozen) Policy(_ context.Context, _, name string) (*v1alpha1.Policy, error) {
	for _, stored := range f.Policies {
		if stored.Name == name {
			return &stored, nil
		}
	}
	return nil, nil
}

func (f frozen) Objects(ctx context.Context, selector Selector) ([]*unstructured.Unstructured, error) {
	objects := make([]*unstructured.Unstructured, len(f.ReferredObjects))
	for i, stored := range f.ReferredObjects {
		objects[i] = &unstructured.Unstructured{}
		if err := objects[i].UnmarshalJSON(stored.Raw); err != nil {
			return nil, fmt.Errorf("referredObjects[%d]: %w", i, err)
		}
	}
	objects = selector.Filter(objects)
	if slices.ContainsFunc(objects, func(object *unstructured.Unstructured) bool { return isSecret(object) && object.Object["data"] == nil }) {
		return f.live.Objects(ctx, selector)
	}
	return objects, nil
}
