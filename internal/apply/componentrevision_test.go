package apply_test

import (
	"strings"
	"testing"
)

func TestComponentRevisionsAreTrackedPrunedAndDeleted(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop")
	for _, name := range []string{"web-v1", "web-v2", "web-v3", "web-v1"} {
		revision := "{apiVersion: apps/v1, kind: ControllerRevision, revision: 1, data: {}, metadata: {name: " + name + "}}"
		r = r.next()
		w.must(r.KeepComponentRevision(t.Context(), "web", r.manifests(revision)[0]))
		r.deploy(strings.Replace(configMap("web", "1"), "labels: {", "labels: {app.oam.dev/revision: "+name+", ", 1))
	}
	w.must(r.PruneComponentRevisions(t.Context(), 1))
	w.expectKept("ResourceTracker/shop-comp-rev-"+w.namespace, "ControllerRevision/web-v1", "ControllerRevision/web-v3")
	w.expectGone("ControllerRevision/web-v2")
	r.dismantle(false)
	w.expectGone("ControllerRevision/web-v1", "ControllerRevision/web-v3")
}
