package render_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"cuelang.org/go/cue/cuecontext"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/render"
)

// thing is a component with one further output.
var thing = define("component", "thing", "", `
	parameter: size: *1 | int
	output: {apiVersion: "v1", kind: "Thing", spec: size: parameter.size}
	outputs: extra: {apiVersion: "v1", kind: "Extra", metadata: name: "extra"}`)

// echo returns a definition whose last object has expr for its spec.
func echo(typ, attributes, expr string) string {
	field := map[bool]string{true: "outputs: echo", false: "output"}[typ == "trait"]
	return define(typ, "echo", attributes, field+`: {apiVersion: "v1", kind: "Echo", metadata: name: "echo", spec: `+expr+`}`)
}

func last(result *render.Result) map[string]any { return result.Objects[len(result.Objects)-1].Object }

func TestContextOfAComponent(t *testing.T) {
	app, _ := newApp(t, echo("component", "", "context"))
	app.Labels, app.Annotations = map[string]string{"l": "1"}, map[string]string{"app.oam.dev/publishVersion": "beta"}
	entry := component(t, "{type: echo, externalRevision: api-blue, properties: {big: 9007199254740993}}")
	app.Components = []v1beta1.Component{entry}
	result := mustRender(t, app, render.Request{
		Component: entry, Cluster: "east", Namespace: "staging", ReplicaKey: "k",
		ClusterVersion: render.ClusterVersion{Major: "1", Minor: 30, GitVersion: "v1.30.1", Platform: "linux/arm64"},
		Live:           map[string]any{"status": "up"},
	})
	expect(t, "context", last(result)["spec"], `
name: api
namespace: staging
cluster: east
replicaKey: k
revision: api-blue
appName: shop
appRevision: shop-v3
appRevisionNum: 3
appLabels: {l: "1"}
appAnnotations: {app.oam.dev/publishVersion: beta}
publishVersion: beta
workflowName: ""
clusterVersion: {major: "1", minor: 30, gitVersion: v1.30.1, platform: linux/arm64}
parameter: {big: 9007199254740993}
components: [{name: api, type: echo, externalRevision: api-blue, properties: {big: 9007199254740993}}]
output: {status: up}`)
	if !result.ReadsLive {
		t.Error("ReadsLive is not set")
	}
}

func TestContextOfATrait(t *testing.T) {
	app, _ := newApp(t, thing, echo("trait", "", "[context.componentType, context.parameter, context.output, context.outputs.extra.kind]"))
	result := mustRender(t, app, render.Request{
		Component: component(t, "{type: thing, properties: {output: mine}, traits: [{type: scaler}, {type: echo}]}"),
		Live:      decode[map[string]any](t, "{spec: {size: 9}, status: {ready: true}}"),
	})
	expect(t, "context", last(result)["spec"],
		"[thing, {output: mine}, {apiVersion: v1, kind: Thing, spec: {size: 1, replicas: 1}, status: {ready: true}}, Extra]")
	if status := result.Objects[0].Object["status"]; status != nil || !result.ReadsLive {
		t.Errorf("the workload has the status %v, and ReadsLive is %t", status, result.ReadsLive)
	}
	if mustRender(t, app, render.Request{Component: component(t, webservice+"traits: [{type: labels}, {type: env}]")}).ReadsLive {
		t.Error("built-ins read the live object")
	}
}

func TestRevisionFollowsContentAndNotSpelling(t *testing.T) {
	app, _ := newApp(t, echo("component", "", "context.revision"))
	revision := func(properties string) any {
		entry := component(t, "{type: echo, properties: {}}")
		entry.Properties.Raw = []byte(properties)
		return last(mustRender(t, app, render.Request{Component: entry}))["spec"]
	}
	if first := revision(`{"a":1,"b":2}`); first != revision(`{"b": 2, "a": 1}`) || first == revision(`{"a":1,"b":3}`) {
		t.Errorf("%v does not identify the properties", first)
	}
}

