package render_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/internal/render"
)

const webservice = `
type: webservice
properties:
  image: acme/api:1
  cpu: 250m
  env: [{name: MODE, value: live}]
  ports: [{port: 80, expose: true}]
`

func benchmarkComponent(b *testing.B, entry string) {
	b.Helper()
	app, _ := newApp(b)
	request := render.Request{Component: component(b, entry)}
	mustRender(b, app, request)
	b.ReportAllocs()
	for b.Loop() {
		mustRender(b, app, request)
	}
}

func BenchmarkWebservice(b *testing.B) {
	benchmarkComponent(b, webservice+"traits: [{type: scaler, properties: {replicas: 2}}, {type: labels, properties: {team: a}}]")
}

func BenchmarkWorker(b *testing.B) {
	benchmarkComponent(b, "{type: worker, properties: {image: acme/api:1}}")
}

// BenchmarkThirtyTraits uses a trait that reads and rewrites all that the earlier ones have added.
func BenchmarkThirtyTraits(b *testing.B) {
	benchmarkComponent(b, webservice+"traits: ["+repeated("{type: env, properties: {env: {V#: x}}}", 30)+"]")
}

func BenchmarkConfigMap(b *testing.B) {
	for _, shape := range []struct{ keys, size int }{{1, 50 << 10}, {1, 500 << 10}, {500, 100}, {5000, 100}} {
		b.Run(fmt.Sprintf("%dx%d", shape.keys, shape.size), func(b *testing.B) {
			var entry strings.Builder
			entry.WriteString("{type: k8s-objects, traits: [{type: labels, properties: {a: b}}], properties: {objects: [{apiVersion: v1, kind: ConfigMap, data: {")
			for i := range shape.keys {
				fmt.Fprintf(&entry, "key%d: %s,\n", i, strings.Repeat("x", shape.size))
			}
			benchmarkComponent(b, entry.String()+"}}]}}")
		})
	}
}

func BenchmarkHealth(b *testing.B) {
	app, _ := newApp(b)
	entry := component(b, webservice+"traits: [{type: scaler}]")
	objects := mustRender(b, app, render.Request{Component: entry}).Objects
	objects[0].SetGeneration(1)
	status := decode[map[string]any](b, "{replicas: 1, readyReplicas: 1, updatedReplicas: 1}")
	objects[0].Object["status"] = status
	var generation int64 = 1
	for name, growth := range map[string]int64{"new": 1, "seen": 0} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				generation += growth
				status["observedGeneration"] = generation
				if judged := renderer.Health(app, entry, objects, false); !judged.Healthy {
					b.Fatal(judged.Message)
				}
			}
		})
	}
}

// repeated joins count lines, each made from its number.
func repeated(format string, count int) string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i+1))
	}
	return strings.Join(lines, ", ")
}

// BenchmarkGrowth shows whether ten times the input takes more than ten times as long.
func BenchmarkGrowth(b *testing.B) {
	const web = "{type: webservice, properties: {image: a, %s}}"
	const trait = "{type: worker, properties: {image: a}, traits: [{type: %s, properties: {%s}}]}"
	for _, input := range []struct{ name, frame, item string }{
		{"objects", "{type: k8s-objects, properties: {objects: [%s]}}", "{apiVersion: v1, kind: ConfigMap, metadata: {name: c#}, data: {a: b}}"},
		{"env", fmt.Sprintf(web, "env: [%s]"), "{name: V#, value: x}"},
		{"ports", fmt.Sprintf(web, "ports: [%s]"), "{port: #, expose: true}"},
		{"mounts", fmt.Sprintf(web, "volumeMounts: {secret: [%s]}"), "{name: v#, secretName: s#, mountPath: /m#}"},
		{"daemon-ports", "{type: daemon, properties: {image: a, ports: [%s]}}", "{port: #, expose: true}"},
		{"env-trait", fmt.Sprintf(trait, "env", "env: {%s}"), "V#: x"},
		{"env-both", "{type: worker, properties: {image: a, env: [%s]}, traits: [{type: env, properties: {env: {A: b}}}]}", "{name: V#, value: x}"},
		{"storage", fmt.Sprintf(trait, "storage", "configMap: [%s]"), "{name: c#, mountPath: /c#, data: {a: b}}"},
		{"gateway", fmt.Sprintf(trait, "gateway", "http: {%s}"), "/p#: #"},
		{"gateway-one-port", fmt.Sprintf(trait, "gateway", "http: {%s}"), "/p#: 80"},
		{"sidecars", "{type: worker, properties: {image: a}, traits: [%s]}", "{type: sidecar, properties: {name: s#, image: a}}"},
	} {
		for _, count := range []int{50, 500} {
			b.Run(fmt.Sprint(input.name, "/", count), func(b *testing.B) {
				benchmarkComponent(b, fmt.Sprintf(input.frame, repeated(input.item, count)))
			})
		}
	}
}
