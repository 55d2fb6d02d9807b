package preview

import (
	"cmp"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/steps"
)

// sources is a [plan.Sources] that holds the built-in definitions and a list of objects.
type sources struct {
	catalog   *definitions.Catalog
	workflows map[types.NamespacedName]*v1alpha1.Workflow
	policies  map[types.NamespacedName]*v1alpha1.Policy
	packages  []*cuev1alpha1.Package
	others    []*unstructured.Unstructured
	// position is that of each object among the others.
	position map[identity]int
}

type identity struct {
	kind            schema.GroupKind
	namespace, name string
}

func newSources() *sources {
	return &sources{
		catalog:   definitions.NewCatalog(oam.SystemNamespace, slices.Concat(definitions.BuiltinDeferred(), steps.BuiltinDeferred())...),
		workflows: map[types.NamespacedName]*v1alpha1.Workflow{}, policies: map[types.NamespacedName]*v1alpha1.Policy{},
		position: map[identity]int{},
	}
}

func (s *sources) add(object runtime.Object) error {
	switch object := object.(type) {
	case *v1alpha1.Workflow:
		s.workflows[types.NamespacedName{Namespace: object.Namespace, Name: object.Name}] = object
	case *v1alpha1.Policy:
		s.policies[types.NamespacedName{Namespace: object.Namespace, Name: object.Name}] = object
	case *cuev1alpha1.Package:
		isEarlier := func(other *cuev1alpha1.Package) bool {
			return other.Namespace == object.Namespace && other.Name == object.Name
		}
		s.packages = append(slices.DeleteFunc(s.packages, isEarlier), object)
	case *unstructured.Unstructured:
		id := identity{object.GroupVersionKind().GroupKind(), object.GetNamespace(), object.GetName()}
		if i, known := s.position[id]; known {
			s.others[i] = object
		} else {
			s.position[id], s.others = len(s.others), append(s.others, object)
		}
	default:
		if !manifest.IsDefinition(object) {
			return nil
		}
		definition, err := definitions.FromObject(object)
		if err != nil {
			return err
		}
		s.catalog.Put(definition)
		if object.(metav1.Object).GetUID() == "" { // one from a cluster has revisions of its own
			s.catalog.Put(definition.As(firstRevisionOf(definition)))
		}
	}
	return nil
}

// firstRevisionOf names the DefinitionRevision that installing a definition would make.
func firstRevisionOf(definition *definitions.Definition) string {
	if definition.Pinned {
		return definition.Name
	}
	version := definition.Object.GetAnnotations()[oam.AnnotationRevisionName]
	if fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(definition.Object); err == nil {
		declared, _, _ := unstructured.NestedString(fields, "spec", "version")
		version = cmp.Or(declared, version)
	}
	return definition.Name + "-v" + cmp.Or(version, "1")
}

func (s *sources) Definition(_ context.Context, typ v1beta1.DefinitionType, namespace, name string, autoUpdate bool) (*definitions.Definition, error) {
	return s.catalog.Lookup(typ, namespace, name, autoUpdate)
}

func (s *sources) Workflow(_ context.Context, namespace, name string) (*v1alpha1.Workflow, error) {
	return s.workflows[types.NamespacedName{Namespace: namespace, Name: name}], nil
}

func (s *sources) Policy(_ context.Context, namespace, name string) (*v1alpha1.Policy, error) {
	return s.policies[types.NamespacedName{Namespace: namespace, Name: name}], nil
}

func (s *sources) Objects(_ context.Context, selector plan.Selector) ([]*unstructured.Unstructured, error) {
	if found := selector.Filter(s.others); len(found) > 0 {
		return found, nil
	}
	return nil, plan.Missing("what it copies is not among the files")
}
