package apply_test

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
)

func TestObjectsAreCreatedUpdatedAndDeleted(t *testing.T) {
	w := newWorld(t)
	all := func(n int) []string {
		return []string{
			configMap("a", fmt.Sprint(n)), service("web"), deployment("web", n, "image: web"),
			object("Widget/w", fmt.Sprintf("spec: {size: %d}", n)), object("ClusterRole/"+w.namespace, "rules: []"),
		}
	}
	first := w.app("shop").deploy(all(1)...)
	w.expect("Widget/w", pathOwner, "shop")
	uid := w.field("Deployment/web", pathUID)

	second := first.next().deploy(all(2)...)
	w.expect("ConfigMap/a", "data key", "2")
	w.expect("Widget/w", "spec size", "2")
	w.expect("Deployment/web", "spec replicas", "2")
	w.expect("Deployment/web", pathUID, uid)
	second.expectTrackers("2: a " + w.namespace + " w web web")

	second.dismantle(false)
	w.expectGone("ConfigMap/a", "Service/web", "Deployment/web", "Widget/w", "ClusterRole/"+w.namespace)
}

func TestSomeoneElsesObjectIsRefusedAndOutlivesTheApplication(t *testing.T) {
	for id, manifests := range map[string][2]string{
		"ConfigMap/x": {configMap("x", "theirs"), configMap("x", "ours")},
		"Service/x":   {service("x"), object("Service/x", "spec: {ports: [{port: 81}]}")},
		"Widget/x":    {object("Widget/x", "spec: {shape: round}"), object("Widget/x", "spec: {shape: flat}")},
	} {
		t.Run(id, func(t *testing.T) {
			w := newWorld(t)
			version := w.create(manifests[0]).GetResourceVersion()
			r := w.app("shop")
			w.expectError(r.try(manifests[1]), "/x: exists and belongs to no Application", "take-over")
			r.dismantle(false)
			w.expect(id, pathVersion, version)
		})
	}
}

func TestAnotherApplicationsObjectIsNeverTaken(t *testing.T) {
	w := newWorld(t)
	w.app("first").deploy(configMap("x", "first"))
	second := w.app("second", rule("take-over", "resourceNames: [x]", ""))
	w.expectError(second.try(configMap("x", "second")), "belongs to the Application "+w.namespace+"/first")
	second.dismantle(false)
	w.expect("ConfigMap/x", "data key", "first")
}

func TestCreationNeverOverwritesAnObjectThatHasJustAppeared(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop", rule("resource-update", "resourceNames: [x]", "strategy: {recreateFields: [data]}")).deploy(configMap("x", "1"))
	// It is known to be absent, by our own deletion and a read, when someone else creates it.
	w.before("GET configmaps/x", func() {
		w.before("PATCH configmaps/x", func() { w.create(configMap("x", "theirs")) })
	})
	w.expectError(r.try(configMap("x", "2")), "belongs to no Application")
	w.expect("ConfigMap/x", "data key", "theirs")
}

func TestExportedManifestIsCreatedAndUpdated(t *testing.T) {
	w := newWorld(t)
	w.create(deployment("web", 0, "image: web:1"))
	w.await("Deployment/web", "status observedGeneration", "1")
	exported, err := w.get("Deployment/web").MarshalJSON()
	w.must(err)
	w.remove("Deployment/web")

	r := w.app("shop").deploy(string(exported))
	w.expect("Deployment/web", pathImage, "web:1")
	uid := w.field("Deployment/web", pathUID)
	r = r.next().deploy(strings.ReplaceAll(string(exported), "web:1", "web:2"))
	w.expect("Deployment/web", pathImage, "web:2")
	r.next().deploy(deployment("web", 0, "image: web:3"))
	w.expect("Deployment/web", pathImage, "web:3")
	w.expect("Deployment/web", pathUID, uid)
}

func TestLargeConfigMapIsCreatedAndUpdated(t *testing.T) {
	w := newWorld(t)
	first, second := noise(500<<10), noise(500<<10)
	w.app("shop").deploy(configMap("big", first)).next().deploy(configMap("big", second))
	if w.field("ConfigMap/big", "data key") != second {
		t.Error("the ConfigMap was not updated")
	}
	w.expect("ConfigMap/big", "metadata annotations", "")
}

