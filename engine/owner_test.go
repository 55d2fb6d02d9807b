package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
)

// tester is what testing.T and rapid.T share.
type tester interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// owner drives a run as a controller would, inside a synctest bubble.
type owner struct {
	*scripted
	t        tester
	workflow *engine.Workflow
	limits   engine.Limits

	run      *engine.Run
	memory   *engine.Memory
	woken    atomic.Bool
	wake     chan struct{}
	next     engine.Next
	warnings []string

	// What a crash leaves.
	stored         v1alpha1.Progress
	public, secret engine.Contents
}

func compile(text string) (*engine.Workflow, error) {
	var workflow v1alpha1.Workflow
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(text, "\t", "")), &workflow); err != nil {
		return nil, err
	}
	if workflow.Mode == nil {
		workflow.Mode = &v1alpha1.Modes{}
	}
	return engine.Compile(workflow.Steps, *workflow.Mode)
}

func inOrder(steps string) string { return "steps:\n" + steps }
func dag(steps string) string     { return "mode: {steps: DAG}\nsteps:\n" + steps }

// with runs a test of a workflow on a fake clock. The run starts when it is first advanced.
func with(t *testing.T, text string, test func(o *owner)) {
	t.Helper()
	workflow, err := compile(text)
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) { test(newOwner(t, workflow)) })
}

// bothWays also runs the test with a controller that is down whenever the user edits the status.
func bothWays(t *testing.T, text string, test func(o *owner, edit func(userEdit))) {
	t.Run("merged", func(t *testing.T) { with(t, text, func(o *owner) { test(o, o.merge) }) })
	t.Run("restored", func(t *testing.T) { with(t, text, func(o *owner) { test(o, o.editWhileDown) }) })
}

func newOwner(t tester, workflow *engine.Workflow) *owner {
	o := &owner{scripted: newScripted(), t: t, workflow: workflow, wake: make(chan struct{}, 1)}
	t.Cleanup(o.crash)
	return o
}

// crash loses all that is not stored.
func (o *owner) crash() {
	if o.run != nil {
		o.run.Stop()
		synctest.Wait()
	}
	o.run = nil
}

func (o *owner) advance() {
	if o.run == nil {
		o.memory = engine.NewMemory(o.public, o.secret)
		o.run = o.workflow.Start(o.stored, o.memory, engine.Options{Limits: o.limits, Runner: o.scripted, Now: time.Now, Wake: func() {
			o.woken.Store(true)
			select {
			case o.wake <- struct{}{}:
			default:
			}
		}})
	}
	o.woken.Store(false)
	o.next = o.run.Advance(context.Background())
	o.warnings = append(o.warnings, o.next.Warnings...)
	synctest.Wait()
}

func (o *owner) storeMemory() {
	public, secret, _ := o.memory.Snapshot()
	o.public, o.secret = throughJSON(o.t, public), throughJSON(o.t, secret)
}

func (o *owner) store() {
	o.storeMemory()
	o.stored = throughJSON(o.t, o.run.Progress())
	o.run.Stored()
	synctest.Wait()
}

func throughJSON[T any](t tester, value T) (read T) {
	text, err := json.Marshal(value)
	if err == nil {
		err = kjson.UnmarshalCaseSensitivePreserveInts(text, &read)
	}
	if err != nil {
		t.Fatalf("%v", err)
	}
	return read
}

// settle does all that can be done without time passing.
func (o *owner) settle() {
	for again := true; again; again = o.woken.Load() {
		o.advance()
		o.store()
	}
}

// sleep waits until the run wants attention, and reports whether that was before the limit.
func (o *owner) sleep(limit time.Time) bool {
	if !o.next.WakeAt.IsZero() && o.next.WakeAt.Before(limit) {
		limit = o.next.WakeAt
	} else if !time.Now().Before(limit) {
		return false
	}
	select {
	case <-o.wake:
	case <-time.After(time.Until(limit)):
	}
	return true
}

// pass lets time pass, or less of it if the run ends.
func (o *owner) pass(duration time.Duration) {
	limit := time.Now().Add(duration)
	for o.settle(); !o.stored.Finished && o.sleep(limit); {
		o.settle()
	}
}

func (o *owner) finish() { o.pass(time.Hour) }

func (o *owner) edited(edit userEdit) v1alpha1.Progress {
	edited := *o.stored.DeepCopy()
	edit(&edited)
	return edited
}

func (o *owner) merge(edit userEdit) {
	o.run.Merge(o.stored, o.edited(edit))
	o.settle()
}

func (o *owner) editWhileDown(edit userEdit) {
	o.crash()
	o.stored = o.edited(edit)
	o.settle()
}

// summary is the stored run's phase and those of its steps, as in "failed: a=failed/Action b=skipped".
func (o *owner) summary() string {
	text := string(o.stored.Phase) + ":"
	for _, top := range o.stored.Steps {
		for _, step := range append([]v1alpha1.StepStatus{top.StepStatus}, top.SubSteps...) {
			text += fmt.Sprintf(" %s=%s", step.Name, step.Phase)
			if step.Reason != "" && step.Reason != v1alpha1.ReasonSkip {
				text += "/" + step.Reason
			}
		}
	}
	return text
}

func (o *owner) step(name string) v1alpha1.StepStatus { return engine.Statuses(o.stored)[name] }

func (o *owner) expect(summary string) {
	o.t.Helper()
	o.equal(o.summary(), summary)
}

// expectAttempts checks which steps were attempted, in order.
func (o *owner) expectAttempts(names string) {
	o.t.Helper()
	var attempted []string
	for _, attempt := range o.attemptsAt("") {
		attempted = append(attempted, attempt.Name)
	}
	o.equal(strings.Join(attempted, " "), names)
}

func (o *owner) expectVars(want string) {
	o.t.Helper()
	got, _ := json.Marshal(o.public.Vars)
	o.equal(string(got), want)
}

func (o *owner) elapsed() time.Duration { return time.Since(o.stored.StartTime.Time) }

func (o *owner) equal(got, want any) {
	o.t.Helper()
	if !reflect.DeepEqual(got, want) {
		o.t.Errorf("\n got %v\nwant %v", got, want)
	}
}

// outcome is a workflow, and how it ends if left alone.
type outcome struct{ workflow, want string }

func expectOutcomes(t *testing.T, cases map[string]outcome) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			with(t, c.workflow, func(o *owner) {
				o.finish()
				o.expect(c.want)
			})
		})
	}
}
