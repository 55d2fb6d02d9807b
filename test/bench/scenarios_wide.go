package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// These scenarios each stretch one dimension.

const fanOutStep = `import ("list", "vela/kube")
saves: {for i in list.Range(0, parameter.count, 1) {
	"\(i)": kube.#Apply & {$params: value: {apiVersion: "v1", kind: "ConfigMap", metadata: {name: "call-\(i)", namespace: context.namespace, labels: call: "yes"}}}
}}
parameter: count: int`

// calls is one step that makes 100 provider calls.
func (b *bench) calls() scenario {
	const n = 100
	app := application("calls", "calls", fmt.Sprintf("components: [], workflow: {steps: [{name: all, type: fan-out, properties: {count: %d}}]}", n))
	return b.oneApp(n, app, func() error { return b.expect(n, configMaps, "calls", "call") }, stepDefinition("fan-out", fanOutStep))
}

// traits stacks on one component the built-in traits that go together.
func (b *bench) traits() scenario {
	traits := []string{
		"scaler, properties: {replicas: 2}", "labels, properties: {team: a}", "annotations, properties: {owner: a}",
		"env, properties: {env: {A: b}}", "command, properties: {command: [serve]}", "container-image, properties: {image: 'example.test/all:v2'}",
		"resource, properties: {cpu: 1, memory: 1Gi}", "lifecycle, properties: {preStop: {exec: {command: [stop]}}}",
		"hostalias, properties: {hostAliases: [{ip: 192.0.2.1, hostnames: [db]}]}", "affinity, properties: {tolerations: [{key: spot, operator: Exists}]}",
		"topologyspreadconstraints, properties: {constraints: [{maxSkew: 1, topologyKey: zone, labelSelector: {matchLabels: {team: a}}}]}",
		"k8s-update-strategy, properties: {strategy: {type: Recreate}}", "service-account, properties: {name: all, create: true}",
		"podsecuritycontext, properties: {runAsUser: 1000}", "securitycontext, properties: {runAsUser: 1000}",
		"service-binding, properties: {envMappings: {TOKEN: {secret: token}}}", "storage, properties: {emptyDir: [{name: scratch, mountPath: /tmp}]}",
		"cpuscaler, properties: {max: 4}", "expose, properties: {port: [8080]}", "sidecar, properties: {name: logs, image: 'example.test/logs:v1'}",
		"json-merge-patch, properties: {spec: {minReadySeconds: 1}}", "json-patch, properties: {operations: [{op: add, path: /spec/revisionHistoryLimit, value: 3}]}",
	}
	app := application("traits", "traits", "components: [{name: all, type: webservice, properties: {image: 'example.test/all:v1'}, traits: ["+
		list(len(traits), func(i int) string { return "{type: " + traits[i] + "}" })+"]}]")
	return b.oneApp(len(traits), app, func() error { return b.expectServing(1, "traits", "v2") })
}

// large is a ConfigMap of 500 KiB.
func (b *bench) large() scenario {
	var content strings.Builder
	for i := 0; content.Len() < 500<<10; i++ {
		fmt.Fprintf(&content, "setting%d=%d;", i, i*i%9973)
	}
	app := application("large", "large", fmt.Sprintf(
		"components: [{name: large, type: k8s-objects, properties: {objects: [{apiVersion: v1, kind: ConfigMap, metadata: {labels: {large: 'yes'}}, data: {text: %q}}]}}]", &content))
	return b.oneApp(1, app, func() error { return b.expect(1, configMaps, "large", "large") })
}

func workflowRun(namespace string, i int, steps string) *unstructured.Unstructured {
	return object("{apiVersion: core.oam.dev/v1alpha1, kind: WorkflowRun, metadata: {namespace: %s, name: run-%d}, spec: {workflowSpec: {steps: [%s]}}}", namespace, i, steps)
}

// manyRuns is 1,000 WorkflowRuns that each apply a ConfigMap.
func (b *bench) manyRuns() scenario {
	const n = 1000
	runs := many(n, func(i int) *unstructured.Unstructured {
		return workflowRun("runs", i, fmt.Sprintf("{name: count, type: count, properties: {from: 0, record: count-%d}}", i))
	})
	store := b.seen.follow(workflowRuns)
	return scenario{units: n, before: func() error {
		return errors.Join(b.createNamespace("runs"), b.put(stepDefinition("count", countStep("parameter.record"))))
	}, work: func() error {
		if err := b.put(runs...); err != nil {
			return err
		}
		return b.await("WorkflowRuns to succeed", func() bool {
			for len(runs) > 0 && text(latest(store, runs[0]), "status", "status") == string(v1alpha1.RunSucceeded) {
				runs = runs[1:]
			}
			return len(runs) == 0
		})
	}, after: func() error { return b.expect(n, configMaps, "runs", "count") }}
}

// crowded times one new Application while 500 runs wait for an endpoint that does not answer.
func (b *bench) crowded() scenario {
	const n = 500
	var calls atomic.Int64
	answer := make(chan struct{})
	endpoint := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		calls.Add(1)
		<-answer
	}))
	return scenario{units: 1, before: func() error {
		step := fmt.Sprintf("{name: ask, type: request, properties: {url: %q, timeout: 60s}}", endpoint.URL)
		if err := errors.Join(b.createNamespace("crowded"), b.put(many(n, func(i int) *unstructured.Unstructured { return workflowRun("crowded", i, step) })...)); err != nil {
			return err
		}
		return b.await("the endpoint to be called", func() bool { return calls.Load() >= n })
	}, work: func() error {
		return b.deploy(shop("crowded", "newcomer", "v1"))
	}, after: func() error {
		close(answer)
		endpoint.Close()
		return b.expectServing(3, "crowded", "v1")
	}}
}
