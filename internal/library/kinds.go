package library

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/clusters"
)

var (
	workloadKind  = v1beta1.GroupVersion.WithKind("WorkloadDefinition")
	revisionKind  = v1beta1.GroupVersion.WithKind("DefinitionRevision")
	packageKind   = cuev1alpha1.GroupVersion.WithKind("Package")
	configMapKind = schema.GroupVersionKind{Version: "v1", Kind: "ConfigMap"}
)

// versionedTypes are those whose definitions have revisions.
func versionedTypes() []v1beta1.DefinitionType {
	return []v1beta1.DefinitionType{v1beta1.ComponentType, v1beta1.TraitType, v1beta1.PolicyType, v1beta1.WorkflowStepType}
}

// Kinds lists the kinds that a Library reads.
func Kinds() []schema.GroupVersionKind {
	kinds := []schema.GroupVersionKind{workloadKind, revisionKind, packageKind}
	for _, typ := range versionedTypes() {
		kinds = append(kinds, kindOf(typ))
	}
	return kinds
}

func kindOf(typ v1beta1.DefinitionType) schema.GroupVersionKind {
	return v1beta1.GroupVersion.WithKind(string(typ) + "Definition")
}

// nameLabel is the label by which a revision names its definition.
func nameLabel(typ v1beta1.DefinitionType) string {
	if typ == v1beta1.TraitType {
		return "trait.oam.dev/name"
	}
	return strings.ToLower(string(typ)) + "definition.oam.dev/name"
}

// definitionOf returns the definition that a revision belongs to, which may not exist. A name
// too long for a label is found in the owner reference.
func definitionOf(revision *clusters.Object) (ref clusters.Ref, found bool) {
	for _, typ := range versionedTypes() {
		for _, owner := range revision.OwnerReferences {
			if owner.Kind == kindOf(typ).Kind {
				return clusters.Ref{Kind: kindOf(typ), Namespace: revision.Namespace, Name: owner.Name}, true
			}
		}
	}
	for _, typ := range versionedTypes() {
		if name := revision.Labels[nameLabel(typ)]; name != "" {
			return clusters.Ref{Kind: kindOf(typ), Namespace: revision.Namespace, Name: name}, true
		}
	}
	return clusters.Ref{}, false
}

// familyOf groups revisions by the name of their definition.
func familyOf(revision *clusters.Object) types.NamespacedName {
	ref, _ := definitionOf(revision)
	return types.NamespacedName{Namespace: ref.Namespace, Name: ref.Name}
}

func parse(object *clusters.Object) *entry {
	var typed runtime.Object
	switch object.GroupVersionKind() {
	case kindOf(v1beta1.ComponentType):
		typed = &v1beta1.ComponentDefinition{}
	case kindOf(v1beta1.TraitType):
		typed = &v1beta1.TraitDefinition{}
	case kindOf(v1beta1.PolicyType):
		typed = &v1beta1.PolicyDefinition{}
	case kindOf(v1beta1.WorkflowStepType):
		typed = &v1beta1.WorkflowStepDefinition{}
	case workloadKind:
		typed = &v1beta1.WorkloadDefinition{}
	default:
		typed = &v1beta1.DefinitionRevision{}
	}
	e := &entry{object: object}
	if e.err = object.Decode(typed); e.err == nil {
		e.definition, e.err = definitions.FromObject(typed)
	}
	if revision, ok := typed.(*v1beta1.DefinitionRevision); ok {
		e.number, e.hash = revision.Spec.Revision, revision.Spec.RevisionHash
		if e.err == nil {
			e.definition = e.definition.As(cmp.Or(object.Annotations[annotationStandsFor], object.Name))
		}
	}
	return e
}
