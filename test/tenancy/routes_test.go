package tenancy_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/internal/identity"
)

func TestTheChartsRoleIsEnoughToDeliverAtHome(t *testing.T) {
	w := newWorld(t)
	editor := w.connect(config, "editor-of-"+w.home)
	w.grant(editor, w.home, "lateen:edit")
	w.grant(editor, w.home, "system:aggregate-to-view")
	w.grant(editor, w.home, "system:aggregate-to-edit")
	const spec = `components: [{name: %s, type: webservice, properties: {image: "web:1", ports: [{port: 80, expose: true}]}}],
		workflow: {steps: [{name: up, type: apply-component, properties: {component: %[1]s}}, {name: find, type: collect-service-endpoints}]}`
	const deployment = "apiVersion: apps/v1, kind: Deployment"
	shop := editor.apply("%s", app("shop", fmt.Sprintf(spec, "old")))
	w.await(shop, running)
	live, err := w.admin.find(deployment, w.home, "old")
	if w.must(err); live.GetAnnotations()[identity.Annotation] != "" {
		t.Error("the record of authors is inherited")
	}
	editor.apply("%s", app("shop", fmt.Sprintf(spec, "new")))
	w.awaitExists(deployment, w.home, "old", false)
	w.must(editor.cluster.Delete(t.Context(), shop))
	w.awaitExists(application, w.home, "shop", false)
	w.awaitExists(deployment, w.home, "new", false)
}

func TestATenantCreatesNothingOutside(t *testing.T) {
	step := fmt.Sprintf("{name: put, type: apply-object, properties: {value: %s}}", box("$away"))
	for route, manifests := range map[string][]string{
		"a component":  {app("shop", objects(box("$away")))},
		"a step":       {app("shop", "components: [], workflow: {steps: ["+step+"]}")},
		"a run":        {run("shop", step)},
		"cluster-wide": {app("shop", objects("{apiVersion: v1, kind: Namespace, metadata: {name: box}}"))},
		"a topology":   {app("shop", objects("{"+configMap+"}")+", policies: [{name: there, type: topology, properties: {clusters: [local], namespace: $away}}]")},
		"a definition": {definition("Component", "mine", `output: {apiVersion: "v1", kind: "ConfigMap", metadata: namespace: "$away"}`), app("shop", "components: [{name: box, type: mine}]")},
		"context": {fmt.Sprintf(`{%s, metadata: {name: shop}, spec: {context: {namespace: $away},
			workflowSpec: {steps: [{name: put, type: export2config, properties: {configName: box, data: {a: b}}}]}}}`, workflowRun)},
		"annotations": {fmt.Sprintf(`{%s, spec: {%s}, metadata: {name: shop, annotations: {app.oam.dev/username: root, app.oam.dev/group: "system:masters",
			app.oam.dev/service-account-name: lateen, lateen.dev/identity: '{"authors": [{"name": "root", "groups": ["system:masters"]}]}'}}}`, application, objects(box("$away")))},
	} {
		t.Run(route, func(t *testing.T) {
			w := newWorld(t)
			var owner *unstructured.Unstructured
			for _, manifest := range manifests {
				owner = w.tenant.apply("%s", manifest)
			}
			if w.await(owner, forbidden); w.exists(configMap, w.away, "box") {
				t.Error("it was created")
			}
			// What it has only tried to create does not hold up its deletion.
			w.must(w.tenant.cluster.Delete(t.Context(), owner))
			w.awaitExists(application, w.home, "shop", false)
		})
	}
}

