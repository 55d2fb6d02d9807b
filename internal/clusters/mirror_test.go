package clusters_test

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

func TestMirrorFollowsOthers(t *testing.T) {
	f := newFixture(t)
	f.otherCreates("listed", "1")
	mirror := f.mirror(clusters.MirrorOptions{})
	f.expectValue(mirror.Get(f.namespace, "listed"), "1")
	f.otherCreates("watched", "1")
	f.otherPatches("watched", `{"data": {"key": "2"}}`)
	f.otherDeletes("listed")
	f.expectHeard("listed: none -> 1", "watched: none -> 1", "watched: 1 -> 2", "listed: 1 -> none")
	if all := mirror.All(); len(all) != 1 || all[0].Kind != "ConfigMap" || valueOf(all[0]) != "2" {
		t.Errorf("got %v", all)
	}
}

func TestMirrorIsNeverBehindOurOwnWrites(t *testing.T) {
	f := newFixture(t)
	mirror := f.mirror(clusters.MirrorOptions{})
	thaw := f.freeze()
	f.create("x", "1")
	updated := f.object(f.Update(t.Context(), f.ref("x"), f.configMap("x", "2")))
	f.expectValue(mirror.Get(f.namespace, "x"), "2")
	if gone, err := f.Delete(t.Context(), updated); !gone || err != nil {
		t.Fatalf("got %t, %v", gone, err)
	}
	f.expectValue(mirror.Get(f.namespace, "x"), "none")
	f.create("x", "3")
	f.expectValue(mirror.Get(f.namespace, "x"), "3")
	thaw()
	f.expectHeard()
	f.expectValue(mirror.Get(f.namespace, "x"), "3")
}

func TestEchoThatOvertakesItsReplyIsNotAnnounced(t *testing.T) {
	f := newFixture(t)
	mirror := f.mirror(clusters.MirrorOptions{})
	awaitValue := func(want string) {
		sandboxtest.Eventually(t, func() error {
			if got := valueOf(mirror.Get(f.namespace, "x")); got != want {
				return fmt.Errorf("the mirror holds %q", got)
			}
			return nil
		})
	}
	f.wire.Intercept(func(_ string, send func() (*http.Response, error)) (*http.Response, error) {
		response, err := send()
		f.otherPatches("x", `{"data": {"key": "theirs"}}`)
		awaitValue("theirs")
		return response, err
	})
	f.create("x", "ours")
	f.expectHeard("x: ours -> theirs")
	f.expectValue(mirror.Get(f.namespace, "x"), "theirs")

	// With no reply, there is no telling that it was ours.
	f.wire.Intercept(func(_ string, send func() (*http.Response, error)) (*http.Response, error) {
		if response, err := send(); err == nil {
			_ = response.Body.Close()
		}
		awaitValue("lost")
		return nil, errors.New("the reply is lost")
	})
	if _, err := f.Update(t.Context(), f.ref("x"), f.configMap("x", "lost")); err == nil {
		t.Error("the write did not fail")
	}
	f.expectHeard("x: theirs -> lost")
}

func TestLateReplyDoesNotBringADeletedObjectBack(t *testing.T) {
	f := newFixture(t)
	mirror := f.mirror(clusters.MirrorOptions{})
	f.create("x", "1")
	f.wire.Intercept(func(_ string, send func() (*http.Response, error)) (*http.Response, error) {
		response, err := send()
		f.otherDeletes("x")
		f.expectHeard("x: 1 -> none")
		return response, err
	})
	f.object(f.Get(t.Context(), f.ref("x")))
	f.expectValue(mirror.Get(f.namespace, "x"), "none")
}

func TestReadsBringAStaleMirrorUpToDate(t *testing.T) {
	f := newFixture(t)
	mirror := f.mirror(clusters.MirrorOptions{})
	thaw := f.freeze()
	f.create("changed", "1")
	f.create("deleted", "1")
	f.otherPatches("changed", `{"data": {"key": "2"}}`)
	f.otherDeletes("deleted")
	for name, want := range map[string]string{"changed": "2", "deleted": "none"} {
		f.expectValue(f.object(f.Find(t.Context(), f.ref(name))), want)
		f.expectValue(mirror.Get(f.namespace, name), want)
	}
	thaw()
	f.expectHeard("changed: 1 -> 2", "deleted: 1 -> none")
}

func TestObjectThatLosesItsLabelsLeavesTheMirror(t *testing.T) {
	f := newFixture(t)
	mirror := f.mirror(clusters.MirrorOptions{})
	thaw := f.freeze()
	f.create("x", "1")
	f.otherPatches("x", `{"metadata": {"labels": null}}`)
	f.otherPatches("x", `{"data": {"key": "2"}}`)
	f.object(f.Get(t.Context(), f.ref("x"))) // newer than the last that the watch will say of it
	thaw()
	f.expectHeard("x: 1 -> 2", "x: 1 -> none")
	f.object(f.Get(t.Context(), f.ref("x")))
	f.expectValue(mirror.Get(f.namespace, "x"), "none")
}

func TestOwnedFollowsAChangeOfOwner(t *testing.T) {
	f := newFixture(t)
	mirror := f.mirror(clusters.MirrorOptions{OwnerOf: func(object *clusters.Object) types.NamespacedName {
		return types.NamespacedName{Name: valueOf(object)}
	}})
	f.create("x", "a")
	f.create("y", "a")
	f.object(f.Update(t.Context(), f.ref("y"), f.configMap("y", "b")))
	for owner, want := range map[string]string{"a": "x", "b": "y"} {
		if owned := mirror.Owned(types.NamespacedName{Name: owner}); len(owned) != 1 || owned[0].Name != want {
			t.Errorf("%s owns %v", owner, owned)
		}
	}
}

func TestMetadataOnlyMirrorHoldsNoContent(t *testing.T) {
	f := newFixture(t)
	f.otherCreates("listed", "1")
	mirror := f.mirror(clusters.MirrorOptions{MetadataOnly: true})
	f.otherCreates("watched", "1")
	f.create("written", "1")
	sandboxtest.Eventually(t, func() error {
		if all := mirror.All(); len(all) != 3 {
			return fmt.Errorf("the mirror holds %d objects", len(all))
		}
		return nil
	})
	for _, object := range mirror.All() {
		if object.Kind != "ConfigMap" || object.Labels["test"] == "" || len(object.Content()) > 0 {
			t.Errorf("got %+v", object)
		}
	}
}

func TestMirrorThatCannotListSaysSo(t *testing.T) {
	f := newFixture(t)
	mirror := f.Mirror(t.Context(), clusters.MirrorOptions{Kind: schema.GroupVersionKind{Group: "example.test", Version: "v1", Kind: "Unknown"}})
	if <-mirror.Tried(); mirror.IsSynced() {
		t.Error("it claims to hold a full list")
	}
}
