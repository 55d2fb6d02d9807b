package rollout

import (
	"context"

	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/providers"
)

// Yield returns nil once a component may be applied plainly. An open release of the same pods is
// promoted first, and one of other pods is aborted.
func (k *Keeper) Yield(ctx context.Context, caller Caller, part Part) error {
	caller.Step.Watch(WatchKey)
	k.mu.Lock()
	defer k.unlock()
	for _, r := range k.sorted() {
		same, different, others := r.record.compare(part)
		ownRun := !caller.supersedes(r.record.Claim)
		var err error
		switch {
		case r.record.Phase == RolledBack && ownRun && same && !different:
			err = RolledBackError(r.record.Summary())
		case r.record.Phase.Ended():
		case same && !different && (ownRun || len(r.record.Members) == 1 && len(r.record.Configs) == 0):
			// Components of one step that share a release are one claim on it.
			caller.Call = ""
			_, err = k.claim(ctx, caller, r, r.finishing())
		case same || different:
			err = k.displace(ctx, caller, r, true)
		case others && ownRun:
			err = providers.Wait("component %q has objects that a release holds: %s", part.Component, r.record.Summary())
		case others:
			err = k.displace(ctx, caller, r, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// compare says whether a component has the release's new pods or config, other ones, or other objects that it holds.
func (r *Record) compare(part Part) (same, different, others bool) {
	for _, object := range part.Objects {
		ref, essence := clusters.RefOf(object), ""
		for _, m := range r.Members {
			if m.ref() == ref {
				essence = m.Essence
			}
		}
		for _, config := range r.Configs {
			if config.ref() == ref {
				essence = config.Essence
			}
		}
		switch {
		case essence == "":
			others = others || r.holds(ref)
		case essenceOf(object) == essence:
			same = true
		default:
			different = true
		}
	}
	return same, different, others
}

// finishing is the strategy that promotes a release from where it is, with no further pause or approval.
func (r *release) finishing() Strategy {
	strategy, stage := r.record.Strategy, r.record.stage()
	stage.Pause, stage.Approval = "", false
	strategy.Stages, strategy.StayOpen, strategy.Analysis, strategy.Preview = []Stage{stage}, false, r.cargo.Analysis, r.cargo.Preview
	if strategy.BlueGreen && stage.Weight < whole {
		stage.Weight = whole
		strategy.Stages = append(strategy.Stages, stage)
	}
	return strategy
}
