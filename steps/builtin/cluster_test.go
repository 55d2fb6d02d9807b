// These tests give what the built-in steps write to a real API server, which refuses unknown fields.
package builtin_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/kube"
	"github.com/lateen-dev/lateen/steps/steptest"
)

var config *rest.Config

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(s *sandbox.Sandbox) error {
		config = s.Config()
		return nil
	})
}

// cluster is a namespace of the sandbox. It cannot patch.
type cluster struct {
	kube.Objects
	api       client.Client
	namespace string
}

func newCluster(t *testing.T) cluster {
	t.Helper()
	t.Parallel()
	api, err := client.New(config, client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return cluster{api: api, namespace: sandboxtest.Namespace(t, config)}
}

func (c cluster) Apply(ctx context.Context, _ providers.Step, _ string, objects ...*unstructured.Unstructured) (live []*unstructured.Unstructured, _ error) {
	for _, object := range objects {
		object = object.DeepCopy()
		if err := c.api.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("test")); err != nil {
			return nil, providers.Permanent(err)
		}
		live = append(live, object)
	}
	return live, nil
}

func (c cluster) Get(ctx context.Context, _ providers.Step, _ string, identity *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	live := identity.DeepCopy()
	return live, c.api.Get(ctx, client.ObjectKeyFromObject(identity), live)
}

func (c cluster) List(ctx context.Context, _ providers.Step, _ string, kind schema.GroupVersionKind, namespace string, labels map[string]string) (*unstructured.UnstructuredList, error) {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind)
	return list, c.api.List(ctx, list, client.InNamespace(namespace), client.MatchingLabels(labels))
}

func (c cluster) Delete(ctx context.Context, _ providers.Step, _ string, identity *unstructured.Unstructured) error {
	return c.api.Delete(ctx, identity, client.PropagationPolicy("Background"))
}

func (c cluster) step(t *testing.T, stepType, step string) *steptest.Run {
	t.Helper()
	run := steptest.Builtin(t, stepType, strings.ReplaceAll(step, "$NAMESPACE", c.namespace))
	run.Deps.Objects, run.Context = c, map[string]any{"namespace": c.namespace}
	return run
}

// finish makes attempts until the step no longer waits, and then expects the given end.
func finish(t *testing.T, run *steptest.Run, outcome engine.Outcome, message string) engine.Result {
	t.Helper()
	sandboxtest.Eventually(t, func() error {
		if result := run.Attempt(t.Context()); result.Outcome == engine.Waiting {
			return fmt.Errorf("waiting: %s", result.Message)
		}
		return nil
	})
	return run.Expect(outcome, message)
}

func (c cluster) jobs(t *testing.T) []batchv1.Job {
	t.Helper()
	var jobs batchv1.JobList
	if err := c.api.List(t.Context(), &jobs, client.InNamespace(c.namespace)); err != nil {
		t.Fatal(err)
	}
	return jobs.Items
}

func TestVelaCLIMountsValidVolumesAndHasNoAccountOfItsOwn(t *testing.T) {
	c := newCluster(t)
	c.step(t, "export2secret", "properties: {secretName: keys, data: {token: x}}").Succeed("")
	finish(t, c.step(t, "vela-cli", `
properties:
  command: [vela, ls]
  storage:
    secret: [{name: a, secretName: keys, mountPath: /a, items: [{key: token, path: token}]}, {name: a, secretName: keys, mountPath: /b, subPath: token}]
    hostPath: [{name: a, path: /var/log, mountPath: /log}]`), engine.Succeeded, "")
	pod := c.jobs(t)[0].Spec.Template.Spec
	steptest.Equal(t, []any{pod.ServiceAccountName, pod.Volumes}, `
- ""
- - {name: secret-a, secret: {secretName: keys, defaultMode: 420, items: [{key: token, path: token, mode: 511}]}}
  - {name: hostpath-a, hostPath: {path: /var/log, type: Directory}}`)

	c.step(t, "clean-jobs", "properties: {labelselector: {workflow.oam.dev/step-name: shop-step}}").Succeed("")
	steptest.Equal(t, len(c.jobs(t)), "0")
}

func TestVelaCLIFailsWhenItsJobDoes(t *testing.T) {
	c := newCluster(t)
	run := c.step(t, "vela-cli", "properties: {command: [vela, ls], image: 'vela:1-crash'}")
	run.Expect(engine.Waiting, "has not finished")
	// Three failed pods would take half a minute of back-off.
	deadline := client.RawPatch("application/merge-patch+json", []byte(`{"spec": {"activeDeadlineSeconds": 1}}`))
	if err := c.api.Patch(t.Context(), &c.jobs(t)[0], deadline); err != nil {
		t.Fatal(err)
	}
	finish(t, run, engine.Failed, "failed: Job was active longer than specified deadline")
}

func TestALiveObjectMergesIntoTheCallThatAppliedIt(t *testing.T) {
	c := newCluster(t)
	run := steptest.Template(t, `
		import "vela/op"
		pod: op.#Apply & {value: {
			apiVersion: "v1", kind: "Pod", metadata: {name: "web", namespace: context.namespace}
			spec: containers: [{name: "web", image: "nginx", resources: limits: cpu: "0.5"}]
			spec: volumes: [{name: "own", emptyDir: {}}]
		}}
		wait: op.#ConditionalWait & {continue: pod.value.status.phase == "Running"}`, "outputs: [{name: policy, valueFrom: pod.value.spec.restartPolicy}]")
	run.Deps.Objects, run.Context = c, map[string]any{"namespace": c.namespace}
	steptest.Equal(t, finish(t, run, engine.Succeeded, "").Outputs["policy"].JSON, "Always")
}
