package engine_test

import (
	"testing"
	"time"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
)

func TestGateShowsItsMessageAndIsNotAttemptedUntilResumed(t *testing.T) {
	bothWays(t, inOrder(`
	- {name: a, type: gate}
	- {name: b, type: ok}`), func(o *owner, edit func(userEdit)) {
		o.finish()
		o.crash()
		o.finish()
		o.expect("suspending: a=suspending/Suspend")
		o.equal(o.step("a").Message, "at approval")
		o.expectAttempts("a")
		edit(resume(""))
		o.expect("succeeded: a=succeeded b=succeeded")
	})
}

func TestTimedGateOpensOnTimeEvenAcrossACrash(t *testing.T) {
	with(t, inOrder(`- {name: a, type: nap}`), func(o *owner) {
		o.pass(45 * time.Second)
		o.crash()
		o.finish()
		o.expect("succeeded: a=succeeded")
		o.equal(o.elapsed(), time.Minute)
	})
}

func TestTimedGateOpensAfterACrashBetweenTheTwoStores(t *testing.T) {
	with(t, inOrder(`- {name: a, type: nap}`), func(o *owner) {
		o.settle()
		time.Sleep(time.Minute)
		o.advance()
		o.storeMemory()
		o.crash()
		o.settle()
		o.expect("succeeded: a=succeeded")
	})
}

func TestOnlyAShutGateWithNoTimeAwaitsAResume(t *testing.T) {
	with(t, inOrder(`
	- {name: a, type: nap}
	- {name: b, type: gate}`), func(o *owner) {
		awaits := func(name string) bool { return engine.AwaitsResume(o.step(name).ID, o.public.Notes) }
		o.settle()
		o.equal(awaits("a"), false)
		time.Sleep(time.Minute)
		o.advance()
		o.storeMemory()
		o.expect("suspending: a=suspending/Suspend")
		o.equal(awaits("a"), false)
		o.store()
		o.finish()
		o.equal(awaits("b"), true)
	})
}

func TestResumeReleasesATimedGateEarly(t *testing.T) {
	bothWays(t, inOrder(`- {name: a, type: nap}`), func(o *owner, edit func(userEdit)) {
		o.settle()
		edit(resume(""))
		o.expect("succeeded: a=succeeded")
	})
}

func TestReleasedGateStaysOpenAfterAnError(t *testing.T) {
	with(t, inOrder(`- {name: a, type: gate}`), func(o *owner) {
		o.settle()
		gate := o.types["gate"]
		o.types["gate"] = o.types["error"]
		o.merge(resume(""))
		o.expect("executing: a=failed/Execute")
		o.types["gate"] = gate
		o.crash()
		o.finish()
		o.expect("succeeded: a=succeeded")
	})
}

func TestOneResumeOpensOneGateWhereverACrashFalls(t *testing.T) {
	with(t, inOrder(`- {name: a, type: two}`), func(o *owner) {
		o.types["two"] = gates(0, "first", "second")
		o.settle()
		o.stored = o.edited(resume(""))
		for range 3 {
			o.crash()
			o.advance()
			o.advance()
			o.equal(o.next.MustStore, true)
			o.storeMemory()
		}
		o.settle()
		o.equal(o.step("a").Message, "at second")
		o.merge(resume(""))
		o.expect("succeeded: a=succeeded")
	})
}

func TestResumingOneStepLeavesOtherGatesShut(t *testing.T) {
	bothWays(t, dag(`
	- {name: a, type: gate}
	- {name: b, type: gate}
	- {name: c, type: ok, dependsOn: [a]}`), func(o *owner, edit func(userEdit)) {
		o.settle()
		edit(resume("a"))
		o.expect("suspending: a=succeeded b=suspending/Suspend c=succeeded")
	})
}

func TestGateAfterAFailureCanBeResumed(t *testing.T) {
	bothWays(t, inOrder(`
	- {name: a, type: fail}
	- {name: ask, type: gate, if: a.failed}
	- {name: undo, type: ok, if: ask.succeeded}`), func(o *owner, edit func(userEdit)) {
		o.settle()
		edit(resume(""))
		o.expect("failed: a=failed/Action ask=succeeded undo=succeeded")
	})
}

func TestGateWithNoNoteIsResumed(t *testing.T) {
	with(t, inOrder(`- {name: a, type: two}`), func(o *owner) {
		o.types["two"] = gates(0, "first", "second")
		o.settle()
		o.public = engine.Contents{} // as KubeVela leaves it, or after the ConfigMap was deleted
		o.editWhileDown(resume(""))
		o.equal(o.step("a").Phase, v1alpha1.StepSuspending)
		o.equal(o.step("a").Message, "at second")
	})
}
