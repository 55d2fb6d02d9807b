package plan_test

import (
	"encoding/json"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/preview/previewtest"
)

// everything uses each thing that a digest covers, and no built-in definition, which may change.
const everything = `components: [{name: a, type: note, properties: {x: 1, z: {b: 1, a: 2}}, traits: [{type: quiet, properties: {level: 1}}]}], workflow: {ref: flow}`

func surroundings(text, stepName, namespace string) []string {
	return []string{
		previewtest.Note(text),
		`{apiVersion: core.oam.dev/v1beta1, kind: TraitDefinition, metadata: {name: quiet}, spec: {skipRevisionAffect: true, schematic: {cue: {template: "patch: {}"}}}}`,
		`{apiVersion: core.oam.dev/v1beta1, kind: WorkflowStepDefinition, metadata: {name: deploy}, spec: {schematic: {cue: {template: "parameter: {}"}}}}`,
		`{apiVersion: core.oam.dev/v1alpha1, kind: Workflow, metadata: {name: flow}, steps: [{name: ` + stepName + `, type: deploy, properties: {policies: [where]}}]}`,
		`{apiVersion: core.oam.dev/v1alpha1, kind: Policy, metadata: {name: where}, type: topology, properties: {namespace: ` + namespace + `}}`,
	}
}

func digestsOf(t *testing.T, p *plan.Plan) plan.Digests {
	t.Helper()
	digests, err := p.Digests()
	if err != nil {
		t.Fatal(err)
	}
	return digests
}

func copiedBy(t *testing.T, p *plan.Plan, component int) []*unstructured.Unstructured {
	t.Helper()
	expanded, err := p.Expand(p.App.Spec.Components[component])
	if err != nil {
		t.Fatal(err)
	}
	var properties struct{ Objects []*unstructured.Unstructured }
	if err := json.Unmarshal(expanded.Properties.Raw, &properties); err != nil {
		t.Fatal(err)
	}
	return properties.Objects
}

// Clusters hold these. If they change, an upgrade makes a new revision of every Application and runs it.
func TestDigestsNeverChange(t *testing.T) {
	const pinned = "{39e3ffa1ec6d0043 cb3ff2bb1cb7c2c4 3adbd01009dec886}"
	p := planned(t, previewtest.New(t, surroundings("1", "go", "prod")...).Sources, everything)
	expect(t, digestsOf(t, p), pinned)

	p.App.Spec.Components[0].Properties = &runtime.RawExtension{Raw: []byte(`{ "z": {"b": 1, "a": 2}, "x": 1 }`)}
	expect(t, digestsOf(t, p), pinned)
}

func TestWhatEachDigestCovers(t *testing.T) {
	base := digestsOf(t, planned(t, previewtest.New(t, surroundings("1", "go", "prod")...).Sources, everything))
	for name, test := range map[string]struct {
		given      []string
		spec, want string
	}{
		"property":        {surroundings("1", "go", "prod"), strings.Replace(everything, "x: 1", "x: 2", 1), "[true true false]"},
		"Workflow":        {surroundings("1", "run", "prod"), everything, "[true true false]"},
		"Policy":          {surroundings("1", "go", "test"), everything, "[true true false]"},
		"definition":      {surroundings("2", "go", "prod"), everything, "[false true false]"},
		"unrevised trait": {surroundings("1", "go", "prod"), strings.Replace(everything, "level: 1", "level: 2", 1), "[false false true]"},
	} {
		t.Run(name, func(t *testing.T) {
			got := digestsOf(t, planned(t, previewtest.New(t, test.given...).Sources, test.spec))
			expect(t, []bool{got.Spec != base.Spec, got.Full != base.Full, got.Unrevised != base.Unrevised}, test.want)
		})
	}
}

func TestASnapshotGivesTheSamePlanWhateverHasChanged(t *testing.T) {
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: copy}, data: {key: c2VjcmV0}}"
	settings := func(value string) string {
		return "{apiVersion: v1, kind: ConfigMap, metadata: {name: copy}, data: {key: " + value + "}}"
	}
	spec := strings.Replace(everything, "}]}]", "}]}, {name: copy, type: ref-objects, properties: {objects: [{resource: configmap}, {resource: secret}]}}]", 1)
	original := planned(t, previewtest.New(t, append(surroundings("1", "go", "prod"), secret, settings("old"))...).Sources, spec)
	snapshot, err := original.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(snapshot)
	if err != nil || strings.Contains(string(text), "c2VjcmV0") {
		t.Fatalf("got %s, %v, want a snapshot without the Secret's data", text, err)
	}
	var stored v1beta1.Snapshot
	if err := json.Unmarshal(text, &stored); err != nil {
		t.Fatal(err)
	}

	live := previewtest.New(t, append(surroundings("2", "run", "test"), secret, settings("new"))...).Sources
	restored := planned(t, plan.Frozen(&stored, live), spec)
	if got, want := digestsOf(t, restored), digestsOf(t, original); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	copies := copiedBy(t, restored, 1)
	expect(t, []any{copies[0].Object["data"], copies[1].Object["data"]}, "[map[key:old] map[key:c2VjcmV0]]")
}
