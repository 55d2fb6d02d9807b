package steps_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/kube"
	"github.com/lateen-dev/lateen/providers/oam"
	"github.com/lateen-dev/lateen/providers/standard"
	"github.com/lateen-dev/lateen/steps"
	"github.com/lateen-dev/lateen/steps/steptest"
)

// instant answers at no cost, so that the benchmarks measure only the step.
type instant struct {
	oam.Application
	kube.Objects
	live oam.Outputs
}

func (i instant) ApplyComponent(context.Context, providers.Step, oam.Target) (oam.Outputs, string, error) {
	return i.live, "", nil
}

func (instant) Apply(_ context.Context, _ providers.Step, _ string, objects ...*unstructured.Unstructured) ([]*unstructured.Unstructured, error) {
	return objects, nil
}

func envOf(size int) []any {
	env := make([]any, size)
	for i := range env {
		env[i] = map[string]any{"name": fmt.Sprint("NAME_", i), "value": fmt.Sprint("value ", i)}
	}
	return env
}

func componentOf(envSize int) map[string]any {
	return map[string]any{"component": "web", "cluster": "", "namespace": "", "value": map[string]any{
		"name": "web", "type": "webservice",
		"properties": map[string]any{"image": "nginx", "env": envOf(envSize), "ports": []any{map[string]any{"port": 80, "expose": true}}},
		"traits":     []any{map[string]any{"type": "scaler", "properties": map[string]any{"replicas": 2}}},
	}}
}

type workload struct {
	source     string
	properties map[string]any
	// liveSize is how many variables the live Deployment has.
	liveSize  int
	valueFrom string
}

// run measures an attempt, a check, and all that a run's first step costs beyond its attempt.
func (w workload) run(b *testing.B) {
	raw, err := json.Marshal(w.properties)
	if err != nil {
		b.Fatal(err)
	}
	step := v1alpha1.SubStep{Name: "step", Type: "custom", Properties: &runtime.RawExtension{Raw: raw}}
	if w.valueFrom != "" {
		step.Outputs = append(step.Outputs, v1alpha1.Output{Name: "out", ValueFrom: w.valueFrom})
	}
	template, err := definitions.NewCompiler(standard.Packages()).Compile(w.source)
	if err != nil {
		b.Fatal(err)
	}
	world := instant{live: oam.Outputs{Output: map[string]any{"kind": "Deployment", "spec": map[string]any{"env": envOf(w.liveSize)}}}}
	newRunner := func() *steps.Runner {
		return steps.NewRunner(steps.Options{
			Name: steptest.Name, Namespace: steptest.Namespace,
			Providers: standard.ForSteps(standard.Deps{Objects: world, Application: world}),
			Template:  func(string) (*definitions.Template, error) { return template, nil },
		})
	}
	attempt := func(runner *steps.Runner) error {
		result := runner.Attempt(b.Context(), engine.Attempt{Subject: engine.Subject{SubStep: step, ID: steptest.StepID}})
		if result.Outcome != engine.Succeeded || result.Message != "" {
			return fmt.Errorf("got %+v", result)
		}
		return nil
	}
	measure := func(name string, do func() error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := do(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	runner := newRunner()
	measure("attempt", func() error { return attempt(runner) })
	measure("check", func() error { return runner.Check(step) })
	measure("first attempt of a run", func() error { return attempt(newRunner()) })
}

func BenchmarkApplyComponent(b *testing.B) {
	source := steptest.Source(b, "apply-component")
	for _, size := range []int{2, 100, 1000} {
		b.Run(fmt.Sprint("component=", size), workload{source: source, properties: componentOf(size), liveSize: 2}.run)
		b.Run(fmt.Sprint("live=", size), workload{source: source, properties: componentOf(2), liveSize: size}.run)
		b.Run(fmt.Sprint("output=", size), workload{source: source, properties: componentOf(2), liveSize: size, valueFrom: "output.kind"}.run)
	}
}

const configMap = `{apiVersion: "v1", kind: "ConfigMap", metadata: {name: id, namespace: context.namespace}, data: key: parameter.text}`

func BenchmarkCustomStep(b *testing.B) {
	const parameter = "\nparameter: {name: string, text: *\"\" | string}\nlet id = parameter.name\n"
	properties := map[string]any{"name": "flags", "text": "on"}
	modern := `import "vela/kube"` + parameter + `apply: kube.#Apply & {$params: value: ` + configMap + `}`
	b.Run("kube", workload{source: modern, properties: properties}.run)
	b.Run("kube with output", workload{source: modern, properties: properties, valueFrom: "apply.$returns.value.data.key"}.run)
	b.Run("op", workload{source: `import "vela/op"` + parameter + `apply: op.#Apply & {value: ` + configMap + `}`, properties: properties}.run)
}

func BenchmarkCallsInALoop(b *testing.B) {
	const loop = "\nimport \"list\"\nparameter: {count: int, text: string}\n" + `apply: {for i in list.Range(0, parameter.count, 1) let id = "map-\(i)" {(id): `
	for _, count := range []int{50, 200, 800} {
		properties := map[string]any{"count": count, "text": "on"}
		legacy := `import "vela/op"` + loop + `op.#Apply & {value: ` + configMap + `}}}`
		b.Run(fmt.Sprint("kube=", count), workload{source: `import "vela/kube"` + loop + `kube.#Apply & {$params: value: ` + configMap + `}}}`, properties: properties}.run)
		b.Run(fmt.Sprint("op=", count), workload{source: legacy, properties: properties}.run)
		b.Run(fmt.Sprint("op and wait=", count), workload{
			source:     legacy + "\n" + `wait: op.#ConditionalWait & {continue: len([for call in apply {call.value.data.key}]) > 0}`,
			properties: properties,
		}.run)
	}
}
