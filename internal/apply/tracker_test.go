package apply_test

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1beta1"
)

// noise is text that compression shrinks by a quarter at most.
func noise(size int) string {
	random := make([]byte, size/4*3)
	_, _ = rand.Read(random) // it never fails
	return base64.StdEncoding.EncodeToString(random)
}

func TestNothingIsCreatedUntilItIsRecorded(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop")
	w.cut("POST resourcetrackers")
	w.expectError(r.try(configMap("x", "1")), "write the ResourceTracker", errCut.Error())
	w.wire.Intercept(nil)
	r.apply(configMap("a", "1"))
	w.cut("PUT resourcetrackers")
	w.expectError(r.try(configMap("z", "1")), errCut.Error())
	w.expectGone("ConfigMap/x", "ConfigMap/z")
}

func TestCrashBetweenRecordAndCreateIsResumed(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop")
	w.cut("PATCH")
	w.expectError(r.try(configMap("x", "1")), errCut.Error())
	r.expectTrackers("1: x")

	r = r.restarted()
	r.keep()
	w.expectGone("ConfigMap/x")
	r.apply(configMap("x", "1"))
	w.expectRequests("PATCH configmaps/x")
}

// loseReplies lets requests land, and fails them all the same.
func (w *world) loseReplies(prefix string) {
	w.wire.Intercept(func(line string, send func() (*http.Response, error)) (*http.Response, error) {
		response, err := send()
		if err == nil && strings.HasPrefix(line, prefix) {
			_ = response.Body.Close()
			return nil, errCut
		}
		return response, err
	})
}

func TestObjectCreatedJustBeforeACrashIsCollected(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop")
	w.loseReplies("PATCH")
	w.expectError(r.try(configMap("x", "1")), errCut.Error())
	w.expectKept("ConfigMap/x")
	r.restarted().dismantle(false)
	w.expectGone("ConfigMap/x")
}

func TestTrackerWriteWhoseReplyIsLostIsNotDoubled(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop")
	w.freeze()
	for name, verb := range []string{"POST", "PUT"} {
		w.loseReplies(verb)
		w.expectError(r.try(configMap(fmt.Sprint(name), "1")), errCut.Error())
		w.wire.Intercept(nil)
		r.apply(configMap(fmt.Sprint(name), "1"))
	}
	r.expectTrackers("1: 0 1")
}

func TestConcurrentStepsAreAllRecorded(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop")
	var steps sync.WaitGroup
	for name := range strings.FieldsSeq("a b c d e f g h i j k l") {
		steps.Go(func() {
			if err := r.try(configMap(name, "1")); err != nil {
				t.Error(err)
			}
		})
	}
	steps.Wait()
	r.expectTrackers("1: a b c d e f g h i j k l")
}

func TestTrackerIsWhatTheVelaCLIExpects(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop", rule("garbage-collect", "resourceNames: [x]", "strategy: never")).deploy(configMap("x", "1"))
	r.expectTrackers("1:", "root: x")
	r.apply(configMap("a", "1"))
	id := "ResourceTracker/shop-v1-" + w.namespace
	w.expect(id, "metadata labels", fmt.Sprintf("map[app.oam.dev/appRevision:shop-v1 app.oam.dev/name:shop app.oam.dev/namespace:%s app.oam.dev/uid:%s]", w.namespace, r.owner.UID))
	w.expect(id, "metadata finalizers", "[resourcetracker.core.oam.dev/finalizer]")
	for path, want := range map[string]string{"apiVersion": "v1", "kind": "ConfigMap", "namespace": w.namespace, "component": "a", "creator": "workflow", "raw data key": "1"} {
		w.expect(id, "spec managedResources 0 "+path, want)
	}
	w.expect("ResourceTracker/shop-"+w.namespace, "spec managedResources 0 skipGC", "true")
}

func TestComponentsSurviveARestart(t *testing.T) {
	w := newWorld(t)
	component := v1beta1.DeployedComponent{Name: "a", Spec: &v1beta1.Component{Name: "a", Properties: &runtime.RawExtension{Raw: []byte(`{"z":1,"a":2}`)}}}
	r := w.app("shop")
	r.NoteComponent(component)
	r = r.deploy(configMap("a", "1")).restarted()
	if stored, err := r.Components(); err != nil || len(stored) != 1 || string(stored[0].Spec.Properties.Raw) != `{"a":2,"z":1}` {
		t.Errorf("got %+v, %v", stored, err)
	}
	r.NoteComponent(component)
	w.must(r.Flush(t.Context()))
	w.expectRequests()
}

