package e2e_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

func TestDeliverUpdateAndDelete(t *testing.T) {
	w := parallel(t)
	w.deploy(`components: [%s, {name: api, type: webservice, dependsOn: [settings], properties: {image: "api:1", ports: [{port: 80, expose: true}]},
		traits: [{type: scaler, properties: {replicas: 2}}]}]`, configMap("settings", "1"))
	app := w.awaitRunning("shop-v1")
	equal(w, "mode", app.Status.Workflow.Mode, "DAG-DAG")
	equal(w, "services", fmt.Sprint(len(app.Status.Services), app.Status.Services[1].Message), "2Ready:2/2")
	equal(w, "applied", len(app.Status.AppliedResources), 3)
	var conditions []string
	for _, c := range app.Status.Conditions {
		conditions = append(conditions, fmt.Sprint(c.Type, "=", c.Status))
	}
	equal(w, "conditions", strings.Join(conditions, " "), "Parsed=True Revision=True Policy=True Render=True Workflow=True Ready=True")
	equal(w, "context", w.data(app.Status.Workflow.ContextBackend.Name, "vars"), "{}")
	equal(w, "revision succeeded", get[v1beta1.ApplicationRevision](w, "shop-v1").Status.Succeeded, true)
	w.awaitEvent("shop-v1 is deployed")

	w.deploy("components: [%s]", web("api", "api:2"))
	w.awaitRunning("shop-v2")
	awaitGone[corev1.ConfigMap](w, "settings")
	awaitGone[corev1.Service](w, "api")
	equal(w, "image", get[appsv1.Deployment](w, "api").Spec.Template.Spec.Containers[0].Image, "api:2")
	w.settle()
	equal(w, "trackers", len(w.trackers()), 1)

	w.must(cluster.Delete(w.Context(), w.app()))
	awaitGone[v1beta1.Application](w, appName)
	equal(w, "deployment", exists[appsv1.Deployment](w, "api"), false)
	equal(w, "trackers and revisions", len(w.trackers())+len(w.revisions()), 0)
}

func TestOldObjectsStayUntilTheNewRunSucceeds(t *testing.T) {
	w := parallel(t)
	w.deploy("components: [%s]", configMap("old", "1"))
	w.awaitRunning("shop-v1")
	for i, image := range []string{"api:never-ready", "api:crash"} {
		w.deploy("components: [%s], workflow: {steps: [{name: api, type: apply-component, timeout: %s, properties: {component: api}}]}", web("api", image), []string{"1h", "1s"}[i])
		w.awaitStep("api", []v1alpha1.StepPhase{v1alpha1.StepRunning, v1alpha1.StepFailed}[i])
		w.settle()
		equal(w, "the old object after "+image, exists[corev1.ConfigMap](w, "old"), true)
	}
	w.deploy("components: []")
	w.awaitRunning("shop-v4")
	w.settle()
	equal(w, "the old object after an empty render", exists[corev1.ConfigMap](w, "old"), true)
	w.deploy("components: [%s]", configMap("new", "1"))
	awaitGone[corev1.ConfigMap](w, "old")
	awaitGone[appsv1.Deployment](w, "api")
}

func TestARefusedObjectOutlivesTheApplication(t *testing.T) {
	w := parallel(t)
	w.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: x}, data: {v: theirs}}")
	before := get[corev1.ConfigMap](w, "x")
	w.deploy("components: [%s]", configMap("x", "ours"))
	w.awaitStep("x", v1alpha1.StepFailed, "ConfigMap", "belongs to no Application")
	w.must(cluster.Delete(w.Context(), w.app()))
	awaitGone[v1beta1.Application](w, appName)
	equal(w, "version", get[corev1.ConfigMap](w, "x").ResourceVersion, before.ResourceVersion)
}

func TestDeletingWithTheOrphanPolicyReleasesObjects(t *testing.T) {
	w := parallel(t)
	w.deploy("components: [%s]", web("api", "api:1"))
	w.awaitRunning("shop-v1")
	w.must(cluster.Delete(w.Context(), w.app(), client.PropagationPolicy(metav1.DeletePropagationOrphan)))
	awaitGone[v1beta1.Application](w, appName)
	equal(w, "owner", get[appsv1.Deployment](w, "api").Labels[oam.LabelAppName], "")
}

