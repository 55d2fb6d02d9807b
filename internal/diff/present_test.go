package diff_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/diff"
)

func changed(t *testing.T, before, after string) apply.Outcome {
	t.Helper()
	outcome := apply.Outcome{Action: apply.Change, Before: &unstructured.Unstructured{}, After: &unstructured.Unstructured{}}
	for text, object := range map[string]*unstructured.Unstructured{before: outcome.Before, after: outcome.After} {
		if err := yaml.Unmarshal([]byte(text), &object.Object); err != nil {
			t.Fatal(err)
		}
	}
	return outcome
}

func TestSecretsAreHiddenWhereverTheyAreWritten(t *testing.T) {
	for name, form := range map[string]string{
		"Secret":      "{apiVersion: v1, kind: Secret, data: {key: VALUE}}",
		"k8s-objects": "{kind: Application, spec: {components: [{properties: {objects: [{apiVersion: v1, kind: Secret, data: {key: VALUE}}]}}]}}",
		"trait":       "{kind: Application, spec: {components: [{traits: [{properties: {secret: [{data: {a: VALUE}}, {stringData: {b: VALUE}}]}}]}]}}",
		"copy":        "{kind: Application, spec: {stringData: {key: VALUE}, url: 'postgres://me:VALUE@db'}}",
	} {
		changes, err := diff.Present([]apply.Outcome{changed(t, strings.ReplaceAll(form, "VALUE", "b2xkLXNlY3JldA"), strings.ReplaceAll(form, "VALUE", "bmV3LXNlY3JldA"))})
		if err != nil || len(changes) != 1 {
			t.Fatalf("%s: got %v, %v, want one change", name, changes, err)
		}
		if both := changes[0].Before + changes[0].After; strings.Contains(both, "LXNlY3JldA") || !strings.Contains(both, "(before)") || !strings.Contains(both, "(after)") {
			t.Errorf("%s: got\n%s", name, both)
		}
	}
}

func TestANewRevisionAloneIsNoChange(t *testing.T) {
	const form = `{metadata: {resourceVersion: "N", annotations: {app.oam.dev/publishVersion: vN},
  labels: {app.oam.dev/component: web, app.oam.dev/appRevision: shop-vN, oam.dev/render-hash: hN}}, status: {ready: "N"}}`
	changes, err := diff.Present([]apply.Outcome{changed(t, strings.ReplaceAll(form, "N", "1"), strings.ReplaceAll(form, "N", "2"))})
	if err != nil || len(changes) != 0 {
		t.Errorf("got %v, %v, want nothing", changes, err)
	}
}
