// Package calltrace records provider calls, for people to read and for tests to check.
package calltrace

import (
	"context"
	"encoding/json"
	"time"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/providers"
)

// unknown stands for an argument that has no value yet.
const unknown = "<unknown>"

// Record is a call that has returned.
type Record struct {
	// Owner and Step are empty for a call outside any step.
	Owner, Step string
	Path        string
	// Function is the provider and its function, as in "http.do".
	Function string
	// Args and Result are JSON trees.
	Args, Result any
	// Outcome is empty if the call returned. Otherwise it is one word for how it stopped the
	// attempt, such as "wait" or "error", and Message says why.
	Outcome, Message string
	// Replayed is set if the result was stored by an earlier attempt, so that nothing was sent.
	Replayed bool
	Took     time.Duration
}

// Invoke makes a call and records it, secrets included.
func Invoke(ctx context.Context, call providers.Call, invoke providers.Invoker) (Record, any, error) {
	record := Record{Path: call.Path, Function: call.Provider + "." + call.Function, Args: known(call.Args)}
	if call.Step != nil {
		record.Owner, record.Step = call.Step.Owner(), call.Step.Name()
		call.Step = replayWatcher{Step: call.Step, replayed: &record.Replayed}
	}
	started := time.Now()
	result, err := invoke(ctx, call)
	record.Took = time.Since(started)
	if err != nil {
		record.Outcome, record.Message = outcomeOf(err), err.Error()
	} else if value, ok := result.(cue.Value); ok {
		record.Result = known(value)
	} else {
		record.Result, _ = cuevalue.From(result) // One that does not encode is the evaluation's to report.
	}
	return record, result, err
}

func outcomeOf(err error) string {
	switch err.(type) { //nolint:errorlint // A function returns these as they are; wrapped, one came from deeper down.
	case *providers.WaitError:
		return "wait"
	case *providers.SuspendError:
		return "suspend"
	case *providers.FailError:
		return "fail"
	case *providers.BreakError:
		return "break"
	default:
		return "error"
	}
}

// known returns as much of a value as there is.
func known(value cue.Value) any {
	if !value.Exists() {
		return nil
	}
	if tree, err := cuevalue.Tree(value); err == nil {
		return tree
	}
	value, _ = value.Default()
	if items, err := value.List(); err == nil {
		list := []any{}
		for items.Next() {
			list = append(list, known(items.Value()))
		}
		return list
	}
	object := map[string]any{}
	for fields, _ := value.Fields(); fields.Next(); {
		object[fields.Selector().Unquoted()] = known(fields.Value())
	}
	if len(object) == 0 {
		return unknown
	}
	return object
}

// replayWatcher notes when an effect is answered without being caused.
type replayWatcher struct {
	providers.Step
	replayed *bool
}

func (w replayWatcher) Effect(ctx context.Context, path string, target []byte, send providers.Sender[json.RawMessage]) (json.RawMessage, error) {
	sent := false
	reply, err := w.Step.Effect(ctx, path, target, func(ctx context.Context, key string) (json.RawMessage, error) {
		sent = true
		return send(ctx, key)
	})
	*w.replayed = !sent && err == nil
	return reply, err
}