func TestDeletionSaysWhatItWaitsFor(t *testing.T) {
	w := parallel(t)
	w.deploy("components: [%s]", configMap("held", "1"))
	w.awaitRunning("shop-v1")
	w.patch(get[corev1.ConfigMap](w, "held"), `{"metadata":{"finalizers":["example.com/hold"]}}`)
	w.must(cluster.Delete(w.Context(), w.app()))
	ready := w.awaitPhase(v1beta1.PhaseDeleting).Status.GetCondition(v1beta1.ConditionReady)
	equal(w, "reason and object", fmt.Sprint(ready.Reason, holdsAll(ready.Message, "ConfigMap", "held")), "Deletingtrue")
	w.patch(get[corev1.ConfigMap](w, "held"), `{"metadata":{"finalizers":null}}`)
	awaitGone[v1beta1.Application](w, appName)
}

func TestHealthIsFollowedWithoutANewRun(t *testing.T) {
	w := parallel(t)
	w.deploy("components: [%s]", web("api", "api:1"))
	id := stepOf(w.awaitRunning("shop-v1"), "api").ID
	var pods corev1.PodList
	w.must(cluster.List(w.Context(), &pods, client.InNamespace(w.namespace)))
	w.patch(&pods.Items[0], `{"metadata":{"annotations":{"lateen.dev/simulate":"crash"}}}`)
	equal(w, "message", w.awaitPhase(v1beta1.PhaseUnhealthy).Status.Services[0].Message, "Ready:0/1")
	w.patch(&pods.Items[0], `{"metadata":{"annotations":null}}`)
	equal(w, "step id", stepOf(w.awaitRunning("shop-v1"), "api").ID, id)
}

func TestDriftIsRepairedThroughWatches(t *testing.T) {
	w := parallel(t)
	w.deploy("components: [%s]", configMap("settings", "ours"))
	w.awaitRunning("shop-v1")
	isOurs := func(object *corev1.ConfigMap) error {
		if object.Data["v"] != "ours" {
			return errors.New("not repaired")
		}
		return nil
	}
	w.patch(get[corev1.ConfigMap](w, "settings"), `{"data":{"v":"theirs"}}`)
	w.must(cluster.Delete(w.Context(), await(w, "settings", isOurs)))
	await(w, "settings", isOurs)
}

func TestAnErrorConditionClearsWithItsCause(t *testing.T) {
	w := alone(t)
	w.deploy("components: [%s]", configMap("settings", "1"))
	w.awaitRunning("shop-v1")
	running.wire.Intercept(func(line string, send func() (*http.Response, error)) (*http.Response, error) {
		if line == "PATCH configmaps/settings" {
			return nil, errors.New("the line is down")
		}
		return send()
	})
	defer running.wire.Intercept(nil)
	w.patch(get[corev1.ConfigMap](w, "settings"), `{"data":{"v":"2"}}`)
	w.awaitApp("a fault", func(app *v1beta1.Application) bool {
		return holdsAll(app.Status.GetCondition(v1beta1.ConditionStateKeep).Message, "settings", "the line is down")
	})
	running.wire.Intercept(nil)
	w.awaitApp("no fault", func(app *v1beta1.Application) bool {
		return app.Status.GetCondition(v1beta1.ConditionStateKeep).Status == corev1.ConditionUnknown
	})
	equal(w, "value", w.data("settings", "v"), "1")
}

func TestAPausedApplicationIsLeftAlone(t *testing.T) {
	w := parallel(t)
	w.apply("{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: paused, labels: {%s: 'true'}}, spec: {components: [%s]}}", oam.LabelPause, configMap("a", "1"))
	w.apply("{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: theirs, annotations: {%s: v9}}, spec: {components: [%s]}}", oam.AnnotationRequireVersion, configMap("b", "1"))
	w.deploy("components: [%s]", web("witness", "api:1"))
	w.awaitRunning("shop-v1")
	equal(w, "objects", exists[corev1.ConfigMap](w, "a") || exists[corev1.ConfigMap](w, "b"), false)
	w.patch(get[v1beta1.Application](w, "paused"), `{"metadata":{"labels":null}}`)
	await(w, "a", func(*corev1.ConfigMap) error { return nil })
}

