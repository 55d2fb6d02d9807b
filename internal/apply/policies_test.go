package apply_test

import (
	"net/http"
	"strings"
	"testing"
)

func TestTakeOverAdoptsAnOwnerlessObject(t *testing.T) {
	w := newWorld(t)
	uid := w.create(object("ConfigMap/x", "data: {key: theirs, more: theirs}")).GetUID()
	r := w.app("shop", rule("take-over", "resourceTypes: [ConfigMap]", "")).deploy(configMap("x", "ours"))
	w.expect("ConfigMap/x", "data", "map[key:ours more:theirs]")
	w.expect("ConfigMap/x", pathUID, string(uid))
	r.dismantle(false)
	w.expectGone("ConfigMap/x")
}

func TestReadOnlyObjectMustExistAndIsNeverWritten(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop", rule("read-only", "resourceNames: [x]", ""))
	w.expectError(r.try(configMap("x", "ours")), "does not exist, and a read-only policy forbids creating it")
	version := w.create(configMap("x", "theirs")).GetResourceVersion()
	r.deploy(configMap("x", "ours")).keep()
	if r.expectTrackers("1: x"); r.live("ConfigMap/x") == nil {
		t.Error("the object cannot be seen by a health check")
	}
	w.expectError(r.Delete(t.Context(), w.ref("ConfigMap/x")), "forbidden")
	r.dismantle(false)
	w.expect("ConfigMap/x", pathVersion, version)
}

func TestObjectThatHasBecomeReadOnlyIsNotDeleted(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(configMap("x", "1"))
	r.next(rule("read-only", "resourceNames: [x]", "")).deploy(configMap("x", "2")).dismantle(false)
	w.expectReleased("ConfigMap/x")
	w.expect("ConfigMap/x", "data key", "1")
}

func TestReplaceOverwritesTheWholeObject(t *testing.T) {
	for op, want := range map[string]string{"replace": "map[key:2]", "patch": "map[key:2 theirs:1]"} {
		t.Run(op, func(t *testing.T) {
			w := newWorld(t)
			update := rule("resource-update", "resourceNames: [x]", "strategy: {op: "+op+"}")
			r := w.app("shop", update).deploy(configMap("x", "1"))
			w.patch("ConfigMap/x", "data: {theirs: '1'}")
			uid := w.field("ConfigMap/x", pathUID)
			r.next(update).deploy(configMap("x", "2"))
			w.expect("ConfigMap/x", "data", want)
			w.expect("ConfigMap/x", pathUID, uid)
		})
	}
}

func TestRecreateFieldsRecreatesOnlyWhenTheFieldWouldChange(t *testing.T) {
	frozen := func(data string) string { return object("Secret/x", "immutable: true, stringData: {"+data+"}") }
	headless := object("Service/x", "spec: {clusterIP: None, ports: [{port: 80}]}")
	for name, test := range map[string]struct {
		id, path, before, after string
		recreated               bool
	}{
		"a changed value":      {"Secret/x", "data.a", frozen("a: x"), frozen("a: z"), true},
		"an added key":         {"Secret/x", "data.b", frozen("a: x"), frozen("a: x, b: z"), true},
		"a dropped key":        {"Secret/x", "data.b", frozen("a: x, b: z"), frozen("a: x"), true},
		"a key dropped within": {"Secret/x", "data", frozen("a: x, b: z"), frozen("a: x"), true},
		"a mutable field":      {"ConfigMap/x", "data", object("ConfigMap/x", "data: {a: x, b: z}"), object("ConfigMap/x", "data: {a: x}"), true},
		"a service's address":  {"Service/x", "spec.clusterIP", service("x"), headless, true},
		"a claim template":     {"StatefulSet/x", "spec.volumeClaimTemplates", statefulSet("x"), strings.ReplaceAll(statefulSet("x"), "1Gi", "2Gi"), true},
		"another field":        {"ConfigMap/x", "data.absent", configMap("x", "1"), configMap("x", "2"), false},
		"the server's own":     {"Service/x", "spec.clusterIP", service("x"), service("x"), false},
		"defaults and typos": {
			"Deployment/x", "spec.template", deployment("x", 0, webContainer+", typo: 1"), deployment("x", 1, webContainer+", typo: 1"), false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			update := rule("resource-update", "resourceNames: [x]", "strategy: {recreateFields: ["+test.path+"]}")
			r := w.app("shop", update).deploy(test.before)
			uid := w.field(test.id, pathUID)
			r.next(update).deploy(test.after)
			if recreated := w.field(test.id, pathUID) != uid; recreated != test.recreated {
				t.Errorf("recreated is %t", recreated)
			}
			w.expect(test.id, "metadata labels app.oam.dev/appRevision", "shop-v2")
		})
	}
}

func TestRecreationWaitsForTheDeletion(t *testing.T) {
	w := newWorld(t)
	update := rule("resource-update", "resourceNames: [x]", "strategy: {recreateFields: [data]}")
	r := w.app("shop").deploy(withMetadata(configMap("x", "1"), "finalizers: [example.test/hold]")).next(update)
	w.expectWait(r.try(configMap("x", "2")), true)
	w.patch("ConfigMap/x", "metadata: {finalizers: null}")
	r.deploy(configMap("x", "2"))
	w.expect("ConfigMap/x", "data key", "2")
}

func TestRecreationDeletesNothingIfItsSuccessorCannotBeChecked(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(configMap("x", "1")).next(rule("resource-update", "resourceNames: [x]", "strategy: {recreateFields: [data]}"))
	w.expectRefusal(r.try(object("ConfigMap/x", "data: {'bad key': '2'}")), "data[bad key]")
	w.wire.Intercept(func(line string, send func() (*http.Response, error)) (*http.Response, error) {
		if line == "TRY configmaps" {
			return nil, errCut
		}
		return send()
	})
	w.expectError(r.try(configMap("x", "2")), errCut.Error())
	w.expectNoRequest("DELETE")
}
