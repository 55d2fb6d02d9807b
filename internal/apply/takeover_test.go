package apply_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
)

// fromKubeVela leaves objects and a tracker as KubeVela does, and returns the run as Lateen finds it.
func (w *world) fromKubeVela(format v1beta1.CompressionType, foreign []v1beta1.ManagedResource, manifests ...string) *run {
	r := w.app("shop")
	spec := v1beta1.ResourceTrackerSpec{
		Type: v1beta1.TrackerVersioned, ApplicationGeneration: 1, ManagedResources: foreign, Compression: v1beta1.Compression{Type: format},
	}
	var applied []v1beta1.AppliedResource
	for _, manifest := range manifests {
		object := parse(manifest)
		object.SetNamespace(w.namespace)
		object.SetLabels(map[string]string{oam.LabelAppName: "shop", oam.LabelAppNamespace: w.namespace, oam.LabelAppRevision: "shop-v1"})
		raw, err := object.MarshalJSON()
		w.must(err)
		resource := apply.ResourceOf(clusters.RefOf(object))
		applied = append(applied, resource)
		spec.ManagedResources = append(spec.ManagedResources, v1beta1.ManagedResource{AppliedResource: resource, Raw: &runtime.RawExtension{Raw: raw}})
		object.SetAnnotations(map[string]string{oam.AnnotationLastApplied: string(raw)})
		w.must(server.Other.Create(w.t.Context(), object, client.FieldOwner("kubevela")))
	}
	text, err := json.Marshal(spec)
	w.must(err)
	w.create(fmt.Sprintf(`{apiVersion: core.oam.dev/v1beta1, kind: ResourceTracker, spec: %s, metadata: {name: shop-v1-%s, finalizers: [%s],
		labels: {app.oam.dev/name: shop, app.oam.dev/namespace: %[2]s, app.oam.dev/uid: %[4]s, app.oam.dev/appRevision: shop-v1}}}`,
		text, w.namespace, oam.FinalizerTracker, r.owner.UID))
	w.restart()
	return w.open(r.owner, applied)
}

func TestKubeVelasTrackersAreAdoptedInEveryCompression(t *testing.T) {
	for _, format := range []v1beta1.CompressionType{v1beta1.Uncompressed, v1beta1.Gzip, v1beta1.Zstd} {
		t.Run(string(format), func(t *testing.T) {
			w := newWorld(t)
			r := w.fromKubeVela(format, nil, configMap("x", "1"), deployment("web", 0, webContainer), object("Secret/s", "stringData: {a: x}"))
			r.collect()
			r.keep()
			w.expectRequests()

			w.remove("ConfigMap/x")
			r.keep("ConfigMap/x")
			w.expect("ConfigMap/x", "data key", "1")
			r.next().deploy(configMap("x", "2")).expectTrackers("2: x")
			w.expectGone("Deployment/web", "Secret/s")
		})
	}
}

func TestKubeVelasFieldsBecomeOursAtTheFirstChange(t *testing.T) {
	w := newWorld(t)
	r := w.fromKubeVela(v1beta1.Zstd, nil,
		object("ConfigMap/x", "data: {kept: '1', dropped: '1'}"), deployment("web", 0, "image: web"), service("web"), statefulSet("db"), claim("data"))
	w.patch("ConfigMap/x", "data: {theirs: '1'}")
	address := w.field("Service/web", "spec clusterIP")
	r.next().deploy(object("ConfigMap/x", "data: {kept: '2'}"), deployment("web", 0, "image: web"), service("web"), statefulSet("db"), claim("data"))
	w.expect("ConfigMap/x", "data", "map[kept:2 theirs:1]")
	w.expect("ConfigMap/x", "metadata annotations", "")
	w.expect("Service/web", "spec clusterIP", address)
	w.expect("StatefulSet/db", "metadata generation", "1")
	w.await("Deployment/web", "status observedGeneration", w.field("Deployment/web", "metadata generation"))
	w.expect("Deployment/web", "metadata annotations", "map[deployment.kubernetes.io/revision:1]")
}

func TestKubeVelasJobIsRecreatedOnlyIfItChanges(t *testing.T) {
	w := newWorld(t)
	r := w.fromKubeVela(v1beta1.Zstd, nil, job("same", "once", ""), job("changed", "first", ""))
	uid := w.field("Job/same", pathUID)
	r.next().deploy(job("same", "once", ""), job("changed", "second", ""))
	w.expect("Job/same", pathUID, uid)
	w.expect("Job/changed", pathImage, "second")
}

func TestObjectInAnUnknownClusterIsReportedAndItsNamesakeSpared(t *testing.T) {
	w := newWorld(t)
	remote := v1beta1.ManagedResource{AppliedResource: apply.ResourceOf(w.ref("ConfigMap/x"))}
	remote.Cluster = "east"
	r := w.fromKubeVela(v1beta1.Uncompressed, []v1beta1.ManagedResource{remote}, configMap("x", "1"))
	r.next().deploy(configMap("x", "2")).expectTrackers("2: x")
	w.expectWarning("/x in the cluster east is left behind")
	w.expectKept("ConfigMap/x")
}
