package router_test

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/lateen-dev/lateen/internal/sandbox/router"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

const host = "shop.example"

func (b bench) route(rules string) *unstructured.Unstructured {
	b.t.Helper()
	return b.apply(`{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: shop},
  spec: {parentRefs: [{name: a}, {name: b}], hostnames: ["*.example"], rules: [%s]}}`, rules)
}

func split(stable, canary int) string {
	return fmt.Sprintf(`{backendRefs: [{name: stable, port: 80, weight: %d}, {name: canary, port: 80, weight: %d}]}`, stable, canary)
}

func TestAnHTTPRouteSharesByWeight(t *testing.T) {
	b := newBench(t, "stable", "canary")
	for _, test := range []struct {
		stable, canary int
		want           map[string]float64
	}{
		{100, 0, all("stable")},
		{99, 1, map[string]float64{"stable": 99, "canary": 1}},
		{3, 1, map[string]float64{"stable": 75, "canary": 25}},
		{0, 7, all("canary")},
		{0, 0, all("500")},
	} {
		b.route(split(test.stable, test.canary))
		b.expect(router.Request{Host: host}, test.want)
	}
	b.expect(router.Request{Host: "shop.test"}, all("404"))
}

func TestTheNarrowestRuleWinsWhereverItStands(t *testing.T) {
	b := newBench(t, "root", "cart", "exact", "tester")
	b.route(`{backendRefs: [{name: root, port: 80}]},
  {matches: [{path: {value: /cart}}], backendRefs: [{name: cart, port: 80}]},
  {matches: [{path: {type: Exact, value: /cart/pay}}], backendRefs: [{name: exact, port: 80}]},
  {matches: [{path: {value: /cart}, headers: [{name: x-tester, value: "yes"}]}, {queryParams: [{name: t, type: RegularExpression, value: "[0-9]+"}]}], backendRefs: [{name: tester, port: 80}]},
  {matches: [{method: POST}], backendRefs: [{name: exact, port: 80}]}`)
	for _, test := range []struct{ path, tester, want string }{
		{"/", "", "root"},
		{"/", "yes", "root"},
		{"/cartoon", "", "root"},
		{"/cart/1", "no", "cart"},
		{"/cart/1", "yes", "tester"},
		{"/cart/pay", "yes", "exact"},
		{"/?t=12", "", "tester"},
		{"/?t=12x", "", "root"},
	} {
		b.expect(router.Request{Host: host, Path: test.path, Headers: map[string]string{"X-Tester": test.tester}}, all(test.want))
	}
}

func (b bench) expectStatus(route *unstructured.Unstructured, want string) {
	b.t.Helper()
	sandboxtest.Eventually(b.t, func() error {
		var typed gatewayv1.HTTPRoute
		if err := b.api.Get(b.t.Context(), client.ObjectKeyFromObject(route), route); err != nil {
			return err
		}
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(route.Object, &typed); err != nil {
			return err
		}
		var got string
		for _, parent := range typed.Status.Parents {
			for _, c := range parent.Conditions {
				got += fmt.Sprintf("%s=%s/%s@%d ", c.Type, c.Status, c.Reason, c.ObservedGeneration)
			}
		}
		if got != want+want {
			return fmt.Errorf("got %q, want %q for each of two parents", got, want)
		}
		return nil
	})
}

func TestABackendThatCannotAnswerLosesItsShare(t *testing.T) {
	b := newBench(t, "stable")
	route, request := b.route(split(80, 20)), router.Request{Host: host}
	b.expectStatus(route, "Accepted=True/Accepted@1 ResolvedRefs=False/BackendNotFound@1 ")
	b.expect(request, map[string]float64{"stable": 80, "500": 20})

	b.serve("canary", "canary", 0)
	b.expectStatus(route, "Accepted=True/Accepted@1 ResolvedRefs=True/ResolvedRefs@1 ")
	b.expect(request, map[string]float64{"stable": 80, "503": 20})

	b.apply(`{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: stale, labels: {kubernetes.io/service-name: canary}},
  addressType: IPv4, ports: [{name: http, port: 80}], endpoints: [{addresses: [10.244.255.1]}]}`)
	b.expectStatus(b.route(split(50, 50)), "Accepted=True/Accepted@2 ResolvedRefs=True/ResolvedRefs@2 ")
	b.expect(request, map[string]float64{"stable": 50, "502": 50})
}

func TestIngressCanaryAnnotations(t *testing.T) {
	b := newBench(t, "stable", "canary")
	ingress := func(name, annotations string) {
		b.apply(`{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: %[1]s, annotations: {%[2]s}},
  spec: {rules: [{host: %[3]s, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: %[1]s, port: {name: http}}}}]}}]}}`, name, annotations, host)
	}
	const key = "nginx.ingress.kubernetes.io/canary"
	const canary = key + `: "true", ` + key + `-weight: "30", ` + key + `-by-header: x-tester, `
	with := func(value string) router.Request {
		return router.Request{Host: host, Headers: map[string]string{"x-tester": value}}
	}
	byWeight := map[string]float64{"stable": 70, "canary": 30}

	ingress("canary", canary)
	b.expect(with("always"), all("404"))
	ingress("stable", "")
	b.expect(with(""), byWeight)
	b.expect(with("always"), all("canary"))
	b.expect(with("never"), all("stable"))

	ingress("canary", canary+key+`-by-header-value: "yes"`)
	b.expect(with("yes"), all("canary"))
	b.expect(with("always"), byWeight)

	ingress("canary", canary+key+`-by-header-pattern: "^qa-", `+key+`-weight-total: "1000"`)
	b.expect(with("qa-ada"), all("canary"))
	b.expect(with("ada"), map[string]float64{"stable": 97, "canary": 3})
}

func TestARollingUpdateUnderLoadLosesNothing(t *testing.T) {
	b := newBench(t)
	request := router.Request{Service: "shop"}
	b.serve("shop", "shop:1", 2)
	b.expect(request, all("shop:1"))
	load := b.Load(t, request)
	b.serve("shop", "shop:2-http-500", 2)
	b.expect(request, all("shop:2-http-500"))
	report := load.Stop()
	old, updated := report.Images["shop:1"], report.Images["shop:2-http-500"]
	if len(report.Lost) > 0 || old == 0 || updated == 0 || old+updated != report.Total || report.Errors["shop:1"] > 0 || report.Errors["shop:2-http-500"] != updated {
		t.Errorf("got %+v", report)
	}
}
