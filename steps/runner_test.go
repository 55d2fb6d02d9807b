package steps_test

import (
	"context"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/steps"
	"github.com/lateen-dev/lateen/steps/steptest"
)

func input(from, parameterKey string) v1alpha1.Input {
	return v1alpha1.Input{From: from, ParameterKey: parameterKey}
}

const deletePod = `
import "vela/op"
remove: op.#Delete & {value: {apiVersion: "v1", kind: "Pod", metadata: name: "web"}}
`

func TestABrokenTemplateFailsEveryAttemptAndDoesNothing(t *testing.T) {
	for source, want := range map[string]string{
		`import "strings"` + deletePod:                           `imported and not used: "strings"`,
		deletePod + "x: nowhere":                                 `reference "nowhere" not found`,
		deletePod + "x: 1 & 2":                                   "x: conflicting values",
		deletePod + "x: op.#Aply":                                `package "vela/op" has no #Aply`,
		deletePod + "parameter: n: int":                          `parameter n: expected int, got "one"`,
		deletePod + `parameter: n: bool, X=("dynamic"): 1, y: X`: "parameter n: expected bool",
	} {
		run := steptest.Template(t, source, "properties: {'n': one}")
		for range 3 {
			if result := run.Expect(engine.Failed, want); result.Reason != v1alpha1.ReasonFailedAfterRetries {
				t.Errorf("%s: got reason %q", source, result.Reason)
			}
		}
		steptest.Equal(t, run.Cluster.Requests, "null")
		if err := run.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: Check gave %v", source, err)
		}
	}
}

func TestAConflictWithAResultIsAnErrorOnEveryAttempt(t *testing.T) {
	run := steptest.Template(t, deletePod+"expected: remove.err & 1", "")
	run.Expect(engine.Errored, "expected: conflicting values")
	run.Expect(engine.Errored, "expected: conflicting values")
}

func TestAPanicEndsOnlyItsStep(t *testing.T) {
	run := steptest.Template(t, `x: {#do: "it", #provider: "own"}`, "")
	run.Extra = providers.Set{{Name: "own", Path: "test/own", Schema: providers.NewSchema("package own"), Functions: map[string]providers.Function{
		"it": {Run: func(context.Context, providers.Call) (any, error) { panic("boom") }},
	}}}
	steptest.Equal(t, run.Expect(engine.Failed, "x: panic: boom").Reason, v1alpha1.ReasonRendering)
}

func TestContext(t *testing.T) {
	run := steptest.Template(t, "", "outputs: [{name: context, valueFrom: context}]")
	run.Context = map[string]any{"name": "other", "region": "eu", "stepName": "forged", "stepSessionID": "forged"}
	run.Each = &engine.Item{Value: engine.Value{JSON: "east"}, Index: 1, Key: "k"}
	run.Succeed(`context: {name: other, namespace: prod, region: eu, workflowName: "", publishVersion: "",
		stepName: step, stepSessionID: ` + steptest.StepID + `, spanID: "", each: {item: east, index: 1, key: k}}`)
}

func TestInputs(t *testing.T) {
	const outputs = "outputs: [{name: p, valueFrom: parameter}]\nproperties: {env: [{name: A, value: old}], text: x}\n"
	values := map[string]engine.Value{"db.port": {JSON: int64(5432)}, "nothing": {}}
	for inputs, want := range map[string]string{
		"{from: db.port, parameterKey: 'env[0].value'}": "{env: [{name: A, value: 5432}], text: x}",
		"{from: db.port, parameterKey: a.b-c}":          "{env: [{name: A, value: old}], text: x, a: {b-c: 5432}}",
		"{from: nothing, parameterKey: env}":            "{env: null, text: x}",
		"{from: db.port}":                               "{env: [{name: A, value: old}], text: x}",
		"{from: context.name, parameterKey: env}":       "{env: shop, text: x}",
		"{from: parameter.text, parameterKey: env}":     "{env: x, text: x}",
	} {
		run := steptest.Template(t, "", outputs+"inputs: ["+inputs+"]")
		run.Values = values
		run.Succeed("p: " + want)
	}
	for inputs, want := range map[string]string{
		"{from: db.port, parameterKey: text.a}":     `input "db.port": parameterKey "text.a"`,
		"{from: db.port, parameterKey: 'env[3].a'}": "past the end",
		"{from: db.port, parameterKey: 'env['}":     "is not a path",
		"{from: context.missing}":                   "not found",
	} {
		run := steptest.Template(t, "", outputs+"inputs: ["+inputs+"]")
		run.Values = values
		steptest.Equal(t, run.Expect(engine.Failed, want).Reason, v1alpha1.ReasonInput)
	}
}

const reading = `
import "vela/kube"
parameter: size: *3 | int
output: kube.#Read & {$params: value: {apiVersion: "v1", kind: "ConfigMap", metadata: name: "flags"}}
other: kube.#Read & {$params: value: {apiVersion: "v1", kind: "ConfigMap", metadata: name: "none"}}
_hidden: output.$returns.value.data
`