func TestValuesArriveExactly(t *testing.T) {
	w := newWorld(t)
	const text = "yes: <a/> \x00\x7f \u0080 \u0085 \u2028 \ufeff \ufffe \U0001F600 \\u0041\n"
	r := w.app("shop").deploy(configMap("x", text), object("Widget/w", "spec: {size: 9007199254740993}"))
	w.expect("ConfigMap/x", "data key", text)
	w.expect("Widget/w", "spec size", "9007199254740993")
	r.restarted().keep()
	w.expectRequests()
}

func TestNullsAreDroppedWhereTheyAreNotAllowed(t *testing.T) {
	w := newWorld(t)
	manifests := []string{
		object("Widget/w", "spec: {size: null, tags: null, parts: [{name: a, count: null}], values: {unset: null}}"),
		withMetadata(deployment("web", 0, "image: web, resources: null, env: null"), "annotations: null, creationTimestamp: null"),
	}
	w.app("shop").deploy(manifests...).next().deploy(manifests...)
	w.expect("Widget/w", "spec", "map[parts:[map[name:a]] values:map[unset:<nil>]]")
	if len(w.warnings) > 0 {
		t.Errorf("got the warnings %q", w.warnings)
	}
}

func TestDroppedFieldsGoAndThoseOfOthersStay(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(object("ConfigMap/c", "data: {a: '1', b: '2'}"), object("Secret/s", "stringData: {a: x, b: z}, data: {c: eA==}"))
	w.expect("Secret/s", "data", "map[a:eA== b:eg== c:eA==]")
	w.patch("ConfigMap/c", "data: {theirs: '3'}")
	r.next().deploy(object("ConfigMap/c", "data: {a: '1'}"), object("Secret/s", "stringData: {a: x}"))
	w.expect("ConfigMap/c", "data", "map[a:1 theirs:3]")
	w.expect("Secret/s", "data", "map[a:eA==]")
}

func TestLastOfRepeatedListKeysWins(t *testing.T) {
	w := newWorld(t)
	w.app("shop").deploy(
		deployment("web", 0, `image: web, env: [{name: A, value: '1'}, {name: "B]", value: x}, {name: A, value: '2'}, {name: "B]", value: z}],
			ports: [{containerPort: 53, name: a}, {containerPort: 53, protocol: UDP, name: b}, {containerPort: 53, name: c}]`),
		deployment("dns", 0, `image: dns, ports: [{containerPort: 53, name: a}, {containerPort: 53, protocol: UDP, name: b}, {containerPort: 53, protocol: UDP, name: c}]`),
		object("Widget/w", "spec: {parts: [{name: a, count: 1}, {name: a, count: 2}], tags: [x, z, x]}"))
	const container = "spec template spec containers 0 "
	w.expect("Deployment/web", container+"env", "[map[name:A value:2] map[name:B] value:z]]")
	w.expect("Deployment/web", container+"ports", "[map[containerPort:53 name:c protocol:TCP] map[containerPort:53 name:b protocol:UDP]]")
	w.expect("Deployment/dns", container+"ports", "[map[containerPort:53 name:a protocol:TCP] map[containerPort:53 name:c protocol:UDP]]")
	w.expect("Widget/w", "spec", "map[parts:[map[count:2 name:a]] tags:[x z]]")
}

func TestUndeclaredFieldsAreDroppedWithAWarning(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(
		deployment("web", 0, "image: web, imag: typo, a.b/c: 1, ports: [{containerPort: 80, expose: true}], envFrom: [{prefx: A, configMapRef: {name: c}}]"),
		object("Widget/w", "spec: {size: 1, colour: red}, extra: {}"))
	w.expect("Deployment/web", pathImage, "web")
	w.expect("Widget/w", "spec", "map[size:1]")
	for _, field := range []string{".imag,", ".a.b/c,", ".expose,", ".prefx,", "spec.colour, which a Widget does not have", "left out extra,"} {
		w.expectWarning(field)
	}
	w.await("Deployment/web", "metadata annotations deployment.kubernetes.io/revision", "1")
	w.wire.Take()
	r.keep("Deployment/web")
	w.expectRequests()
}

