package apply_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/api/v1beta1"
)

func TestOldObjectsStayUntilCollectionAndThenGo(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(configMap("kept", "1"), configMap("dropped", "1")).next().apply(configMap("kept", "2"))
	r.keep()
	w.expectKept("ConfigMap/dropped")
	r.restarted().collect()
	w.expectGone("ConfigMap/dropped")
	w.expect("ConfigMap/kept", "data key", "2")
	r.expectTrackers("2: kept")
}

func TestRevertedEditDeletesNothing(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(deployment("web", 0, "image: web"), claim("data"))
	uids := []string{w.field("Deployment/web", pathUID), w.field("Claim/data", pathUID)}
	r.owner.Generation += 2
	r = r.restarted()
	w.must(r.Renumber(t.Context(), r.owner.Generation))
	r.collect()
	r.keep()
	w.expectNoRequest("DELETE")
	w.expect("Deployment/web", pathUID, uids[0])
	w.expect("Claim/data", pathUID, uids[1])
	r.expectTrackers("3: data web")
}

func TestEmptyFailedOrUnfinishedRunCollectsNothing(t *testing.T) {
	for name, act := range map[string]func(*run){
		"empty":      func(r *run) { r.apply() },
		"failed":     func(r *run) { r.w.expectRefusal(r.try(deployment("bad", 0, "")), "image") },
		"unfinished": func(r *run) { r.forecast(r.components(1)) },
		"only a policy's object": func(r *run) {
			_, err := r.Apply(r.w.t.Context(), v1beta1.CreatorPolicy, r.manifests(configMap("policy", "1")))
			r.w.must(err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			r := w.app("shop").deploy(configMap("x", "1")).next()
			act(r)
			r.collect()
			w.expectNoRequest("DELETE")
			w.expectWarning("applied no objects")
			r.dismantle(false)
			w.expectGone("ConfigMap/x")
		})
	}
}

func TestFailedRunThatCollectsSparesWhatItDidNotReach(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(configMap("first", "1"), configMap("later", "1"), configMap("dropped", "1")).next()
	r.Forecast(v1beta1.DeployedComponent{Name: "later"}, r.manifests(configMap("later", "2")))
	r.deploy(configMap("first", "2")).keep()
	w.expect("ConfigMap/later", "data key", "1")
	w.expectGone("ConfigMap/dropped")
}

func TestOvertakenRunNeitherCollectsNorApplies(t *testing.T) {
	w := newWorld(t)
	old := w.app("shop").deploy(configMap("a", "1"))
	old.next().apply(configMap("b", "1"))
	old.collect()
	w.expectError(old.try(configMap("c", "1")), "overtaken")
	w.expectNoRequest("DELETE")
	old.expectTrackers("1: a", "2: b")
}

func TestStaleCacheNeverDeletes(t *testing.T) {
	for name, change := range map[string]func(*world){
		"an object replaced by someone else's": func(w *world) { w.remove("ConfigMap/x"); w.create(configMap("x", "theirs")) },
		"an object given to another":           func(w *world) { w.patch("ConfigMap/x", "metadata: {labels: {app.oam.dev/name: other}}") },
		"an object that has been let go":       func(w *world) { w.patch("ConfigMap/x", "metadata: {labels: null}") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.freeze()
			r := w.app("shop").deploy(configMap("x", "1"))
			change(w)
			version := w.field("ConfigMap/x", pathVersion)
			r.next().deploy(configMap("new", "1")).expectTrackers("2: new")
			w.expect("ConfigMap/x", pathVersion, version)
		})
	}
}

func TestObjectThatTheCacheHasNotSeenIsStillCollected(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(configMap("a", "1"))
	w.freeze()
	w.loseReplies("PATCH")
	w.expectError(r.try(configMap("unseen", "1")), errCut.Error())
	w.wire.Intercept(nil)
	r.dismantle(false)
	w.expectGone("ConfigMap/unseen")
}

func TestFailedCleanupKeepsItsTrackerAndSparesLaterVersions(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(configMap("stuck", "1"), configMap("easy", "1"))
	w.cut("DELETE configmaps/stuck")
	for range 2 {
		r = r.next().apply(configMap("new", "1"))
		_, err := r.Collect(t.Context())
		w.expectError(err, "ConfigMap "+w.namespace+"/stuck", errCut.Error())
	}
	w.expectGone("ConfigMap/easy")
	r.expectTrackers("1: easy stuck", "3: new")
	w.wire.Intercept(nil)
	r.collect()
	w.expectGone("ConfigMap/stuck")
	w.expectKept("ConfigMap/new")
}