func TestOutputs(t *testing.T) {
	for valueFrom, want := range map[string]string{
		"output.$returns.value.data.beta":                      "b",
		"output.value.data.beta":                               "b",
		`"<" + output.value.data["beta"] + ">"`:                "<b>",
		"other.$returns.err != _|_":                            "true",
		"_hidden":                                              "{beta: b}",
		"parameter.size":                                       "3",
		"[parameter.size * 2, context.name]":                   "[6, shop]",
		"import \"strings\"\nstrings.ToUpper(context.name)":    "SHOP",
		"import \"encoding/json\"\njson.Marshal({a: _hidden})": `'{"a":{"beta":"b"}}'`,
	} {
		t.Run(valueFrom, func(t *testing.T) {
			run := steptest.Template(t, reading, "")
			run.Step.Outputs = append(run.Step.Outputs, v1alpha1.Output{Name: "out", ValueFrom: valueFrom})
			run.Cluster.Put(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: flags, namespace: default}, data: {beta: b}}")
			run.Succeed("out: " + want)
		})
	}
}

func TestABrokenOutputWarnsAndLeavesTheStepSucceeded(t *testing.T) {
	for _, valueFrom := range []string{"nowhere.x", "output.value.data", "1 +", "string"} {
		run := steptest.Template(t, reading, "outputs: [{name: good, valueFrom: parameter.size}, {name: bad, valueFrom: '"+valueFrom+"'}]")
		result := run.Succeed("good: 3")
		if !strings.HasPrefix(result.Message, "failed to get output from "+valueFrom) || len(result.Warnings) != 1 {
			t.Errorf("got %+v", result)
		}
	}
}

func TestAFailedStepStillGivesTheOutputsItHas(t *testing.T) {
	run := steptest.Template(t, deletePod+"fail: op.#Fail & {message: \"no\"}, late: op.#Load", "outputs: [{name: early, valueFrom: remove.err}, {name: late, valueFrom: late.value}]")
	result := run.Expect(engine.Failed, "no")
	steptest.Equal(t, []any{result.Outputs, result.Warnings}, `[{early: {JSON: 'pods "web" not found', Secret: false}}, null]`)
}

func TestCondition(t *testing.T) {
	runner := steps.NewRunner(steps.Options{Name: "shop"})
	status := map[string]v1alpha1.StepStatus{
		"load-db": {Phase: v1alpha1.StepFailed, Reason: v1alpha1.ReasonTimeout},
		"build":   {Phase: v1alpha1.StepSucceeded, Message: "ok"},
	}
	step := engine.Subject{
		SubStep: steptest.Template(t, "", "{properties: {mode: fast}, inputs: [{from: row-count, parameterKey: rows}]}").Step,
		Values:  map[string]engine.Value{"row-count": {JSON: int64(2)}},
	}
	for condition, want := range map[string]bool{
		`status["load-db"].failed && status["load-db"].timeout`:     true,
		`status["load-db"].failedAfterRetries`:                      false,
		`status.build.succeeded && status.build.message == "ok"`:    true,
		`status.build.phase == "skipped" || status.build.terminate`: false,
		`len([for step in status if step.failed {step}]) == 1`:      true,
		`status.unknown == _|_`:                                     true,
		`inputs["row-count"] > 1 && parameter.rows == _|_`:          true,
		`parameter.mode == "fast" && context.name == "shop"`:        true,
		`false`: false,
	} {
		step.If = condition
		if got, err := runner.Condition(step, status); got != want || err != nil {
			t.Errorf("%s: got %t, %v", condition, got, err)
		}
	}
	// The engine skips such a step, and shows the error as a warning.
	for condition, want := range map[string]string{
		"status.unknown.failed": "unknown",
		"parameter.mode":        "neither true nor false",
		"1 ==":                  "expected operand",
	} {
		step.If = condition
		if got, err := runner.Condition(step, status); got || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %t, %v", condition, got, err)
		}
	}
}

func TestGroupOutputsSeeOnlyTheContext(t *testing.T) {
	group := steptest.Template(t, "", "{properties: {a: 1}, outputs: [{name: good, valueFrom: context.stepName}, {name: bad, valueFrom: parameter.a}]}").Step
	outputs, err := steps.NewRunner(steps.Options{}).GroupOutputs(engine.Subject{SubStep: group})
	if len(outputs) != 1 || outputs["good"].JSON != "step" || err == nil {
		t.Errorf("got %v, %v", outputs, err)
	}
}

func TestCheck(t *testing.T) {
	for _, test := range []struct{ stepType, step, want string }{
		{"request", "properties: {url: 'http://example.test'}", ""},
		{"request", "", "parameter url: a value is required (string)"},
		{"request", "inputs: [{from: address, parameterKey: url}]", ""},
		{"request", "{properties: {url: 5}, inputs: [{from: address, parameterKey: url}]}", ""},
		{"request", "{properties: {method: FETCH}, inputs: [{from: address, parameterKey: url}]}", "parameter method: expected"},
		{"request", "inputs: [{from: address, parameterKey: 'url['}]", "is not a path"},
		{"request", "properties: [url]", "properties must be an object"},
		{"apply-component", "{properties: {component: web, value: {name: web}}, inputs: [{from: a, parameterKey: 'value.traits[0].properties.replicas'}]}", ""},
		{"apply-object", "inputs: [{from: object, parameterKey: value}]", ""},
		{"notification", "{properties: {slack: {message: {text: hi}}}, inputs: [{from: hook, parameterKey: slack.url.value}]}", ""},
		{"notification", "{properties: {slack: {url: {value: x}, message: {text: 1}}}}", "parameter slack.message.text"},
		{"vela-cli", "properties: {command: ls}", "parameter command"},
		{"restart-workflow", "properties: {after: soon}", "parameter after"},
	} {
		run := steptest.Builtin(t, test.stepType, test.step)
		if err := run.Check(); (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s with %s: got %v, want %q", test.stepType, test.step, err, test.want)
		}
		steptest.Equal(t, run.Cluster.Requests, "null")
	}
}
