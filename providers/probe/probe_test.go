package probe_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/install"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
	"github.com/lateen-dev/lateen/steps/steptest"
)

var box *sandbox.Sandbox

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(s *sandbox.Sandbox) error {
		box = s
		return install.Options{SingleServer: true}.Install(context.Background(), s.Config())
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startController(t *testing.T) (metrics *prometheus.Registry, stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	metrics = prometheus.NewRegistry()
	var running sync.WaitGroup
	running.Go(func() {
		options := controller.Options{Registry: metrics, AllowLoopback: true, Resolve: box.Network().Resolve, Dial: box.Network().Dial}
		if err := controller.Run(ctx, box.Config(), options); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(running.Wait)
	return metrics, func() { cancel(); running.Wait() }
}

// create makes an object, and returns a function that waits until its status holds some texts.
func create(t *testing.T, manifest string) (await func(texts ...string)) {
	api, err := client.New(box.Config(), client.Options{})
	must(t, err)
	object := &unstructured.Unstructured{}
	must(t, yaml.Unmarshal([]byte(manifest), object))
	object.SetNamespace(sandboxtest.Namespace(t, box.Config()))
	must(t, api.Create(t.Context(), object))
	return func(texts ...string) {
		t.Helper()
		sandboxtest.Eventually(t, func() error {
			err := api.Get(t.Context(), client.ObjectKeyFromObject(object), object)
			status := fmt.Sprint(object.Object["status"])
			for _, text := range texts {
				if !strings.Contains(status, text) {
					return fmt.Errorf("%q is not in %s", text, status)
				}
			}
			return err
		})
	}
}

func TestAnApplicationProbesItsSimulatedPods(t *testing.T) {
	startController(t)
	create(t, `
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: shop}
spec:
  components:
    - {name: good, type: webservice, properties: {image: "shop:1", ports: [{port: 80, expose: true}]}}
    - {name: bad, type: webservice, properties: {image: "shop:2-http-500", ports: [{port: 80, expose: true}]}}
  workflow:
    steps:
      - {name: deploy, type: deploy}
      - {name: tcp, type: probe, properties: {tcp: {service: bad}, interval: 20ms, failureThreshold: 0}}
      - {name: grpc, type: probe, properties: {grpc: {service: good}, interval: 20ms, failureThreshold: 0}}
      - {name: good, type: probe, properties: {http: {service: good, expect: 'json.image == "shop:1"'}, interval: 20ms}}
      - {name: bad, type: probe, properties: {name: smoke, http: {service: bad, path: /ready}, interval: 20ms}}
`)("probe passed: bad:80 accepts connections", "probe passed: good:80 is SERVING", "probe passed: GET good:80 gives 200",
		`probe "smoke" failed 3 of its last 3 samples: GET bad:80/ready gives 500`, "shop:2-http-500", "status:workflowFailed")
}

func TestTheTallyOutlivesTheController(t *testing.T) {
	// The third request hangs until the first controller is stopped.
	server := steptest.ServeFunc(t, func(w http.ResponseWriter, r *http.Request, earlier int) {
		if earlier == 2 {
			<-r.Context().Done()
		}
		w.WriteHeader(http.StatusBadGateway)
	})
	_, stop := startController(t)
	await := create(t, fmt.Sprintf(`{apiVersion: core.oam.dev/v1alpha1, kind: WorkflowRun, metadata: {name: watch}, spec: {workflowSpec: {steps: [
  {name: up, type: probe, properties: {http: {url: %q}, interval: 20ms, sampleTimeout: 1m}}]}}}`, server.URL))
	await("2 of 3 failures")
	sandboxtest.Eventually(t, func() error {
		if len(server.Requests()) < 3 {
			return fmt.Errorf("only %q so far", server.Lines())
		}
		return nil
	})
	stop()

	metrics, _ := startController(t)
	await("probe failed 3 of its last 3 samples", "gives 502")
	must(t, testutil.GatherAndCompare(metrics, strings.NewReader(`
# HELP lateen_probe_samples_total Samples of probes, by kind and outcome.
# TYPE lateen_probe_samples_total counter
lateen_probe_samples_total{kind="http",outcome="fail"} 1
`), "lateen_probe_samples_total"))
}

func TestEachProbeOfAStepIsJudgedOnce(t *testing.T) {
	first, second := steptest.Serve(t), steptest.Serve(t)
	run := steptest.Template(t, fmt.Sprintf(`import "vela/probe"
a: probe.#Check & {$params: {http: {url: %q, expect: "status == 404"}, failureThreshold: 1}}
b: probe.#Check & {$params: {http: url: %q, interval: "1m", successThreshold: 2}}`, first.URL, second.URL),
		"outputs: [{name: a, valueFrom: a.$returns.verdict}, {name: b, valueFrom: b.$returns.verdict}]")
	run.Expect(engine.Waiting, "1 of 2 passes")
	run.Now = run.Now.Add(time.Minute)
	run.Succeed("a: failed, b: passed")
	steptest.Equal(t, []int{len(first.Requests()), len(second.Requests())}, "[1, 2]")
}