func TestManifestsThatCanNeverWorkAreRefusedAndBlockNothing(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop")
	for manifest, want := range map[string]string{
		"{apiVersion: v1, kind: ConfigMap}":                             "metadata.name are required",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: a/b}}":      `the name "a/b" may not contain '/'`,
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: Upper}}":    "metadata.name: Invalid value",
		object("ConfigMap/number", "data: {key: 1}"):                    ".data.key: expected string",
		object("Secret/wrong", "data: {a: 424242, b: [424242]}"):        ".data.b: expected",
		object("Secret/plain", "stringData: {a: 424242}"):               ".stringData.a: expected string",
		object("Secret/list", "data: [424242]"):                         ".data: expected map",
		object("Secret/base", "data: {a: '424242!'}"):                   "illegal base64",
		object("Widget/word", "spec: {size: large}"):                    ".spec.size: expected numeric",
		deployment("bare", 0, ""):                                       "containers[0].image: Required value",
		deployment("cpu", 0, "image: a, resources: {limits: {cpu: x}}"): "quantities must match",
	} {
		err := r.try(manifest)
		if w.expectRefusal(err, want); err != nil && strings.Contains(err.Error(), "424242") {
			t.Errorf("the error shows a Secret's value: %v", err)
		}
	}
	r.dismantle(false)
}

func TestImmutableChangeNamesTheFieldAndThePolicy(t *testing.T) {
	for field, versions := range map[string][2]string{
		"spec.selector":      {deployment("web", 0, "image: a"), strings.ReplaceAll(deployment("web", 0, "image: a"), "app: web", "app: new")},
		"data":               {object("Secret/s", "immutable: true, stringData: {a: x}"), object("Secret/s", "immutable: true, stringData: {a: z}")},
		"spec.clusterIPs[0]": {service("web"), object("Service/web", "spec: {clusterIP: None, ports: [{port: 80}]}")},
		"spec.shape":         {object("Widget/w", "spec: {shape: round}"), object("Widget/w", "spec: {shape: flat}")},
		"spec":               {statefulSet("db"), strings.ReplaceAll(statefulSet("db"), "1Gi", "2Gi")},
	} {
		t.Run(field, func(t *testing.T) {
			w := newWorld(t)
			err := w.app("shop").deploy(versions[0]).next().try(versions[1])
			w.expectRefusal(err, ": "+field, "cannot change in place", "resource-update", "recreateFields")
			w.expectNoRequest("DELETE")
		})
	}
}

func TestGeneratedNameIsSteadyWithinAVersionAndCollected(t *testing.T) {
	w := newWorld(t)
	const manifest = "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: note-}}"
	name := func(r *run) string {
		manifests := r.manifests(manifest)
		live, err := r.Apply(t.Context(), v1beta1.CreatorWorkflow, manifests)
		if w.must(err); !strings.HasPrefix(live[0].Name, "note-") || r.Identify(manifests[0]) != live[0].Ref() {
			t.Fatalf("applied %s, identified %s", live[0].Ref(), r.Identify(manifests[0]))
		}
		return live[0].Name
	}
	r := w.app("shop")
	first := name(r)
	if r = r.restarted(); name(r) != first {
		t.Error("a second attempt made another object")
	}
	r = r.next()
	second := name(r)
	r.collect()
	w.expectGone("ConfigMap/" + first)
	w.expectKept("ConfigMap/" + second)
}

func (w *world) expectWait(err error, expected bool) {
	w.t.Helper()
	if wait := (apply.NotYetError{}); !errors.As(err, &wait) || wait.Expected != expected {
		w.t.Errorf("got %#v (%[1]v), want a wait with Expected = %t", errors.Unwrap(err), expected)
	}
}

func TestMissingNamespaceIsAWait(t *testing.T) {
	w := newWorld(t)
	r, elsewhere := w.app("shop"), w.namespace+"-b"
	inside, namespace := configMap(elsewhere+"/x", "1"), object("Namespace/"+elsewhere, "")
	w.expectWait(r.try(inside), false)
	r.Forecast(v1beta1.DeployedComponent{Name: "sibling"}, r.manifests(namespace))
	w.expectWait(r.try(inside), true)
	w.must(r.try(inside, namespace))
	w.expectKept("ConfigMap/" + elsewhere + "/x")
}

