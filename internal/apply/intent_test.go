package apply_test

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/lateen-dev/lateen/internal/apply"
)

func (r *run) intend(ids ...string) *run {
	objects := make([]corev1.ObjectReference, len(ids))
	for i, id := range ids {
		objects[i] = apply.ResourceOf(r.w.ref(id)).ObjectReference
	}
	r.Intend(objects)
	return r
}

func TestIntendedObjectsShareTwoTrackerWrites(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").intend("ConfigMap/a", "ConfigMap/b", "ConfigMap/c")
	for _, name := range []string{"a", "b", "c"} {
		w.must(r.try(configMap(name, "1")))
	}
	w.expectRequests("POST resourcetrackers", "PATCH configmaps/a", "PATCH configmaps/b", "PATCH configmaps/c")
	w.must(r.Flush(t.Context()))
	w.expectRequests("PUT " + r.tracker())
	r.expectTrackers("1: a b c")
	if left := r.trackers()[0].Spec.Intended; len(left) > 0 {
		t.Errorf("still intended: %v", left)
	}

	w.remove("ConfigMap/c")
	r.restarted().keep("ConfigMap/c")
	w.expectKept("ConfigMap/c")
}

func TestAnObjectAppliedOnItsIntentionDoesNotLeakInACrash(t *testing.T) {
	for name, end := range map[string]func(crashed *run){
		"deletion": func(crashed *run) { crashed.dismantle(false) },
		"update":   func(crashed *run) { crashed.next().deploy(configMap("other", "1")).expectTrackers("2: other") },
		"compaction": func(crashed *run) {
			last := crashed.next().apply(configMap("other", "1")).next().apply(configMap("other", "2"))
			last.w.must(last.Compact(last.w.t.Context(), func(string) bool { return false }))
			last.expectTrackers("2: a other", "3: other")
			last.collect()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			r := w.app("shop").intend("ConfigMap/a", "ConfigMap/b")
			w.must(r.try(configMap("a", "1")))
			w.must(r.try(configMap("b", "1")))
			r.expectTrackers("1: a")
			w.restart()
			end(w.open(r.owner, nil))
			w.expectGone("ConfigMap/a", "ConfigMap/b")
		})
	}
}

func TestAnIntentionThatComesToNothingNeitherKeepsNorTakes(t *testing.T) {
	w := newWorld(t)
	w.create(configMap("foreign", "1"))
	retain := rule("garbage-collect", "resourceNames: [retained]", "strategy: never")
	first := w.app("shop", retain).deploy(configMap("dropped", "1"), configMap("retained", "1"))
	second := first.next().intend("ConfigMap/dropped", "ConfigMap/retained", "ConfigMap/foreign").deploy(configMap("new", "1"))
	w.expectGone("ConfigMap/dropped")
	second.dismantle(false)
	w.expectKept("ConfigMap/foreign")
	w.expectReleased("ConfigMap/retained")
}

func TestWhatAnEntryDecidesIsStoredFirstThoughItWasIntended(t *testing.T) {
	for id, manifest := range map[string]string{
		"Job/j":              job("j", "once:never-ready", ""),
		"Secret/s":           object("Secret/s", "stringData: {a: b}"),
		"ConfigMap/retained": configMap("retained", "1"),
		"ConfigMap/orphaned": configMap("orphaned", "1"),
	} {
		t.Run(id, func(t *testing.T) {
			w := newWorld(t)
			policy := `{type: garbage-collect, properties: {rules: [{selector: {resourceNames: [retained]}, strategy: never}, {selector: {resourceNames: [orphaned]}, propagation: orphan}]}}`
			r := w.app("shop", policy).intend(id).apply(configMap("first", "1"))
			w.cut("PUT resourcetrackers")
			if id == "ConfigMap/retained" {
				w.cut("POST resourcetrackers")
			}
			w.expectError(r.try(manifest), errCut.Error())
			w.expectGone(id)
		})
	}
}

func TestIntentionsThatTheServerDropsAreNotReliedOn(t *testing.T) {
	w := newWorld(t)
	w.freeze()
	w.wire.Intercept(func(_ string, send func() (*http.Response, error)) (*http.Response, error) {
		response, err := send()
		if err != nil {
			return nil, err
		}
		body, err := io.ReadAll(response.Body)
		err = errors.Join(err, response.Body.Close())
		response.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(body, []byte(`"intended"`), []byte(`"unknown_"`))))
		return response, err
	})
	r := w.app("shop").intend("ConfigMap/a", "ConfigMap/b")
	w.must(r.try(configMap("a", "1")))
	w.must(r.try(configMap("b", "1")))
	r.expectTrackers("1: a b")
}

func TestIntendedObjectsTooLargeToTrackAreRefusedBeforeTheyAreApplied(t *testing.T) {
	w := newWorld(t)
	var ids []string
	for i := range 10 {
		ids = append(ids, fmt.Sprint("ConfigMap/c", i))
	}
	r := w.app("shop").intend(ids...)
	refused := slices.IndexFunc(ids, func(id string) bool {
		var noise strings.Builder
		for noise.Len() < 300<<10 {
			noise.WriteString(rand.Text())
		}
		err := r.try(object(id, "data: {noise: "+noise.String()+"}"))
		if err != nil {
			w.expectRefusal(err, "too large to track")
		}
		return err != nil
	})
	if refused < 0 {
		t.Fatal("3 MB of noise fitted in a tracker")
	}
	w.expectGone(ids[refused])
	w.must(r.Flush(t.Context()))
	if entries := r.trackers()[0].Spec.ManagedResources; len(entries) != refused {
		t.Errorf("%d objects were applied, and %d have entries", refused, len(entries))
	}
}