func TestPatchesOfOutputsAndOfTheStep(t *testing.T) {
	app, _ := newApp(t, thing, define("trait", "more", "", `
		outputs: own: {apiVersion: "v1", kind: "Own", metadata: name: "own"}
		patchOutputs: {extra: spec: a: 1, own: spec: b: 2, unknown: spec: c: 3}`))
	result := mustRender(t, app, render.Request{
		Component: component(t, "{type: thing, traits: [{type: more}]}"),
		Patch:     cuecontext.New().CompileString(`workload: spec: size: 5, traits: own: spec: d: 4`),
	})
	var specs []any
	for _, object := range result.Objects {
		specs = append(specs, object.Object["spec"])
	}
	expect(t, "the specs", specs, "[{size: 5}, {a: 1}, {b: 2, d: 4}]")
}

func TestPostDispatchTraitsCanBeLeftOut(t *testing.T) {
	app, _ := newApp(t, thing, echo("trait", `stage: "PreDispatch"`, "1"))
	entry := component(t, "{type: thing, traits: [{type: expose, properties: {port: [80]}}, {type: echo}]}")
	for skip, want := range map[bool]string{
		false: "[Thing 0 DefaultDispatch, Extra 0 DefaultDispatch, Service 1 PostDispatch, Echo 2 PreDispatch]",
		true:  "[Thing 0 DefaultDispatch, Extra 0 DefaultDispatch, Echo 2 PreDispatch]",
	} {
		result := mustRender(t, app, render.Request{Component: entry, SkipPostDispatch: skip})
		var got []string
		for _, object := range result.Objects {
			got = append(got, fmt.Sprint(object.GetKind(), " ", object.Trait, " ", object.Stage))
		}
		if expect(t, "the stages", got, want); !result.HasPostDispatch {
			t.Error("HasPostDispatch is not set")
		}
	}
}

func TestATraitForOlderCUE(t *testing.T) {
	app, _ := newApp(t, define("trait", "old", `status: healthPolicy: "isHealth: len([1] + parameter.args) == 2"`, `
		parameter: {args: [...string], times: *2 | int}
		patch: spec: template: spec: containers: [{args: ["-v"] * parameter.times + parameter.args}]`))
	entry := component(t, "{type: worker, properties: {image: a}, traits: [{type: old, properties: {args: [-x]}}]}")
	workload := mustRender(t, app, render.Request{Component: entry}).Objects[0]
	expect(t, "args", at(workload.Object, "spec.template.spec.containers.0.args"), "[-v, -v, -x]")
	ready := live(t, "", 0, "{metadata: {generation: 1}, spec: {replicas: 1}, status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1}}")
	if status := renderer.Health(app, entry, []render.Object{ready}, false); !status.Healthy {
		t.Errorf("got %+v", status)
	}
}

