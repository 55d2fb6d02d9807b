package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/operate"
)

func TestAWaitingStepSaysWhy(t *testing.T) {
	w := parallel(t)
	w.deploy("components: [%s]", web("api", "api:image-pull-error"))
	app := w.awaitStep("api", v1alpha1.StepRunning, `component "api"`, "ImagePullBackOff", "api:image-pull-error")
	equal(w, "phase", app.Status.Phase, v1beta1.PhaseRunningWorkflow)
}

func TestAWaitingStepTimesOut(t *testing.T) {
	w := parallel(t)
	w.deploy("components: [%s], workflow: {steps: [{name: api, type: apply-component, timeout: 1s, properties: {component: api}}]}", web("api", "api:image-pull-error"))
	equal(w, "reason", stepOf(w.awaitPhase(v1beta1.PhaseWorkflowFailed), "api").Reason, v1alpha1.ReasonTimeout)
}

func TestAShortenedStepListRestartsFromThere(t *testing.T) {
	w := parallel(t)
	first, second := w.serve(counting), w.serve(counting)
	w.deploy("components: [%s], workflow: {steps: [%s, %s, %s]}", web("api", "api:never-ready"), postStep("one", first), postStep("two", second), applyStep("api"))
	w.edit(w.awaitStep("api", v1alpha1.StepRunning), func(run *v1alpha1.Progress) error {
		run.Steps = run.Steps[:1]
		return nil
	})
	w.awaitCalls(second, 2)
	w.awaitStep("api", v1alpha1.StepRunning)
	equal(w, "calls", []int{first.calls(), second.calls()}, []int{1, 2})
}

func TestRestartFromAFailedStepOfAFinishedRun(t *testing.T) {
	w := parallel(t)
	hook := w.serve(counting)
	w.define(`import ("vela/builtin", "vela/kube")
		need: type: "workflow-step"
		template: {
			read: kube.#Read & {$params: value: {apiVersion: "v1", kind: "ConfigMap", metadata: {name: parameter.name, namespace: context.namespace}}}
			if read.$returns.err != _|_ {stop: builtin.#Fail}
		}`)
	w.deploy(`components: [], workflow: {steps: [{name: ask, type: request, properties: {url: %q, method: POST}, outputs: [{name: which, valueFrom: '"ticket-" + response.n'}]},
		{name: need, type: need, inputs: [{from: which, parameterKey: name}]}]}`, hook.URL)
	app := w.awaitPhase(v1beta1.PhaseWorkflowFailed)
	w.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: ticket-1}}")
	w.must(operate.RestartFrom(w.Context(), cluster, app, "need"))
	w.awaitRunning("shop-v1")
	equal(w, "calls", hook.calls(), 1)
}

func TestTerminateCancelsACallInFlight(t *testing.T) {
	w := parallel(t)
	cancelled := make(chan struct{})
	slow := w.serve(func(_ int, request *http.Request) string {
		<-request.Context().Done()
		close(cancelled)
		return "{}"
	})
	w.deploy("components: [%s], workflow: {steps: [%s, %s]}", configMap("later", "1"), postStep("call", slow), applyStep("later"))
	w.awaitCalls(slow, 1)
	w.edit(w.awaitStep("call", v1alpha1.StepRunning), operate.Terminate)
	w.awaitPhase(v1beta1.PhaseWorkflowTerminated)
	<-cancelled
	w.settle()
	app := w.app()
	equal(w, "steps", fmt.Sprint(stepOf(app, "call").Reason, " ", stepOf(app, "later").Phase, " ", app.Status.Phase), "Terminate skipped workflowTerminated")
	equal(w, "later", exists[corev1.ConfigMap](w, "later"), false)
}

func TestSuspendHoldsARunUntilItIsResumed(t *testing.T) {
	w := parallel(t)
	w.deploy("components: [%s, %s], workflow: {steps: [%s, %s]}", `{name: api, type: webservice, properties: {image: a, env: [{name: V, valueFrom: {configMapKeyRef: {name: needed, key: v}}}]}}`,
		configMap("later", "1"), applyStep("api"), applyStep("later"))
	w.edit(w.awaitStep("api", v1alpha1.StepRunning), operate.Suspend(""))
	w.awaitPhase(v1beta1.PhaseWorkflowSuspending)
	w.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: needed}, data: {v: '1'}}")
	app := w.awaitApp("a healthy component", func(app *v1beta1.Application) bool { return app.Status.Services[0].Healthy })
	equal(w, "later", exists[corev1.ConfigMap](w, "later"), false)
	w.edit(app, operate.Resume(""))
	w.awaitRunning("shop-v1")
}

