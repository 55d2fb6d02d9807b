package steps_test

import (
	"errors"
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/steps"
	"github.com/lateen-dev/lateen/steps/steptest"
)

const (
	password        = "correct horse"
	encodedPassword = "Y29ycmVjdCBob3JzZQ=="
)

// knowing returns a run of a template in which `password` has been read from a Secret.
func knowing(t *testing.T, body, step string) *steptest.Run {
	t.Helper()
	run := steptest.Template(t, `
		import ("encoding/base64", "vela/op")
		read: op.#Read & {value: {apiVersion: "v1", kind: "Secret", metadata: name: "db"}}
		password: "\(base64.Decode(null, read.value.data.password))"
		`+body, step)
	run.Cluster.Put(t, "{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: default}, data: {password: "+encodedPassword+"}}")
	return run
}

func TestSecretsAreMaskedInEveryMessage(t *testing.T) {
	for body, outcome := range map[string]engine.Outcome{
		`say: op.#Message & {message: "as \(password)"}`:         engine.Succeeded,
		`say: op.#Message & {message: read.value.data.password}`: engine.Succeeded,
		`wait: op.#ConditionalWait & {message: password}`:        engine.Waiting,
		`gate: op.#Suspend & {message: password}`:                engine.Suspended,
		`fail: op.#Fail & {message: password}`:                   engine.Failed,
		`clash: password & "other"`:                              engine.Errored,
		`date: op.#DateToTimestamp & {date: password}`:           engine.Errored,
	} {
		if result := knowing(t, body, "").Expect(outcome, "[redacted]"); strings.Contains(result.Message, password) {
			t.Errorf("%s: got %q", body, result.Message)
		}
	}
	warnings := knowing(t, "", "outputs: [{name: bad, valueFrom: password + 1}]").Succeed("").Warnings
	if len(warnings) != 1 || !strings.Contains(warnings[0], "[redacted]") {
		t.Errorf("got warnings %q", warnings)
	}
}

func TestAnErrorHoldsItsPathAndCauseButNoArguments(t *testing.T) {
	run := steptest.Builtin(t, "export2config", "properties: {configName: c, data: {token: inline-token}}")
	run.Cluster.Err = errors.New("the server is busy")
	steptest.Equal(t, run.Expect(engine.Errored, "").Message, "'apply: the server is busy'")

	run.Cluster.Err = errors.New(strings.Repeat("é", 5000))
	if message := run.Expect(engine.Errored, "é...").Message; len(message) > 1024 {
		t.Errorf("the message has %d bytes", len(message))
	}
}

func TestWhatDerivesFromASecretIsStoredAsOne(t *testing.T) {
	run := knowing(t, `put: op.#DoVar & {method: "Put", path: "dsn", value: "db://" + password}`, "outputs: [{name: length, valueFrom: len(password)}]")
	if !run.Succeed("length: 13").Outputs["length"].Secret {
		t.Error("the output is not secret")
	}
	public, secret, _ := run.Memory.Snapshot()
	steptest.Equal(t, []any{public.Vars, secret.Vars}, "[{}, {dsn: 'db://correct horse'}]")

	next := steptest.Template(t, "import \"vela/op\"\nget: op.#DoVar & {path: \"dsn\"}, say: op.#Message & {message: get.value}", "")
	next.Memory = run.Memory
	steptest.Equal(t, next.Succeed("").Message, "'[redacted]'")
}

func TestASecretInputStaysSecret(t *testing.T) {
	run := steptest.Builtin(t, "print-message-in-status", "{inputs: [{from: token, parameterKey: message}], outputs: [{name: copy, valueFrom: parameter.message}]}")
	run.Values = map[string]engine.Value{"token": {JSON: password, Secret: true}}
	if result := run.Succeed("copy: " + password); result.Message != "[redacted]" || !result.Outputs["copy"].Secret {
		t.Errorf("got %+v", result)
	}

	run.Step.If = "inputs.token > 1"
	_, err := steps.NewRunner(steps.Options{}).Condition(engine.Subject{SubStep: run.Step, Values: run.Values}, nil)
	if err == nil || !strings.Contains(err.Error(), "[redacted]") {
		t.Errorf("got %v", err)
	}
}

func TestTheDebugDumpCompilesByItselfAndHoldsNoSecret(t *testing.T) {
	run := knowing(t, `raw: base64.Decode(null, read.value.data.password), url: "db://me:\(password)@host"
		wait: op.#ConditionalWait & {continue: read.value.status.ready}, late: op.#Load, count: len(late.value)`, "")
	var dump string
	run.Debug = func(text string) { dump = text }
	run.Expect(engine.Waiting, "")
	value := cuecontext.New().CompileString(dump)
	if err := value.Validate(cue.Concrete(true)); err != nil || strings.Contains(dump, password) || strings.Contains(dump, encodedPassword) {
		t.Fatalf("got %v for\n%s", err, dump)
	}
	for path, want := range map[string]string{"url": "db://me:[redacted]@host", "read.#do": "read", "read.value.metadata.name": "db", "context.name": "shop"} {
		if got, _ := value.LookupPath(cue.ParsePath(path)).String(); got != want {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
}
