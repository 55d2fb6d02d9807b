package tenancy_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/install"
)

func TestWhatCannotRunIsRefusedAndLeavesNothing(t *testing.T) {
	w := newWorld(t)
	for manifest, want := range map[string][]string{
		app("shop", "components: [{name: api, type: webservise}]"):                         {`component "api"`, `did you mean "webservice"`},
		app("shop", "components: [{name: api, type: webservice, properties: {image: 7}}]"): {`component "api"`, "image", "string"},
		app("shop", "components: [], workflow: {ref: flow}"):                               {`no Workflow "flow"`},
		run("shop", "{name: x, type: suspend, timeout: 1d}"):                               {`step "x"`, `"1d"`},
		run("shop", "{name: x, type: absent}"):                                             {`step "x"`, `"absent"`},
		definition("Trait", "shop", "patch: nope"):                                         {"does not compile", `"nope" not found`},
	} {
		w.tenant.refused(manifest, want...)
	}
	w.must(w.tenant.cluster.Create(t.Context(), w.parse("%s", app("shop", objects(box("$home")))), client.DryRunAll))
	if w.exists(application, w.home, "shop") || w.exists(revision, w.home, "shop-v1") || w.exists(configMap, w.home, "box") {
		t.Error("something was written")
	}
}

func TestSlipsAreWarnings(t *testing.T) {
	w := newWorld(t)
	w.tenant.apply(`{%s, metadata: {name: shop, annotations: {app.oam.dev/username: root}},
		spec: {components: [{name: api, type: webservice, properties: {image: a, imagePullPolcy: Never}}]}}`, application)
	if got := strings.Join(w.tenant.warnings, "\n"); !w.holds(got, "imagePullPolcy", "app.oam.dev/username is ignored") {
		t.Errorf("the warnings are %q", got)
	}
}

func TestWhatWasWrittenAMomentAgoCounts(t *testing.T) {
	w := newWorld(t)
	for i := range 5 {
		w.admin.apply(`{apiVersion: cue.oam.dev/v1alpha1, kind: Package, metadata: {name: $home, namespace: vela-system},
			spec: {path: ext/$home/size, templates: {a.cue: "package size\n#N: %d"}}}`, i)
		w.tenant.apply("%s", definition("Component", "sized", fmt.Sprintf(`import "ext/$home/size"
			parameter: n: size.#N & %d, output: {apiVersion: "v1", kind: "ConfigMap", data: n: "\(parameter.n)"}`, i)))
		w.tenant.apply("%s", app("shop", fmt.Sprintf("components: [{name: box, type: sized, properties: {n: %d}}]", i)))
	}
}

func TestAnImmutableParameterStaysUnlessForced(t *testing.T) {
	w := newWorld(t)
	w.tenant.apply("%s", definition("Component", "disk", `output: {apiVersion: "v1", kind: "ConfigMap"}
		parameter: {size?: int, storage?: {
			// +immutable
			class?: string
		}}`))
	disk := func(properties string) string {
		return app("shop", "components: [{name: box, type: disk, properties: {"+properties+"}}]")
	}
	w.tenant.apply("%s", disk("size: 1"))
	w.tenant.apply("%s", disk("size: 1, storage: {class: fast}"))
	shop := w.tenant.apply("%s", disk("size: 2, storage: {class: fast}"))
	for _, properties := range []string{"storage: {class: slow}", "size: 2"} {
		w.tenant.refused(disk(properties), `component "box": properties.storage.class cannot change`, "force-param-mutations")
	}
	w.tenant.annotate(shop, "app.oam.dev/force-param-mutations", "true")
	w.tenant.apply("%s", disk("storage: {class: slow}"))
}

func TestAnApplicationWhoseDefinitionIsGoneCanBeAnnotatedAndDeleted(t *testing.T) {
	w := newWorld(t)
	mine := w.tenant.apply("%s", definition("Component", "mine", `output: {apiVersion: "v1", kind: "ConfigMap"}`))
	shop := w.tenant.apply("%s", app("shop", "components: [{name: box, type: mine}]"))
	w.await(shop, running)
	w.must(w.tenant.cluster.Delete(t.Context(), mine))
	w.tenant.annotate(shop, "note", "going")
	w.must(w.tenant.cluster.Delete(t.Context(), shop))
	w.awaitExists(application, w.home, "shop", false)
}

const mutating = "apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration"

// editWebhook changes the clientConfig of the first mutating webhook.
func (w *world) editWebhook(field string, value any) {
	w.eventually(func() error {
		configuration, err := w.admin.find(mutating, "default", install.Name)
		w.must(err)
		w.must(unstructured.SetNestedField(configuration.Object["webhooks"].([]any)[0].(map[string]any), value, strings.Split("clientConfig."+field, ".")...))
		return w.admin.cluster.Update(w.Context(), configuration)
	})
}

func (w *world) awaitWebhooks(up bool) {
	w.eventually(func() error {
		if err := w.admin.cluster.Create(w.Context(), w.parse("%s", app("probe", "components: []")), client.DryRunAll); (err == nil) != up {
			return errors.Join(errors.New("not yet"), err)
		}
		return nil
	})
}

func TestDeletionNeedsNoWebhook(t *testing.T) {
	w := alone(t)
	shop := w.tenant.apply("{%s, metadata: {name: shop, finalizers: [example.com/hold]}, spec: {%s}}", application, objects(box("$home")))
	w.await(shop, running)
	w.editWebhook("service.name", "absent")
	w.awaitWebhooks(false)
	w.must(w.tenant.cluster.Delete(t.Context(), shop))
	w.awaitExists(configMap, w.home, "box", false)
	w.must(client.IgnoreNotFound(w.tenant.cluster.Patch(t.Context(), shop, mergePatch(`{"metadata": {"finalizers": null}}`))))
	w.awaitExists(application, w.home, "shop", false)
	w.editWebhook("service.name", install.Name)
	w.awaitWebhooks(true)
}

func TestTheKeysAndTheBundleComeBackAsTheyWere(t *testing.T) {
	w := alone(t)
	state := func() (string, *unstructured.Unstructured) {
		keys, _ := w.admin.find(secret, oam.SystemNamespace, install.Name) // it differs while it is missing
		configuration, err := w.admin.find(mutating, "default", install.Name)
		w.must(err)
		return show(keys.Object["data"]) + show(configuration.Object["webhooks"]), keys
	}
	before, keys := state()
	w.must(w.admin.cluster.Delete(t.Context(), keys))
	w.editWebhook("caBundle", "")
	w.eventually(func() error {
		if now, _ := state(); now != before {
			return errors.New("they differ")
		}
		return nil
	})
	w.awaitWebhooks(true)
}
