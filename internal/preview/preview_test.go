package preview_test

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/preview/previewtest"
)

func describe(objects []*unstructured.Unstructured) string {
	var words []string
	for _, object := range objects {
		words = append(words, fmt.Sprint(object.GetLabels()[oam.LabelAppRevision], " ", object.Object["data"]))
	}
	return strings.Join(words, ", ")
}

func TestGivenDefinitions(t *testing.T) {
	asWorker := strings.Replace(previewtest.Note(`"mine"`), "name: note", "name: worker", 1)
	elsewhere := strings.Replace(previewtest.Note(`"far"`), "name: note", "name: note, namespace: other", 1)
	p := previewtest.New(t, previewtest.Note(`"first"`), previewtest.Note(`"second"`), elsewhere, asWorker)
	for typ, want := range map[string]string{
		"note":    "shop-v1 map[text:second] []",
		"note@v1": "shop-v1 map[text:second] []",
		"worker":  "shop-v1 map[text:mine] []",
		"note@v2": ` [component "a": unknown component type "note@v2"; did you mean "note@v1"?]`,
	} {
		review := p.Review(t.Context(), previewtest.Application(t, "components: [{name: a, type: "+typ+"}]"))
		if got := fmt.Sprint(describe(review.Objects()), " ", review.Problems.Strings()); got != want {
			t.Errorf("%s: got %s, want %s", typ, got, want)
		}
	}
}

func TestTheLaterVersionOfAnObjectIsCopied(t *testing.T) {
	settings := func(text string) string {
		return "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {text: " + text + "}}"
	}
	p := previewtest.New(t, settings("first"))
	if err := p.Add(previewtest.Object(t, settings("second"))); err != nil {
		t.Fatal(err)
	}
	review := p.Review(t.Context(), previewtest.Application(t, "components: [{name: a, type: ref-objects, properties: {objects: [{resource: configmap, name: settings}]}}]"))
	if got, want := fmt.Sprint(describe(review.Objects()), " ", review.Problems.Strings()), "shop-v1 map[text:second] []"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestARevisionRendersWithItsOwnDefinitions(t *testing.T) {
	app := previewtest.Application(t, "components: [{name: a, type: note}, {name: b, type: worker, inputs: [{from: context.name, parameterKey: image}]}]")
	stored := &v1beta1.ApplicationRevision{ObjectMeta: metav1.ObjectMeta{Name: "shop-v7"}}
	var err error
	if stored.Spec.Snapshot, err = previewtest.New(t, previewtest.Note(`"then"`)).Review(t.Context(), app).Release.Snapshot(); err != nil {
		t.Fatal(err)
	}
	objects, warnings, err := previewtest.New(t, previewtest.Note(`"now"`)).Revision(t.Context(), stored)
	const want = `shop-v7 map[text:then] [component "b": only a run can render it: parameter image: a value is required (string)] <nil>`
	if got := fmt.Sprint(describe(objects), " ", warnings, " ", err); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
