// Package deploy takes the documents of a user's files to a cluster, and follows the runs that
// they start.
package deploy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/manifest"
)

// Batch is documents that are applied together.
type Batch struct {
	// Support is everything that is not run, with namespaces and CRDs first.
	Support []manifest.Document
	// Owners are the Applications and WorkflowRuns.
	Owners []manifest.Document
}

// Batches sorts documents so that each holds one version of an object: a name that is given
// again is the next version, in the next batch.
//
// What has no namespace gets the given one. A definition with none goes wherever something is
// run, which leaves the system namespace, and so other people's Applications, alone.
func Batches(documents []manifest.Document, namespace string) []Batch {
	var batches []Batch
	type placement struct{ batch, ownersBefore int }
	latest, owners := map[string]placement{}, 0
	for _, document := range place(documents, namespace) {
		id := identity(document.Object)
		at, seen := latest[id]
		if seen && at.ownersBefore < owners {
			at.batch++
		} else if seen { // nothing is run between the two, so the later one replaces the earlier
			batch := &batches[at.batch]
			batch.Support = slices.DeleteFunc(batch.Support, func(d manifest.Document) bool { return identity(d.Object) == id })
		}
		latest[id] = placement{at.batch, owners}
		if at.batch == len(batches) {
			batches = append(batches, Batch{})
		}
		if batch := &batches[at.batch]; IsOwner(document.Object) {
			batch.Owners = append(batch.Owners, document)
			owners++
		} else {
			batch.Support = append(batch.Support, document)
		}
	}
	for _, batch := range batches {
		slices.SortStableFunc(batch.Support, func(a, b manifest.Document) int { return rank(a) - rank(b) })
	}
	return batches
}

// Last returns one batch with the last version of each object.
func Last(batches []Batch) Batch {
	seen := map[string]bool{}
	unseen := func(documents []manifest.Document) []manifest.Document {
		return slices.DeleteFunc(slices.Clone(documents), func(d manifest.Document) bool {
			id := d.Content.GetKind() + " " + identity(d.Object)
			superseded := seen[id]
			seen[id] = true
			return superseded
		})
	}
	var last Batch
	for _, batch := range slices.Backward(batches) {
		last.Support, last.Owners = append(unseen(batch.Support), last.Support...), append(unseen(batch.Owners), last.Owners...)
	}
	return last
}

// place returns copies of the documents that all have a name and a namespace.
func place(documents []manifest.Document, namespace string) []manifest.Document {
	namespaceOf := func(document manifest.Document) string { return cmp.Or(document.Object.GetNamespace(), namespace) }
	inUse := sets.New[string]()
	for _, document := range documents {
		if IsOwner(document.Object) {
			inUse.Insert(namespaceOf(document))
		}
	}
	var placed []manifest.Document
	for _, document := range documents {
		homes := []string{namespaceOf(document)}
		if manifest.IsDefinition(document.Object) && document.Object.GetNamespace() == "" && len(inUse) > 0 {
			homes = sets.List(inUse)
		}
		name := document.Object.GetName()
		if name == "" { // a server-side apply cannot generate one
			name = document.Object.GetGenerateName() + rand.String(5)
		}
		for _, home := range homes {
			document.Content, document.Object = document.Content.DeepCopy(), document.Object.DeepCopyObject().(manifest.Object)
			for _, form := range []manifest.Object{document.Content, document.Object} {
				form.SetName(name)
				form.SetNamespace(home)
			}
			placed = append(placed, document)
		}
	}
	return placed
}

// identity is the same for an Application and a WorkflowRun of one name, whose progress could
// not be told apart if they ran at once.
func identity(object manifest.Object) string {
	if IsOwner(object) {
		return client.ObjectKeyFromObject(object).String()
	}
	return fmt.Sprint(object.GetObjectKind().GroupVersionKind().GroupKind(), " ", client.ObjectKeyFromObject(object))
}

func rank(document manifest.Document) int {
	if kind := document.Content.GetKind(); kind == "Namespace" || kind == "CustomResourceDefinition" {
		return 0
	}
	return 1
}

// IsOwner reports whether an object is an Application or a WorkflowRun.
func IsOwner(object manifest.Object) bool {
	switch object.(type) {
	case *v1beta1.Application, *v1alpha1.WorkflowRun:
		return true
	default:
		return false
	}
}

// Namespaces returns those that a batch's objects are in, and those that its topology policies name.
func (b Batch) Namespaces() []string {
	names := sets.New[string]()
	addTopology := func(kind string, properties *runtime.RawExtension) {
		var topology struct{ Namespace string }
		if kind == "topology" && properties != nil && json.Unmarshal(properties.Raw, &topology) == nil && topology.Namespace != "" {
			names.Insert(topology.Namespace)
		}
	}
	for _, document := range slices.Concat(b.Support, b.Owners) {
		names.Insert(document.Object.GetNamespace())
		switch object := document.Object.(type) {
		case *v1alpha1.Policy:
			addTopology(object.Type, object.Properties)
		case *v1beta1.Application:
			for _, policy := range object.Spec.Policies {
				addTopology(policy.Type, policy.Properties)
			}
		}
	}
	return sets.List(names)
}
