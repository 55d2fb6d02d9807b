package engine_test

import (
	"context"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
)

// delays returns the seconds between the attempts at a step.
func (o *owner) delays(name string) []int {
	var seconds []int
	attempts := o.attemptsAt(name)
	for i, attempt := range attempts[1:] {
		seconds = append(seconds, int(attempt.at.Sub(attempts[i].at).Seconds()))
	}
	return seconds
}

func TestErrorsAreRetriedWithinALimit(t *testing.T) {
	for retry, want := range map[string][]int{
		"null":                     {1, 1, 1, 1, 1, 1, 3, 6, 12, 25},
		"{limit: 0}":               nil,
		"{limit: 2}":               {1, 1},
		"{limit: 5, backoff: 1m}":  {60, 120, 240, 300, 300},
		"{limit: 2, backoff: 10m}": {600, 600},
		"{limit: 2, backoff: 0s}":  {0, 0},
	} {
		with(t, inOrder("- {name: a, type: error, retry: "+retry+"}"), func(o *owner) {
			o.finish()
			o.expect("failed: a=failed/FailedAfterRetries")
			o.equal(o.step("a").Message, "broken")
			o.equal(o.delays("a"), want)
		})
	}
}

func TestALimitOfNoRetries(t *testing.T) {
	with(t, inOrder("- {name: a, type: error}"), func(o *owner) {
		o.limits.Retries = new(0)
		o.finish()
		o.expect("failed: a=failed/FailedAfterRetries")
		o.expectAttempts("a")
	})
}

func TestDependantNeverStartsWhileOrAfterAStepUsesUpItsRetries(t *testing.T) {
	with(t, dag(`
	- {name: a, type: error}
	- {name: b, type: ok, dependsOn: [a]}`), func(o *owner) {
		o.settle()
		o.expect("executing: a=failed/Execute b=pending")
		o.finish()
		o.expect("failed: a=failed/FailedAfterRetries b=skipped")
		o.equal(o.stored.Terminated, true)
		o.equal(len(o.attemptsAt("b")), 0)
	})
}

func TestErrorThatNoRetryCanMendFailsAtOnce(t *testing.T) {
	with(t, inOrder(`- {name: a, type: hopeless}`), func(o *owner) {
		o.types["hopeless"] = returns(engine.Result{Outcome: engine.Failed, Reason: v1alpha1.ReasonFailedAfterRetries})
		o.settle()
		o.expect("failed: a=failed/FailedAfterRetries")
	})
}

func TestErrorsAddUpAcrossWaits(t *testing.T) {
	with(t, inOrder(`- {name: a, type: flaky, retry: {limit: 2}}`), func(o *owner) {
		o.types["flaky"] = func(_ context.Context, attempt engine.Attempt) engine.Result {
			return engine.Result{Outcome: []engine.Outcome{engine.Waiting, engine.Errored}[attempt.Number%2]}
		}
		o.finish()
		o.expectAttempts("a a a a a")
	})
}

func TestRetryCountSurvivesCrashesAndSuspension(t *testing.T) {
	with(t, inOrder(`- {name: a, type: error, retry: {limit: 3}}`), func(o *owner) {
		o.settle()
		o.merge(suspend(""))
		o.merge(resume(""))
		o.crash()
		o.settle()
		o.expect("executing: a=failed/Execute")
		o.crash()
		o.settle()
		o.expect("failed: a=failed/FailedAfterRetries")
		o.expectAttempts("a a a a")
	})
}

func TestSuspendOnFailureOnlySuspendsOnUsedUpRetries(t *testing.T) {
	bothWays(t, inOrder(`
	- {name: a, type: ok, if: "false"}
	- {name: b, type: mendable, retry: {limit: 1}}
	- {name: c, type: ok}`), func(o *owner, edit func(userEdit)) {
		o.limits.SuspendOnFailure = true
		o.types["mendable"] = o.types["error"]
		o.finish()
		o.crash()
		o.finish()
		o.expect("suspending: a=skipped b=failed/Execute")
		o.equal(o.stored.Message, `suspended, because step "b" has used up its retries; resume to try again`)
		edit(resume(""))
		o.finish()
		o.expectAttempts("b b b b")
		o.types["mendable"] = o.types["ok"]
		edit(resume(""))
		o.expect("succeeded: a=skipped b=succeeded c=succeeded")
		o.equal(o.stored.Message, "")
	})
}

func TestWaitsBackOffAndNeverGiveUp(t *testing.T) {
	for name, c := range map[string]struct {
		result engine.Result
		want   []int
	}{
		"polled":  {engine.Result{}, []int{1, 1, 1, 1, 1, 1, 3, 6, 12, 25, 51, 60, 60}},
		"watched": {engine.Result{Watched: true}, []int{5, 10, 20, 40, 60, 60}},
		"limited": {engine.Result{Watched: true, After: 7 * time.Second}, []int{5, 7, 7}},
	} {
		t.Run(name, func(t *testing.T) {
			with(t, inOrder(`- {name: a, type: wait}`), func(o *owner) {
				c.result.Outcome = engine.Waiting
				o.types["wait"] = returns(c.result)
				o.finish()
				o.expect("executing: a=running/Wait")
				o.equal(o.delays("a")[:len(c.want)], c.want)
			})
		})
	}
}

func TestPollingWithNoNewsChangesNothing(t *testing.T) {
	with(t, inOrder(`- {name: a, type: wait}`), func(o *owner) {
		o.settle()
		progress, version, memoryVersion := o.stored, o.next.Version, o.memory.Version()
		o.finish()
		o.equal(o.stored, progress)
		o.equal([]uint64{o.next.Version, o.memory.Version()}, []uint64{version, memoryVersion})
	})
}