func TestAPollingPostRepeats(t *testing.T) {
	w := parallel(t)
	status := w.serve(counting)
	w.define(`import ("encoding/json", "vela/builtin", "vela/http")
		poll: type: "workflow-step"
		template: {
			ask: http.#HTTPPost & {$params: url: parameter.url}
			wait: builtin.#ConditionalWait & {$params: continue: json.Unmarshal(ask.$returns.body).n == "2"}
		}`)
	w.deploy("components: [], workflow: {steps: [{name: poll, type: poll, properties: {url: %q}}]}", status.URL)
	w.awaitRunning("shop-v1")
	keys := status.idempotencyKeys()
	equal(w, "two calls with different keys", len(keys) == 2 && keys[0] != keys[1], true)
}

func TestADeployStepOrdersComponentsByTheirInputs(t *testing.T) {
	w := parallel(t)
	w.deploy(`components: [
		{name: a, type: k8s-objects, inputs: [{from: address, parameterKey: "objects[0].data.v"}], properties: {objects: [{apiVersion: v1, kind: ConfigMap}]}},
		{name: b, type: webservice, outputs: [{name: address, valueFrom: outputs.webserviceExpose.spec.clusterIP}], properties: {image: b, ports: [{port: 80, expose: true}]}}],
		workflow: {steps: [{name: all, type: deploy}]}`)
	w.awaitRunning("shop-v1")
	equal(w, "value", w.data("a", "v"), get[corev1.Service](w, "b").Spec.ClusterIP)
}

func TestADeployStepOverridesPlacesAndReplicates(t *testing.T) {
	w, target := parallel(t), alone(t)
	w.define(`shard: type: "component"
		template: output: {apiVersion: "v1", kind: "ConfigMap", metadata: name: "shard-\(context.replicaKey)", data: v: parameter.v}`)
	w.apply("{apiVersion: core.oam.dev/v1alpha1, kind: Policy, metadata: {name: there}, type: topology, properties: {namespace: %s}}", target.namespace)
	w.deploy(`components: [{name: shard, type: shard, properties: {v: plain}}], policies: [
		{name: tuned, type: override, properties: {components: [{name: shard, properties: {v: tuned}}]}}, {name: twice, type: replication, properties: {keys: [east, west]}}],
		workflow: {steps: [{name: all, type: deploy, properties: {policies: [there, tuned, twice]}}]}`)
	services := w.awaitRunning("shop-v1").Status.Services
	equal(w, "values", target.data("shard-east", "v")+target.data("shard-west", "v"), "tunedtuned")
	equal(w, "services", fmt.Sprint(len(services), " ", services[0].Namespace), "1 "+target.namespace)

	w.apply("{apiVersion: core.oam.dev/v1alpha1, kind: Policy, metadata: {name: there}, type: topology, properties: {namespace: %s}}", w.namespace)
	w.awaitRunning("shop-v2")
	awaitGone[corev1.ConfigMap](target, "shard-east")
}

func TestARestartedRunRendersWithNewInputs(t *testing.T) {
	w := parallel(t)
	source := w.serve(counting)
	w.deploy(`components: [{name: box, type: k8s-objects, inputs: [{from: count, parameterKey: "objects[0].data.v"}], properties: {objects: [{apiVersion: v1, kind: ConfigMap}]}}],
		workflow: {steps: [{name: ask, type: request, properties: {url: %q}, outputs: [{name: count, valueFrom: response.n}]}, %s]}`, source.URL, applyStep("box"))
	app := w.awaitRunning("shop-v1")
	equal(w, "first value", w.data("box", "v"), "1")
	w.must(operate.Restart(w.Context(), cluster, app))
	w.awaitCalls(source, 2)
	w.awaitRunning("shop-v1")
	equal(w, "second value", w.data("box", "v"), "2")
}

