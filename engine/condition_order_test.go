package engine_test

import "testing"

func TestConditionSeesTheFirstAttemptOfAnEarlierSibling(t *testing.T) {
	with(t, dag(`
	- {name: first, type: slow}
	- {name: waiter, type: wait}
	- {name: after, type: ok, if: first.succeeded}
	- {name: chained, type: ok, if: after.succeeded}
	- {name: beside, type: ok, if: waiter.running}`), func(o *owner) {
		o.finish()
		o.equal([]string{string(o.step("after").Phase), string(o.step("chained").Phase), string(o.step("beside").Phase)}, []string{"succeeded", "succeeded", "succeeded"})
	})
}
