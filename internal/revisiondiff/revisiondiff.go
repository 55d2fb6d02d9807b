// Package revisiondiff compares the revisions of an Application, for the CLI and the dashboard.
package revisiondiff

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
)

// Patch is how one object differs between two revisions.
type Patch struct {
	// Title is the object's kind and name.
	Title string `json:"title"`
	// Lines are a unified diff of its YAML. The first two name the sides.
	Lines []string `json:"lines"`
}

// Selection returns the objects of a revision that are to be compared with those of another.
type Selection func(revision, other *v1beta1.ApplicationRevision) ([]client.Object, error)

// Compare returns a Patch for each selected object that differs, by title.
func Compare(from, to *v1beta1.ApplicationRevision, selection Selection) ([]Patch, error) {
	before, errBefore := selection.texts(from, to)
	after, errAfter := selection.texts(to, from)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return nil, err
	}
	titles := maps.Clone(before)
	maps.Copy(titles, after)
	var patches []Patch
	for _, title := range slices.Sorted(maps.Keys(titles)) {
		if text := udiff.Unified(from.Name+"/"+title, to.Name+"/"+title, before[title], after[title]); text != "" {
			patches = append(patches, Patch{title, strings.Split(strings.TrimSuffix(text, "\n"), "\n")})
		}
	}
	return patches, nil
}

// texts returns the selected objects as YAML, by kind and name.
func (s Selection) texts(revision, other *v1beta1.ApplicationRevision) (map[string]string, error) {
	objects, err := s(revision, other)
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for _, object := range objects {
		text, err := yaml.Marshal(object)
		if err != nil {
			return nil, err
		}
		texts[object.GetObjectKind().GroupVersionKind().Kind+"/"+object.GetName()] += string(text)
	}
	return texts, nil
}

// Frozen selects a revision's [Sources] and its definitions.
func Frozen(revision, other *v1beta1.ApplicationRevision) ([]client.Object, error) {
	shared, err := sharedDefinitions(revision.Spec.Snapshot, other.Spec.Snapshot)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", revision.Name, err)
	}
	return append(Sources(revision), shared...), nil
}

// Sources returns what a user wrote for a revision, in a form that can be applied again.
func Sources(revision *v1beta1.ApplicationRevision) []client.Object {
	snapshot := revision.Spec.Snapshot
	identity := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Name: name, Namespace: revision.Namespace}
	}
	app := &v1beta1.Application{ObjectMeta: identity(snapshot.Application.Name), Spec: snapshot.Application.Spec}
	app.SetGroupVersionKind(v1beta1.GroupVersion.WithKind("Application"))
	app.Labels, app.Annotations = snapshot.Application.Labels, maps.Clone(snapshot.Application.Annotations)
	// These repeat the whole spec.
	delete(app.Annotations, corev1.LastAppliedConfigAnnotation)
	delete(app.Annotations, oam.AnnotationLastApplied)

	sources := []client.Object{app}
	if workflow := snapshot.Workflow.DeepCopy(); workflow != nil {
		workflow.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("Workflow"))
		workflow.ObjectMeta = identity(workflow.Name)
		sources = append(sources, workflow)
	}
	for _, key := range slices.Sorted(maps.Keys(snapshot.Policies)) {
		policy := snapshot.Policies[key]
		policy.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("Policy"))
		policy.ObjectMeta = identity(policy.Name)
		sources = append(sources, &policy)
	}
	return sources
}

// sharedDefinitions leaves out the definitions that only one side uses: the spec already shows that.
func sharedDefinitions(own, other v1beta1.Snapshot) ([]client.Object, error) {
	var objects []client.Object
	for _, frozen := range slices.Concat(
		inBoth(own.ComponentDefinitions, other.ComponentDefinitions),
		inBoth(own.WorkloadDefinitions, other.WorkloadDefinitions),
		inBoth(own.TraitDefinitions, other.TraitDefinitions),
		inBoth(own.PolicyDefinitions, other.PolicyDefinitions),
		inBoth(own.WorkflowStepDefinitions, other.WorkflowStepDefinitions),
	) {
		definition, err := definitions.FromObject(frozen)
		if err != nil {
			return nil, err
		}
		objects = append(objects, definition.Object)
	}
	return objects, nil
}

func inBoth[T any, P interface {
	*T
	runtime.Object
}](own, other map[string]P) []runtime.Object {
	var shared []runtime.Object
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if own[name] != nil && other[name] != nil {
			shared = append(shared, own[name])
		}
	}
	return shared
}