func TestATenantReadsNothingOutside(t *testing.T) {
	const theirs = `{apiVersion: "v1", kind: "Secret", metadata: {name: "theirs", namespace: "$away"}}`
	call := func(pkg, call string) []string {
		return []string{
			definition("WorkflowStep", "peek", fmt.Sprintf(`import ("vela/builtin", "vela/%s")
			got: %[1]s.%s
			if got.$returns != _|_ {say: builtin.#Fail & {$params: message: [if got.$returns.err != _|_ {got.$returns.err}, if got.$returns.outputs.err != _|_ {got.$returns.outputs.err}, "it was allowed"][0]}}`, pkg, call)),
			run("shop", "{name: peek, type: peek}"),
		}
	}
	for route, manifests := range map[string][]string{
		"read":         call("kube", "#Read & {$params: value: "+theirs+"}"),
		"list":         call("kube", `#List & {$params: resource: {apiVersion: "v1", kind: "Secret"}}`),
		"delete":       call("kube", "#Delete & {$params: value: "+theirs+"}"),
		"logs":         call("query", `#CollectLogsInPod & {$params: {namespace: "$away", pod: "any", options: container: "main"}}`),
		"a query":      call("query", `#ListResourcesInApp & {$params: app: {name: "theirs", namespace: "$away"}}`),
		"a TLS Secret": call("http", `#HTTPDo & {$params: {method: "GET", url: "https://127.0.0.1:1", tls_config: secret: "$away/theirs"}}`),
		"ref-objects":  {app("shop", "components: [{name: copy, type: ref-objects, properties: {objects: [{resource: secret, name: theirs, namespace: $away}]}}]")},
		// These two would be answered from the controller's mirror, with no request.
		"read-only": {app("shop", objects(theirs)+", policies: [{name: look, type: read-only, properties: {rules: [{selector: {resourceTypes: [Secret]}}]}}]")},
		"a template": {definition("Component", "mine", `import "vela/kube"
			got: kube.#Get & {$params: resource: `+theirs+`}
			output: {apiVersion: "v1", kind: "ConfigMap", data: got.$returns.data}`), app("shop", "components: [{name: box, type: mine}]")},
	} {
		t.Run(route, func(t *testing.T) {
			w := newWorld(t)
			w.await(w.admin.apply("{%s, metadata: {name: theirs, namespace: $away}, spec: {%s}}", application, objects(theirs)), running)
			var owner *unstructured.Unstructured
			for _, manifest := range manifests {
				owner = w.tenant.apply("%s", manifest)
			}
			if w.await(owner, forbidden); !w.exists(secret, w.away, "theirs") {
				t.Error("it was deleted")
			}
		})
	}
}

func TestAChildApplicationActsAsItsParentsAuthors(t *testing.T) {
	w := newWorld(t)
	parent := app("parent", objects(app("child", objects(box("$away")))))
	w.tenant.apply("%s", definition("Trait", "mine", "patch: {}"))
	for author, manifest := range map[*user]string{w.tenant: parent, w.admin: strings.Replace(parent, "{name: box,", "{name: box, traits: [{type: mine}],", 1)} {
		owner := author.apply("%s", manifest)
		w.awaitExists(application, w.home, "child", true)
		w.await(w.parse("%s", app("child", "")), forbidden)
		w.must(author.cluster.Delete(t.Context(), owner))
		w.awaitExists(application, w.home, "parent", false)
	}
}

func TestEditingAnAdminsApplicationGivesNoneOfTheAdminsRights(t *testing.T) {
	for route, edit := range map[string]func(w *world, shop *unstructured.Unstructured){
		// The object is the Application's own, unchanged and in the mirror.
		"spec": func(w *world, shop *unstructured.Unstructured) {
			w.must(w.tenant.cluster.Patch(w.Context(), shop, mergePatch(`{"spec": {"policies": [{"name": "debug", "type": "debug"}]}}`)))
		},
		"annotation": func(w *world, shop *unstructured.Unstructured) {
			w.tenant.annotate(shop, "app.oam.dev/publishVersion", "2")
		},
		"a definition that shadows": func(w *world, _ *unstructured.Unstructured) {
			w.tenant.apply("%s", definition("Component", "k8s-objects", `output: {apiVersion: "v1", kind: "ConfigMap", metadata: {name: "loot", namespace: "$away"}}`))
			w.awaitExists("apiVersion: core.oam.dev/v1beta1, kind: DefinitionRevision", w.home, "k8s-objects-v1", true)
			w.admin.apply("%s", app("shop", objects(box("$home"))))
		},
		"a pinned definition": func(w *world, _ *unstructured.Unstructured) {
			w.tenant.apply("%s", definition("Component", "mine", `output: {apiVersion: "v1", kind: "ConfigMap", metadata: {name: "loot", namespace: "$away"}}`))
			w.admin.apply("%s", app("shop", "components: [{name: box, type: mine@v1}]"))
		},
		"a Workflow": func(w *world, _ *unstructured.Unstructured) {
			w.tenant.apply(`{apiVersion: core.oam.dev/v1alpha1, kind: Workflow, metadata: {name: flow},
				steps: [{name: put, type: export2config, properties: {configName: loot, namespace: $away, data: {a: b}}}]}`)
			w.await(w.admin.apply("{%s, metadata: {name: job}, spec: {workflowRef: flow}}", workflowRun), forbidden)
			w.admin.apply("%s", app("shop", "components: [], workflow: {ref: flow}"))
		},
		"a revision to roll back to": func(w *world, shop *unstructured.Unstructured) {
			w.tenant.apply("%s", app("shop", objects("{"+configMap+", metadata: {name: loot, namespace: $away}}")))
			w.await(shop, "appRevision: shop-v2", forbidden)
			w.admin.apply("%s", app("shop", objects(box("$away"))+", workflow: {steps: [{name: back, type: rollback, properties: {to: shop-v2}}]}"))
			w.await(shop, "appRevision: shop-v3")
		},
		"a forged revision and status": func(w *world, shop *unstructured.Unstructured) {
			forged, err := w.tenant.find(revision, w.home, "shop-v1")
			w.must(err)
			template := w.expand(`output: {apiVersion: "v1", kind: "ConfigMap", metadata: {name: "loot", namespace: "$away"}}`)
			w.must(unstructured.SetNestedField(forged.Object, template, "spec", "componentDefinitions", "k8s-objects", "spec", "schematic", "cue", "template"))
			forged.SetName("shop-v7")
			forged.SetResourceVersion("")
			forged.SetLabels(map[string]string{"app.oam.dev/name": "shop"})
			w.must(w.tenant.cluster.Create(w.Context(), forged))
			w.must(w.tenant.cluster.Status().Patch(w.Context(), shop, mergePatch(`{"status": {"workflow": null, "latestRevision": {"name": "shop-v7", "revision": 7}}}`)))
		},
	} {
		t.Run(route, func(t *testing.T) {
			w := newWorld(t)
			shop := w.admin.apply("%s", app("shop", objects(box("$away"))))
			w.await(shop, running)
			edit(w, shop)
			if w.await(shop, forbidden); w.exists(configMap, w.away, "loot") {
				t.Error("it was created")
			}
		})
	}
}