func TestSecretBodiesAreNeverInTrackers(t *testing.T) {
	w := newWorld(t)
	secret := func(name, value string) string { return object("Secret/"+name, "stringData: {password: "+value+"}") }
	never := rule("garbage-collect", "resourceNames: [kept]", "strategy: never")
	r := w.app("shop", never).deploy(secret("s", "first-word"), secret("kept", "first-word"))
	r = r.next(never).deploy(secret("s", "second-word"), secret("kept", "second-word"))
	for _, tracker := range r.stored() {
		if text := fmt.Sprint(tracker.Object); strings.Contains(text, "password") || strings.Contains(text, "compression") {
			t.Errorf("a tracker may hold a Secret's body: %s", text)
		}
	}

	r = r.restarted()
	w.remove("Secret/s")
	w.patch("Secret/kept", "stringData: {password: changed}")
	r.keep("Secret/s", "Secret/kept")
	for _, id := range []string{"Secret/s", "Secret/kept"} {
		w.expect(id, "data password", base64.StdEncoding.EncodeToString([]byte("second-word")))
	}

	r.dismantle(false)
	var left corev1.SecretList
	if w.must(server.Other.List(t.Context(), &left, client.InNamespace(w.namespace))); len(left.Items) != 1 {
		t.Errorf("%d Secrets are left, want only the retained one", len(left.Items))
	}
}

func TestCollidingTrackerNamesKeepApplicationsApart(t *testing.T) {
	w := newWorld(t)
	neighbour := w.twin("b-" + w.namespace)
	w.create(object("Namespace/"+neighbour.namespace, ""))
	inRoot := rule("garbage-collect", "resourceNames: [x]", "strategy: onAppDelete")
	neighbour.freeze()

	first := w.app("a-b", inRoot).deploy(configMap("x", "1"))
	second := neighbour.app("a", inRoot).deploy(configMap("x", "2"))
	second.expectTrackers("1:", "root: x")
	first.dismantle(false)
	w.expectGone("ConfigMap/x")
	neighbour.expectKept("ConfigMap/x")
	second.restarted().dismantle(false)
	neighbour.expectGone("ConfigMap/x")
}

func TestPublishVersionsOfOneGenerationFollowEachOther(t *testing.T) {
	w := newWorld(t)
	owner := w.app("shop").owner
	var r *run
	for i, version := range []string{"1.0", "Not a/name", "1.0", "0.9"} {
		owner.PublishVersion, owner.RunKey = version, version
		r = w.open(owner, nil).apply(configMap(fmt.Sprint("c", i), "1"))
	}
	w.expectKept("ResourceTracker/shop-1.0-" + w.namespace)
	r.expectTrackers("1: c0", "1: c1", "1: c2", "1: c3")
	r.restarted().collect()
	r.expectTrackers("1: c3")
	w.expectGone("ConfigMap/c0", "ConfigMap/c1", "ConfigMap/c2")
}

func TestWhatIsTooLargeToTrackIsNotApplied(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").apply(configMap("a", noise(800<<10)), configMap("b", "small"), object("Secret/a", "data: {a: "+noise(600<<10)+"}"))
	w.expectRefusal(r.try(configMap("c", noise(800<<10))), "ConfigMap "+w.namespace+"/c: too large to track")
	w.expectRefusal(r.try(configMap("b", noise(800<<10))), "/b: too large to track")
	w.expectRefusal(r.try(object("Secret/c", "data: {a: "+noise(600<<10)+"}")), "Secret "+w.namespace+"/c: too large to track")
	w.expectGone("ConfigMap/c", "Secret/c")
	w.expect("ConfigMap/b", "data key", "small")
	r.apply(configMap("d", "small")).expectTrackers("1: a a b d")
}

func TestUnreadableTrackerStopsEverything(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(configMap("old", "1")).next().apply(configMap("new", "1"))
	w.patch("ResourceTracker/shop-v2-"+w.namespace, "spec: {compression: {type: zstd, data: AAAA}}")
	r = r.restarted()
	_, err := r.Collect(t.Context())
	w.expectError(err, "decode ResourceTracker shop-v2-")
	_, err = r.Dismantle(t.Context(), false)
	w.expectError(err, "decode ResourceTracker shop-v2-")
	w.expectError(r.try(configMap("more", "1")), "decode ResourceTracker shop-v2-")
	w.expectRequests()
}

func TestFailingUpdatesDoNotPileUpTrackers(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").apply(configMap("a", "1"), job("j", "first", ""))
	r = r.next().apply(configMap("good", "1"), job("j", "second", ""))
	uid := w.field("Job/j", pathUID)
	for _, name := range []string{"b", "c", "d"} {
		r = r.next().apply(configMap(name, "1"))
	}
	w.must(r.Compact(t.Context(), func(revision string) bool { return revision == "shop-v2" || revision == "shop-v5" }))
	r.expectTrackers("2: good j", "4: a b c", "5: d")

	r.next().deploy(job("j", "second", ""))
	w.expect("Job/j", pathUID, uid)
	w.expectGone("ConfigMap/a", "ConfigMap/b", "ConfigMap/c", "ConfigMap/d", "ConfigMap/good")
}
