package clusters_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
)

func TestStatusUpdateKeepsEverythingElseAndWhoManagesIt(t *testing.T) {
	f := newFixture(t)
	app := &unstructured.Unstructured{}
	f.must(app.UnmarshalJSON([]byte(`{"apiVersion": "core.oam.dev/v1beta1", "kind": "Application",
		"metadata": {"name": "shop", "labels": {"a": "b"}, "annotations": {"c": "d"}, "finalizers": ["example.test/hold"]},
		"spec": {"components": [{"name": "web", "type": "webservice", "properties": {"big": 9007199254740993}}]}}`)))
	app.SetNamespace(f.namespace)
	f.must(server.Other.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(app)))
	before := f.object(f.Get(t.Context(), clusters.RefOf(app)))

	after := f.object(f.UpdateStatus(t.Context(), before, v1beta1.ApplicationStatus{Phase: v1beta1.PhaseRunning}))
	var decoded v1beta1.Application
	if f.must(after.Decode(&decoded)); decoded.Status.Phase != v1beta1.PhaseRunning || string(decoded.Spec.Components[0].Properties.Raw) != `{"big":9007199254740993}` ||
		decoded.Generation != 1 || decoded.Labels["a"] != "b" || decoded.Annotations["c"] != "d" || len(decoded.Finalizers) != 1 {
		t.Errorf("got %+v", decoded)
	}
	text, err := f.GetJSON(t.Context(), after.Ref())
	f.must(err)
	stored := &unstructured.Unstructured{}
	f.must(stored.UnmarshalJSON(text))
	theirs := slices.DeleteFunc(stored.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == clusters.FieldManager })
	if len(theirs) != 1 || !reflect.DeepEqual(theirs, app.GetManagedFields()) {
		t.Errorf("the managed fields changed from %v to %v", app.GetManagedFields(), theirs)
	}
	if _, err := f.UpdateStatus(t.Context(), before, v1beta1.ApplicationStatus{}); !apierrors.IsConflict(err) {
		t.Errorf("got %v for a write from a stale object", err)
	}
}

func TestChangesToAnObjectThatHasChangedAreRefused(t *testing.T) {
	f := newFixture(t)
	changed, replaced := f.create("changed", "1"), f.create("replaced", "1")
	f.otherPatches("changed", `{"data": {"key": "2"}}`)
	f.otherDeletes("replaced")
	f.otherCreates("replaced", "2")
	for _, stale := range []*clusters.Object{changed, replaced} {
		_, deleteErr := f.Delete(t.Context(), stale)
		_, patchErr := f.PatchMetadata(t.Context(), stale, clusters.MetadataPatch{Labels: map[string]*string{"test": nil}})
		if !apierrors.IsConflict(deleteErr) || !apierrors.IsConflict(patchErr) {
			t.Errorf("%s: got %v and %v", stale.Name, deleteErr, patchErr)
		}
	}
}

func TestDeletionThatAFinalizerHoldsEndsWithIt(t *testing.T) {
	f := newFixture(t)
	mirror := f.mirror(clusters.MirrorOptions{})
	f.freeze()
	held := f.object(f.PatchMetadata(t.Context(), f.create("x", "1"), clusters.MetadataPatch{Finalizers: &[]string{"example.test/a", "example.test/b"}}))
	if gone, err := f.Delete(t.Context(), held); gone || err != nil || mirror.Get(f.namespace, "x").DeletionTimestamp == nil {
		t.Fatalf("got %t, %v", gone, err)
	}
	held = f.object(f.RemoveFinalizers(t.Context(), mirror.Get(f.namespace, "x"), "example.test/a"))
	f.expectValue(held, "1")
	f.expectValue(f.object(f.RemoveFinalizers(t.Context(), held, "example.test/b")), "none")
	f.expectValue(mirror.Get(f.namespace, "x"), "none")
}

func TestRequestWithNoNameNeverReachesTheCollection(t *testing.T) {
	f := newFixture(t)
	nameless := *f.create("x", "1")
	nameless.Name = ""
	f.wire.Take()
	_, deleteErr := f.Delete(t.Context(), &nameless)
	_, getErr := f.Get(t.Context(), nameless.Ref())
	if sent := f.wire.Take(); deleteErr == nil || getErr == nil || len(sent) > 0 {
		t.Errorf("got %v and %v, and sent %v", deleteErr, getErr, sent)
	}
}

func TestDryRunsChangeNothing(t *testing.T) {
	f := newFixture(t)
	mirror := f.mirror(clusters.MirrorOptions{})
	f.create("x", "1")
	f.expectValue(f.object(f.TryPatch(t.Context(), f.ref("x"), types.MergePatchType, json.RawMessage(`{"data": {"key": "2"}}`))), "2")
	f.must(f.CheckCreate(t.Context(), f.ref("x"), f.configMap("x", "3")))
	f.must(f.CheckCreate(t.Context(), f.ref("y"), f.configMap("y", "3")))
	if err := f.CheckCreate(t.Context(), f.ref("Bad"), f.configMap("Bad", "3")); !apierrors.IsInvalid(err) {
		t.Errorf("got %v for an invalid name", err)
	}
	f.expectHeard()
	f.expectValue(mirror.Get(f.namespace, "x"), "1")
}

func TestWriteIsFinishedOnceSentAndNotStartedOnceCancelled(t *testing.T) {
	f := newFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	f.wire.Intercept(func(_ string, send func() (*http.Response, error)) (*http.Response, error) {
		cancel()
		return send()
	})
	f.expectValue(f.object(f.Create(ctx, f.ref("x"), f.configMap("x", "1"))), "1")
	if _, err := f.Create(ctx, f.ref("y"), f.configMap("y", "1")); !errors.Is(err, context.Canceled) || len(f.wire.Take()) != 1 {
		t.Errorf("got %v", err)
	}
}

func TestListAndMirrorReadEveryPage(t *testing.T) {
	f := newFixture(t)
	const total = 501
	var creations errgroup.Group
	for i := range total {
		creations.Go(func() error {
			_, err := f.Create(t.Context(), f.ref(fmt.Sprint(i)), f.configMap(fmt.Sprint(i), "1"))
			return err
		})
	}
	f.must(creations.Wait())
	listed, err := f.List(t.Context(), clusters.Query{Kind: configMapKind, Namespace: f.namespace, Labels: "test"})
	if mirrored := f.mirror(clusters.MirrorOptions{}).All(); err != nil || len(listed) != total || len(mirrored) != total {
		t.Errorf("listed %d and mirrored %d of %d: %v", len(listed), len(mirrored), total, err)
	}
}

func TestKindsAndVersions(t *testing.T) {
	f := newFixture(t)
	old := schema.GroupVersionKind{Group: "batch", Version: "v1beta1", Kind: "CronJob"}
	if served, err := f.Served(old); err != nil || served.Version != "v1" {
		t.Errorf("got %v, %v for a version that is no longer served", served, err)
	}
	for _, kind := range []schema.GroupVersionKind{old, {Group: "authentication.k8s.io", Version: "v1", Kind: "TokenReview"}} {
		f.expectValue(f.object(f.Find(t.Context(), clusters.Ref{Kind: kind, Name: "x"})), "none")
	}
	if info, err := f.Version(t.Context()); err != nil || info.Major != "1" {
		t.Errorf("got %v, %v", info, err)
	}
}
