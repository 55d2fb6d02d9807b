package library_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/library"
)

const webKind = "ComponentDefinition"

// edit gives the component "web" its n-th spec, and waits for the revision of that number.
func (f fixture) edit(n int) {
	f.Helper()
	f.apply(webKind, "web", spec(fmt.Sprint("n: ", n)))
	f.awaitStatus(webKind, "web", fmt.Sprintf("web-v%d#%[1]d component-schema-web True", n))
}

// settle returns once the library has done all that was due about other definitions, and returns
// the requests made for those. Work is taken in turn, and a status is written last.
func (f fixture) settle(r running, witness string) []string {
	f.Helper()
	f.apply("PolicyDefinition", witness, spec("a: 1"))
	f.awaitStatus("PolicyDefinition", witness, witness+"-v1#1 policy-schema-"+witness+" True")
	sent := r.TakeLines()
	for _, own := range []string{"POST definitionrevisions", "POST configmaps", "POST configmaps", "PUT policydefinitions/" + witness + "/status"} {
		i := slices.Index(sent, own)
		if i < 0 {
			f.Fatalf("%q lacks %q", sent, own)
		}
		sent = slices.Delete(sent, i, i+1)
	}
	return sent
}

// touch makes the library look at a definition now, and not when the backlog comes to it.
func (f fixture) touch(r running, typ v1beta1.DefinitionType, name string) {
	f.Helper()
	patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"annotations": {"touched": "yes"}}}`))
	f.must(server.Other.Patch(f.Context(), f.object(string(typ)+"Definition", name, ""), patch))
	f.eventually("yes", func() string {
		def, err := r.Lookup(typ, f.namespace, name, false)
		f.must(err)
		return def.Object.GetAnnotations()["touched"]
	})
}

func TestADefinitionGetsARevisionAndSchemas(t *testing.T) {
	f := newFixture(t)
	def := f.apply("TraitDefinition", "sized", `metadata: {labels: {team: a}},
		spec: {appliesToWorkloads: [a, b], skipRevisionAffect: true, schematic: {cue: {template: "parameter: size: *1 | int"}}}`)
	f.maintain(library.Options{})
	f.awaitStatus("TraitDefinition", "sized", "sized-v1#1 trait-schema-sized True")

	var revision v1beta1.DefinitionRevision
	f.must(f.get("DefinitionRevision", "sized-v1", &revision))
	if !maps.Equal(revision.Labels, map[string]string{"team": "a", "trait.oam.dev/name": "sized"}) || revision.OwnerReferences[0].UID != def.GetUID() ||
		revision.Spec.DefinitionType != trait || revision.Spec.RevisionHash == "" || !revision.Spec.TraitDefinition.Spec.SkipRevisionAffect {
		t.Errorf("got %+v", revision)
	}
	for name, owner := range map[string]types.UID{"sized": def.GetUID(), "sized-v1": revision.UID} {
		var schema corev1.ConfigMap
		f.must(f.get("ConfigMap", "trait-schema-"+name, &schema))
		const want = `{"type":"object","required":["size"],"properties":{"size":{"title":"size","type":"integer","default":1}}}`
		if schema.Data["openapi-v3-json-schema"] != want || schema.OwnerReferences[0].UID != owner || schema.Labels["definition.oam.dev"] != "schema" ||
			schema.Labels["definition.oam.dev/name"] != name || schema.Annotations["definition.oam.dev/appliedWorkloads"] != "a,b" {
			t.Errorf("got %+v", schema)
		}
	}
}

func TestHistoryLimitedToTwoKeepsAPinnedRevision(t *testing.T) {
	f := newFixture(t)
	var released atomic.Bool
	r := f.maintain(library.Options{RevisionLimit: 2, Pins: func(context.Context) (func(namespace, name string) bool, error) {
		return func(namespace, name string) bool {
			return namespace == f.namespace && name == "web-v1" && !released.Load()
		}, nil
	}})
	for n := 1; n <= 5; n++ {
		f.edit(n)
	}
	f.awaitRevisions("web-v1 web-v3 web-v4 web-v5")
	f.awaitSource(r, component, "web@v1", "n: 1")
	if _, err := r.Lookup(component, f.namespace, "web@v2", false); err == nil {
		t.Error("a pruned revision is still found")
	}
	released.Store(true)
	f.edit(6)
	f.awaitRevisions("web-v4 web-v5 web-v6")
}

func TestANamedRevisionIsNeverRewritten(t *testing.T) {
	f := newFixture(t)
	r := f.maintain(library.Options{RevisionLimit: 5})
	versioned := func(version, template string) {
		f.apply(webKind, "web", fmt.Sprintf(`spec: {version: %q, schematic: {cue: {template: %q}}}`, version, template))
	}
	versioned("1.0.0", "n: 1")
	f.awaitStatus(webKind, "web", "web-v1.0.0#1 component-schema-web True")
	versioned("1.0.0", "n: 2")
	f.awaitStatus(webKind, "web", "web-v1.0.0#1 component-schema-web False revision web-v1.0.0 has another spec, and is never rewritten: give this one a new version")
	versioned("soon", "n: 2")
	f.awaitStatus(webKind, "web", `web-v1.0.0#1 component-schema-web False spec.version: expected a version such as 1.2.0, got "soon"`)
	versioned("1.1", "n: 2")
	f.awaitStatus(webKind, "web", "web-v1.1.0#2 component-schema-web True")
	f.apply(webKind, "web", `metadata: {annotations: {definitionrevision.oam.dev/name: "4"}}, `+spec("n: 3"))
	f.awaitStatus(webKind, "web", "web-v4#3 component-schema-web True")
	f.edit(5)
	f.awaitSource(r, component, "web@v1.0.0", "n: 1")
	f.awaitSource(r, component, "web@v4", "n: 3")
}