func TestDeletionWaitsForFinalizersAndNamesTheObject(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(withMetadata(configMap("x", "1"), "finalizers: [example.test/hold]"))
	for range 2 {
		if pending, err := r.Dismantle(t.Context(), false); err != nil || pending != "ConfigMap "+w.namespace+"/x" {
			t.Fatalf("got %q, %v", pending, err)
		}
	}
	r.expectTrackers("1: x")
	w.patch("ConfigMap/x", "metadata: {finalizers: null}")
	w.awaitHeard("shop: ConfigMap/x")
	r.dismantle(false)
}

func TestOrphanDeletionReleasesEverything(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop", rule("garbage-collect", "resourceNames: [root]", "strategy: onAppDelete"))
	r = r.deploy(configMap("old", "1"), configMap("root", "1")).next().apply(deployment("web", 1, "image: web"))
	w.wire.Take()
	r.dismantle(true)
	w.expectReleased("ConfigMap/old", "ConfigMap/root", "Deployment/web")
	w.await("Deployment/web", "status readyReplicas", "1")
}

func TestDeletionCopesWithARemovedTracker(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(configMap("x", "1"))
	w.patch("ResourceTracker/shop-v1-"+w.namespace, "metadata: {finalizers: null}")
	w.remove("ResourceTracker/shop-v1-" + w.namespace)
	r.restarted().dismantle(false)
	w.expectGone("ConfigMap/x")
}

func TestRestoredApplicationInheritsTheOldTrackers(t *testing.T) {
	w := newWorld(t)
	w.app("shop").next().next().deploy(configMap("kept", "1"), configMap("dropped", "1"))
	w.remove("Application/shop")
	w.app("shop").deploy(configMap("kept", "2")).expectTrackers("1: kept")
	w.expectGone("ConfigMap/dropped")
}

func TestGarbageCollectRulesSetLifetimes(t *testing.T) {
	w := newWorld(t)
	policies := []string{
		rule("garbage-collect", "resourceNames: [update]", "strategy: onAppUpdate, propagation: cascading"),
		rule("garbage-collect", "resourceNames: [delete]", "strategy: onAppDelete"),
		rule("garbage-collect", "resourceNames: [never]", "strategy: never"),
		rule("garbage-collect", "resourceNames: [orphan]", "propagation: orphan"),
	}
	r := w.app("shop", policies...).deploy(configMap("update", "1"), configMap("delete", "1"), configMap("never", "1"), configMap("orphan", "1"))
	r = r.next().deploy(configMap("new", "1")) // the rules have gone with the objects
	w.expectGone("ConfigMap/update")
	w.expectReleased("ConfigMap/orphan")
	w.expect("ConfigMap/delete", pathOwner, "shop")
	r.expectTrackers("2: new", "root: delete never")
	r.dismantle(false)
	w.expectGone("ConfigMap/delete")
	w.expectReleased("ConfigMap/never")
}

func TestRuleThatComesAsItsObjectIsDroppedStillHolds(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(claim("delete"), configMap("never", "1"))
	r = r.next(rule("garbage-collect", "resourceNames: [delete]", "strategy: onAppDelete"), rule("garbage-collect", "resourceNames: [never]", "strategy: never"))
	r.deploy(configMap("new", "1")).expectTrackers("2: new", "root: delete")
	w.expectKept("Claim/delete", "ConfigMap/never")
	r.dismantle(false)
	w.expectGone("Claim/delete")
}

func TestObjectInTheRootTrackerIsUpdatedAndLeavesItWithItsRule(t *testing.T) {
	w := newWorld(t)
	never := rule("garbage-collect", "resourceNames: [x]", "strategy: never")
	r := w.app("shop", never).deploy(configMap("x", "1"), configMap("dropped", "1")).next(never).deploy(configMap("x", "2"))
	w.expect("ConfigMap/x", "data key", "2")
	w.expectGone("ConfigMap/dropped")
	r = r.next().deploy(configMap("x", "3"))
	r.expectTrackers("3: x", "root:")
	r.dismantle(false)
	w.expectGone("ConfigMap/x")
}