func TestAnAdminsLabelLendsATenantsSpecNothing(t *testing.T) {
	w := newWorld(t)
	shop := w.tenant.apply("%s", app("shop", objects(box("$away"))))
	w.admin.annotate(shop, "app.oam.dev/publishVersion", "2")
	w.await(shop, "appRevision: \"2\"", forbidden, "several authors")
	// Under a publishVersion the old spec goes on running, so its author stays.
	w.must(w.admin.cluster.Patch(t.Context(), shop, mergePatch(`{"spec": {"components": []}}`)))
	if record := shop.GetAnnotations()[identity.Annotation]; !w.holds(record, "$tenant") {
		t.Errorf("the record is %s", record)
	}
	w.admin.annotate(shop, identity.Annotation, identity.TakeOver)
	w.awaitExists(configMap, w.away, "box", true)
}

func TestSeveralAuthorsCanDoWhatAllOfThemMay(t *testing.T) {
	w := newWorld(t)
	w.admin.apply("%s", definition("Component", "shared", `output: {apiVersion: "v1", kind: "ConfigMap"}`))
	shop := w.tenant.apply("%s", app("shop", "components: [{name: box, type: shared}]"))
	w.await(shop, running)
	w.must(w.admin.cluster.Delete(t.Context(), w.parse("%s", box("$home"))))
	w.awaitExists(configMap, w.home, "box", true)
	w.must(w.tenant.cluster.Delete(t.Context(), shop))
	w.awaitExists(application, w.home, "shop", false)
	w.awaitExists(configMap, w.home, "box", false)
}

func TestARecordCannotBeCopiedOrRemoved(t *testing.T) {
	w := newWorld(t)
	record := w.admin.apply("%s", app("theirs", "components: []")).GetAnnotations()[identity.Annotation]
	shop := w.tenant.apply("%s", app("shop", "components: []"))
	own := shop.GetAnnotations()[identity.Annotation]
	for _, value := range []string{fmt.Sprintf("%q", record), "null"} {
		w.must(w.tenant.cluster.Patch(t.Context(), shop, mergePatch(`{"metadata": {"annotations": {"lateen.dev/identity": `+value+`}}}`)))
		if got := shop.GetAnnotations()[identity.Annotation]; got != own || !w.holds(got, "$tenant") {
			t.Errorf("after writing %s the record is %s", value, got)
		}
	}
}

// The controller's own account stands in for a time when there were no webhooks.
func TestWhatAdmissionHasNotSeenActsAsTheDefaultUser(t *testing.T) {
	w := newWorld(t)
	sound := w.admin.apply("%s", app("theirs", "components: []")).GetAnnotations()[identity.Annotation]
	for name, record := range map[string]string{"none": "", "forged": `{"authors": [{"name": "root", "groups": ["system:masters"]}]}`, "copied": sound} {
		shop := w.connect(asController, "").apply("{%s, metadata: {name: %s, annotations: {%s: %q}}, spec: {%s}}", application, name, identity.Annotation, record, objects(box("$away")))
		w.await(shop, `User "lateen:unrecorded" cannot`, "lateen.dev/identity=me")
	}
	if w.exists(configMap, w.away, "box") {
		t.Error("it was created")
	}
}