func TestWatchEndsAWaitAtOnce(t *testing.T) {
	with(t, inOrder(`- {name: a, type: watch}`), func(o *owner) {
		o.types["watch"] = func(_ context.Context, attempt engine.Attempt) engine.Result {
			attempt.Watch("pod")
			if attempt.Number == 2 {
				o.run.Notify("pod") // the change comes after the attempt has read the object
			}
			return engine.Result{Outcome: []engine.Outcome{engine.Waiting, engine.Waiting, engine.Errored}[attempt.Number-1]}
		}
		o.settle()
		o.run.Notify("another pod")
		o.settle()
		o.expectAttempts("a")
		o.run.Notify("pod")
		o.equal(o.woken.Load(), true)
		o.settle()
		o.expectAttempts("a a a")
		o.run.Notify("pod") // but it does not hasten a retry
		o.settle()
		o.expectAttempts("a a a")
	})
}

func TestWatchedChangesDoNotPutOffThePoll(t *testing.T) {
	with(t, inOrder(`- {name: a, type: watch}`), func(o *owner) {
		o.types["watch"] = func(_ context.Context, attempt engine.Attempt) engine.Result {
			attempt.Watch("pod")
			return engine.Result{Outcome: engine.Waiting, Watched: true}
		}
		for range 3 {
			o.settle()
			o.run.Notify("pod")
		}
		o.pass(20 * time.Second)
		o.equal(o.delays("a"), []int{0, 0, 0, 5, 10})
	})
}

func TestWarningsAreGivenOnce(t *testing.T) {
	with(t, inOrder(`- {name: a, type: wait}`), func(o *owner) {
		o.types["wait"] = returns(engine.Result{Outcome: engine.Waiting, Warnings: []string{"no such output"}})
		o.pass(time.Minute)
		o.equal(o.warnings, []string{`step "a": no such output`})
	})
}

func TestTimeoutFailsOnTimeAndNothingRunsAfterIt(t *testing.T) {
	for _, kind := range []string{"wait", "error", "gate", "nap", "slow"} {
		with(t, inOrder("- {name: a, timeout: 20s, type: "+kind+"}"), func(o *owner) {
			o.finish()
			o.expect("failed: a=failed/Timeout")
			o.equal(o.elapsed(), 20*time.Second)
			o.equal(o.run.Idle(), true)
			attempts := o.attemptsAt("a")
			o.equal(attempts[len(attempts)-1].at.Before(time.Now()), true)
		})
	}
}

func TestTimedOutStepSaysWhatItWaitedFor(t *testing.T) {
	with(t, inOrder("- {name: a, type: wait, timeout: 20s}"), func(o *owner) {
		o.finish()
		o.equal(o.step("a").Message, "not yet")
	})
}

func TestTimeoutCountsFromTheFirstAttemptEvenAcrossACrash(t *testing.T) {
	with(t, dag(`
	- {name: a, type: slow}
	- {name: g, type: step-group, subSteps: [{name: b, type: wait, dependsOn: [a], timeout: 20s}]}`), func(o *owner) {
		o.pass(70 * time.Second)
		o.crash()
		o.finish()
		o.expect("failed: a=succeeded g=failed/Timeout b=failed/Timeout")
		o.equal(o.elapsed(), 80*time.Second)
	})
}

func TestGroupTimeoutEndsItsSubSteps(t *testing.T) {
	with(t, inOrder(`
	- {name: g, type: step-group, timeout: 5s, subSteps: [
	    {name: a, type: ok}, {name: b, type: slow}, {name: c, type: ok, dependsOn: [b]}, {name: d, type: ok, dependsOn: [b], if: always}]}
	- {name: e, type: ok, if: g.failed}`), func(o *owner) {
		o.finish()
		o.expect("failed: g=failed/Timeout a=succeeded b=failed/Timeout c=skipped d=failed/Timeout e=succeeded")
		o.equal(len(o.attemptsAt("d")), 0)
	})
}

// posts is a step that sends a request named after its id, once that is safe.
func posts(sent *[]string) behaviour {
	return func(ctx context.Context, attempt engine.Attempt) engine.Result {
		if err := attempt.Checkpoint(ctx); err != nil {
			return engine.Result{Outcome: engine.Errored}
		}
		*sent = append(*sent, attempt.ID)
		return engine.Result{Outcome: engine.Waiting}
	}
}

func TestStepIDIsStoredBeforeAnEffectAndSurvivesACrash(t *testing.T) {
	with(t, inOrder(`- {name: a, type: post}`), func(o *owner) {
		var sent []string
		o.types["post"] = posts(&sent)
		o.advance()
		o.advance()
		o.equal(o.next.MustStore, true)
		o.crash()
		o.equal(len(sent), 0)
		o.settle()
		o.crash()
		o.settle()
		o.equal(sent, []string{o.step("a").ID, o.step("a").ID})
	})
}

func TestEffectDoesNotFollowATerminateThatStoringRevealed(t *testing.T) {
	with(t, inOrder(`- {name: a, type: post}`), func(o *owner) {
		var sent []string
		o.types["post"] = posts(&sent)
		o.advance()
		o.store()
		o.advance()
		o.merge(terminate)
		o.expect("terminated: a=failed/Terminate")
		o.equal(len(sent), 0)
	})
}

func TestSuspensionOnFailureOutlastsACrashBesideAGate(t *testing.T) {
	with(t, dag(`
	- {name: a, type: gate}
	- {name: b, type: hopeless}`), func(o *owner) {
		o.limits.SuspendOnFailure = true
		o.types["hopeless"] = returns(engine.Result{Outcome: engine.Failed, Reason: v1alpha1.ReasonFailedAfterRetries})
		o.settle()
		o.crash()
		o.finish()
		o.equal(len(o.attemptsAt("b")), 1)
	})
}