func TestMissingKindIsAWait(t *testing.T) {
	w := newWorld(t)
	r, group := w.app("shop"), w.namespace+".test"
	widget := strings.Replace(object("Widget/w", ""), "example.test", group, 1)
	w.expectWait(r.try(widget), false)
	r.Forecast(v1beta1.DeployedComponent{Name: "sibling"}, r.manifests(widgetDefinition(group)))
	w.expectWait(r.try(widget), true)
	r.apply(widget, widgetDefinition(group))

	w.remove("CustomResourceDefinition/widgets." + group)
	w.awaitGone("CustomResourceDefinition/widgets." + group)
	w.eventually(func() error {
		if err := r.try(strings.Replace(widget, `name: "w"`, `name: "x"`, 1)); !errors.As(err, &apply.NotYetError{}) {
			return fmt.Errorf("got %v once the kind was removed, want a wait", fmt.Sprint(err))
		}
		return nil
	})
	r.dismantle(false)
}

func TestObjectThatIsBeingDeletedIsAWait(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(configMap("x", "1"))
	w.patch("ConfigMap/x", "metadata: {finalizers: [example.test/hold]}")
	w.remove("ConfigMap/x")
	r = r.next()
	w.expectWait(r.try(configMap("x", "2")), true)
	w.patch("ConfigMap/x", "metadata: {finalizers: null}")
	r.apply(configMap("x", "2"))
	w.expect("ConfigMap/x", "data key", "2")
}

func TestPatchOfAnAppliedObjectIsNoDrift(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(configMap("x", "1"))
	_, err := r.Patch(t.Context(), w.ref("ConfigMap/x"), []byte(`{"data": {"key": "patched"}}`))
	w.must(err)
	_, err = r.Patch(t.Context(), w.ref("ConfigMap/x"), []byte(`{"metadata": {"name": "other"}}`))
	w.expectRefusal(err, "cannot change its kind, cluster, namespace or name")
	r.restarted().keep()
	w.expect("ConfigMap/x", "data key", "patched")
}

func TestPatchOfAnotherApplicationsObjectWakesIt(t *testing.T) {
	w := newWorld(t)
	w.app("owner").deploy(configMap("x", "1"))
	_, err := w.app("other").Patch(t.Context(), w.ref("ConfigMap/x"), []byte(`{"data": {"key": "patched"}}`))
	w.must(err)
	w.expect("ConfigMap/x", "data key", "patched")
	w.awaitHeard("owner: ConfigMap/x")
}

func TestApplicationAppliedByAnotherIsAnnounced(t *testing.T) {
	w := newWorld(t)
	var heard atomic.Bool
	<-w.applier.Client.Mirror(t.Context(), clusters.MirrorOptions{Kind: kindOf("Application"), OnChange: func(_, current *clusters.Object) {
		if current != nil && current.Namespace == w.namespace && current.Name == "inner" {
			heard.Store(true)
		}
	}}).Synced()
	w.app("outer").deploy(object("Application/inner", "spec: {components: []}"))
	if !heard.Load() {
		t.Error("the mirror of Applications did not hear of it")
	}
}

func TestUntrackedObjectsAreAppliedAndDeleted(t *testing.T) {
	w := newWorld(t)
	applyUntracked := func(manifest string) error {
		_, err := w.applier.ApplyUntracked(t.Context(), map[string]string{"run": "r"}, []*apply.Manifest{apply.NewManifest(parse(manifest))}, w.warn)
		return err
	}
	w.expectRefusal(applyUntracked(configMap("x", "1")), "metadata.namespace is required")
	w.must(applyUntracked(configMap(w.namespace+"/x", "1")))
	w.must(applyUntracked(configMap(w.namespace+"/x", "2")))
	w.expect("ConfigMap/x", "data key", "2")
	w.expect("ConfigMap/x", "metadata labels run", "r")
	w.must(w.applier.DeleteUntracked(t.Context(), w.ref("ConfigMap/x")))
	w.expectError(w.applier.DeleteUntracked(t.Context(), w.ref("ConfigMap/x")), "not found")
}
