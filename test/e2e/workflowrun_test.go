package e2e_test

import (
	"fmt"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/operate"
)

const writeStep = `import "vela/kube"
	write: type: "workflow-step"
	template: save: kube.#Apply & {$params: value: {apiVersion: "v1", kind: "ConfigMap", metadata: {name: parameter.name, namespace: context.namespace}, data: v: %s}}`

func (w *world) startRun(format string, args ...any) {
	w.Helper()
	w.apply("{apiVersion: core.oam.dev/v1alpha1, kind: WorkflowRun, metadata: {name: %s}, spec: {%s}}", appName, fmt.Sprintf(format, args...))
}

func (w *world) awaitRun(phase v1alpha1.RunPhase) *v1alpha1.WorkflowRun {
	w.Helper()
	return await(w, appName, func(run *v1alpha1.WorkflowRun) error {
		if run.Status.Phase != phase {
			return fmt.Errorf("want %s; the status is\n%s", phase, show(run.Status))
		}
		return nil
	})
}

func TestAWorkflowRunLoopsWithItsContextAndRestarts(t *testing.T) {
	w := parallel(t)
	hook := w.serve(counting)
	w.define(writeStep, "context.greeting")
	w.startRun(`context: {greeting: hello}, workflowSpec: {steps: [{name: each, type: write, forEach: {items: [a, b]}, inputs: [{from: each.item, parameterKey: name}]}, %s]}`, postStep("tell", hook))
	run := w.awaitRun(v1alpha1.RunSucceeded)
	equal(w, "values", w.data("a", "v")+w.data("b", "v"), "hellohello")
	equal(w, "label", get[corev1.ConfigMap](w, "a").Labels[oam.LabelRunName], appName)
	equal(w, "mode", run.Status.Mode, v1alpha1.Modes{Steps: v1alpha1.ModeStepByStep, SubSteps: v1alpha1.ModeDAG})

	w.must(operate.Restart(w.Context(), cluster, run))
	w.awaitCalls(hook, 2)
	w.awaitRun(v1alpha1.RunSucceeded)
}

func TestAWorkflowRunWaitsForItsWorkflow(t *testing.T) {
	w := parallel(t)
	w.startRun("workflowRef: flow")
	denied := w.denied(`no Workflow "flow"`)
	if !denied {
		message := w.awaitRun(v1alpha1.RunInitializing).Status.GetCondition(v1alpha1.ConditionWorkflowRun).Message
		equal(w, "names it", holdsAll(message, `no Workflow "flow"`), true)
	}
	w.apply("{apiVersion: core.oam.dev/v1alpha1, kind: Workflow, metadata: {name: flow}, steps: [{name: hold, type: suspend}]}")
	if denied {
		w.startRun("workflowRef: flow")
	}
	w.edit(w.awaitRun(v1alpha1.RunSuspending), operate.Terminate)
	equal(w, "conditions", len(w.awaitRun(v1alpha1.RunTerminated).Status.Conditions), 0)
}

func TestAWorkflowRunAndAnApplicationOfOneNameKeepApart(t *testing.T) {
	w := parallel(t)
	const steps = "steps: [{name: say, type: print-message-in-status, properties: {message: hi}, outputs: [{name: who, valueFrom: '%q'}]}]"
	w.deploy("components: [], workflow: {"+steps+"}", "app")
	app := w.awaitRunning("shop-v1")
	w.startRun("workflowSpec: {"+steps+"}", "run")
	run := w.awaitRun(v1alpha1.RunSucceeded)
	equal(w, "variables", w.data(app.Status.Workflow.ContextBackend.Name, "vars")+w.data(run.Status.ContextBackend.Name, "vars"), `{"who":"app"}{"who":"run"}`)
}

func TestAWorkflowRunKeepsWhatItStartedWith(t *testing.T) {
	w := alone(t)
	const flow = "{apiVersion: core.oam.dev/v1alpha1, kind: Workflow, metadata: {name: flow}, steps: [{name: hold, type: suspend}, {name: write, type: write, properties: {name: %s}}]}"
	w.define(writeStep, `"first"`)
	w.apply(flow, "first")
	w.startRun("workflowRef: flow")
	run := w.awaitRun(v1alpha1.RunSuspending)
	w.define(writeStep, `"second"`)
	w.apply(flow, "second")
	restart(t)
	w.edit(run, operate.Resume(""))
	w.awaitRun(v1alpha1.RunSucceeded)
	equal(w, "value", w.data("first", "v"), "first")
}

func TestAWorkflowRunNeverRunsAJobAgainAfterItsTTL(t *testing.T) {
	const job = `{apiVersion: "batch/v1", kind: "Job", metadata: {name: "once", namespace: context.namespace}, spec: {ttlSecondsAfterFinished: 600,
		template: spec: {restartPolicy: "Never", containers: [{name: "main", image: parameter.image}]}}}`
	for image, want := range map[string]v1alpha1.RunPhase{"job:1": v1alpha1.RunSucceeded, "job:never-ready": v1alpha1.RunFailed} {
		t.Run(image, func(t *testing.T) {
			w := parallel(t)
			w.define(`import ("vela/builtin", "vela/kube")
				migrate: type: "workflow-step"
				template: {
					job: kube.#Apply & {$params: value: %s}
					wait: builtin.#ConditionalWait & {$params: continue: job.$returns.value.status.completionTime != _|_}
					hold: builtin.#Suspend
				}`, job)
			w.startRun("workflowSpec: {steps: [{name: migrate, type: migrate, properties: {image: %q}}]}", image)
			run := await(w, appName, func(run *v1alpha1.WorkflowRun) error {
				if step := stepOf(run, "migrate"); want == v1alpha1.RunSucceeded && step.Reason != v1alpha1.ReasonSuspend || step.Reason == "" {
					return fmt.Errorf("the step is %+v", step)
				}
				return nil
			})
			w.must(cluster.Delete(w.Context(), get[batchv1.Job](w, "once"), client.PropagationPolicy(metav1.DeletePropagationBackground))) // as its TTL would
			w.edit(run, operate.Resume(""))
			w.awaitRun(want)
			equal(w, "the Job is back", exists[batchv1.Job](w, "once"), false)
		})
	}
}
