package probe_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthserver "google.golang.org/grpc/health"
	health "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/internal/probe"
	"github.com/lateen-dev/lateen/steps/steptest"
)

func TestAServiceIsProbedThroughItsEndpoints(t *testing.T) {
	b := newBench(t)
	service := func(side, ports string) {
		b.apply(`{apiVersion: v1, kind: Service, metadata: {name: shop}, spec: {selector: {side: %s}, ports: [%s]}}`, side, ports)
	}
	for side, image := range map[string]string{"good": "shop:1", "bad": "shop:2-http-500"} {
		b.apply(`{apiVersion: v1, kind: Pod, metadata: {name: %[1]s, labels: {side: %[1]s}}, spec: {containers: [{name: main, image: %q}]}}`, side, image)
	}
	const one, two = "{name: web, port: 80}", "{name: web, port: 80}, {name: rpc, port: 9000}"
	kinds := []string{"http", "tcp", "grpc"}
	for _, kind := range kinds {
		b.expect(kind+": {service: shop}", probe.NoData, `services "shop" not found`)
	}
	service("none", one)
	for _, kind := range kinds {
		b.await(kind+": {service: shop}", probe.Fail, "connection refused: the Service has no ready endpoint")
	}
	service("good", one)
	b.await(`http: {service: shop, path: "/ready?key=1", expect: 'json.pod == "good"'}`, probe.Pass, "GET shop:80/ready gives 200")
	b.expect("tcp: {service: shop, port: 80}", probe.Pass, "shop:80 accepts connections")
	b.expect("grpc: {service: shop, port: web}", probe.Pass, "shop:80 is SERVING")

	// A connection that was kept would stay with the good pod.
	service("bad", two)
	b.await(`http: {service: shop, port: 80}`, probe.Fail, `gives 500; body: {"status":500,"pod":"bad","image":"shop:2-http-500"`)
	b.await(fmt.Sprintf(`http: {url: "http://shop.%s.svc"}`, b.deps.Namespace), probe.Fail, "gives 500")
	b.await("grpc: {service: shop, port: rpc}", probe.Fail, "shop:9000 is NOT_SERVING")
	b.expect("tcp: {service: shop}", probe.Fail, "Service shop needs a port to be named, of: web 80, rpc 9000")
	b.expect("tcp: {service: shop, port: 81}", probe.Fail, "Service shop has no port 81, only: web 80, rpc 9000")

	b.apply(`{apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {clusterIP: None, selector: {side: good}}}`)
	b.await("http: {service: headless, port: 8080}", probe.Pass, "")

	home := b.deps.Namespace
	b.deps.Namespace = "default"
	b.expect("tcp: {service: shop, port: 80}", probe.NoData, "")
	b.expect("tcp: {service: shop, port: 80, namespace: "+home+"}", probe.Pass, "")
	b.deps.TargetNamespace = home
	b.expect("tcp: {service: shop, port: 80}", probe.Pass, "")
}

func TestGRPCHealth(t *testing.T) {
	b := newBench(t)
	states := healthserver.NewServer()
	states.SetServingStatus("cart", health.HealthCheckResponse_NOT_SERVING)
	rpc := grpc.NewServer(grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
		switch name := request.(*health.HealthCheckRequest).GetService(); {
		case name == "slow":
			<-ctx.Done()
			return nil, ctx.Err()
		case fmt.Sprint(metadata.ValueFromIncomingContext(ctx, "authorization")) != "[Bearer hunter2]":
			return nil, status.Error(codes.Unauthenticated, "who is it?")
		}
		return next(ctx, request)
	}))
	health.RegisterHealthServer(rpc, states)
	server, authority := serveTLS(t, rpc)
	b.secret("anonymous", authority)
	b.secret("known", authority+", token: hunter2")
	ask := func(fields string) string {
		return fmt.Sprintf("grpc: {address: %q, %s}", server.Listener.Addr(), fields)
	}

	b.expect(ask("secretRef: {name: known}"), probe.Pass, "is SERVING")
	b.expect(ask("secretRef: {name: known}, healthService: cart"), probe.Fail, "is NOT_SERVING")
	b.expect(ask("secretRef: {name: known}, healthService: other"), probe.Fail, "gives NotFound: unknown service")
	b.expect(ask("secretRef: {name: anonymous}"), probe.Fail, "gives Unauthenticated: who is it?")
	b.expect(ask("tls: true"), probe.Fail, "certificate")
	b.expect(ask("tls: false"), probe.Fail, "gives Unavailable")
	b.await(ask("secretRef: {name: known}, healthService: slow")+", sampleTimeout: 200ms", probe.Fail, "no answer within 200ms")
}

