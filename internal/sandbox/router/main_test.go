package router_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/router"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

var box *sandbox.Sandbox

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(s *sandbox.Sandbox) error {
		box = s
		return router.InstallCRDs(context.Background(), s.Config())
	})
}

// bench is a namespace with a router.
type bench struct {
	*router.Router
	t         *testing.T
	api       client.Client
	namespace string
}

// newBench starts with a Service and a Deployment for each name, whose image is that name too.
func newBench(t *testing.T, names ...string) bench {
	t.Helper()
	t.Parallel()
	api, err := client.New(box.Config(), client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	b := bench{t: t, api: api, namespace: sandboxtest.Namespace(t, box.Config())}
	b.Router = router.Start(t, box, b.namespace)
	for _, name := range names {
		b.serve(name, name, 1)
	}
	return b
}

func (b bench) serve(name, image string, replicas int) {
	b.t.Helper()
	b.apply(`{apiVersion: v1, kind: Service, metadata: {name: %[1]s}, spec: {selector: {app: %[1]s}, ports: [{name: http, port: 80}]}}`, name)
	b.apply(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s}, spec: {replicas: %[3]d, selector: {matchLabels: {app: %[1]s}},
  template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: main, image: %[2]q}]}}}}`, name, image, replicas)
}

func (b bench) apply(format string, args ...any) *unstructured.Unstructured {
	b.t.Helper()
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal(fmt.Appendf(nil, format, args...), object); err != nil {
		b.t.Fatal(err)
	}
	object.SetNamespace(b.namespace)
	if err := b.api.Apply(b.t.Context(), client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("test")); err != nil {
		b.t.Fatal(err)
	}
	return object
}

// expect waits until a request is shared out, to within a point, among the given images and
// the statuses of lost requests.
func (b bench) expect(request router.Request, want map[string]float64) {
	b.t.Helper()
	const times = 500
	sandboxtest.Eventually(b.t, func() error {
		report := b.Measure(request, times)
		got := map[string]float64{}
		for image := range report.Images {
			got[image] = report.Share(image)
		}
		for reason, count := range report.Lost {
			got[reason[:3]] += 100 * float64(count) / times
		}
		for key, share := range got {
			if len(got) != len(want) || want[key] == 0 || math.Abs(share-want[key]) > 1 {
				return fmt.Errorf("%+v: got %+v, want %v", request, report, want)
			}
		}
		return nil
	})
}

func all(imageOrStatus string) map[string]float64 { return map[string]float64{imageOrStatus: 100} }
