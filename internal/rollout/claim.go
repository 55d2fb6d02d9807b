package rollout

import (
	"context"
	"slices"
	"time"

	"github.com/lateen-dev/lateen/providers"
)

// Claim is the call that a release answers to.
type Claim struct {
	Run    string `json:"run"`
	Step   string `json:"step"`
	StepID string `json:"stepID"`
	Call   string `json:"call"`
	// Digest is a hash of the call's strategy.
	Digest string `json:"digest"`
	// Earlier lists the calls of the same step that have left the release open.
	Earlier []string `json:"earlier,omitempty"`
}

func (c Caller) claim(strategy Strategy) Claim {
	return Claim{Run: c.Run, Step: c.Step.Name(), StepID: c.Step.ID(), Call: c.Call, Digest: hashOf(strategy)}
}

func (c Caller) made(claim Claim) bool {
	return claim.Run == c.Run && claim.StepID == c.Step.ID() && claim.Call == c.Call
}

// supersedes reports whether the caller may try again what a release was rolled back from.
func (c Caller) supersedes(claim Claim) bool {
	return claim.Run != c.Run || claim.Step == c.Step.Name() && claim.StepID != c.Step.ID()
}

// isAnothers reports whether a step that runs beside the caller is still at work on a release.
func (k *Keeper) isAnothers(caller Caller, record *Record) bool {
	// A step that has only just made its claim is not in the stored status yet.
	return record.Claim.StepID != caller.Step.ID() && !record.Parked && !caller.supersedes(record.Claim) &&
		(k.situation.isActive(record.Claim) || k.situation.step(record.Claim).ID == "" && k.situation.Run != caller.Run)
}

// displace has a caller wait for a release that is in its way, and aborts one that has been overtaken.
func (k *Keeper) displace(ctx context.Context, caller Caller, r *release, replaced bool) error {
	switch record := r.record; {
	case !record.Phase.canAbort() || k.isAnothers(caller, record):
	case replaced || record.Claim.Run != caller.Run:
		if err := k.abort(ctx, caller.Ledger, r, "another version has taken its place"); err != nil {
			return err
		}
	default:
		return refuse("the release that step %q has left open holds some of the same objects; promote it first", record.Claim.Step)
	}
	return providers.Wait("an earlier release must end first: %s", r.record.Summary())
}

// claim has a release answer to another call. Under the same strategy it stays where it is.
func (k *Keeper) claim(ctx context.Context, caller Caller, r *release, strategy Strategy) (Answer, error) {
	old := r.record.Claim
	switch {
	case caller.made(old) || r.record.Phase.Ended():
		return k.follow(ctx, caller, r)
	case !r.record.Phase.canAbort() || k.isAnothers(caller, r.record):
		return Answer{}, providers.Wait("%s", r.record.Summary())
	case strategy.BlueGreen != r.record.Strategy.BlueGreen || hashOf(strategy.Traffic) != hashOf(r.record.Strategy.Traffic) && old.Run != caller.Run:
		return Answer{}, k.displace(ctx, caller, r, true)
	}
	claim := caller.claim(strategy)
	if old.StepID == claim.StepID {
		claim.Earlier = append(slices.Clone(old.Earlier), old.Call)
	}
	restarts := claim.Digest != old.Digest && r.record.Phase != Promoting
	if restarts {
		if first, now := strategy.Stages[0].Weight, r.record.Asked(); first < now && !caller.supersedes(old) {
			return Answer{}, refuse("stages[0].weight: %d is below the %d at which step %q left the release, and weights may not fall", first, now, old.Step)
		}
		load := *r.cargo
		load.Analysis, load.Preview = strategy.Analysis, strategy.Preview
		if err := checkFit(strategy, r.record.Members); err != nil {
			return Answer{}, err
		}
		if err := k.saveCargo(ctx, caller.Ledger, r, &load); err != nil {
			return Answer{}, err
		}
	}
	err := k.edit(ctx, caller.Ledger, r, func(record *Record) {
		if record.Claim = claim; !restarts {
			return
		}
		gate, traffic := record.Gate, record.Strategy.Traffic
		record.Strategy, record.Stage = strategy.public(), 0
		if record.Strategy.Traffic = traffic; record.Phase == Staging {
			record.beginStage(0, time.Now())
		}
		if gate != nil && gate.Question == Retry { // no claim gets past a failure
			record.Gate = gate
		}
	})
	if err != nil {
		return Answer{}, err
	}
	return k.follow(ctx, caller, r)
}
