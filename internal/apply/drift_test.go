package apply_test

import (
	"fmt"
	"testing"
	"time"
)

func TestDriftIsHeardOfAndRepaired(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(configMap("changed", "1"), configMap("deleted", "1"), deployment("web", 0, "image: web"), object("Widget/w", "spec: {size: 1}"))
	w.patch("ConfigMap/changed", "data: {key: drifted, theirs: stays}")
	w.remove("ConfigMap/deleted")
	w.patch("Deployment/web", "spec: {replicas: 1}")
	w.patch("Widget/w", "spec: null")
	w.awaitHeard("shop: ConfigMap/changed")
	w.awaitHeard("shop: ConfigMap/deleted")
	r.keep("Deployment/web", "Widget/w")
	w.expect("ConfigMap/changed", "data", "map[key:1 theirs:stays]")
	w.expect("ConfigMap/deleted", "data key", "1")
	w.expect("Deployment/web", "spec replicas", "0")
	w.expect("Widget/w", "spec size", "1")
	w.wire.Take()
	r.keep()
	w.expectRequests()
}

func TestRepairDoesNotTakeWhatHasBecomeAnothers(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(configMap("x", "1"))
	w.patch("ConfigMap/x", "{metadata: {labels: {app.oam.dev/name: other}}, data: {key: theirs}}")
	r.sees("ConfigMap/x")
	_, err := r.KeepState(t.Context())
	w.expectError(err, "belongs to the Application")
	w.expect("ConfigMap/x", "data key", "theirs")
}

func TestRepairLeavesAnAutoscalersReplicasAlone(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(deployment("web", 1, "image: web"))
	w.create(object("HorizontalPodAutoscaler/h", "spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}"))
	w.wire.Take()
	for replicas := range 6 {
		w.patch("Deployment/web", fmt.Sprintf("spec: {replicas: %d}", 2+replicas%2))
		r.keep("Deployment/web")
	}
	w.expectNoRequest("PATCH")
	w.patch("Deployment/web", "spec: {template: {spec: {containers: [{name: main, image: drifted}]}}}")
	r.keep("Deployment/web")
	w.expect("Deployment/web", pathImage, "web")
	w.expect("Deployment/web", "spec replicas", "3")
}

func TestRepairBacksOffFromARivalAndNamesIt(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(configMap("x", "1"), configMap("calm", "1"))
	for range 3 {
		w.patch("ConfigMap/x", "data: {key: theirs}")
		r.keep("ConfigMap/x")
		w.expect("ConfigMap/x", "data key", "1")
	}
	w.patch("ConfigMap/x", "data: {key: theirs}")
	w.patch("ConfigMap/calm", "data: {key: theirs}")
	r.sees("ConfigMap/calm")
	start := time.Now()
	again, err := r.KeepState(t.Context())
	w.expectError(err, `/x: the field manager "other" keeps changing it`)
	if !again.After(start) {
		t.Errorf("the next repair is due at %s", again)
	}
	w.expect("ConfigMap/x", "data key", "theirs")
	w.expect("ConfigMap/calm", "data key", "1")
}

func TestInjectedSidecarSurvivesRepairAndUpdate(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(deployment("web", 0, "image: web:1"))
	w.await("Deployment/web", "metadata annotations deployment.kubernetes.io/revision", "1")
	w.patch("Deployment/web", "spec: {template: {spec: {containers: [{name: main, image: 'web:1'}, {name: proxy, image: proxy}]}}}")
	w.await("Deployment/web", "metadata annotations deployment.kubernetes.io/revision", "2")
	r.keep("Deployment/web")
	w.wire.Take()
	r.keep()
	w.expectRequests()
	r.next().deploy(deployment("web", 0, "image: web:2"))
	w.expect("Deployment/web", pathImage, "web:2")
	w.expect("Deployment/web", "spec template spec containers 1 image", "proxy")
}

func TestApplyOnceAloneTurnsRepairOff(t *testing.T) {
	w := newWorld(t)
	const once = "{type: apply-once, properties: {enable: true}}"
	r := w.app("shop", once).deploy(configMap("changed", "1"), configMap("deleted", "1"))
	w.expect("ResourceTracker/shop-v1-"+w.namespace, "spec managedResources 0 raw", "")
	w.patch("ConfigMap/changed", "data: {key: theirs}")
	w.remove("ConfigMap/deleted")
	r.keep("ConfigMap/changed", "ConfigMap/deleted")
	w.expect("ConfigMap/changed", "data key", "theirs")
	w.expectGone("ConfigMap/deleted")
	r.next(once).deploy(configMap("changed", "2"))
	w.expect("ConfigMap/changed", "data key", "2")
}

func TestApplyOncePathIsExemptInTheStagesThatItAffects(t *testing.T) {
	for affect, want := range map[string][2]string{"": {"4", "4"}, "always": {"4", "4"}, "onStateKeep": {"4", "3"}, "onUpdate": {"1", "4"}} {
		t.Run(affect, func(t *testing.T) {
			w := newWorld(t)
			once := applyOnce("resourceTypes: [Deployment]", fmt.Sprintf("path: [spec.replicas], affect: %q", affect))
			r := w.app("shop", once).deploy(deployment("web", 1, "image: web:1"))
			w.patch("Deployment/web", "spec: {replicas: 4}")
			r.keep("Deployment/web")
			w.expect("Deployment/web", "spec replicas", want[0])

			w.patch("Deployment/web", "spec: {replicas: 4}")
			r.next(once).deploy(deployment("web", 3, "image: web:2"))
			w.expect("Deployment/web", "spec replicas", want[1])
			w.expect("Deployment/web", pathImage, "web:2")
		})
	}
}

func TestApplyOncePathsMayBeAbsentIndexedOrBracketed(t *testing.T) {
	w := newWorld(t)
	once := applyOnce("resourceNames: [web]", `path: [spec.minReadySeconds, spec.no.such, "spec.template.spec.containers[0].image", "metadata.annotations[a.b/c]"]`)
	r := w.app("shop", once).deploy(withMetadata(deployment("web", 0, "image: web:1"), "annotations: {a.b/c: first}"))
	r.next(once).deploy(withMetadata(object("Deployment/web", "spec: {replicas: 1, minReadySeconds: 5, "+podTemplate("web", "image: web:2")+"}"), "annotations: {a.b/c: second}"))
	w.expect("Deployment/web", "spec replicas", "1")
	w.expect("Deployment/web", "spec minReadySeconds", "")
	w.expect("Deployment/web", pathImage, "web:1")
	w.expect("Deployment/web", "metadata annotations a.b/c", "first")
}

func TestApplyOnceStarLeavesTheWholeObjectAndKeepsOthers(t *testing.T) {
	w := newWorld(t)
	once := applyOnce("resourceNames: [x, deleted]", "path: ['*']")
	r := w.app("shop", once).deploy(configMap("x", "1"), configMap("deleted", "1"), configMap("usual", "1"))
	w.patch("ConfigMap/x", "data: {key: theirs}")
	w.patch("ConfigMap/usual", "data: {key: theirs}")
	w.remove("ConfigMap/deleted")
	version := w.field("ConfigMap/x", pathVersion)
	r.keep("ConfigMap/deleted")
	w.expectGone("ConfigMap/deleted")
	w.expect("ConfigMap/usual", "data key", "1")
	r.next(once).deploy(object("ConfigMap/x", "binaryData: {a: eA==}"))
	w.expect("ConfigMap/x", pathVersion, version)
}
