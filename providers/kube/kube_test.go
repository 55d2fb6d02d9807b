package kube_test

import (
	"context"
	"errors"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/steps/steptest"
)

const flags = `{apiVersion: "v1", kind: "ConfigMap", metadata: name: "flags"}`

// call returns a run of one call, whose output `out` is the given expression over its results.
func call(t *testing.T, operation, params, out string) *steptest.Run {
	t.Helper()
	run := steptest.Call(t, "kube", operation, params, out)
	run.Cluster.Put(t,
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: flags, namespace: default, labels: {team: red}}, data: {a: b}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: flags, namespace: dev, labels: {team: red}}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: other, namespace: dev}}",
		"{apiVersion: v1, kind: Node, metadata: {name: one}}")
	return run
}

func TestApply(t *testing.T) {
	run := call(t, "#Apply", `cluster: "east", patch: ignored: true, value: `+flags, "$returns.value")
	run.Succeed("out: {apiVersion: v1, kind: ConfigMap, metadata: {name: flags, namespace: default}}")
	steptest.Equal(t, run.Cluster.Requests, "['apply east:ConfigMap default/flags']")

	many := call(t, "#ApplyInParallel", `value: [for n in ["b", "a"] {apiVersion: "v1", kind: "Secret", metadata: name: n}]`, "$returns.value[1].metadata.name")
	if !many.Succeed("out: a").Outputs["out"].Secret {
		t.Error("what derives from an applied Secret is not secret")
	}

	for params, want := range map[string]string{
		"":                                       "value is required",
		`value: {apiVersion: "v1", kind: "Pod"}`: "value.metadata.name is required",
		`value: ` + flags + ` & {data: a: int}`:  "call.$params.value.data.a: needs a value",
	} {
		call(t, "#Apply", params, "").Expect(engine.Failed, want)
	}
}

func TestReadAndGet(t *testing.T) {
	call(t, "#Read", "value: "+flags, "$returns.value.data").Succeed("out: {a: b}")
	call(t, "#Get", "resource: "+flags, "$returns.data").Succeed("out: {a: b}")
	call(t, "#Read", `cluster: "east", value: `+flags, "$returns").Succeed(
		`out: {err: 'configmaps "flags" not found', value: {apiVersion: v1, kind: ConfigMap, metadata: {name: flags, namespace: default}}}`)
	call(t, "#Get", `cluster: "east", resource: `+flags, "").Expect(engine.Errored, "not found")
}

func TestForbiddenIsAnAnswerAndATimeoutIsRetried(t *testing.T) {
	for operation, params := range map[string]string{
		"#Read": "value: " + flags, "#Delete": "value: " + flags, "#List": `resource: {apiVersion: "v1", kind: "Pod"}`,
	} {
		run := call(t, operation, params, "$returns.err")
		run.Cluster.Err = apierrors.NewTimeoutError("too slow", 1)
		run.Expect(engine.Errored, "too slow")
		run.Cluster.Err = apierrors.NewForbidden(schema.GroupResource{Resource: "things"}, "", errors.New("no"))
		run.Succeed("out: 'things is forbidden: no'")
	}
}

func TestListHonoursItsResourceAndFilter(t *testing.T) {
	for filter, want := range map[string]string{
		"":                                    "[default/flags, dev/flags, dev/other]",
		`filter: namespace: "dev"`:            "[dev/flags, dev/other]",
		`filter: matchingLabels: team: "red"`: "[default/flags, dev/flags]",
		`filter: namespace: "empty"`:          "[]",
	} {
		const names = `[for o in call.$returns.values.items {"\(o.metadata.namespace)/\(o.metadata.name)"}]`
		call(t, "#List", `resource: {apiVersion: "v1", kind: "ConfigMap"}, `+filter, names).Succeed("out: " + want)
	}
}

func TestPatchFollowsTraitRulesAndWritesOnlyAChange(t *testing.T) {
	run := steptest.Call(t, "kube", "#Patch", `
		value: {apiVersion: "v1", kind: "Pod", metadata: name: "web"}
		patch: spec: {
			// +patchKey=name
			containers: [{name: "b", tty: true}]
		}`, "$returns.result.spec.containers")
	run.Expect(engine.Errored, "not found")
	run.Cluster.Put(t, "{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: default}, spec: {containers: [{name: a}, {name: b}]}}")
	run.Cluster.Requests = nil
	run.Checkpoint = func(context.Context) error { run.Cluster.Requests = append(run.Cluster.Requests, "store"); return nil }
	for range 2 {
		run.Succeed("out: [{name: a}, {name: b, tty: true}]")
	}
	steptest.Equal(t, run.Cluster.Requests, "[get Pod default/web, store, patch Pod default/web, store, get Pod default/web]")
}

func TestDelete(t *testing.T) {
	const maps = `value: {apiVersion: "v1", kind: "ConfigMap"}, `
	for params, left := range map[string]string{
		maps + `value: metadata: {name: "other", namespace: *"dev" | string}`: "[ConfigMap default/flags, ConfigMap dev/flags, Node /one]",

		"value: " + flags:                            "[ConfigMap dev/flags, ConfigMap dev/other, Node /one]",
		maps + `filter: namespace: "dev"`:            "[ConfigMap default/flags, Node /one]",
		maps + `filter: matchingLabels: team: "red"`: "[ConfigMap dev/flags, ConfigMap dev/other, Node /one]",

		maps + `value: metadata: {name: "other", namespace: "dev"}, filter: matchingLabels: team: "red"`: "[ConfigMap default/flags, ConfigMap dev/other, Node /one]",
	} {
		run := call(t, "#Delete", params, "")
		run.Succeed("")
		steptest.Equal(t, run.Cluster.Keys(), left)
	}
}

func TestDeleteRefusesAFilterThatSelectsEverything(t *testing.T) {
	for _, params := range []string{
		`value: {apiVersion: "v1", kind: "ConfigMap"}, filter: {}`,
		`value: {apiVersion: "v1", kind: "ConfigMap"}, filter: matchingLabels: {}`,
		`value: {apiVersion: "v1", kind: "Node"}, filter: namespace: "dev"`,
	} {
		run := call(t, "#Delete", params, "")
		run.Expect(engine.Failed, "refusing to delete every")
		steptest.Equal(t, len(run.Cluster.Keys()), "4")
	}
}