func TestTheRestartAnnotation(t *testing.T) {
	w := parallel(t)
	hook := w.serve(counting)
	w.deployAs(oam.AnnotationPublishVersion+": one", "components: [], workflow: {steps: [%s]}", postStep("tell", hook))
	annotate := func(value string) {
		w.patch(w.app(), fmt.Sprintf(`{"metadata":{"annotations":{%q:%s}}}`, oam.AnnotationRestartWorkflow, value))
	}
	w.awaitRunning("one")
	annotate(`"true"`)
	w.awaitCalls(hook, 2)
	w.awaitRunning("one")
	w.settle()
	app := w.app()
	equal(w, "calls, annotation and schedule", fmt.Sprint(hook.calls(), app.Annotations[oam.AnnotationRestartWorkflow], app.Status.WorkflowRestartScheduledAt), "2<nil>")

	// A schedule does not hold up a new version.
	annotate(`"2100-01-01T00:00:00Z"`)
	w.deployAs(oam.AnnotationPublishVersion+": two", "components: [], workflow: {steps: [%s]}", postStep("tell", hook))
	equal(w, "year", w.awaitRunning("two").Status.WorkflowRestartScheduledAt.Year(), 2100)

	annotate(`"1s"`)
	w.awaitCalls(hook, 5)
	w.must(cluster.Delete(w.Context(), w.app()))
}

func TestWhatDerivesFromASecretStaysInOne(t *testing.T) {
	w := parallel(t)
	w.apply("{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: correcthorse}}")
	w.deploy(`components: [], policies: [{type: debug}], workflow: {steps: [
		{name: read, type: read-object, properties: {apiVersion: v1, kind: Secret, name: login, namespace: %s}, outputs: [{name: password, valueFrom: output.value.data.password}]},
		{name: say, type: print-message-in-status, inputs: [{from: password, parameterKey: message}]}]}`, w.namespace)
	app := w.awaitRunning("shop-v1")
	var configMaps corev1.ConfigMapList
	var secrets corev1.SecretList
	w.must(cluster.List(w.Context(), &configMaps, client.InNamespace(w.namespace)))
	w.must(cluster.List(w.Context(), &secrets, client.InNamespace(w.namespace)))
	const encoded = "Y29ycmVjdGhvcnNl"
	visible := show(app) + show(configMaps) + show(get[v1beta1.ApplicationRevision](w, "shop-v1")) + running.log.String()
	equal(w, "debug data and leak", []bool{strings.Contains(visible, stepOf(app, "read").ID+"-debug"), strings.Contains(visible, encoded)}, []bool{true, false})
	equal(w, "kept in the run's Secret", strings.Contains(string(secrets.Items[1].Data["vars"]), encoded), true)
}

func TestOutputsThatCannotBeStoredFailTheRun(t *testing.T) {
	w := parallel(t)
	w.deploy(`components: [], workflow: {steps: [{name: big, type: print-message-in-status, properties: {message: hi}, outputs: [{name: text, valueFrom: %q}]}, {name: hold, type: suspend}]}`,
		"import \"strings\"\nstrings.Repeat(\"0123456789\", 110000)")
	equal(w, "message", holdsAll(w.awaitPhase(v1beta1.PhaseWorkflowFailed).Status.Workflow.Message, "too large", "1024"), true)
}

func TestAGeneratedNameIsTheSameOnEveryAttempt(t *testing.T) {
	w := parallel(t)
	w.define(`import ("vela/builtin", "vela/kube")
		once: type: "workflow-step"
		template: {
			job: kube.#Apply & {$params: value: {
				apiVersion: "batch/v1", kind: "Job", metadata: {generateName: "migrate-", namespace: context.namespace}
				spec: template: spec: {restartPolicy: "Never", containers: [{name: "main", image: "migrate:1"}]}
			}}
			wait: builtin.#ConditionalWait & {$params: continue: job.$returns.value.status.succeeded == 1}
		}`)
	w.deploy("components: [], workflow: {steps: [{name: migrate, type: once}]}")
	w.awaitRunning("shop-v1")
	var jobs batchv1.JobList
	w.must(cluster.List(w.Context(), &jobs, client.InNamespace(w.namespace)))
	equal(w, "jobs", len(jobs.Items), 1)
}

func TestASiblingsNamespaceIsAWaitAndNotARetry(t *testing.T) {
	w := parallel(t)
	w.deploy(`components: [
		{name: inside, type: k8s-objects, properties: {objects: [{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %[1]s-new}}]}},
		{name: space, type: k8s-objects, properties: {objects: [{apiVersion: v1, kind: Namespace, metadata: {name: %[1]s-new}}]}}],
		workflow: {mode: {steps: DAG}, steps: [{name: inside, type: apply-component, retry: {limit: 0}, properties: {component: inside}},
			{name: pause, type: suspend, properties: {duration: 500ms}}, {name: space, type: apply-component, dependsOn: [pause], properties: {component: space}}]}`, w.namespace)
	w.awaitRunning("shop-v1")
}
