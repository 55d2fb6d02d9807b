// Package probe is `vela/probe`: it samples a target until there is a verdict.
package probe

import (
	"context"
	"crypto/sha256"
	_ "embed" // for the schema
	"encoding/hex"
	"encoding/json"

	"github.com/lateen-dev/lateen/internal/probe"
	"github.com/lateen-dev/lateen/internal/watchdog"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/kube"
)

//go:embed schema.cue
var source string

var schema = providers.NewSchema(source)

// Options is what probes act through. A probe that needs a nil Objects or Network is inconclusive.
type Options struct {
	Objects kube.Objects
	Network providers.Network
	// Namespace is the owner's. Secrets are read there, and so are targets that name no other.
	Namespace string
	// Observe, if set, is told the kind of probe and the outcome of each sample.
	Observe func(kind, outcome string)
}

// New returns the provider. Its function needs a step.
func New(options Options) providers.Provider {
	check := providers.Checked(providers.Func(options.check), func(spec probe.Spec) error {
		_, err := runnable(spec)
		return err
	})
	return providers.Provider{Name: "probe", Path: "vela/probe", Schema: schema, Functions: map[string]providers.Function{"check": check}}
}

// record is the note that a call keeps between attempts.
type record struct {
	Tally probe.Tally `json:"tally"`
	// Result is kept so that a step that goes on to wait for something else is not judged again.
	Result *result `json:"result,omitempty"`
}

type result struct {
	Verdict probe.Verdict  `json:"verdict"`
	Message string         `json:"message"`
	Samples []probe.Sample `json:"samples"`
}

// runnable returns the probe as it is sampled, or why it cannot be.
func runnable(spec probe.Spec) (probe.Spec, error) {
	spec, err := spec.Expand(nil)
	if err != nil {
		return spec, err
	}
	return spec, spec.Validate()
}

func (o Options) check(ctx context.Context, call providers.Call, spec probe.Spec) (*result, error) {
	leave := watchdog.Rejoin(ctx) // the expectation may run away like any CUE
	spec, err := runnable(spec)
	leave()
	if err != nil {
		return nil, providers.Permanent(&providers.ArgumentError{Err: err})
	}
	step, key := call.Step, noteKey(call)
	var kept record
	step.EditNote(key, func(note string) string {
		if json.Unmarshal([]byte(note), &kept) != nil {
			kept = record{Tally: probe.NewTally(step.Now())}
		}
		return note
	})
	if kept.Result != nil {
		return kept.Result, nil
	}

	sampler := probe.New(probe.Deps{Objects: o.Objects, Network: o.Network, Namespace: o.Namespace, Now: step.Now, Mask: step.Mask, Observe: o.Observe})
	sampler.Advance(ctx, spec, &kept.Tally)
	now := step.Now() // one reading, so that the verdict, the message and the wait agree
	summary := kept.Tally.Summary(spec, now)
	if verdict := kept.Tally.Verdict(spec, now); verdict != probe.Undecided {
		kept.Result = &result{Verdict: verdict, Message: summary, Samples: kept.Tally.Recent}
		kept.Tally = probe.Tally{}
	}
	note, err := json.Marshal(kept)
	if err != nil {
		return nil, err
	}
	step.EditNote(key, func(string) string { return string(note) })
	if kept.Result == nil {
		return nil, &providers.WaitError{Message: summary, After: kept.Tally.Wait(spec, now)}
	}
	return kept.Result, nil
}

// noteKey is the call's own, since a step may hold several probes.
func noteKey(call providers.Call) string {
	sum := sha256.Sum256([]byte(call.Path))
	return call.Step.ID() + ".probe-" + hex.EncodeToString(sum[:8])
}