func TestLegacyObjectsStayUntilSupersededOrGone(t *testing.T) {
	w := newWorld(t)
	const legacy = "{type: garbage-collect, properties: {keepLegacyResource: true}}"
	r := w.app("shop", legacy).deploy(configMap("a", "1"))
	r = r.next(legacy).deploy(configMap("b", "1"))
	r = r.next(legacy).deploy(configMap("c", "1"))
	r = r.next(legacy).deploy(configMap("c", "2"))
	r.expectTrackers("1: a", "2: b", "4: c")
	w.remove("ConfigMap/a")
	r.sees("ConfigMap/a")
	r.collect()
	r.expectTrackers("2: b", "4: c")
	r.dismantle(false)
	w.expectGone("ConfigMap/b", "ConfigMap/c")
}

func TestDependantsGoFirstByTheGraphOfTheirOwnVersion(t *testing.T) {
	w := newWorld(t)
	const ordered = "{type: garbage-collect, properties: {order: dependency}}"
	r := w.app("shop", ordered)
	r.NoteComponent(v1beta1.DeployedComponent{Name: "web", Needs: []string{"api"}})
	r.NoteComponent(v1beta1.DeployedComponent{Name: "api", Needs: []string{"db"}})
	r = r.deploy(configMap("db", "1"), configMap("web", "1"), configMap("api", "1")).next(ordered).apply(configMap("new", "1")).restarted()
	r.collect()
	var deleted []string
	for _, request := range w.wire.Take() {
		if name, ok := strings.CutPrefix(request.Line, "DELETE configmaps/"); ok {
			deleted = append(deleted, name)
		}
	}
	if !slices.Equal(deleted, []string{"web", "api", "db"}) {
		t.Errorf("deleted in the order %q", deleted)
	}
}

func TestNamespaceOrDefinitionStaysWhileItHoldsWhatIsKept(t *testing.T) {
	w := newWorld(t)
	wanted, retained, group := w.namespace+"-wanted", w.namespace+"-retained", w.namespace+".test"
	widget := strings.Replace(object("Widget/w", ""), "example.test", group, 1)
	never := rule("garbage-collect", "resourceNames: [never]", "strategy: never")
	staying := []string{widget, configMap(wanted+"/x", "1"), object("Namespace/"+retained, ""), configMap(retained+"/never", "1")}
	r := w.app("shop", never).deploy(append(staying, object("Namespace/"+wanted, ""), widgetDefinition(group))...)
	r = r.next(never).deploy(staying...)
	w.expectReleased("Namespace/"+wanted, "CustomResourceDefinition/widgets."+group)
	w.expectError(r.Delete(t.Context(), w.ref("Namespace/"+retained)), "forbidden")
	r.dismantle(false)
	w.expectReleased("Namespace/"+retained, "ConfigMap/"+retained+"/never")
}

func TestObjectThatAStepDeletedStaysDeletedUntilAppliedAgain(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(configMap("x", "1"), configMap("absent", "1"))
	applied := r.Applied()
	w.remove("ConfigMap/absent")
	r.sees("ConfigMap/absent")
	w.must(r.Delete(t.Context(), w.ref("ConfigMap/x")))
	w.expectError(r.Delete(t.Context(), w.ref("ConfigMap/absent")), "not found")
	if r.HasApplied(w.ref("ConfigMap/x")) {
		t.Error("a deleted object counts as applied")
	}

	w.restart()
	r = w.open(r.owner, applied) // the status from before the step
	r.keep()
	w.expectGone("ConfigMap/x", "ConfigMap/absent")
	w.create(configMap("absent", "theirs"))
	r.apply(configMap("x", "1"))
	w.remove("ConfigMap/x")
	r.keep("ConfigMap/x")
	w.expectKept("ConfigMap/x", "ConfigMap/absent")
}

func TestStepCannotDeleteWhatIsRetained(t *testing.T) {
	w := newWorld(t)
	w.app("other", shareX).deploy(configMap("x", "1"))
	w.create(configMap("loose", "1"))
	r := w.app("shop", rule("garbage-collect", "resourceNames: [never]", "strategy: never")).deploy(claim("data"), configMap("never", "1"))
	for _, id := range []string{"Claim/data", "ConfigMap/never", "ConfigMap/x"} {
		w.expectError(r.Delete(t.Context(), w.ref(id)), "forbidden")
		w.expectKept(id)
	}
	w.must(r.Delete(t.Context(), w.ref("ConfigMap/loose")))
	w.expectGone("ConfigMap/loose")
}
