package e2e_test

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

func (w *world) awaitRefusal(texts ...string) *v1beta1.Application {
	w.Helper()
	return w.awaitApp(fmt.Sprintf("a refusal with %q", texts), func(app *v1beta1.Application) bool {
		ready := app.Status.GetCondition(v1beta1.ConditionReady)
		return ready.Status == corev1.ConditionFalse && holdsAll(ready.Message, texts...)
	})
}

func TestABadEditIsNamedAndTouchesNothing(t *testing.T) {
	w := parallel(t)
	hook := w.serve(counting)
	deploy := func(value, components, steps string) {
		w.deploy("components: [%s, %s], workflow: {steps: [%s, %s, %s]}", configMap("settings", value), components, applyStep("settings"), postStep("tell", hook), steps)
	}
	deploy("1", "", "")
	id := stepOf(w.awaitRunning("shop-v1"), "tell").ID
	before := get[corev1.ConfigMap](w, "settings").ResourceVersion

	for _, bad := range []struct {
		components, steps string
		want              []string
	}{
		{"{name: api, type: webservise}", "", []string{`component "api"`, `"webservise"`, `did you mean "webservice"`}},
		{"{name: api, type: helmchart}", "", []string{`component "api"`, "not supported yet"}},
		{"{name: api, type: webservice, properties: {image: 7}}", applyStep("api"), []string{`component "api"`, "image", "string"}},
		{"{name: api, type: webservice}", applyStep("api"), []string{`component "api"`, "image"}},
		{"{name: api, type: worker, properties: {image: a}, traits: [{type: scaler, properties: {replicas: many}}]}", applyStep("api"), []string{`component "api"`, `trait "scaler"`, "replicas", "int", `"many"`}},
		{"{name: settings, type: worker}", "", []string{`component "settings"`, "another component"}},
		{"", applyStep("absent"), []string{`step "absent"`, "no component"}},
		{"", "{name: x, type: suspend, dependOn: [tell]}", []string{`step "x"`, `"dependOn"`}},
		{"", "{name: x, type: suspend, timeout: 1d}", []string{`step "x"`, "timeout", `"1d"`}},
		{"", "{name: x, type: request, properties: {url: [a]}}", []string{`step "x"`, "url"}},
		{"", "{name: x, type: suspend, dependsOn: [z]}, {name: z, type: suspend, dependsOn: [x]}", []string{"cycle", "x", "z"}},
		{"", "{name: x, type: deploy, properties: {policies: [nowhere]}}", []string{`step "x"`, `no policy "nowhere"`}},
	} {
		deploy("2", bad.components, bad.steps)
		if !w.denied(bad.want...) {
			w.awaitRefusal(bad.want...)
		}
	}
	equal(w, "the live object", get[corev1.ConfigMap](w, "settings").ResourceVersion, before)
	equal(w, "revisions", w.revisions(), []string{"v1"})

	deploy("1", "", "")
	app := w.awaitRunning("shop-v1")
	equal(w, "step id and calls", fmt.Sprint(stepOf(app, "tell").ID, hook.calls()), id+"1")
	for _, c := range app.Status.Conditions {
		equal(w, string(c.Type), c.Status, corev1.ConditionTrue)
	}
}

func TestNothingOfADependantIsCreatedWhenItsDependencyIsWrong(t *testing.T) {
	w := parallel(t)
	w.deploy("components: [{name: a, type: webservice}, {name: b, type: k8s-objects, dependsOn: [a], properties: {objects: [{apiVersion: v1, kind: ConfigMap}]}}]")
	if !w.denied("image") {
		equal(w, "phase", w.awaitStep("a", v1alpha1.StepFailed, "image").Status.Phase, v1beta1.PhaseWorkflowFailed)
	}
	equal(w, "b", exists[corev1.ConfigMap](w, "b"), false)
}

func TestAPropertyThatATemplateCanNeverAcceptFailsTheRun(t *testing.T) {
	w := parallel(t)
	w.define(`sized: type: "component"
		template: {parameter: size: int & <10, output: {apiVersion: "v1", kind: "ConfigMap", data: v: "\(parameter.size)"}}`)
	w.deploy("components: [{name: box, type: sized, properties: {size: 11}}]")
	if !w.denied("box", "size", "11") {
		equal(w, "phase", w.awaitRefusal("box", "size", "11").Status.Phase, v1beta1.PhaseWorkflowFailed)
	}

	// The same value from an input is only seen during the run.
	w.deploy(`components: [{name: box, type: sized, inputs: [{from: size, parameterKey: size}]}], workflow: {steps: [
		{name: pick, type: print-message-in-status, properties: {message: picked}, outputs: [{name: size, valueFrom: "11"}]}, %s]}`, applyStep("box"))
	w.awaitStep("box", v1alpha1.StepFailed, "size", "11")
	w.awaitPhase(v1beta1.PhaseWorkflowFailed)
}

func TestAStepThatDoesNotCompileNeverActs(t *testing.T) {
	w := parallel(t)
	w.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: victim}}")
	w.apply(`{apiVersion: core.oam.dev/v1beta1, kind: WorkflowStepDefinition, metadata: {name: purge}, spec: {schematic: {cue: {template: %q}}}}`, `
		import ("strings", "vela/kube")
		gone: kube.#Delete & {$params: value: {apiVersion: "v1", kind: "ConfigMap", metadata: {name: "victim", namespace: context.namespace}}}`)
	if w.denied("strings", "not used") {
		return
	}
	for _, condition := range []string{"always", "1 < 2"} {
		w.deploy("components: [], workflow: {steps: [{name: purge, type: purge, if: %q}]}", condition)
		w.awaitStep("purge", v1alpha1.StepFailed, "strings", "not used")
		w.awaitPhase(v1beta1.PhaseWorkflowFailed)
	}
	equal(w, "victim", exists[corev1.ConfigMap](w, "victim"), true)
}

func TestAnApplicationStartsWhenWhatItNamesArrives(t *testing.T) {
	w := parallel(t)
	const spec = "components: [{name: box, type: late}], workflow: {ref: flow}"
	w.deploy(spec)
	denied := w.denied(`no Workflow "flow"`)
	if !denied {
		equal(w, "phase", w.awaitRefusal(`no Workflow "flow"`).Status.Phase, v1beta1.PhaseRendering)
	}
	w.apply("{apiVersion: core.oam.dev/v1alpha1, kind: Workflow, metadata: {name: flow}, steps: [%s]}", applyStep("box"))
	if w.deploy(spec); !w.denied(`"late"`) {
		w.awaitRefusal(`"late"`)
	}
	w.define(`late: type: "component"
		template: output: {apiVersion: "v1", kind: "ConfigMap"}`)
	if denied {
		w.deploy(spec)
	}
	w.awaitRunning("shop-v1")
}

func TestAnUnknownPropertyPassesWithAWarning(t *testing.T) {
	w := parallel(t)
	w.deploy("components: [{name: api, type: webservice, properties: {image: a, imagePullPolcy: Never}}]")
	w.awaitRunning("shop-v1")
	w.awaitEvent("api", "imagePullPolcy")
}
