package builtin_test

import (
	"testing"
	"time"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/steps/steptest"
)

func step(t *testing.T, body string) *steptest.Run {
	t.Helper()
	return steptest.Template(t, "import \"vela/builtin\"\nlive: {items: [], status: {}}\n"+body, "")
}

func TestActions(t *testing.T) {
	const after = "\nafter: builtin.#Message & {$params: message: \"went on\"}"
	for _, test := range []struct {
		call, message string
		outcome       engine.Outcome
	}{
		{`#ConditionalWait & {$params: continue: true}`, "went on", engine.Succeeded},
		{`#ConditionalWait & {$params: message: "not yet"}`, "not yet", engine.Waiting},
		{`#ConditionalWait`, "Waiting at field x", engine.Waiting},
		{`#ConditionalWait & {$params: continue: live.status.ready == 1}`, "Waiting at field x: undefined field: ready", engine.Waiting},
		{`#Fail & {$params: message: "no"}`, "no", engine.Failed},
		{`#Break & {$params: message: "enough"}`, "enough", engine.Broke},
		{`#Suspend`, "Suspended by field x", engine.Suspended},
		{`#Steps & {a: builtin.#Message & {$params: message: "first"}}`, "went on", engine.Succeeded},
	} {
		result := step(t, "x: builtin."+test.call+after).Expect(test.outcome, "")
		if result.Message != test.message || (result.Reason == v1alpha1.ReasonAction) != (test.outcome == engine.Failed) {
			t.Errorf("%s: got %+v", test.call, result)
		}
	}
}

func TestTheLastMessageThatIsNotEmptyWins(t *testing.T) {
	step(t, `a: builtin.#Message & {$params: message: "kept"}, b: builtin.#Message, c: builtin.#ConditionalWait`).Expect(engine.Waiting, "kept")
}

func TestAWaitOnAListThatIsStillEmptySpendsNoRetry(t *testing.T) {
	const body = `get: builtin.#DoVar & {$params: path: "pods"}, wait: builtin.#ConditionalWait & {$params: continue: get.$returns.value[0]}`
	for _, test := range []struct {
		pods    []any
		outcome engine.Outcome
	}{{[]any{}, engine.Waiting}, {[]any{true}, engine.Succeeded}, {[]any{"no bool"}, engine.Errored}} {
		run := step(t, body)
		if err := run.Memory.PutVar("pods", engine.Value{JSON: test.pods}); err != nil {
			t.Fatal(err)
		}
		run.Expect(test.outcome, "")
	}
}

func TestGatesWithOneLabelAreReleasedOneByOne(t *testing.T) {
	run := step(t, `qa: gate: builtin.#Suspend & {$params: message: "Ask QA"}, ops: gate: builtin.#Suspend & {$params: duration: "1h"}`)
	run.Released[run.Expect(engine.Suspended, "Ask QA").Gate] = true
	timed := run.Expect(engine.Suspended, "Suspended by field ops.gate")
	if timed.After != time.Hour {
		t.Errorf("holds for %s", timed.After)
	}
	// A resume does not wait for the duration.
	run.Released[timed.Gate] = true
	run.Succeed("")
}

func TestAnErrorAfterAResumeDoesNotSuspendAgain(t *testing.T) {
	run := step(t, `gate: builtin.#Suspend, get: builtin.#DoVar & {$params: path: "later"}`)
	run.Released[run.Expect(engine.Suspended, "").Gate] = true
	run.Expect(engine.Errored, `variable "later" not found`)
	run.Expect(engine.Errored, `variable "later" not found`)
}

func TestVariables(t *testing.T) {
	run := step(t, `put: builtin.#DoVar & {$params: {method: "Put", path: "db.port", value: 5432}}, get: builtin.#DoVar & {$params: path: "db"}`)
	run.Step.Outputs = append(run.Step.Outputs, v1alpha1.Output{Name: "db", ValueFrom: "get.$returns.value"})
	run.Succeed("db: {port: 5432}")
	run.Succeed("db: {port: 5432}")

	step(t, `put: builtin.#DoVar & {$params: {method: "Put", path: "a"}}`).Expect(engine.Failed, "method Put needs a value")
}

func TestAConflictingWriteFailsAloneAndKeepsOtherVariables(t *testing.T) {
	run := step(t, `for i, write in [{path: "a", value: 1}, {path: "b", value: 2}, {path: "a", value: 3}] {
		"put\(i)": builtin.#DoVar & {$params: write & {method: "Put"}}
	}`)
	run.Expect(engine.Failed, `put2: variable "a"`)
	public, _, _ := run.Memory.Snapshot()
	steptest.Equal(t, public.Vars, "{a: 1, b: 2}")
}
