package render_test

import (
	"testing"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/render"
)

func terraformApp(t *testing.T, schematic string) *render.App {
	t.Helper()
	app, catalog := newApp(t)
	def, err := definitions.FromObject(new(decode[v1beta1.ComponentDefinition](t,
		"{metadata: {name: bucket, namespace: prod}, spec: {schematic: {terraform: "+schematic+"}}}")))
	if err != nil {
		t.Fatal(err)
	}
	catalog.Put(def)
	return app
}

func TestTerraformConfigurations(t *testing.T) {
	for _, c := range []struct{ schematic, properties, want string }{
		{`{configuration: "resource {}"}`, `{size: 3, tags: {a: b}}`, `{hcl: "resource {}", variable: {size: 3, tags: {a: b}}}`},
		{
			`{type: remote, configuration: "https://git.example/m.git", path: s3, providerRef: {name: aws, namespace: infra}, deleteResource: false}`, `null`,
			`{remote: "https://git.example/m.git", path: s3, providerRef: {name: aws, namespace: infra}, deleteResource: false, variable: {}}`,
		},
		{
			`{configuration: x, providerRef: {name: aws}}`, `{providerRef: {name: mine}, writeConnectionSecretToRef: {name: conn}}`,
			`{hcl: x, providerRef: {name: mine}, writeConnectionSecretToRef: {name: conn, namespace: prod}, variable: {}}`,
		},
	} {
		entry := component(t, "{type: bucket, properties: "+c.properties+", traits: [{type: labels, properties: {a: b}}]}")
		object := mustRender(t, terraformApp(t, c.schematic), render.Request{Component: entry}).Objects[0]
		expect(t, "the spec", object.Object["spec"], c.want)
		expect(t, "the rest", []string{object.GetAPIVersion(), object.GetKind(), object.GetName(), object.GetLabels()["a"]},
			"[terraform.core.oam.dev/v1beta2, Configuration, api, b]")
	}
}

func TestTerraformHealth(t *testing.T) {
	app := terraformApp(t, "{configuration: x}")
	for object, want := range map[string]bool{
		`{metadata: {generation: 2}, status: {observedGeneration: 2, apply: {state: Available, message: m}}}`:       true,
		`{metadata: {generation: 2}, status: {observedGeneration: 1, apply: {state: Available, message: m}}}`:       false,
		`{metadata: {generation: 2}, status: {observedGeneration: 2, apply: {state: Provisioning, message: m}}}`:    false,
		`{metadata: {labels: {app.oam.dev/appRevision: shop-v2}}, status: {apply: {state: Available, message: m}}}`: false,
	} {
		if got := renderer.Health(app, component(t, "{type: bucket}"), []render.Object{live(t, "", 0, object)}, false); got.Healthy != want || got.Message != "m" {
			t.Errorf("%s: got %+v", object, got)
		}
	}
}
