package engine_test

import (
	"context"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/engine"
)

func TestStepByStepStartsOneStepAtATime(t *testing.T) {
	with(t, inOrder(`
	- {name: a, type: slow}
	- {name: b, type: ok}`), func(o *owner) {
		o.settle()
		o.expect("executing: a=running")
		o.finish()
		o.expect("succeeded: a=succeeded b=succeeded")
		o.equal(o.stored.Terminated, false)
		o.equal(o.stored.EndTime.Sub(o.stored.StartTime.Time), time.Minute)
	})
}

func TestReadyStepsRunConcurrently(t *testing.T) {
	with(t, dag(`
	- {name: a, type: slow}
	- {name: b, type: slow}
	- {name: c, type: ok, dependsOn: [a, b]}`), func(o *owner) {
		o.settle()
		o.expect("executing: a=running b=running c=pending")
		o.equal(o.step("c").Message, "Pending on DependsOn: a")
		o.finish()
		o.expect("succeeded: a=succeeded b=succeeded c=succeeded")
		o.equal(o.elapsed(), time.Minute)
	})
}

func TestStepsBeyondTheConcurrencyLimitWaitWithoutSpendingTheirTimeout(t *testing.T) {
	with(t, dag(`
	- {name: a, type: slow}
	- {name: b, type: slow}
	- {name: c, type: slow, timeout: 90s}`), func(o *owner) {
		o.limits.Concurrency = 2
		o.settle()
		o.expect("executing: a=running b=running c=pending")
		o.finish()
		o.expect("succeeded: a=succeeded b=succeeded c=succeeded")
		o.equal(o.elapsed(), 2*time.Minute)
	})
}

func TestSkipRules(t *testing.T) {
	expectOutcomes(t, map[string]outcome{
		"no steps": {inOrder(""), "succeeded:"},
		"a failure skips later steps, but not always": {inOrder(`
		- {name: a, type: fail}
		- {name: b, type: ok}
		- {name: c, type: ok, if: always}
		- {name: d, type: ok}`), "failed: a=failed/Action b=skipped c=succeeded d=skipped"},
		"a skip does not spread by order": {inOrder(`
		- {name: a, type: ok, if: "false"}
		- {name: b, type: ok}`), "succeeded: a=skipped b=succeeded"},
		"a skip spreads by dependsOn, even through always": {dag(`
		- {name: a, type: ok, if: "false"}
		- {name: b, type: ok, dependsOn: [a], if: always}
		- {name: c, type: ok, dependsOn: [b]}`), "succeeded: a=skipped b=succeeded c=skipped"},
		"with dependsOn, other failures do not count": {inOrder(`
		- {name: a, type: ok}
		- {name: b, type: fail}
		- {name: c, type: ok, dependsOn: [a]}`), "failed: a=succeeded b=failed/Action c=succeeded"},
		"a failure spares other branches": {dag(`
		- {name: a, type: fail}
		- {name: b, type: poll}
		- {name: c, type: ok, dependsOn: [b]}`), "failed: a=failed/Action b=succeeded c=succeeded"},
		"an expression ignores earlier failures": {inOrder(`
		- {name: a, type: fail}
		- {name: b, type: ok, if: a.failed}
		- {name: c, type: ok, if: a.succeeded}`), "failed: a=failed/Action b=succeeded c=skipped"},
		"an expression sees inputs": {inOrder(`
		- {name: a, type: ok, outputs: [{name: go, valueFrom: "true"}]}
		- {name: b, type: ok, if: go, inputs: [{from: go}]}`), "succeeded: a=succeeded b=succeeded"},
		"dependencies may be declared later": {dag(`
		- {name: c, type: ok, dependsOn: [b]}
		- {name: b, type: ok, dependsOn: [a]}
		- {name: a, type: fail}`), "failed: a=failed/Action b=skipped c=skipped"},
		"an unknown mode is sequential": {"mode: {steps: dag}\n" + inOrder(`
		- {name: a, type: fail}
		- {name: b, type: ok}`), "failed: a=failed/Action b=skipped"},
	})
}

func TestAliasesAreDependenciesLikeAnyOther(t *testing.T) {
	expectOutcomes(t, map[string]outcome{
		"the dependant of a failed component is skipped": {dag(`
		- {name: a, type: fail, properties: {component: db}}
		- {name: b, type: ok, dependsOn: [db]}`), "failed: a=failed/Action b=skipped"},
		"name beats component": {dag(`
		- {name: a, type: fail, properties: {component: db, name: other}}
		- {name: b, type: ok, properties: {component: db}}
		- {name: c, type: ok, dependsOn: [db]}`), "failed: a=failed/Action b=succeeded c=succeeded"},
		"a step's name beats an alias": {inOrder(`
		- {name: db, type: ok}
		- {name: a, type: fail, properties: {component: db}}
		- {name: b, type: ok, dependsOn: [db]}
		- {name: c, type: ok, if: db.succeeded}`), "failed: db=succeeded a=failed/Action b=succeeded c=succeeded"},
		"the nearest earlier step counts": {inOrder(`
		- {name: a, type: ok, properties: {component: db}}
		- {name: b, type: ok, if: db.succeeded}
		- {name: c, type: fail, properties: {component: db}}
		- {name: d, type: ok, dependsOn: [db]}
		- {name: e, type: ok, if: db.failed}`), "failed: a=succeeded b=succeeded c=failed/Action d=skipped e=succeeded"},
		"sub-steps have them too": {inOrder(`
		- {name: g, type: step-group, subSteps: [
		    {name: a, type: fail, properties: {component: db}},
		    {name: b, type: ok, dependsOn: [db]}]}`), "failed: g=failed/Action a=failed/Action b=skipped"},
	})
}

