package sandbox_test

import (
	"context"
	"fmt"
	"os"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

// shared is the sandbox of all tests that do not start and stop their own.
var shared *sandbox.Sandbox

func TestMain(m *testing.M) {
	if dir := os.Getenv(childDirVariable); dir != "" {
		runChild(dir)
		return
	}
	sandboxtest.Main(m, func(s *sandbox.Sandbox) error {
		shared = s
		return nil
	})
}

// freshNamespace makes the test parallel, and gives it a namespace in the shared sandbox.
func freshNamespace(t *testing.T) (kubernetes.Interface, string) {
	t.Helper()
	t.Parallel()
	return clientFor(t, shared.Config()), sandboxtest.Namespace(t, shared.Config())
}

func clientFor(t *testing.T, config *rest.Config) kubernetes.Interface {
	t.Helper()
	client, err := kubernetes.NewForConfig(config)
	must(t, err)
	return client
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// resource is the part of a typed client that the helpers use.
type resource[T any] interface {
	Create(context.Context, *T, metav1.CreateOptions) (*T, error)
	Get(context.Context, string, metav1.GetOptions) (*T, error)
}

// create creates an object from YAML.
func create[T any](t *testing.T, client resource[T], manifest string) *T {
	t.Helper()
	object := new(T)
	must(t, yaml.UnmarshalStrict([]byte(manifest), object))
	object, err := client.Create(t.Context(), object, metav1.CreateOptions{})
	must(t, err)
	return object
}

// await returns the named object once it satisfies reached.
func await[T any](t *testing.T, client resource[T], name string, reached func(*T) bool) (object *T) {
	t.Helper()
	sandboxtest.Eventually(t, func() (err error) {
		if object, err = client.Get(t.Context(), name, metav1.GetOptions{}); err != nil || reached(object) {
			return err
		}
		text, _ := yaml.Marshal(object)
		return fmt.Errorf("%s is not in the expected state:\n%s", name, text)
	})
	return object
}

func exists[T any](*T) bool { return true }

func awaitGone[T any](t *testing.T, client resource[T], name string) {
	t.Helper()
	sandboxtest.Eventually(t, func() error {
		switch _, err := client.Get(t.Context(), name, metav1.GetOptions{}); {
		case err == nil:
			return fmt.Errorf("%s still exists", name)
		case apierrors.IsNotFound(err):
			return nil
		default:
			return err
		}
	})
}

// webTemplate is the selector and pod template of a workload's spec.
const webTemplate = `selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "nginx:1"}]}}`

func webDeployment(replicas int) string {
	return fmt.Sprintf(`{metadata: {name: web}, spec: {replicas: %d, %s}}`, replicas, webTemplate)
}

func rolledOut(d *appsv1.Deployment) bool {
	want, s := *d.Spec.Replicas, d.Status
	return s.ObservedGeneration == d.Generation && s.Replicas == want && s.UpdatedReplicas == want && s.AvailableReplicas == want
}

func condition(pod *corev1.Pod, kind corev1.PodConditionType) corev1.PodCondition {
	for _, c := range pod.Status.Conditions {
		if c.Type == kind {
			return c
		}
	}
	return corev1.PodCondition{}
}

func ready(pod *corev1.Pod) bool {
	return condition(pod, corev1.PodReady).Status == corev1.ConditionTrue
}