func TestNamesakesOfDifferentKindsHaveTheirOwnRevisions(t *testing.T) {
	f := newFixture(t)
	r := f.maintain(library.Options{RevisionLimit: 1})
	f.edit(1)
	f.apply("TraitDefinition", "web", spec("trait: 1"))
	f.awaitStatus("TraitDefinition", "web", "web-v1-trait#1 trait-schema-web True")
	f.awaitSource(r, component, "web@v1", "n: 1")
	f.edit(2)
	f.edit(3)
	f.awaitRevisions("web-v1-trait web-v2 web-v3")
	f.awaitSource(r, trait, "web@v1", "trait: 1")
}

func TestANumberNeverComesToMeanAnotherSpec(t *testing.T) {
	f := newFixture(t)
	f.apply("DefinitionRevision", "web-v1", `spec: {revision: 1, revisionHash: a, definitionType: Component, componentDefinition: {}}`)
	r := f.maintain(library.Options{})
	f.edit(2)
	f.delete("DefinitionRevision", "web-v2")
	f.awaitRevisions("web-v2")

	r.stop()
	f.delete("DefinitionRevision", "web-v2")
	f.apply(webKind, "web", spec("n: 3"))
	f.maintain(library.Options{})
	f.awaitRevisions("web-v3")
}

func TestARestartWritesNothing(t *testing.T) {
	f := newFixture(t)
	r := f.maintain(library.Options{})
	f.edit(1)
	f.edit(2)
	f.apply("PolicyDefinition", "broken", spec("a: nope"))
	f.awaitStatus("PolicyDefinition", "broken", `broken-v1#1 False line 1: a: reference "nope" not found`)
	r.stop()

	r = f.maintain(library.Options{})
	f.touch(r, component, "web")
	f.touch(r, v1beta1.PolicyType, "broken")
	if sent := f.settle(r, "witness"); len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
}

func TestWhatKubeVelaWroteIsAdopted(t *testing.T) {
	f := newFixture(t)
	ownedBy := func(kind, name string, uid types.UID) string {
		return fmt.Sprintf("ownerReferences: [{apiVersion: core.oam.dev/v1beta1, kind: %s, name: %s, uid: %s}]", kind, name, uid)
	}
	def := f.apply(webKind, "web", spec("n: 7"))
	f.must(server.Other.Status().Patch(t.Context(), def, client.RawPatch(types.MergePatchType, []byte(`{"status": {
		"configMapRef": "component-schema-web", "latestRevision": {"name": "web-v7", "revision": 7, "revisionHash": "theirs"},
		"conditions": [{"type": "Synced", "status": "True", "reason": "ReconcileSuccess", "lastTransitionTime": "2024-01-01T00:00:00Z"}]}}`))))
	revision := f.apply("DefinitionRevision", "web-v7", `metadata: {labels: {componentdefinition.oam.dev/name: web}, `+ownedBy(webKind, "web", def.GetUID())+`},
		spec: {revision: 7, revisionHash: theirs, definitionType: Component, traitDefinition: {spec: {definitionRef: {name: ""}}},
		componentDefinition: {metadata: {name: web}, spec: {workload: {definition: {apiVersion: "", kind: ""}}, schematic: {cue: {template: "n: 7"}}}}}`)
	for name, owner := range map[string]string{"web": ownedBy(webKind, "web", def.GetUID()), "web-v7": ownedBy("DefinitionRevision", "web-v7", revision.GetUID())} {
		f.apply("ConfigMap", "component-schema-"+name, `metadata: {labels: {definition.oam.dev: schema}, `+owner+`}, data: {openapi-v3-json-schema: theirs}`)
	}

	r := f.maintain(library.Options{})
	f.touch(r, component, "web")
	if sent := f.settle(r, "witness"); len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
	f.edit(8)
	var schema corev1.ConfigMap
	if f.must(f.get("ConfigMap", "component-schema-web", &schema)); schema.Data["openapi-v3-json-schema"] != `{"type":"object"}` {
		t.Errorf("after an edit, the schema is %v", schema.Data)
	}
}

func TestADefinitionForAnotherControllerIsUsedAndNotMaintained(t *testing.T) {
	f := newFixture(t)
	r := f.maintain(library.Options{})
	f.apply(webKind, "web", `metadata: {annotations: {app.oam.dev/controller-version-require: v1.9}}, `+spec("n: 1"))
	f.awaitSource(r, component, "web", "n: 1")
	if sent := f.settle(r, "witness"); len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
}

func TestAFailureIsShownAndThenCleared(t *testing.T) {
	f := newFixture(t)
	f.apply("ConfigMap", "component-schema-web", "data: {mine: precious}")
	r := f.maintain(library.Options{})
	var failures atomic.Int32
	r.Intercept(func(line string, send func() (*http.Response, error)) (*http.Response, error) {
		if line == "POST definitionrevisions" && failures.Add(1) <= 3 {
			return nil, errors.New("no route")
		}
		return send()
	})
	f.apply(webKind, "web", spec("n: 1"))
	f.awaitStatus(webKind, "web", "web-v1#1 False write ConfigMap "+f.namespace+"/component-schema-web: it exists and holds something else")
	f.delete("ConfigMap", "component-schema-web")
	f.awaitStatus(webKind, "web", "web-v1#1 component-schema-web True")
}

func TestANameTooLongForALabel(t *testing.T) {
	f := newFixture(t)
	name := strings.Repeat("a", 70)
	f.maintain(library.Options{})
	for n := 1; n <= 2; n++ {
		f.apply(webKind, name, spec(fmt.Sprint("n: ", n)))
		f.awaitStatus(webKind, name, fmt.Sprintf("%s-v%d#%[2]d component-schema-%[1]s True", name, n))
	}
}
