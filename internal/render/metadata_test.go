package render_test

import (
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/render"
)

func TestLabelsAndAnnotations(t *testing.T) {
	app, _ := newApp(t, thing, define("trait", "mark", "", `patch: metadata: labels: {team: "template", own: "kept"}`))
	app.Labels = map[string]string{"team": "app", "private": "x", "app.oam.dev/name": "parent", "oam.dev/render-hash": "1"}
	app.Annotations = map[string]string{
		"note": "n", "secret": "x", "filter.oam.dev/label-keys": "private", "filter.oam.dev/annotation-keys": "other, secret",
		"kubectl.kubernetes.io/last-applied-configuration": "{}", "app.oam.dev/last-applied-configuration": "{}",
	}
	result := mustRender(t, app, render.Request{Component: component(t, "{type: thing, traits: [{type: mark}]}"), Cluster: "east", Revision: "api-v2"})
	const common = `namespace: prod, annotations: {note: "n"}, labels: {team: app, app.oam.dev/name: shop, app.oam.dev/namespace: prod,
		app.oam.dev/component: api, app.oam.dev/appRevision: shop-v3, app.oam.dev/app-revision-hash: abc, app.oam.dev/cluster: east,
		app.oam.dev/revision: api-v2, `
	expect(t, "the workload", result.Objects[0].Object["metadata"],
		"{name: api, "+common+"own: kept, app.oam.dev/resourceType: WORKLOAD, workload.oam.dev/type: thing}}")
	expect(t, "the output", result.Objects[1].Object["metadata"],
		"{name: extra, "+common+"app.oam.dev/resourceType: TRAIT, trait.oam.dev/type: AuxiliaryWorkload, trait.oam.dev/resource: extra}}")

	app.Annotations = map[string]string{"app.oam.dev/last-applied-configuration": "skip"}
	result = mustRender(t, app, render.Request{Component: component(t, "{type: thing}")})
	expect(t, "annotations", result.Objects[0].GetAnnotations(), "{app.oam.dev/last-applied-configuration: skip}")
}

func TestAPlacementOverridesANamespace(t *testing.T) {
	app, _ := newApp(t)
	entry := component(t, "{type: k8s-objects, properties: {objects: [{apiVersion: v1, kind: Secret, metadata: {namespace: own, labels: null}}]}}")
	for placement, want := range map[string]string{"": "own", "staging": "staging"} {
		if got := mustRender(t, app, render.Request{Component: entry, Namespace: placement}).Objects[0].GetNamespace(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAGeneratedNameFollowsOnlyTheContent(t *testing.T) {
	app, _ := newApp(t, thing, define("trait", "Nameless", "", `outputs: x: {apiVersion: "v1", kind: "X", spec: parameter}`))
	name := func(properties string) string {
		entry := component(t, "{type: thing, traits: [{type: Nameless, properties: "+properties+"}]}")
		return mustRender(t, app, render.Request{Component: entry}).Objects[2].GetName()
	}
	first := name("{a: 1}")
	app.Revision, app.Labels = "shop-v4", map[string]string{"new": "label"}
	if !strings.HasPrefix(first, "api-nameless-") || name("{a: 1}") != first || name("{a: 2}") == first {
		t.Errorf("got %s, %s and %s", first, name("{a: 1}"), name("{a: 2}"))
	}
}

func TestPinnedTraitsKeepTheirOwnVersionAndAttributes(t *testing.T) {
	app, catalog := newApp(t, thing)
	for name, file := range map[string]string{
		"echo-v1": echo("trait", `controlPlaneOnly: true, manageWorkload: true, workloadRefPath: "spec.target"`, "{version: 1}"),
		"echo-v2": echo("trait", "", "{version: 2}"),
	} {
		def, err := definitions.ParseCUE(name, []byte(file))
		if err != nil {
			t.Fatal(err)
		}
		catalog.Put(def.In("prod").As(name))
	}
	entry := component(t, "{type: thing, traits: [{type: echo@v1}, {type: echo@v2}]}")
	result := mustRender(t, app, render.Request{Component: entry, Cluster: "east", Namespace: "staging"})
	var got []any
	for _, object := range result.Objects[2:] {
		labels := object.GetLabels()
		got = append(got, []any{
			labels["trait.oam.dev/type"], labels["trait.oam.dev/manage-workload"], labels["app.oam.dev/cluster"],
			object.GetNamespace(), object.ControlPlaneOnly, object.Object["spec"],
		})
	}
	expect(t, "the objects", got, `
- [echo-v1, "true", local, prod, true, {version: 1, target: {apiVersion: v1, kind: Thing, name: api}}]
- [echo-v2, "", east, staging, false, {version: 2}]`)
	if !result.ManagedWorkload {
		t.Error("ManagedWorkload is not set")
	}
}
