package engine_test

import (
	"errors"
	"fmt"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
)

func inspectDAG(t *testing.T, text string) (*engine.Workflow, []error) {
	t.Helper()
	var steps []v1alpha1.Step
	if err := yaml.Unmarshal([]byte(text), &steps); err != nil {
		t.Fatal(err)
	}
	return engine.Inspect(steps, v1alpha1.Modes{Steps: v1alpha1.ModeDAG})
}

func TestInspectPlacesEveryFault(t *testing.T) {
	_, faults := inspectDAG(t, `
- {name: a, type: ok, timeout: x, retry: {backoff: z}, dependsOn: [g, absent]}
- {name: g, type: step-group, subSteps: [{name: s, type: ok}, {name: s, type: ok}]}
- {name: b, type: ok, inputs: [{from: v}], outputs: [{name: w, valueFrom: w}]}
- {name: c, type: ok, dependsOn: [b, d], outputs: [{name: v, valueFrom: v}]}
- {name: d, type: ok, dependsOn: [b, c]}
- {name: e, type: ok, dependsOn: [a, e]}`)
	var got []string
	for _, err := range faults {
		fault, _ := errors.AsType[*engine.StepError](err)
		got = append(got, fmt.Sprint(fault.Position, ":", fault.Field))
	}
	if want := "[0:timeout 0:retry.backoff 3:name 0:dependsOn[1] 4:inputs[0].from 7:dependsOn[1]]"; fmt.Sprint(got) != want {
		t.Errorf("got  %v\nwant %s", got, want)
	}
}

func TestOutline(t *testing.T) {
	workflow, _ := inspectDAG(t, `
- {name: a, type: ok, outputs: [{name: list, valueFrom: v}]}
- {name: l, type: step-group, mode: StepByStep, forEach: {from: list}, subSteps: [
    {name: s, type: ok, inputs: [{from: each.item}, {from: context.name}]}, {name: t, type: ok}]}
- {name: b, type: ok, dependsOn: [l], inputs: [{from: each.item}]}
- {name: c, type: ok}`)
	outline := workflow.Outline()
	var got []string
	for i, step := range outline {
		follows := ""
		for j, other := range outline {
			if outline.Follows(i, j) {
				follows += other.Name
			}
		}
		got = append(got, fmt.Sprint(step.Name, "<", follows, step.Unfed))
	}
	if want := "[a<[] l<a[] s<a[] t<as[] b<alst[{each.item inputs[0].from}] c<[]]"; fmt.Sprint(got) != want {
		t.Errorf("got  %v\nwant %s", got, want)
	}
}