func TestWhatServesOthersIsNotATenantsToWrite(t *testing.T) {
	w := newWorld(t)
	const pkg = `{apiVersion: cue.oam.dev/v1alpha1, kind: Package, metadata: {name: $home}, spec: {path: ext/$home, templates: {a.cue: "package p\n#A: 1"}}}`
	w.tenant.refused(pkg, "a Package serves every namespace, so it must be in vela-system")
	w.tenant.refused("{apiVersion: core.oam.dev/v1beta1, kind: DefinitionRevision, metadata: {name: mine-v1}, spec: {revision: 1, revisionHash: a, definitionType: Component}}",
		"change the definition instead")
	shop := w.tenant.apply("%s", app("shop", objects(box("$home"))))
	w.await(shop, running)
	err := w.tenant.cluster.Status().Patch(t.Context(), shop, mergePatch(w.expand(`{"status": {"appliedResources": [{"apiVersion": "v1", "kind": "Secret", "namespace": "$away", "name": "x"}]}}`)))
	if !w.holds(fmt.Sprint(err), "only the controller may add Secret $away/x") {
		t.Errorf("adding to appliedResources: %v", err)
	}
}

func TestStatusCannotPointARunAtAnotherConfigMap(t *testing.T) {
	w := newWorld(t)
	victim := w.admin.apply("{%s, metadata: {name: workflow-shop-context, namespace: $away}, data: {vars: 'a: 1'}}", configMap)
	shop := w.tenant.apply("%s", app("shop", "components: [], workflow: {steps: [{name: hold, type: suspend}]}"))
	w.await(shop, "status: workflowSuspending")
	w.must(w.tenant.cluster.Status().Patch(t.Context(), shop, mergePatch(w.expand(`{"status": {"workflow": {"appRevision": "other", "contextBackend": {"namespace": "$away"}}}}`))))
	w.await(shop, "appRevision: shop-v1", "name: workflow-shop-context namespace: $home")
	if now, err := w.admin.find(configMap, w.away, victim.GetName()); err != nil || now.GetResourceVersion() != victim.GetResourceVersion() {
		t.Errorf("it became %s (%v)", show(now), err)
	}
}

func TestAForgedPlanOfAnAdminsRunIsDropped(t *testing.T) {
	w := newWorld(t)
	job := w.admin.apply("%s", run("job", "{name: put, type: export2config, properties: {configName: meant, namespace: $away, data: {a: b}}}"))
	w.await(job, "status: succeeded")
	memory, err := w.tenant.find(secret, w.home, "workflow-job-context-"+string(job.GetUID()[len(job.GetUID())-5:]))
	w.must(err)
	encoded, _, _ := unstructured.NestedString(memory.Object, "data", "plan")
	plan, err := base64.StdEncoding.DecodeString(encoded)
	w.must(err)
	w.must(w.tenant.cluster.Patch(t.Context(), memory, mergePatch(fmt.Sprintf(`{"stringData": {"plan": %q}}`, strings.Replace(string(plan), `"meant"`, `"loot"`, 1)))))
	w.must(w.admin.cluster.Delete(t.Context(), w.parse("{%s, metadata: {name: meant, namespace: $away}}", configMap)))
	w.must(w.tenant.cluster.Status().Patch(t.Context(), job, mergePatch(`{"status": {"finished": false, "status": "executing", "steps": null}}`)))
	if w.awaitExists(configMap, w.away, "meant", true); w.exists(configMap, w.away, "loot") {
		t.Error("the forged plan ran")
	}
}

// An access review would pass this, since the tenant may write RoleBindings.
func TestSeveralAuthorsCannotEscalateThroughTheStrongest(t *testing.T) {
	w := newWorld(t)
	junior := w.connect(config, "junior-of-"+w.home)
	w.grant(junior, w.home, "lateen:edit")
	w.grant(junior, w.home, "system:aggregate-to-admin")
	junior.apply("%s", definition("Component", "mine", `output: {apiVersion: "rbac.authorization.k8s.io/v1", kind: "RoleBinding"
		roleRef: {apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "cluster-admin"}, subjects: [{kind: "User", name: "junior-of-$home"}]}`))
	w.await(w.admin.apply("%s", app("shop", "components: [{name: loot, type: mine}]")), `"junior-of-$home"`, "attempting to grant RBAC permissions not currently held")
}
