package engine_test

import (
	"context"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/engine"
)

func TestSuspendStopsAllAttemptsUntilResume(t *testing.T) {
	bothWays(t, inOrder(`
	- {name: a, type: poll, timeout: 5h}
	- {name: b, type: ok}`), func(o *owner, edit func(userEdit)) {
		o.settle()
		edit(suspend(""))
		o.finish()
		o.expect("suspending: a=suspending/Wait")
		o.expectAttempts("a")
		o.equal(o.next.WakeAt.IsZero(), true)
		edit(resume(""))
		o.expect("succeeded: a=succeeded b=succeeded")
	})
}

func TestSuspendLetsACallInFlightEnd(t *testing.T) {
	with(t, inOrder(`
	- {name: a, type: slow}
	- {name: b, type: ok}`), func(o *owner) {
		o.settle()
		o.merge(suspend(""))
		o.finish()
		o.expect("suspending: a=succeeded")
		o.crash()
		o.finish()
		o.expect("suspending: a=succeeded")
		o.merge(resume(""))
		o.expectAttempts("a b")
	})
}

func TestSuspendPausesOtherBranchesWhileAGateHolds(t *testing.T) {
	bothWays(t, dag(`
	- {name: a, type: gate}
	- {name: b, type: poll}`), func(o *owner, edit func(userEdit)) {
		o.settle()
		edit(suspend(""))
		o.finish()
		o.expect("suspending: a=suspending/Suspend b=suspending/Wait")
		edit(resume(""))
		o.expect("succeeded: a=succeeded b=succeeded")
	})
}

func TestSuspendingAndResumingAGroupKeepsItsPendingSubStepsPending(t *testing.T) {
	bothWays(t, inOrder(`
	- {name: g, type: step-group, subSteps: [{name: a, type: wait}, {name: b, type: ok, dependsOn: [a]}]}`), func(o *owner, edit func(userEdit)) {
		o.settle()
		edit(suspend("g"))
		o.expect("suspending: g=suspending a=suspending/Wait b=pending")
		edit(resume("g"))
		o.expect("executing: g=running a=running/Wait b=pending")
	})
}

func TestEditKeepsResultsThatWereNotYetStored(t *testing.T) {
	with(t, inOrder(`
	- {name: a, type: slow, outputs: [{name: x, valueFrom: "1"}]}
	- {name: b, type: wait}`), func(o *owner) {
		o.settle()
		time.Sleep(2 * time.Minute)
		o.advance()
		o.merge(suspend(""))
		o.expect("suspending: a=succeeded b=suspending/Wait")
		o.expectVars(`{"x":1}`)
		o.expectAttempts("a b")
	})
}

func TestTerminateCancelsACallAndIgnoresItsLateAnswer(t *testing.T) {
	with(t, inOrder(`
	- {name: a, type: deaf}
	- {name: b, type: ok}`), func(o *owner) {
		var cancelled error
		o.types["deaf"] = func(ctx context.Context, _ engine.Attempt) engine.Result {
			time.Sleep(time.Minute)
			cancelled = ctx.Err()
			return engine.Result{}
		}
		o.settle()
		o.expect("executing: a=running")
		o.merge(terminate)
		o.expect("terminated: a=failed/Terminate b=skipped")
		o.equal(o.run.Idle(), false)
		time.Sleep(2 * time.Minute)
		o.settle()
		o.expect("terminated: a=failed/Terminate b=skipped")
		o.equal(o.run.Idle(), true)
		o.equal(cancelled, context.Canceled)
	})
}

func TestTerminateStartsOnlyStepsWithAnIf(t *testing.T) {
	for name, c := range map[string]outcome{
		"even those with no failed predecessor": {inOrder(`
		- {name: a, type: ok}
		- {name: b, type: gate}
		- {name: c, type: ok, dependsOn: [a]}
		- {name: d, type: poll, if: always}`), "terminated: a=succeeded b=failed/Terminate c=skipped d=succeeded"},
		"between two retries": {inOrder(`- {name: a, type: error}`), "terminated: a=failed/Terminate"},
		"in a group": {
			inOrder(`
		- {name: g, type: step-group, mode: StepByStep, subSteps: [{name: a, type: wait}, {name: b, type: ok, if: always}]}`),
			"terminated: g=failed/Terminate a=failed/Terminate b=skipped",
		},
		"in a loop": {inOrder(`- {name: l, type: wait, forEach: {items: [1, 2]}}`), "terminated: l=failed/Terminate l-0=failed/Terminate l-1=skipped"},
		"a consumer of a terminated step": {dag(`
		- {name: a, type: wait, outputs: [{name: x, valueFrom: "1"}]}
		- {name: b, type: ok, if: always, inputs: [{from: x}]}`), "terminated: a=failed/Terminate b=skipped"},
		"an earlier failure stands": {dag(`
		- {name: a, type: error, retry: {limit: 0}}
		- {name: b, type: wait}`), "failed: a=failed/FailedAfterRetries b=failed/Terminate"},
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, c.workflow, func(o *owner, edit func(userEdit)) {
				o.settle()
				edit(terminate)
				o.crash()
				o.finish()
				o.expect(c.want)
			})
		})
	}
}

