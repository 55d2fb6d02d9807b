package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/sandbox"
)

// fleet is a world with two more clusters, whose names and label are its own.
type fleet struct {
	*world
	x, y *member
}

func (f fleet) on(members ...*member) string {
	var names []string
	for _, m := range members {
		names = append(names, m.secret.Name)
	}
	return fmt.Sprintf("{name: where, type: topology, properties: {clusters: [%s]}}", strings.Join(names, ", "))
}

func TestManyClusters(t *testing.T) {
	t.Parallel()
	var boxes [2]*sandbox.Sandbox
	for i := range boxes {
		box, err := sandbox.Start(t.Context(), sandbox.Options{})
		if err != nil {
			t.Fatal(err)
		}
		boxes[i] = box
		t.Cleanup(func() {
			if err := box.Stop(); err != nil {
				t.Error(err)
			}
		})
	}
	for name, test := range map[string]func(fleet){
		"components are placed, overridden, repaired and collected": deployAcrossClusters,
		"steps read and write other clusters":                       stepsReachOtherClusters,
		"a dead cluster delays no other, and its step says so":      deadClusterIsAWait,
		"moving off a dead cluster spoils no later run":             moveOffADeadCluster,
		"deletion does not wait for a dead cluster":                 deleteWithADeadCluster,
		"what is on a removed cluster is reported and left":         removedCluster,
	} {
		t.Run(name, func(t *testing.T) {
			w := parallel(t)
			labels := map[string]string{"fleet": w.namespace}
			test(fleet{w, w.join(boxes[0], w.namespace+"-x", labels), w.join(boxes[1], w.namespace+"-y", labels)})
		})
	}
}

func deployAcrossClusters(f fleet) {
	f.define(`box: type: "component"
		template: output: {apiVersion: "v1", kind: "ConfigMap", data: v: "\(parameter.v) on \(context.cluster)"}`)
	f.deploy(`components: [{name: box, type: box, properties: {v: plain}}, %s], policies: [{name: hub, type: topology, properties: {clusters: [local]}},
		{name: others, type: topology, properties: {clusters: [%s, %s]}}, {name: tuned, type: override, properties: {components: [{name: box, properties: {v: tuned}}]}}],
		workflow: {steps: [{name: hub, type: deploy, properties: {policies: [hub]}}, {name: others, type: deploy, properties: {policies: [others, tuned]}}]}`,
		web("api", "api:1"), f.x.secret.Name, f.y.secret.Name)
	equal(f.world, "services", len(f.awaitRunning("shop-v1").Status.Services), 6)
	onX, onY := "tuned on "+f.x.secret.Name, "tuned on "+f.y.secret.Name
	equal(f.world, "values", []string{f.data("box", "v"), f.valueIn(f.x, "box"), f.valueIn(f.y, "box")}, []string{"plain on local", onX, onY})

	f.must(f.y.Delete(f.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "box"}}))
	f.awaitBoxIn(f.y, onY)

	f.deploy("components: [{name: box, type: box, properties: {v: new}}], policies: [{name: all, type: topology, properties: {clusterLabelSelector: {fleet: %s}}}]", f.namespace)
	f.awaitRunning("shop-v2")
	awaitGone[corev1.ConfigMap](f.world, "box")
	equal(f.world, "selected", f.valueIn(f.x, "box"), "new on "+f.x.secret.Name)
}

func stepsReachOtherClusters(f fleet) {
	f.deploy(`components: [], workflow: {steps: [
		{name: write, type: export2config, properties: {configName: there, data: {v: hello}, cluster: %[1]s}},
		{name: read, type: read-object, properties: {apiVersion: v1, kind: ConfigMap, name: there, namespace: %[2]s, cluster: %[1]s}, outputs: [{name: data, valueFrom: output.value.data}]},
		{name: copy, type: export2config, properties: {configName: here}, inputs: [{from: data, parameterKey: data}]}]}`, f.x.secret.Name, f.namespace)
	f.awaitRunning("shop-v1")
	equal(f.world, "values", fmt.Sprint(f.valueIn(f.x, "there"), f.data("here", "v"), exists[corev1.ConfigMap](f.world, "there")), "hellohellofalse")

	f.deploy("components: [{name: copy, type: ref-objects, properties: {objects: [{resource: configmap, name: there, cluster: %s}]}}]", f.x.secret.Name)
	f.awaitRunning("shop-v2")
	equal(f.world, "the copy", f.data("there", "v"), "hello")
}

func deadClusterIsAWait(f fleet) {
	restore := f.x.silence()
	defer restore()
	f.deploy("components: [%s], policies: [%s]", configMap("box", "1"), f.on(f.x, f.y))
	f.awaitBoxIn(f.y, "1")
	f.awaitStep("deploy-where", v1alpha1.StepRunning, f.x.secret.Name, "cannot be reached")
	restore()
	f.awaitRunning("shop-v1")
}

func moveOffADeadCluster(f fleet) {
	hook := f.serve(counting)
	deploy := func(value string, to *member) {
		f.deploy("components: [%s], policies: [%s], workflow: {steps: [{name: go, type: deploy, properties: {policies: [where]}}, %s]}", configMap("box", value), f.on(to), postStep("tell", hook))
	}
	deploy("1", f.x)
	f.awaitRunning("shop-v1")
	restore := f.x.silence()
	defer restore()
	deploy("1", f.y)
	f.awaitRefusal(f.x.secret.Name, "cannot be reached")
	deploy("2", f.y)
	f.awaitRunning("shop-v3")
	equal(f.world, "calls and value", fmt.Sprint(hook.calls(), f.valueIn(f.y, "box")), "32")
	restore()
	f.awaitBoxIn(f.x, "absent")
	f.awaitApp("ready", func(app *v1beta1.Application) bool {
		return app.Status.GetCondition(v1beta1.ConditionReady).Status == corev1.ConditionTrue
	})
	equal(f.world, "value", f.valueIn(f.y, "box"), "2")
}

func deleteWithADeadCluster(f fleet) {
	f.deploy("components: [%s], policies: [%s]", configMap("box", "1"), f.on(f.y, f.x))
	f.awaitRunning("shop-v1")
	restore := f.y.silence()
	defer restore()
	f.must(cluster.Delete(f.Context(), f.app()))
	f.awaitBoxIn(f.x, "absent")
	equal(f.world, "phase", f.awaitRefusal(f.y.secret.Name, "cannot be reached").Status.Phase, v1beta1.PhaseDeleting)
	restore()
	awaitGone[v1beta1.Application](f.world, appName)
	equal(f.world, "value", f.valueIn(f.y, "box"), "absent")
}

func removedCluster(f fleet) {
	f.deploy("components: [%s], policies: [%s]", configMap("box", "1"), f.on(f.x))
	f.awaitRunning("shop-v1")
	f.must(cluster.Delete(f.Context(), f.x.secret))
	f.awaitPhase(v1beta1.PhaseUnhealthy)
	f.deploy("components: [%s], policies: [%s]", configMap("box", "2"), f.on(f.x))
	f.awaitRefusal(`component "box"`, "there is no cluster")
	f.must(cluster.Delete(f.Context(), f.app()))
	awaitGone[v1beta1.Application](f.world, appName)
	f.awaitEvent("box", "left behind")
	equal(f.world, "value", f.valueIn(f.x, "box"), "1")
}
