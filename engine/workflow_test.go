package engine_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
)

func expectRefusals(t *testing.T, cases map[string]string) {
	t.Helper()
	for workflow, want := range cases {
		_, err := compile(workflow)
		if _, named := errors.AsType[*engine.StepError](err); !named || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", workflow, err, want)
		}
	}
}

func TestCompileNamesTheStepAndTheField(t *testing.T) {
	one := func(fields string) string { return inOrder("- {name: a, " + fields + "}") }
	expectRefusals(t, map[string]string{
		one(``):                                    `step "a": type: required`,
		one(`type: ok, dependOn: [b]`):             `step "a": unknown field "dependOn"`,
		one(`type: ok, timeout: 1d`):               `step "a": timeout: expected a duration`,
		one(`type: ok, timeout: -1s`):              `step "a": timeout: expected a duration`,
		one(`type: ok, retry: {limit: -1}`):        `step "a": retry.limit`,
		one(`type: ok, retry: {backoff: soon}`):    `step "a": retry.backoff`,
		one(`type: ok, inputs: [{}]`):              `step "a": inputs[0].from: required`,
		one(`type: ok, outputs: [{name: x}]`):      `step "a": outputs[0]`,
		one(`type: ok, subSteps: [{type: ok}]`):    `step "a": subSteps: only a step-group`,
		one(`type: step-group, retry: {limit: 1}`): `step "a": retry: a group`,

		one(`type: step-group, subSteps: [{type: step-group}]`):              `step "a": subSteps: "step-0-0" is a step-group`,
		one(`type: step-group, subSteps: [{name: a, type: ok}]`):             `step "a": name: another step`,
		one(`type: step-group, subSteps: [{type: ok, when: x}]`):             `step "a": unknown field "subSteps[0].when"`,
		one(`type: step-group, subSteps: [{name: b, type: ok, timeout: x}]`): `step "b": timeout`,

		one(`type: ok, forEach: {}`):                                                    `step "a": forEach: set exactly one`,
		one(`type: ok, forEach: {items: [], from: x}`):                                  `step "a": forEach: set exactly one`,
		one(`type: ok, forEach: {items: text}`):                                         `step "a": forEach.items: expected a list`,
		one(`type: ok, forEach: {items: [], mode: dag}`):                                `step "a": forEach.mode`,
		one(`type: ok, forEach: {items: [], key: [a,a,a,a,a,a,a,a,a]}`):                 `step "a": forEach.key: at most 8`,
		one(`type: ok, forEach: {from: x}, outputs: [{name: each, valueFrom: v}]`):      `step "a": outputs: the name "each"`,
		one(`type: step-group, forEach: {from: x}, outputs: [{name: o, valueFrom: v}]`): `step "a": outputs: a looped group`,
	})
}

func TestUnknownDependenciesAndCyclesAreRefused(t *testing.T) {
	expectRefusals(t, map[string]string{
		dag(`- {name: a, type: ok, dependsOn: [b]}`): `step "a": dependsOn: no step is named "b"`,
		dag(`- {name: a, type: ok, dependsOn: [a]}`): `step "a": dependency cycle: "a" waits for "a" (dependsOn)`,
		dag(`
		- {name: a, type: ok, dependsOn: [b], outputs: [{name: x, valueFrom: "1"}]}
		- {name: b, type: ok, inputs: [{from: x.field}]}`): `step "a": dependency cycle: "a" waits for "b" (dependsOn), "b" waits for "a" (inputs)`,
		inOrder(`
		- {name: a, type: ok, dependsOn: [b]}
		- {name: b, type: ok}`): `step "a": dependency cycle: "a" waits for "b" (dependsOn), "b" waits for "a" (step order)`,
		dag(`- {name: g, type: step-group, subSteps: [{name: a, type: ok, dependsOn: [g]}]}`): `step "g": dependency cycle`,
		dag(`- {name: g, type: step-group, dependsOn: [a], subSteps: [{name: a, type: ok}]}`): `step "g": dependency cycle`,
		dag(`
		- {name: l, type: step-group, forEach: {items: [1]}, subSteps: [{name: a, type: ok}]}
		- {name: b, type: ok, dependsOn: [a]}`): `step "b": dependsOn: "a" is inside the loop "l"`,
		dag(`
		- {name: l, type: step-group, forEach: {items: [1]}, subSteps: [
		    {name: a, type: ok, properties: {component: db}}, {name: b, type: ok, dependsOn: [db]}]}`): `step "b": dependsOn: no step is named "db"`,
	})
}

func TestCompileFillsInNamesAndModes(t *testing.T) {
	steps := []v1alpha1.Step{
		{SubStep: v1alpha1.SubStep{Type: "ok"}},
		{SubStep: v1alpha1.SubStep{Type: v1alpha1.StepGroup}, SubSteps: []v1alpha1.SubStep{{Type: "ok"}}},
	}
	workflow, err := engine.Compile(steps, v1alpha1.Modes{})
	if err != nil {
		t.Fatal(err)
	}
	if leaves := workflow.Leaves(); len(leaves) != 2 || leaves[0].Name != "step-0" || leaves[1].Name != "step-1-0" {
		t.Errorf("leaves = %v", leaves)
	}
	if modes := workflow.Modes(); modes.Steps != v1alpha1.ModeStepByStep || modes.SubSteps != v1alpha1.ModeDAG {
		t.Errorf("modes = %v", modes)
	}
	if steps[0].Name != "" || steps[1].SubSteps[0].Name != "" {
		t.Errorf("the caller's steps were changed: %v", steps)
	}
}

func TestTooManyStepsAreRefused(t *testing.T) {
	_, err := compile(inOrder(strings.Repeat("- {type: ok}\n", engine.MaxSteps+1)))
	if err == nil || err.Error() != "the workflow has 2001 steps; the limit is 2000" {
		t.Errorf("got %v", err)
	}
}
