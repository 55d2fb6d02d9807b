package engine_test

import (
	"context"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/engine"
)

func TestInputsOrderStepsAndCarryValues(t *testing.T) {
	with(t, dag(`
	- {name: b, type: ok, inputs: [{from: "db.hosts[1].ip"}, {from: context.name}], outputs: [{name: copy.ip, valueFrom: "$db.hosts[1].ip"}]}
	- {name: a, type: poll, outputs: [{name: db, valueFrom: '{"hosts": [{}, {"ip": "10.0.0.2"}]}'}]}`), func(o *owner) {
		o.settle()
		o.equal(o.step("b").Message, "Pending on Input: db.hosts[1].ip")
		o.finish()
		o.expect("succeeded: b=succeeded a=succeeded")
		o.expectVars(`{"copy":{"ip":"10.0.0.2"},"db":{"hosts":[{},{"ip":"10.0.0.2"}]}}`)
	})
}

func TestSkippedOrFailedProducerReleasesItsConsumerWithNull(t *testing.T) {
	with(t, dag(`
	- {name: a, type: ok, if: "false", outputs: [{name: u, valueFrom: "1"}]}
	- {name: b, type: fail, outputs: [{name: v, valueFrom: "1"}]}
	- {name: c, type: ok, inputs: [{from: u}, {from: v}]}`), func(o *owner) {
		o.finish()
		o.expect("failed: a=skipped b=failed/Action c=succeeded")
		o.expectVars(`{"u":null,"v":null}`)
	})
}

func TestConsumerWaitsForEveryBranchThatWritesItsInput(t *testing.T) {
	with(t, dag(`
	- {name: a, type: ok, if: "false", outputs: [{name: url, valueFrom: '"a"'}]}
	- {name: b, type: poll, outputs: [{name: url, valueFrom: '"b"'}]}
	- {name: c, type: ok, inputs: [{from: url}], outputs: [{name: got, valueFrom: $url}]}`), func(o *owner) {
		o.finish()
		o.expectVars(`{"got":"b","url":"b"}`)
	})
}

func TestConsumerDoesNotWaitForAWriterThatComesAfterIt(t *testing.T) {
	with(t, inOrder(`
	- {name: a, type: ok, outputs: [{name: db.host, valueFrom: "1"}]}
	- {name: b, type: ok, inputs: [{from: db}]}
	- {name: c, type: ok, outputs: [{name: db.port, valueFrom: "2"}]}`), func(o *owner) {
		o.settle()
		o.expect("succeeded: a=succeeded b=succeeded c=succeeded")
		o.expectVars(`{"db":{"host":1,"port":2}}`)
	})
}

func TestConflictingOutputLosesOnlyThatWrite(t *testing.T) {
	with(t, inOrder(`
	- {name: a, type: ok, outputs: [{name: x, valueFrom: "1"}]}
	- {name: b, type: ok, outputs: [{name: x, valueFrom: "2"}, {name: z, valueFrom: "3"}]}`), func(o *owner) {
		o.finish()
		o.expect("succeeded: a=succeeded b=succeeded")
		o.expectVars(`{"x":1,"z":3}`)
		o.equal(o.warnings, []string{`step "b": variable "x" already has a different value`})
	})
}

func TestStepThatCanNeverBeReadyEnds(t *testing.T) {
	expectOutcomes(t, map[string]outcome{
		"nobody writes it": {dag(`
		- {name: b, type: ok, dependsOn: [a], inputs: [{from: z}]}
		- {name: a, type: ok, inputs: [{from: x}]}`), "failed: a=failed/Input b=skipped"},
		"the output lacks the field": {dag(`
		- {name: a, type: ok, outputs: [{name: x, valueFrom: "{}"}]}
		- {name: g, type: step-group, inputs: [{from: x.ip}], subSteps: [{name: b, type: ok}]}`), "failed: a=succeeded g=failed/Input b=skipped"},
		"the cause fails, and not its consumer": {dag(`
		- {name: b, type: ok, inputs: [{from: z.ip}]}
		- {name: a, type: ok, inputs: [{from: x}], outputs: [{name: z, valueFrom: "1"}]}`), "failed: b=skipped a=failed/Input"},
		"it would have been skipped anyway": {dag(`
		- {name: a, type: ok, if: "false", outputs: [{name: x, valueFrom: "{}"}]}
		- {name: b, type: ok, dependsOn: [a], inputs: [{from: x.ip}]}`), "succeeded: a=skipped b=skipped"},
		"writers wait for each other": {dag(`
		- {name: a, type: ok, inputs: [{from: x}], outputs: [{name: x, valueFrom: "1"}]}
		- {name: b, type: ok, inputs: [{from: x}], outputs: [{name: x, valueFrom: "1"}]}`), "failed: a=failed/Input b=succeeded"},
	})
}

func TestInputMayComeFromAVariableThatAStepPuts(t *testing.T) {
	with(t, dag(`
	- {name: b, type: ok, inputs: [{from: x}]}
	- {name: a, type: put}`), func(o *owner) {
		o.types["put"] = func(_ context.Context, attempt engine.Attempt) engine.Result {
			time.Sleep(time.Minute)
			o.equal(attempt.Memory.PutVar("x", engine.Value{JSON: "late"}), nil)
			return engine.Result{}
		}
		o.finish()
		o.expect("succeeded: b=succeeded a=succeeded")
	})
}

func TestSecretValuesAreKeptApart(t *testing.T) {
	with(t, inOrder(`
	- {name: a, type: secret, outputs: [{name: db.keys, valueFrom: keys}, {name: db.host, valueFrom: host}]}
	- {name: l, type: ok, forEach: {from: db.keys}, inputs: [{from: each.item}], outputs: [{name: copies, valueFrom: $each.item}]}`), func(o *owner) {
		o.types["secret"] = returns(engine.Result{Outputs: map[string]engine.Value{
			"db.keys": {JSON: []any{"hunter2"}, Secret: true}, "db.host": {JSON: "h"},
		}})
		o.finish()
		o.expectVars(`{"db":{"host":"h"}}`)
		o.equal(o.public.Notes, map[string]string{o.step("l").ID + ".for-each-secret": "true"})
		whole, _ := o.memory.Var("db")
		o.equal(whole, engine.Value{JSON: map[string]any{"host": "h", "keys": []any{"hunter2"}}, Secret: true})
		copies, _ := o.memory.Var("copies")
		o.equal(copies, engine.Value{JSON: []any{"hunter2"}, Secret: true})
	})
}

func TestSnapshotIsNotChangedByLaterWrites(t *testing.T) {
	memory := engine.NewMemory(engine.Contents{Vars: map[string]any{"db": map[string]any{"host": "h"}}}, engine.Contents{})
	before, _, version := memory.Snapshot()
	if err := memory.PutVar("db.host", engine.Value{JSON: "h"}); err != nil || memory.Version() != version {
		t.Errorf("writing the same value: error %v, version %d", err, memory.Version())
	}
	if err := memory.PutVar("db.port", engine.Value{JSON: int64(1)}); err != nil || memory.Version() == version {
		t.Errorf("adding a field: error %v, version %d", err, memory.Version())
	}
	if err := memory.PutVar("db.port", engine.Value{JSON: int64(2), Secret: true}); err == nil {
		t.Error("a secret value replaced a public one")
	}
	if db := before.Vars["db"].(map[string]any); len(db) != 1 {
		t.Errorf("the snapshot became %v", db)
	}
}