func TestSecondTerminateEndsTheCleanUp(t *testing.T) {
	bothWays(t, inOrder(`
	- {name: a, type: wait}
	- {name: b, type: wait, if: always}`), func(o *owner, edit func(userEdit)) {
		o.settle()
		edit(terminate)
		o.expect("executing: a=failed/Terminate b=running/Wait")
		edit(terminate)
		o.expect("terminated: a=failed/Terminate b=failed/Terminate")
	})
}

func TestRestartFromASucceededStepRunsItAtOnceAndNotItsPredecessor(t *testing.T) {
	bothWays(t, inOrder(`
	- {name: a, type: ok}
	- {name: b, type: ok}
	- {name: c, type: wait}`), func(o *owner, edit func(userEdit)) {
		o.settle()
		a, b := o.step("a").ID, o.step("b").ID
		edit(restart("b", "c"))
		o.expectAttempts("a b c b c")
		o.equal([]bool{o.step("a").ID == a, o.step("b").ID == b}, []bool{true, false})
	})
}

// counts is a step whose outputs are the number of times that it has been attempted.
func (o *owner) counts(_ context.Context, attempt engine.Attempt) engine.Result {
	outputs := map[string]engine.Value{}
	for _, output := range attempt.Outputs {
		outputs[output.Name] = engine.Value{JSON: int64(len(o.attemptsAt(attempt.Name)))}
	}
	attempt.Memory.SetNote(attempt.ID+".reply", "noted", false)
	return engine.Result{Outputs: outputs}
}

func TestRestartedStepOverwritesItsOutputsAndDropsItsNotes(t *testing.T) {
	bothWays(t, inOrder(`
	- {name: other, type: ok, if: "false", outputs: [{name: x, valueFrom: "0"}]}
	- {name: a, type: count, outputs: [{name: x, valueFrom: count}]}
	- {name: b, type: fail, inputs: [{from: x}]}`), func(o *owner, edit func(userEdit)) {
		o.types["count"] = o.counts
		o.public.Notes = map[string]string{"logConfig": "{}"}
		o.finish()
		edit(restart("a", "b"))
		o.expectVars(`{"x":2}`)
		o.equal(o.attemptsAt("b")[1].Values["x"].JSON, int64(2))
		o.equal(o.public.Notes, map[string]string{"logConfig": "{}", o.step("a").ID + ".reply": "noted"})
		o.equal(len(o.warnings), 0)
	})
}

func TestRestartAlsoRerunsFollowersThatTheCLIOverlooks(t *testing.T) {
	bothWays(t, dag(`
	- {name: a, type: mendable, properties: {component: db}, outputs: [{name: x, valueFrom: '{"ip": 1}'}]}
	- {name: by-alias, type: ok, dependsOn: [db]}
	- {name: by-field, type: ok, inputs: [{from: x.ip}]}
	- {name: g, type: step-group, if: "false", subSteps: [{name: unwanted, type: ok, dependsOn: [db]}]}
	- {name: apart, type: ok}`), func(o *owner, edit func(userEdit)) {
		o.types["mendable"] = o.types["fail"]
		o.finish()
		o.types["mendable"] = o.types["ok"]
		edit(restart("a"))
		o.expect("succeeded: apart=succeeded a=succeeded by-alias=succeeded by-field=succeeded g=skipped unwanted=skipped")
		o.equal(len(o.attemptsAt("apart")), 1)
		o.equal(o.stored.Terminated, false)
	})
}

func TestRestartOfASubStepRenewsItsRetriesAndTheGroupsTimeout(t *testing.T) {
	bothWays(t, inOrder(`
	- {name: g, type: step-group, timeout: 1m, subSteps: [{name: a, type: ok}, {name: b, type: error, retry: {limit: 1}}]}
	- {name: c, type: ok}`), func(o *owner, edit func(userEdit)) {
		o.finish()
		time.Sleep(time.Hour)
		edit(restart("b", "c"))
		o.expect("executing: g=running a=succeeded b=failed/Execute")
		o.types["error"] = o.types["ok"]
		o.finish()
		o.expect("succeeded: g=succeeded a=succeeded b=succeeded c=succeeded")
		o.equal(len(o.attemptsAt("a")), 1)
	})
}

func TestFinishedRunIsRestoredUnchanged(t *testing.T) {
	with(t, inOrder(`
	- {name: l, type: ok, forEach: {items: [1, 2]}}
	- {name: a, type: fail}`), func(o *owner) {
		o.finish()
		finished := o.stored
		o.public = engine.Contents{}
		o.crash()
		time.Sleep(time.Hour)
		o.settle()
		o.equal(o.stored, finished)
		o.equal(len(o.public.Notes), 0)
		o.expectAttempts("l-0 l-1 a")
	})
}

func TestRestartForgetsOnlyTheStepsOwnFieldOfAVariable(t *testing.T) {
	bothWays(t, inOrder(`
	- {name: a, type: count, outputs: [{name: db.host, valueFrom: count}]}
	- {name: b, type: count, outputs: [{name: db.port, valueFrom: count}]}`), func(o *owner, edit func(userEdit)) {
		o.types["count"] = o.counts
		o.finish()
		edit(restart("b"))
		o.expectVars(`{"db":{"host":1,"port":2}}`)
	})
}