func TestErrors(t *testing.T) {
	const object = `output: {apiVersion: "v1", kind: "X"}` + "\n"
	for _, c := range []struct{ typ, template, entry, want string }{
		{"component", object, "{type: wroker}", `unknown component type "wroker"; did you mean "worker"?`},
		{"component", object, "{type: x, traits: [{type: scalar}]}", `unknown trait type "scalar"; did you mean "scaler"?`},
		{"component", object, "{type: x, properties: [1]}", `properties: expected an object`},
		{"component", object + "a: nope", "{type: x}", `definition "x": def1.cue:4: a: reference "nope" not found`},
		{"component", "a: 1", "{type: x}", `definition "x" renders no output`},
		{"component", "output: 1", "{type: x}", `output: expected an object`},
		{"component", `output: kind: "X"`, "{type: x}", `output: apiVersion: a Kubernetes object needs one`},
		{"component", object + "output: spec: a: string", "{type: x}", `output.spec.a: needs a value, has only string`},
		{"component", object + "output: metadata: labels: a: 1", "{type: x}", `output: metadata.labels["a"]: expected string, got 1`},
		{"component", object + "output: big: 9223372036854775808", "{type: x}", `output.big: 9223372036854775808 does not fit in 64 bits`},
		{"component", object + `errs: ["one", "two"]`, "{type: x}", `one; two`},
		{"component", object + "parameter: port: int", `{type: x, properties: {port: "<80>"}}`, `parameter port: expected int, got "<80>"`},
		{"trait", "parameter: count: *1 | int", "{type: thing, traits: [{type: x, properties: {count: many}}]}", `trait "x": parameter count: expected int, got "many"`},
		{"trait", `outputs: a: kind: "A"`, "{type: thing, traits: [{type: x}]}", `trait "x": outputs.a: apiVersion: a Kubernetes object needs one`},
		{
			"trait", `patch: kind: "Y"`, "{type: thing, traits: [{type: x}]}",
			`trait "x": patch of output: kind: is already "Thing" and cannot also be "Y"; to overwrite, a patch needs +patchStrategy=retainKeys or replace`,
		},
	} {
		app, _ := newApp(t, thing, define(c.typ, "x", "", c.template))
		_, err := renderer.Component(t.Context(), app, render.Request{Component: component(t, c.entry)})
		if want := `component "api": ` + c.want; fmt.Sprint(err) != want || errors.Is(err, render.ErrMissingParameter) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestAMissingParameterMattersOnlyIfItIsUsed(t *testing.T) {
	app, _ := newApp(t, define("component", "x", "", `
		parameter: {used: string, unused: string}
		output: {apiVersion: "v1", kind: "X", spec: parameter.used}
		errs: "not a list"`))
	mustRender(t, app, render.Request{Component: component(t, "{type: x, properties: {used: a}}")})
	_, err := renderer.Component(t.Context(), app, render.Request{Component: component(t, "{type: x}")})
	if !errors.Is(err, render.ErrMissingParameter) || !strings.Contains(err.Error(), "parameter used") {
		t.Errorf("got %v", err)
	}
}

func TestARepeatedOutputKeyWarnsAndLosesNothing(t *testing.T) {
	app, _ := newApp(t, thing, echo("trait", "", "parameter.v"))
	result := mustRender(t, app, render.Request{Component: component(t, "{type: thing, traits: [{type: echo, properties: {v: 1}}, {type: echo, properties: {v: 2}}]}")})
	if want := []string{`component "api": trait "echo": outputs.echo is already taken`}; len(result.Objects) != 4 || !slices.Equal(result.Warnings, want) {
		t.Errorf("got %d objects and %q", len(result.Objects), result.Warnings)
	}
}

func TestPolicies(t *testing.T) {
	app, _ := newApp(t, define("policy", "quota", "", `output: {apiVersion: "v1", kind: "Quota", spec: [context.name, parameter.most]}`),
		define("policy", "rewrite", `scope: "Application"`, "output: labels: {}"))
	result, err := renderer.Policy(t.Context(), app, decode[v1beta1.AppPolicy](t, "{name: cap, type: quota, properties: {most: 3}}"))
	if err != nil {
		t.Fatal(err)
	}
	object := result.Objects[0]
	expect(t, "the object", []any{object.GetNamespace(), object.GetName(), object.GetLabels()["app.oam.dev/name"], object.Object["spec"]}, "[prod, cap, shop, [cap, 3]]")
	_, err = renderer.Policy(t.Context(), app, v1beta1.AppPolicy{Name: "p", Type: "rewrite"})
	if err == nil || !strings.HasPrefix(err.Error(), `policy "p": policies of scope Application are not supported yet`) {
		t.Errorf("got %v", err)
	}
}

func TestConcurrentRenderingsShareNothing(t *testing.T) {
	app, _ := newApp(t)
	var group sync.WaitGroup
	for i := range 32 {
		entry := component(t, webservice+fmt.Sprintf("traits: [{type: scaler, properties: {replicas: %d}}, {type: labels, properties: {l%d: x}}]", i, i))
		group.Go(func() {
			result, err := renderer.Component(t.Context(), app, render.Request{Component: entry})
			if err != nil {
				t.Error(err)
				return
			}
			workload := result.Objects[0].Object
			if labels := at(workload, "spec.template.metadata.labels").(map[string]any); at(workload, "spec.replicas") != int64(i) || len(labels) != 3 {
				t.Errorf("rendering %d gave %v", i, workload)
			}
		})
	}
	group.Wait()
}
