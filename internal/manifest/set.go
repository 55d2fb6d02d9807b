package manifest

import (
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/internal/problem"
)

// Set finds the documents that Applications and WorkflowRuns refer to.
type Set map[problem.Document]Document

// Add puts documents in the set, in place of earlier ones of their names.
func (s Set) Add(documents ...Document) {
	for _, d := range documents {
		s[problem.Document{Kind: d.Content.GetKind(), Namespace: d.Object.GetNamespace(), Name: d.Object.GetName()}] = d
	}
}

// Locate returns where a problem of owner is written: in owner, or in a document that it refers to.
func (s Set) Locate(owner Document, place problem.Place) Position {
	if place.Document == (problem.Document{}) {
		return owner.Locate(place.Path)
	}
	if referred, known := s[place.Document]; known {
		return referred.Locate(place.Path)
	}
	return owner.Locate("")
}

// Objects returns the object of each document.
func Objects(documents []Document) []runtime.Object {
	objects := make([]runtime.Object, len(documents))
	for i, d := range documents {
		objects[i] = d.Object
	}
	return objects
}
