package apply_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
)

const shareX = "{type: shared-resource, properties: {rules: [{selector: {resourceNames: [x]}}]}}"

func (w *world) expectSharers(id string, apps ...string) {
	w.t.Helper()
	w.expect(id, pathSharedBy, w.namespace+"/"+strings.Join(apps, ","+w.namespace+"/"))
}

func TestJoiningChangesOnlyTheListOfSharers(t *testing.T) {
	w := newWorld(t)
	w.app("first", shareX).deploy(configMap("x", "first"))
	before := w.get("ConfigMap/x")
	second := w.app("second", shareX).deploy(configMap("x", "second"))
	w.expectSharers("ConfigMap/x", "first", "second")
	after := w.get("ConfigMap/x")
	after.SetAnnotations(before.GetAnnotations())
	after.SetResourceVersion(before.GetResourceVersion())
	if after.SetManagedFields(before.GetManagedFields()); !reflect.DeepEqual(before, after) {
		t.Errorf("joining changed\n%v\nto\n%v", before, after)
	}

	second = second.restarted().apply(configMap("x", "second"))
	second.keep()
	w.expectRequests()
}

func TestOwnerOfASharedPodAppliesItAgain(t *testing.T) {
	w := newWorld(t)
	pod := func(image string) string {
		return object("Pod/x", "spec: {containers: [{name: main, image: "+image+"}]}")
	}
	first := w.app("first", shareX).deploy(pod("a"))
	w.app("second", shareX).deploy(pod("a"))
	first.next(shareX).deploy(pod("a")).next(shareX).deploy(pod("b"))
	w.expect("Pod/x", "spec containers 0 image", "b")
	w.expectSharers("Pod/x", "first", "second")
}

func TestConcurrentJoinersAreAllListed(t *testing.T) {
	w := newWorld(t)
	var runs []*run
	var want []string
	for i := range 6 {
		process := w.twin(w.namespace)
		process.freeze()
		runs, want = append(runs, process.app(fmt.Sprint("app", i), shareX)), append(want, fmt.Sprint(w.namespace, "/app", i))
	}
	atOnce := func(runs []*run, do func(*run) error) {
		var calls sync.WaitGroup
		for _, r := range runs {
			calls.Go(func() {
				if err := do(r); err != nil {
					t.Error(err)
				}
			})
		}
		calls.Wait()
	}
	atOnce(runs, func(r *run) error { return r.try(configMap("x", r.owner.Name)) })
	sharers := strings.Split(w.field("ConfigMap/x", pathSharedBy), ",")
	_, owner, _ := strings.Cut(sharers[0], "/")
	if slices.Sort(sharers); !slices.Equal(sharers, want) {
		t.Errorf("got the sharers %q", sharers)
	}
	w.expect("ConfigMap/x", "data key", owner)

	atOnce(runs[1:], func(r *run) error {
		_, err := r.Dismantle(t.Context(), false)
		return err
	})
	w.expectSharers("ConfigMap/x", "app0")
	w.expect("ConfigMap/x", pathOwner, "app0")
}

func TestJoinerThatComesJustBeforeDeletionSavesTheObject(t *testing.T) {
	w := newWorld(t)
	first, second := w.app("first", shareX).deploy(configMap("x", "1")), w.twin(w.namespace).app("second", shareX)
	w.before("DELETE configmaps/x", func() { second.deploy(configMap("x", "2")) })
	first.dismantle(false)
	w.expect("ConfigMap/x", pathOwner, "second")
}

func TestSharedObjectOutlivesItsFirstOwnerAndGoesWithTheLast(t *testing.T) {
	w := newWorld(t)
	first := w.app("first", shareX).deploy(object("ConfigMap/x", "data: {first: '1'}"))
	second := w.app("second", shareX).deploy(object("ConfigMap/x", "data: {second: '2'}"))
	third := w.app("third", shareX).deploy(object("ConfigMap/x", "data: {third: '3'}"))
	second.keep()
	uid := w.field("ConfigMap/x", pathUID)

	first.dismantle(false)
	w.awaitHeard("second: ConfigMap/x")
	second.keep()
	w.expect("ConfigMap/x", pathOwner, "second")
	w.expect("ConfigMap/x", "data", "map[second:2]")

	w.must(third.Delete(t.Context(), w.ref("ConfigMap/x")))
	w.expectSharers("ConfigMap/x", "second")
	w.expect("ConfigMap/x", pathUID, uid)
	second.next().deploy(configMap("other", "1"))
	w.expectGone("ConfigMap/x")
}

func TestOwnerThatDropsItsRuleKeepsTheListWhileOthersAreOnIt(t *testing.T) {
	w := newWorld(t)
	first := w.app("first", shareX).deploy(configMap("x", "1"))
	second := w.app("second", shareX).deploy(configMap("x", "1"))
	first = first.next().deploy(configMap("x", "2"))
	w.expectSharers("ConfigMap/x", "first", "second")
	second.dismantle(false)
	first.next().deploy(configMap("x", "3"))
	w.expect("ConfigMap/x", pathSharedBy, "")
}

func TestSharingNeedsARuleOnBothSides(t *testing.T) {
	w := newWorld(t)
	first := w.app("first").deploy(configMap("x", "1"))
	w.expectError(w.app("second", shareX).try(configMap("x", "2")), "both need a shared-resource policy")
	first.next(shareX).deploy(configMap("x", "1"))
	w.expectError(w.app("third").try(configMap("x", "3")), "both need a shared-resource policy")
	w.expectSharers("ConfigMap/x", "first")
}

func TestOwnerlessObjectIsSharedOnlyOnceTakenOver(t *testing.T) {
	w := newWorld(t)
	w.create(configMap("x", "theirs"))
	r := w.app("shop", shareX)
	w.expectError(r.try(configMap("x", "1")), "belongs to no Application")
	r.next(shareX, rule("take-over", "resourceNames: [x]", "")).deploy(configMap("x", "1"))
	w.expectSharers("ConfigMap/x", "shop")
}

func TestBareNameOnTheListMeansTheDefaultNamespace(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop", shareX).deploy(configMap("x", "1"))
	w.patch("ConfigMap/x", "metadata: {annotations: {app.oam.dev/shared-by: '"+w.namespace+"/shop,old'}}")
	r.dismantle(false)
	w.expect("ConfigMap/x", pathOwner, "old")
	w.expect("ConfigMap/x", "metadata labels app.oam.dev/namespace", "default")
}

func TestSharedObjectIsNotRecreated(t *testing.T) {
	w := newWorld(t)
	first := w.app("first", shareX).deploy(configMap("x", "1"))
	w.app("second", shareX).deploy(configMap("x", "1"))
	first = first.next(shareX, rule("resource-update", "resourceNames: [x]", "strategy: {recreateFields: [data]}"))
	w.expectError(first.try(configMap("x", "2")), "other Applications share it")
	w.expectNoRequest("DELETE")
}
