package rollout

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"sync"
	"time"

	"github.com/lateen-dev/lateen/internal/probe"
)

// variables returns what a probe's $(...) stand for.
func (m *Member) variables() map[string]string {
	vars := map[string]string{"canary.pods": podsOf(m.Canary), "stable.pods": m.StablePods}
	if m.isStatefulSet() {
		vars["canary.pods"], vars["stable.pods"] = ordinals(m.Name, m.Partition, m.Partition+m.Size), ordinals(m.Name, 0, m.Partition)
	}
	if len(m.Services) > 0 {
		vars["canary.service"], vars["stable.service"] = m.Services[0].Canary, m.Services[0].Name
	}
	return vars
}

// aimed is a probe of one member.
type aimed struct {
	spec      probe.Spec
	namespace string
}

// aim returns a probe once for each member that gives its variables another meaning. One that
// names a Service passes over the members that have none.
func aim(spec probe.Spec, position int, members []*Member) (all []aimed, err error) {
	spec.Name = cmp.Or(spec.Name, fmt.Sprintf("probe-%d", position+1))
	for _, m := range members {
		expanded, unknown := spec.Expand(m.variables())
		if unknown != nil {
			err = fmt.Errorf("probe %q: no Service selects the pods of %s: %w", spec.Name, m.Name, unknown)
			continue
		}
		if reflect.DeepEqual(expanded, spec) {
			return []aimed{{spec, m.Namespace}}, nil
		}
		if len(members) > 1 {
			expanded.Name += "/" + m.Name
		}
		all = append(all, aimed{expanded, m.Namespace})
	}
	if len(all) > 0 {
		return all, nil
	}
	return nil, err
}

// probes returns those of the present stage.
func (c *cargo) probes(r *Record) (all []aimed) {
	specs := c.Analysis
	if r.Strategy.BlueGreen && r.stage().Weight == 0 {
		specs = c.Preview
	}
	for i, spec := range specs {
		some, _ := aim(spec, i, r.Members) // a claim has checked them
		all = append(all, some...)
	}
	return all
}

// analysis is the probes of one round. It lives in memory only, so that time in which no engine
// ran can be part of no streak.
type analysis struct {
	round  int
	trials []*trial
}

type trial struct {
	aimed
	mu       sync.Mutex
	tally    probe.Tally
	sampling bool
}

// analyse starts the samples that are due, each of which asks for a pass when it ends. It returns
// where the probes stand, and when the next is due.
func (k *Keeper) analyse(ctx context.Context, r *release, now time.Time) (reports []ProbeReport, wakeAt time.Time) {
	record := r.record
	if record.Phase != Staging && record.Phase != Promoting || record.Confirmed.IsZero() {
		r.analysis = nil
		return nil, wakeAt
	}
	if r.analysis == nil || r.analysis.round != record.Round {
		began := record.sampledFrom()
		if began.Before(now) {
			began = now
		}
		r.analysis = &analysis{round: record.Round}
		for _, one := range r.cargo.probes(record) {
			r.analysis.trials = append(r.analysis.trials, &trial{aimed: one, tally: probe.NewTally(began)})
		}
	}
	for _, t := range r.analysis.trials {
		t.mu.Lock()
		verdict := t.tally.Verdict(t.spec, now)
		reports = append(reports, ProbeReport{Name: t.spec.Name, Verdict: verdict, Summary: t.tally.Summary(t.spec, now), Recent: t.tally.Recent})
		switch {
		case t.sampling || verdict == probe.Failed:
		case t.tally.Due(t.spec, now).After(now):
			wakeAt = earliest(wakeAt, now.Add(t.tally.Wait(t.spec, now)))
		default:
			deps := k.Probes
			deps.TargetNamespace, deps.Mask, t.sampling = t.namespace, r.mask, true
			go t.sample(ctx, probe.New(deps), k.Wake)
		}
		t.mu.Unlock()
	}
	return reports, wakeAt
}

func (t *trial) sample(ctx context.Context, sampler *probe.Sampler, wake func()) {
	sample := sampler.Sample(ctx, t.spec)
	t.mu.Lock()
	t.tally.Add(t.spec, sample)
	t.sampling = false
	t.mu.Unlock()
	wake()
}
