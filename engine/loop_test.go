package engine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/engine"
)

func TestLoops(t *testing.T) {
	expectOutcomes(t, map[string]outcome{
		"no items":  {inOrder(`- {name: l, type: ok, forEach: {items: []}}`), "succeeded: l=succeeded"},
		"by index":  {inOrder(`- {name: l, type: ok, forEach: {items: [a, b]}}`), "succeeded: l=succeeded l-0=succeeded l-1=succeeded"},
		"by key":    {inOrder(`- {name: l, type: ok, forEach: {items: [{r: eu, z: {i: 1}}], key: [r, z.i]}}`), "succeeded: l=succeeded l-eu-1=succeeded"},
		"its if":    {inOrder(`- {name: l, type: ok, if: "false", forEach: {items: [a]}}`), "succeeded: l=skipped"},
		"in order":  {inOrder(`- {name: l, type: fail, forEach: {items: [a, b]}}`), "failed: l=failed/Action l-0=failed/Action l-1=skipped"},
		"as a DAG":  {inOrder(`- {name: l, type: fail, forEach: {items: [a, b], mode: DAG}}`), "failed: l=failed/Action l-0=failed/Action l-1=failed/Action"},
		"a timeout": {inOrder(`- {name: l, type: slow, timeout: 90s, forEach: {items: [a, b, c]}}`), "failed: l=failed/Timeout l-0=succeeded l-1=failed/Timeout l-2=skipped"},
		"a body's names mean this iteration": {
			inOrder(`
		- {name: l, type: step-group, forEach: {items: [true, false]}, subSteps: [
		    {name: a, type: ok, if: each.item, inputs: [{from: each.item}]},
		    {name: b, type: ok, dependsOn: [a]},
		    {name: c, type: ok, dependsOn: [a], if: a.skipped}]}
		- {name: after, type: ok, if: a.skipped}`),
			"succeeded: l=succeeded l-0-a=succeeded l-0-b=succeeded l-0-c=skipped l-1-a=skipped l-1-b=skipped l-1-c=succeeded after=skipped",
		},
	})
}

func TestLoopNamesItsFirstFailedItem(t *testing.T) {
	with(t, inOrder(`- {name: l, type: fail, forEach: {items: [a, b, c], mode: DAG}}`), func(o *owner) {
		o.finish()
		o.equal(o.step("l").Message, "item 0 failed, and 2 more")
	})
}

func TestLoopPassesItemsAndGathersOutputs(t *testing.T) {
	with(t, dag(`
	- {name: l, type: step-group, forEach: {from: regions, mode: DAG, key: [id]}, subSteps: [
	    {name: b, type: ok, inputs: [{from: i}], outputs: [{name: j, valueFrom: $i}]},
	    {name: a, type: ok, inputs: [{from: each.index}], outputs: [{name: i, valueFrom: $each.index}]}]}
	- {name: list, type: poll, outputs: [{name: regions, valueFrom: '[{"id": "us"}, {"id": "eu"}]'}]}`), func(o *owner) {
		o.settle()
		o.equal(o.step("l").Message, "Pending on Input: regions")
		o.finish()
		o.expectVars(`{"i":[0,1],"j":[0,1],"l-eu-i":1,"l-eu-j":1,"l-us-i":0,"l-us-j":0,"regions":[{"id":"us"},{"id":"eu"}]}`)
		o.equal(*o.attemptsAt("l-eu-a")[0].Each, engine.Item{Value: engine.Value{JSON: map[string]any{"id": "eu"}}, Index: 1, Key: "eu"})
	})
}

func TestBadListFailsTheLoopBeforeAnyItem(t *testing.T) {
	for loop, want := range map[string]string{
		`{from: x}`: `forEach.from: "x" is not a list`,
		`{items: [` + strings.Repeat("1,", 51) + `]}`: "forEach: 51 items; the limit is 50",
		`{items: [{k: 1.5}], key: [k]}`:               `forEach.key: item 0: "k" is not a string or an integer`,
		`{items: [{k: a/b}], key: [k]}`:               "forEach.key: item 0: a label is at most 63 letters, digits, '-' and '_', and starts and ends with a letter or digit",
		`{items: [{k: a}, {k: a}], key: [k]}`:         `forEach: item 1 would make a second step named "l-a"`,
		`{items: [{k: taken}], key: [k]}`:             `forEach: item 0 would make a second step named "l-taken"`,
	} {
		with(t, inOrder(`
		- {name: l-taken, type: ok, outputs: [{name: x, valueFrom: "1"}]}
		- {name: l, type: ok, forEach: `+loop+`}`), func(o *owner) {
			o.finish()
			o.expect("failed: l-taken=succeeded l=failed/ProcessParameter")
			o.equal(o.step("l").Message, want)
		})
	}
}

func TestLoopCannotGrowARunPastTheLimitOfSteps(t *testing.T) {
	body, items := strings.Repeat("{type: ok},", 50), strings.Repeat("1,", 50)
	with(t, inOrder(`- {name: l, type: step-group, forEach: {items: [`+items+`]}, subSteps: [`+body+`]}`), func(o *owner) {
		o.finish()
		o.equal(o.step("l").Message, "forEach: the run would have 2501 steps; the limit is 2000")
	})
}

func TestRestartFromAnIterationKeepsTheListAndEarlierItems(t *testing.T) {
	bothWays(t, inOrder(`
	- {name: list, type: ok, outputs: [{name: x, valueFrom: "[1, 2, 3]"}]}
	- {name: l, type: slow, timeout: 90s, forEach: {from: x}, inputs: [{from: each.item}], outputs: [{name: z, valueFrom: $each.item}]}`,
	), func(o *owner, edit func(userEdit)) {
		o.finish()
		o.public.Vars["x"] = []any{}
		o.types["slow"] = takes(time.Second)
		edit(restart("l-1"))
		o.finish()
		o.expectAttempts("list l-0 l-1 l-1 l-2")
		o.equal(o.public.Vars["z"], []any{int64(1), int64(2), int64(3)})
	})
}

func TestRestartedLoopForgetsItsIterationsOutputs(t *testing.T) {
	bothWays(t, inOrder(`- {name: l, type: count, forEach: {items: [a]}, outputs: [{name: x, valueFrom: count}]}`), func(o *owner, edit func(userEdit)) {
		o.types["count"] = o.counts
		o.finish()
		edit(restart("l"))
		o.expectVars(`{"l-0-x":2,"x":[2]}`)
	})
}