func TestAnApplicationDeliversAnotherAndWaitsForIt(t *testing.T) {
	w := parallel(t)
	w.deploy(`components: [{name: child, type: k8s-objects, properties: {objects: [{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: child}, spec: {components: [%s]}}]}}],
		workflow: {steps: [%s, {name: wait, type: depends-on-app, properties: {name: child, namespace: %s}}]}`, web("api", "api:1"), applyStep("child"), w.namespace)
	w.awaitRunning("shop-v1")
	equal(w, "owner", get[appsv1.Deployment](w, "api").Labels[oam.LabelAppName], "child")
	w.must(cluster.Delete(w.Context(), w.app()))
	awaitGone[v1beta1.Application](w, appName)
	equal(w, "the child's object", exists[appsv1.Deployment](w, "api"), false)
}

func TestTraitStagesWaitForEachOther(t *testing.T) {
	w := parallel(t)
	w.define(`gate: {type: "trait", attributes: {stage: "PreDispatch", status: healthPolicy: "isHealth: context.outputs.gate.metadata.labels.open != _|_"}}
		template: outputs: gate: {apiVersion: "v1", kind: "ConfigMap", metadata: name: "gate"}`)
	w.define(`report: {type: "trait", attributes: stage: "PostDispatch"}
		template: outputs: report: {apiVersion: "v1", kind: "ConfigMap", metadata: name: "report", data: v: "\(context.output.status.readyReplicas)"}`)
	w.deploy(`components: [{name: api, type: webservice, properties: {image: "api:1"}, traits: [{type: report}, {type: gate}]}]`)
	w.awaitStep("api", v1alpha1.StepRunning, "gate")
	equal(w, "workload before the gate opens", exists[appsv1.Deployment](w, "api"), false)
	w.patch(get[corev1.ConfigMap](w, "gate"), `{"metadata":{"labels":{"open":"yes"}}}`)
	w.awaitRunning("shop-v1")
	equal(w, "report", w.data("report", "v"), "1")

	w.patch(get[appsv1.Deployment](w, "api"), `{"spec":{"replicas":3}}`)
	await(w, "report", func(report *corev1.ConfigMap) error {
		if report.Data["v"] != "3" {
			return fmt.Errorf("the report says %s", report.Data["v"])
		}
		return nil
	})
}

func TestCustomPoliciesApplyBeforeTheWorkflow(t *testing.T) {
	w := parallel(t)
	w.define(`note: type: "policy"
		template: {parameter: text: string, output: {apiVersion: "v1", kind: "ConfigMap", data: v: parameter.text}}`)
	w.deploy("components: [], policies: [{name: memo, type: note, properties: {text: hello}}], workflow: {steps: [{name: hold, type: suspend}]}")
	app := w.awaitPhase(v1beta1.PhaseWorkflowSuspending)
	equal(w, "value", w.data("memo", "v"), "hello")
	equal(w, "creator", app.Status.AppliedResources[0].Creator, v1beta1.CreatorPolicy)
}

func TestRefObjectsCopiesASecretWithoutStoringIt(t *testing.T) {
	w := parallel(t)
	target := alone(t)
	w.apply("{apiVersion: v1, kind: Secret, metadata: {name: token, labels: {copy: 'yes'}}, stringData: {v: hunter2hunter2}}")
	w.deploy(`components: [{name: copies, type: ref-objects, properties: {objects: [{resource: secret, labelSelector: {copy: "yes"}}]}}],
		policies: [{name: there, type: topology, properties: {namespace: %s}}]`, target.namespace)
	w.awaitRunning("shop-v1")
	equal(w, "copy", string(get[corev1.Secret](target, "token").Data["v"]), "hunter2hunter2")
	stored := show(get[v1beta1.ApplicationRevision](w, "shop-v1")) + show(w.trackers())
	equal(w, "stored", []bool{strings.Contains(stored, "token"), strings.Contains(stored, "aHVudGVyMmh1bnRlcj")}, []bool{true, false})
}
