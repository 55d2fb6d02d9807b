package render_test

import (
	"testing"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/render"
)

func TestSnippets(t *testing.T) {
	for status, want := range map[string]struct {
		healthy bool
		message string
	}{
		``: {true, ""},
		`healthPolicy: isHealth: context.output.status.ready == parameter.wanted`:                                        {true, ""},
		`healthPolicy: "isHealth: context.parameter.wanted > 2"`:                                                         {false, ""},
		`healthPolicy: isHealth: parameter.defaulted == _|_`:                                                             {true, ""},
		`healthPolicy: isHealth: false, customStatus: message: "\(context.status.healthy)"`:                              {false, "false"},
		`customStatus: message: "\(context.name) \(context.appName) \(context.appRevision)"`:                             {true, "api shop shop-v3"},
		`customStatus: message: context.outputs.extra.kind`:                                                              {true, "Extra"},
		`customStatus: {if context.output.status.ready == 0 {message: "none"}}`:                                          {true, ""},
		`details: $half: div(context.output.status.ready, 2), healthPolicy: isHealth: context.status.details.$half == 1`: {true, ""},

		// What the object does not have yet is a reason to wait, shown unless there is a better message.
		`healthPolicy: isHealth: context.output.status.later`:                                      {false, "healthPolicy: isHealth: undefined field: later"},
		`healthPolicy: isHealth: context.output.status.later, customStatus: message: "Coming"`:     {false, "Coming"},
		`healthPolicy: {isHealth: *true | bool, if context.output.status.later {isHealth: false}}`: {false, "healthPolicy: undefined field: later"},

		// A fault is always shown.
		`healthPolicy: "isHealth: nope", customStatus: message: "Up"`: {false, `Up; healthPolicy: line 1: isHealth: reference "nope" not found`},
		`healthPolicy: healthy: true`:                                 {false, "healthPolicy: isHealth is not set"},
		`customStatus: message: 1`:                                    {true, "customStatus: message: cannot use value 1 (type int) as string"},
	} {
		app, _ := newApp(t, define("component", "x", "status: {"+status+"}", "parameter: defaulted: *1 | int"))
		objects := []render.Object{live(t, "", 0, "{status: {ready: 2}}"), live(t, "extra", 0, "{kind: Extra}")}
		got := renderer.Health(app, component(t, "{type: x, properties: {wanted: 2}}"), objects, false)
		if got.Healthy != want.healthy || got.Message != want.message {
			t.Errorf("%s:\n got %t, %q\nwant %t, %q", status, got.Healthy, got.Message, want.healthy, want.message)
		}
	}
}

func TestDetails(t *testing.T) {
	app, _ := newApp(t, define("component", "x", `status: details: {
		text: context.output.status.phase
		count: 1 + 1
		list: [1, "a"]
		later: context.output.status.later
		$kept: 1
		local: 1 @local()
		private: 1 @private()
		aLabelThatIsThirtyTwoLettersLong: 1
	}`, "output: {}"))
	status := renderer.Health(app, component(t, "{type: x}"), []render.Object{live(t, "", 0, "{status: {phase: Up}}")}, false)
	expect(t, "details", status.Details, `{text: Up, count: "2", list: '[1, "a"]', later: _|_}`)
}

func TestTraitsAreJudgedInOrderOnTheirOwnObjects(t *testing.T) {
	app, _ := newApp(t, thing, echo("trait", `status: {
		healthPolicy: isHealth: len(context.outputs) == 1 && context.output == _|_ && context.outputs.echo.up
		customStatus: message: parameter.say
	}`, "1"))
	entry := component(t, `{type: thing, traits: [{type: expose}, {type: echo, properties: {say: first}}, {type: echo, properties: {say: second}}]}`)
	objects := []render.Object{live(t, "", 0, "{}"), live(t, "extra", 0, "{}"), live(t, "echo", 2, "{up: true}"), live(t, "echo", 3, "{up: false}")}
	expect(t, "the status", renderer.Health(app, entry, objects, true), `
name: api
namespace: prod
healthy: false
workloadHealthy: true
workloadDefinition: {apiVersion: "", kind: ""}
message: first
traits:
- {type: expose, healthy: false, pending: true, message: Waiting for component to be healthy}
- {type: echo, healthy: true, message: first}
- {type: echo, healthy: false, message: second}`)

	objects[3].Object["up"] = true
	if !renderer.Health(app, entry, objects, true).Healthy {
		t.Error("a pending trait makes the component unhealthy")
	}
}

func TestAWorkloadThatATraitManagesIsNotJudged(t *testing.T) {
	app, _ := newApp(t)
	if status := renderer.Health(app, component(t, webservice), nil, false); !status.Healthy || status.WorkloadDefinition.Kind != "Deployment" {
		t.Errorf("got %+v", status)
	}
}

func TestARememberedVerdictIsNeverGivenForOtherInputs(t *testing.T) {
	app, _ := newApp(t, define("component", "x", `status: customStatus: message: "\(context.output.status.ready) \(parameter.a) \(context.parameter.b) \(context.name)"`, ""))
	for range 2 {
		for _, c := range []struct{ ready, entry, want string }{
			{"1", "{name: k, type: x, properties: {a: 1, b: 1}}", "1 1 1 k"},
			{"2", "{name: k, type: x, properties: {a: 1, b: 1}}", "2 1 1 k"},
			{"1", "{name: k, type: x, properties: {a: 2, b: 1}}", "1 2 1 k"},
			{"1", "{name: m, type: x, properties: {a: 1, b: 1}}", "1 1 1 m"},
		} {
			entry := decode[v1beta1.Component](t, c.entry)
			if got := renderer.Health(app, entry, []render.Object{live(t, "", 0, "{status: {ready: "+c.ready+"}}")}, false).Message; got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		}
	}
}