func TestBrokenConditionSkipsWithAWarning(t *testing.T) {
	with(t, inOrder(`- {name: a, type: ok, if: nobody.failed}`), func(o *owner) {
		o.finish()
		o.expect("succeeded: a=skipped")
		o.equal(o.step("a").Message, "pre check error: no status of nobody")
		o.equal(o.warnings, []string{"step \"a\": skipped, because its `if` is broken: no status of nobody"})
	})
}

func TestConditionIsDecidedOnce(t *testing.T) {
	with(t, dag(`
	- {name: a, type: poll}
	- {name: b, type: longer, if: a.running}`), func(o *owner) {
		o.types["longer"] = waitsFor(time.Minute)
		o.pass(30 * time.Second)
		o.crash()
		o.finish()
		o.expect("succeeded: a=succeeded b=succeeded")
		o.equal(o.conditions, 1)
	})
}

func TestBreakEndsTheRunTerminatedAndStartsOnlyStepsWithAnIf(t *testing.T) {
	expectOutcomes(t, map[string]outcome{
		"in order": {inOrder(`
		- {name: a, type: break}
		- {name: b, type: ok}
		- {name: c, type: ok, if: always}`), "terminated: a=succeeded/Terminate b=skipped c=succeeded"},
		"steps under way run to their end": {dag(`
		- {name: a, type: break}
		- {name: b, type: poll}
		- {name: c, type: ok, dependsOn: [b]}`), "terminated: a=succeeded/Terminate b=succeeded c=skipped"},
		"a later group runs whole by its if": {inOrder(`
		- {name: a, type: break}
		- {name: g, type: step-group, if: always, subSteps: [{name: b, type: ok}]}`), "terminated: a=succeeded/Terminate g=succeeded b=succeeded"},
		"in a group": {inOrder(`
		- {name: g, type: step-group, if: always, mode: StepByStep, subSteps: [{name: a, type: break}, {name: b, type: ok}]}
		- {name: c, type: ok}`), "terminated: g=succeeded a=succeeded/Terminate b=skipped c=skipped"},
	})
}

func TestGroups(t *testing.T) {
	group := func(fields, subSteps string) string {
		return inOrder("- {name: g, type: step-group, " + fields + "subSteps: [" + subSteps + "]}")
	}
	expectOutcomes(t, map[string]outcome{
		"empty":          {group("", ""), "succeeded: g=succeeded"},
		"DAG by default": {group("", "{name: a, type: fail}, {name: b, type: ok}"), "failed: g=failed/Action a=failed/Action b=succeeded"},
		"its own mode":   {group("mode: StepByStep, ", "{name: a, type: fail}, {name: b, type: ok}"), "failed: g=failed/Action a=failed/Action b=skipped"},
		"the workflow's mode": {
			"mode: {subSteps: StepByStep}\n" + group("", "{name: a, type: fail}, {name: b, type: ok}"),
			"failed: g=failed/Action a=failed/Action b=skipped",
		},
		"skipped, with all in it": {group(`if: "false", `, "{name: a, type: ok, if: always}"), "succeeded: g=skipped a=skipped"},
		"all sub-steps skipped":   {group("", `{name: a, type: ok, if: "false"}`), "succeeded: g=skipped a=skipped"},
		"suspended by a sub-step": {group("", "{name: a, type: gate}, {name: b, type: ok}"), "suspending: g=suspending a=suspending/Suspend b=succeeded"},
		"the gravest reason": {
			group("", "{name: a, type: fail}, {name: b, type: wait, timeout: 1s}, {name: c, type: error}"),
			"failed: g=failed/FailedAfterRetries a=failed/Action b=failed/Timeout c=failed/FailedAfterRetries",
		},
		"a sub-step as a dependency": {dag(`
		- {name: g, type: step-group, subSteps: [{name: a, type: ok}, {name: b, type: gate}]}
		- {name: c, type: ok, dependsOn: [a]}`), "suspending: g=suspending a=succeeded b=suspending/Suspend c=succeeded"},
	})
}

func TestGroupPassesUpAnyReasonAndFailsOnABrokenOutput(t *testing.T) {
	expectOutcomes(t, map[string]outcome{
		"reason": {inOrder(`- {name: g, type: step-group, subSteps: [{name: a, type: input}]}`), "failed: g=failed/Input a=failed/Input"},
		"output": {inOrder(`- {name: g, type: step-group, outputs: [{name: x, valueFrom: "?"}]}`), "failed: g=failed/Output"},
	})
}

func TestSubStepsKnowTheirGroup(t *testing.T) {
	with(t, inOrder(`- {name: g, type: step-group, subSteps: [{name: a, type: ok}]}`), func(o *owner) {
		o.finish()
		a := o.attemptsAt("a")[0]
		o.equal([]string{a.ID, a.Group, a.GroupID}, []string{o.step("a").ID, "g", o.step("g").ID})
	})
}

func TestFaultyAttemptEndsOnlyItsStep(t *testing.T) {
	with(t, dag(`
	- {name: a, type: panic}
	- {name: b, type: vague}
	- {name: c, type: ok}`), func(o *owner) {
		o.types["panic"] = func(context.Context, engine.Attempt) engine.Result { panic("oops") }
		o.types["vague"] = returns(engine.Result{Outcome: engine.Failed})
		o.finish()
		o.expect("failed: a=failed/Rendering b=failed/Action c=succeeded")
		o.equal(o.step("a").Message, "panic: oops")
	})
}