func TestObjectState(t *testing.T) {
	b := newBench(t)
	ask := func(fields string) string {
		return "kube: {apiVersion: policy/v1, kind: PodDisruptionBudget, name: shop, " + fields + "}"
	}
	b.expect(ask("condition: Up"), probe.NoData, `"shop" not found`)
	b.expect("kube: {apiVersion: example.com/v1, kind: Later, name: a, condition: Up}", probe.NoData, "no matches for")

	// No controller of the sandbox writes this kind's status.
	const manifest = `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: shop}, spec: {minAvailable: %d}}`
	b.apply(manifest, 1)
	budget := b.apply(manifest, 2)
	for _, test := range []struct {
		statusAt, conditionAt int
		value, fields         string
		outcome               probe.Outcome
		detail                string
	}{
		{2, 2, "True", "condition: Up", probe.Pass, "PodDisruptionBudget shop: Up is True (as it is)"},
		{2, 2, "False", "condition: Up, expect: 'true'", probe.Fail, "Up is False (as it is)"},
		{2, 2, "Unknown", "condition: Up", probe.NoData, "Up is Unknown"},
		{2, 2, "True", "condition: Done", probe.NoData, "there is no condition Done; Up is True"},
		{2, 1, "True", "condition: Up", probe.NoData, "condition Up is of generation 1, and the object is at 2"},
		{1, 2, "True", "expect: 'object.status.currentHealthy == 3'", probe.NoData, "its status is of generation 1"},
		{2, 2, "True", "expect: 'object.status.currentHealthy >= object.spec.minAvailable'", probe.Pass, "object.status.currentHealthy is 3, object.spec.minAvailable is 2"},
		{2, 2, "True", "condition: Up, expect: 'object.status.currentHealthy > 3'", probe.Fail, "does not hold: object.status.currentHealthy is 3"},
		{2, 2, "True", "expect: 'object.status.succeeded > 0'", probe.NoData, "object.status.succeeded is missing"},
	} {
		must(t, b.api.Status().Patch(t.Context(), budget, client.RawPatch(types.MergePatchType, fmt.Appendf(nil,
			`{"status": {"observedGeneration": %d, "currentHealthy": 3, "conditions": [{"type": "Up", "status": %q, "observedGeneration": %d,
			"reason": "Set", "message": "as it is", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}`, test.statusAt, test.value, test.conditionAt))))
		b.expect(ask(test.fields), test.outcome, test.detail)
	}

	b.secret("keys", "key: hunter2")
	for _, expect := range []string{`object.data.key == "x"`, `len(object.data) == 0`, `object.data.key > 1`} {
		if sample := b.expect("kube: {apiVersion: v1, kind: Secret, name: keys, expect: '"+expect+"'}", probe.Fail, ""); strings.Contains(sample.Detail, "aHVudGVy") {
			t.Errorf("a secret shows in %q", sample.Detail)
		}
	}

	config := box.Config()
	config.Impersonate.UserName = "stranger"
	var err error
	b.api, err = client.New(config, client.Options{})
	must(t, err)
	b.expect(ask("condition: Up"), probe.Error, "forbidden")
	b.expect("tcp: {service: shop}", probe.Error, "forbidden")
}

func TestPrometheus(t *testing.T) {
	b := newBench(t)
	vector := func(values ...string) string {
		for i, value := range values {
			values[i] = fmt.Sprintf(`{"metric": {"pod": "p%d"}, "value": [1, %q]}`, i, value)
		}
		return `{"status": "success", "data": {"resultType": "vector", "result": [` + strings.Join(values, ",") + `]}}`
	}
	for _, test := range []struct {
		status        int
		body          string
		outcome       probe.Outcome
		detail, value string
		permanent     bool
	}{
		{200, vector("0.5"), probe.Pass, "holds: labels.pod is \"p0\", value is 0.5", "0.5", false},
		{200, `{"status": "success", "data": {"resultType": "scalar", "result": [1, "0"]}}`, probe.Pass, "value is 0", "0", false},
		{200, vector("0", "0.1"), probe.Pass, "each of 2 series meets", "0", false},
		{200, vector("0", "NaN", "2"), probe.Fail, `value is 2 for {pod="p2"}`, "2", false},
		{200, vector("0", "NaN", "0"), probe.NoData, `NaN for {pod="p1"}`, "", false},
		{200, vector("+Inf"), probe.Fail, "does not hold", "1.7976931348623157e+308", false},
		{200, vector(), probe.NoData, "no series", "", false},
		{200, vector(strings.Split(strings.Repeat("0", 1001), "")...), probe.Error, "at most 1000", "", false},
		{200, `{"status": "success", "data": {"resultType": "matrix", "result": []}}`, probe.Error, "must give a scalar or an instant vector", "", true},
		{400, `{"status": "error", "errorType": "bad_data", "error": "parse error"}`, probe.Error, "parse error", "", true},
		{503, "busy", probe.Error, "503", "", false},
	} {
		server := steptest.ServeFunc(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
			w.WriteHeader(test.status)
			_, _ = io.WriteString(w, test.body)
		})
		sample := b.expect(fmt.Sprintf(`prometheus: {address: %q, query: up, expect: 'value < 1 || labels.pod == "exempt"'}`, server.URL), test.outcome, test.detail)
		var value string
		if sample.Value != nil {
			value = fmt.Sprint(*sample.Value)
		}
		if value != test.value || sample.Permanent != test.permanent {
			t.Errorf("%.80s: got %+v with value %s", test.body, sample, value)
		}
	}

	const query = `sum(up{a="b&c=d"})`
	server, authority := serveTLS(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/prom/api/v1/query" && r.FormValue("query") == query && r.Header.Get("Authorization") == "Bearer hunter2" {
			_, _ = io.WriteString(w, vector("1"))
		}
	}))
	b.secret("reader", authority+", token: hunter2")
	b.expect(fmt.Sprintf(`prometheus: {address: %q, query: %q, expect: "value == 1", secretRef: {name: reader}}`, server.URL+"/prom", query), probe.Pass, "")

	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm() // until the body is read, a server does not notice that its caller has left
		<-r.Context().Done()
	}))
	defer silent.Close()
	b.expect(fmt.Sprintf(`prometheus: {address: %q, query: up, expect: "value == 1"}, sampleTimeout: 50ms`, silent.URL), probe.Error, "deadline exceeded")
}
