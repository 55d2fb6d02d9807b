// Package previewtest gives tests Applications and the sources to plan them with, from YAML.
package previewtest

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/preview"
)

// Object reads one document. It is in the default namespace unless it names another.
func Object(t testing.TB, text string) runtime.Object {
	t.Helper()
	documents, err := manifest.Read([]string{manifest.Stdin}, strings.NewReader(strings.ReplaceAll(text, "\t", " ")))
	if err != nil {
		t.Fatal(err)
	}
	if object := documents[0].Object; object.GetNamespace() == "" {
		object.SetNamespace(metav1.NamespaceDefault)
	}
	return documents[0].Object
}

// Application returns "shop", with the given fields of a flow mapping as its spec.
func Application(t testing.TB, spec string) *v1beta1.Application {
	t.Helper()
	return Object(t, "{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: shop}, spec: {"+spec+"}}").(*v1beta1.Application)
}

// New returns a Preview that is given the documents.
func New(t testing.TB, documents ...string) *preview.Preview {
	t.Helper()
	given := make([]runtime.Object, len(documents))
	for i, text := range documents {
		given[i] = Object(t, text)
	}
	previewer, err := preview.New(given...)
	if err != nil {
		t.Fatal(err)
	}
	return previewer
}

// Note is the document of a component type "note", which renders a ConfigMap whose text is the given CUE.
func Note(text string) string {
	return `{apiVersion: core.oam.dev/v1beta1, kind: ComponentDefinition, metadata: {name: note},
		spec: {schematic: {cue: {template: 'output: {apiVersion: "v1", kind: "ConfigMap", data: text: ` + text + `}'}}}}`
}
