package probe_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/lateen-dev/lateen/internal/probe"
)

func TestValidateNamesTheFieldAndTheCause(t *testing.T) {
	const tcp = "tcp: {service: a}, "
	for fields, want := range map[string]string{
		``:                                       "needs one of http, tcp, grpc, kube and prometheus",
		tcp + `grpc: {service: a}`:               "has both tcp and grpc",
		tcp + `interval: "10"`:                   `interval: "10" is not a duration`,
		tcp + `interval: 1ms`:                    "interval: 1ms is less than 10ms",
		tcp + `initialDelay: -1s`:                "initialDelay: -1s is less than 0s",
		tcp + `sampleTimeout: 0s`:                "sampleTimeout: 0s is less than",
		tcp + `deadline: 20s`:                    "deadline: 20s is too short for 3 samples that are 10s apart",
		tcp + `successThreshold: 9000000000000`:  "deadline: 10m0s is too short",
		tcp + `failureThreshold: -1`:             "may not be negative",
		tcp + `window: 2`:                        "3 failures do not fit in a window of 2",
		tcp + `window: 1001`:                     "at most 1000",
		tcp + `onNoData: skip`:                   `onNoData: "skip" is not`,
		`tcp: {}`:                                "tcp.service: it is required, or else address",
		`tcp: {address: db}`:                     "tcp.address: \"db\" is not of the form host:port",
		`tcp: {address: "db:1", port: 2}`:        "tcp.address: it takes the place of service",
		`tcp: {service: a, port: 65536}`:         "tcp.port: 65536 is not between",
		`grpc: {service: a.prod}`:                `grpc.service: "a.prod" is not a name`,
		`grpc: {service: a, secretRef: {}}`:      "grpc.secretRef.name: it is required",
		`http: {url: "ftp://a"}`:                 "http.url: it must start with",
		`http: {url: "http://a", path: /b}`:      "http.url: it takes the place of scheme and path",
		`http: {service: a, path: "@b/"}`:        "http.path: it must start with /",
		`http: {service: a, path: "/100%"}`:      "http.path:",
		`http: {service: a, scheme: ftp}`:        "http.scheme:",
		`http: {service: a, headers: {a: "\n"}}`: `http.headers: the name or the value of "a"`,

		`http: {service: a, expect: "status =="}`:                         "http.expect: expected operand",
		`http: {service: a, expect: "code == 200"}`:                       `reference "code" not found; it may read status, body, json, header`,
		`http: {service: a, expect: "json.ok && code == 200"}`:            `reference "code" not found`,
		`http: {service: a, expect: "status"}`:                            "must be true or false, and is of type int",
		`http: {service: a, expect: "true, b: 1"}`:                        "http.expect:",
		`http: {service: a, expect: "` + strings.Repeat("!", 5000) + `"}`: "longer than 4096 bytes",
		`kube: {apiVersion: v1, kind: Pod, name: a}`:                      "kube.condition: it is required, or else expect",
		`kube: {apiVersion: v1, name: a, condition: Ready}`:               "kube.kind: it is required",
		`kube: {apiVersion: a/b/c, kind: A, name: a, condition: Ready}`:   "kube.apiVersion:",
		`prometheus: {address: "prom:9090", query: up, expect: "true"}`:   "prometheus.address: it must start with",
		`prometheus: {address: "http://p", query: up}`:                    "prometheus.expect: it is required",
		`prometheus: {address: "http://p", query: up, expect: "< 1"}`:     "must be true or false",
	} {
		if err := specOf(t, fields).Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %v, want %q", fields, err, want)
		}
	}
}

func TestExpandEscapesForEachPlace(t *testing.T) {
	vars := map[string]string{"canary.service": "shop-canary", "canary.pods": `a\.b"'$(canary.service) &`}
	for before, after := range map[string]string{
		`tcp: {service: $(canary.service)}`:                                       `tcp: {service: shop-canary}`,
		`grpc: {address: "$(canary.service):1", healthService: $(HOME)}`:          `grpc: {address: "shop-canary:1", healthService: $(HOME)}`,
		`kube: {apiVersion: v1, kind: A, name: $(canary.service), condition: Up}`: `kube: {apiVersion: v1, kind: A, name: shop-canary, condition: Up}`,

		`http: {url: "http://$(canary.service)/?p=$(canary.pods)", headers: {a: $(canary.service)}, expect: 'body =~ "^$(canary.pods)"'}`: `http: {url: "http://shop-canary/?p=a%5C.b%22%27%24%28canary.service%29%20%26", headers: {a: shop-canary}, expect: 'body =~ "^a\\.b\"''$(canary.service) &"'}`,
	} {
		spec := specOf(t, before)
		must(t, spec.Validate())
		got, err := spec.Expand(vars)
		must(t, err)
		if diff := cmp.Diff(specOf(t, after), got) + cmp.Diff(specOf(t, before), spec); diff != "" {
			t.Errorf("%s: -want +got, then changes to the original:\n%s", before, diff)
		}
	}
	for query, want := range map[string]string{
		`up{pod=~"$(canary.pods)",a="\""}`:         `up{pod=~"a\\.b\"'$(canary.service) &",a="\""}`,
		`up{pod=~'$(canary.pods)'}`:                `up{pod=~'a\\.b"\'$(canary.service) &'}`,
		"up{job=~`\\w-$(canary.service)`}":         `up{job=~"\\w-shop-canary"}`,
		"# it's $(a.b)\nup{job=$(canary.service)}": "# it's $(a.b)\nup{job=\"shop-canary\"}",
	} {
		got, err := probe.Spec{Prometheus: &probe.Prometheus{Query: query}}.Expand(vars)
		if err != nil || got.Prometheus.Query != want {
			t.Errorf("%s: got %s, %v; want %s", query, got.Prometheus.Query, err, want)
		}
	}
}

func TestAnyValueStaysOneStringOfAQuery(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.String().Draw(t, "value")
		got, err := probe.Spec{Prometheus: &probe.Prometheus{Query: `"<$(a.b)>"`}}.Expand(map[string]string{"a.b": value})
		if text, _ := strconv.Unquote(got.Prometheus.Query); err != nil || text != "<"+value+">" {
			t.Fatalf("got %s, %v", got.Prometheus.Query, err)
		}
	})
}

func TestExpandRefusesAnUnknownVariable(t *testing.T) {
	_, err := specOf(t, `tcp: {service: $(canary.svc)}`).Expand(map[string]string{"canary.service": "a", "canary.pods": "b"})
	if want := "$(canary.svc) is not a variable; there are canary.pods, canary.service"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
