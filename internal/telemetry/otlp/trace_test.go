package otlp_test

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	collectorpb "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/install/installtest"
	"github.com/lateen-dev/lateen/internal/operate"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
	"github.com/lateen-dev/lateen/internal/telemetry"
	"github.com/lateen-dev/lateen/internal/telemetry/otlp"
)

var (
	config  *rest.Config
	cluster client.Client
)

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(box *sandbox.Sandbox) (err error) {
		config = box.Config()
		cluster, err = installtest.NoController(context.Background(), box)
		return err
	})
}

func must(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

// collector receives spans, and the controller's log.
type collector struct {
	*httptest.Server
	mu         sync.Mutex
	spans      []*tracepb.Span
	wire, logs bytes.Buffer
}

func newCollector(t *testing.T) *collector {
	c := &collector{}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/traces", func(_ http.ResponseWriter, request *http.Request) {
		var export collectorpb.ExportTraceServiceRequest
		body, err := io.ReadAll(request.Body)
		if err != nil || proto.Unmarshal(body, &export) != nil {
			t.Errorf("an export cannot be read: %v", err)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.wire.Write(body)
		for _, resource := range export.GetResourceSpans() {
			for _, scope := range resource.GetScopeSpans() {
				c.spans = append(c.spans, scope.GetSpans()...)
			}
		}
	})
	c.Server = httptest.NewServer(mux)
	t.Cleanup(c.Close)
	return c
}

func (c *collector) Write(line []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.logs.Write(line)
}

// during runs a controller until do returns. Its end sends the spans.
func (c *collector) during(t *testing.T, do func()) {
	exporter, err := otlp.NewExporter(t.Context(), c.URL)
	must(t, err)
	log, err := telemetry.NewLogger(c, "json", 1)
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- controller.Run(ctx, config, controller.Options{Traces: exporter, Logger: log}) }()
	do()
	stop()
	must(t, <-ended)
}

// lineage names a span and its ancestors.
func (c *collector) lineage(span *tracepb.Span) string {
	if len(span.GetParentSpanId()) == 0 {
		return span.GetName()
	}
	for _, parent := range c.spans {
		if bytes.Equal(parent.GetSpanId(), span.GetParentSpanId()) && bytes.Equal(parent.GetTraceId(), span.GetTraceId()) {
			return c.lineage(parent) + " > " + span.GetName()
		}
	}
	return "? > " + span.GetName()
}

func create(t *testing.T, text string) {
	object := &unstructured.Unstructured{}
	must(t, yaml.Unmarshal([]byte(strings.ReplaceAll(text, "\t", " ")), object))
	object.SetNamespace("default")
	must(t, cluster.Create(t.Context(), object))
}

func await[P client.Object](t *testing.T, name string, owner P, phase v1alpha1.RunPhase) P {
	sandboxtest.Eventually(t, func() error {
		must(t, cluster.Get(t.Context(), types.NamespacedName{Namespace: "default", Name: name}, owner))
		if run := operate.ProgressOf(owner); run == nil || run.Phase != phase {
			return fmt.Errorf("%s is not %s: %+v", name, phase, run)
		}
		return nil
	})
	return owner
}

func TestARunIsOneTraceAcrossARestart(t *testing.T) {
	setEnvironment(t, "SERVICE_NAME=delivery")
	const secret = "planted-secret"
	c := newCollector(t)
	create(t, `{apiVersion: v1, kind: Secret, metadata: {name: token}, stringData: {value: `+secret+`}}`)
	create(t, fmt.Sprintf(`{apiVersion: core.oam.dev/v1beta1, kind: WorkflowStepDefinition, metadata: {name: leak}, spec: {schematic: {cue: {template: %q}}}}`, `
		import ("encoding/base64", "vela/builtin", "vela/kube")
		read: kube.#Read & {$params: value: {apiVersion: "v1", kind: "Secret", metadata: name: "token"}} @step(1)
		token: "\(base64.Decode(null, read.$returns.value.data.value))"
		apply: kube.#Apply & {$params: value: {apiVersion: "v1", kind: "ConfigMap", metadata: name: token}} @step(2)
		fail: builtin.#Fail & {$params: message: "refused \(token)"} @step(3)`))
	create(t, `{apiVersion: core.oam.dev/v1alpha1, kind: WorkflowRun, metadata: {name: leaky}, spec: {workflowSpec: {steps: [{name: leak, type: leak}]}}}`)
	create(t, `{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: shop}, spec: {components: [{name: web, type: webservice, properties: {image: web}}],
		workflow: {steps: [{name: before, type: apply-object, properties: {value: {apiVersion: v1, kind: ConfigMap, metadata: {name: before}}}},
		{name: gate, type: suspend}, {name: after, type: apply-component, properties: {component: web}}]}}}`)

	c.during(t, func() {
		await(t, "leaky", &v1alpha1.WorkflowRun{}, v1alpha1.RunFailed)
		await(t, "shop", &v1beta1.Application{}, v1alpha1.RunSuspending)
	})
	c.during(t, func() {
		_, err := operate.Apply(t.Context(), cluster, await(t, "shop", &v1beta1.Application{}, v1alpha1.RunSuspending), operate.Resume(""))
		must(t, err)
		await(t, "shop", &v1beta1.Application{}, v1alpha1.RunSucceeded)
	})

	c.mu.Lock()
	defer c.mu.Unlock()
	var lineages []string
	for _, span := range c.spans {
		lineages = append(lineages, strings.TrimSpace(c.lineage(span)+" "+span.GetStatus().GetMessage()))
		if ids := fmt.Sprintf(`"trace_id":%q,"span_id":%q`, hex.EncodeToString(span.GetTraceId()), hex.EncodeToString(span.GetSpanId())); !strings.Contains(c.logs.String(), ids) {
			t.Errorf("the log lacks the ids of %s", c.lineage(span))
		}
	}
	for _, want := range []string{
		"application default/shop > step before > call kube.apply > apply ConfigMap",
		"application default/shop > step gate > call builtin.suspend",
		"application default/shop > step after > call oam.component-apply > apply Deployment",
		"workflowrun default/leaky > step leak > call kube.apply > apply ConfigMap",
		"workflowrun default/leaky > step leak > call builtin.fail refused [redacted]",
		`workflowrun default/leaky Step "leak" failed: refused [redacted]`,
	} {
		if !slices.Contains(lineages, want) {
			t.Errorf("no span is %q; there are\n%s", want, strings.Join(lineages, "\n"))
		}
	}
	if wire := c.wire.String(); strings.Contains(wire+c.logs.String(), secret) || !strings.Contains(wire, "delivery") {
		t.Error("a span or the log holds the secret, or OTEL_SERVICE_NAME is ignored")
	}
}
