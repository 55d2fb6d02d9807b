package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/lateen-dev/lateen/internal/probe"
)

func (p *planner) plan() {
	if p.orders.abort != "" {
		p.Record.abort(p.orders.abort, p.now)
	}
	for _, m := range p.Members {
		if p.world.stable(m) == nil {
			p.Record.abort(m.ref().String()+" is gone", p.now)
		}
	}
	// The samples that have failed a release stay on show.
	if len(p.world.probes) > 0 || p.Failure == "" {
		p.Report.Probes = p.world.probes
	}
	for {
		phase, round := p.Phase, p.Round
		p.writes, p.waiting = nil, ""
		switch phase {
		case Preparing:
			p.prepare()
		case Staging:
			p.runStage()
		case Promoting:
			p.promote()
		case Draining, Aborting:
			p.retire()
		case Closing:
			p.close()
		}
		if p.Round != round {
			p.world.probes = nil
		} else if p.Phase == phase {
			break
		}
	}
	p.Report = Report{Waiting: p.waiting, Probes: p.Report.Probes}
	for _, m := range p.Members {
		p.Report.Shares = append(p.Report.Shares, p.share(m))
	}
}

// prepare pauses the stable workloads and pins their Services, before any canary pod exists.
func (p *planner) prepare() {
	for _, m := range p.Members {
		stable := p.world.stable(m)
		if m.Hash != "" || stable.available() > 0 && (stable.uniform() || stable.Spec.Paused && !stable.observed()) {
			continue
		}
		trouble := "has no available pod"
		if stable.available() > 0 {
			trouble = "is still in the middle of an update"
		}
		p.wait("%s %s", m.ref(), trouble)
		// A broken release must never block its fix.
		if (stable.available() == 0 || p.overdue()) && p.ask(ApplyDirectly, p.waiting+"; resume to apply the new version directly") {
			p.enter(Closing, p.now)
		}
		return
	}
	if p.Gate != nil {
		p.enter(Preparing, p.now)
	}
	if p.each(p.freeze) && p.steer(false) {
		p.beginStage(0, p.now)
	} else if p.overdue() {
		p.Record.abort("it was not prepared within "+p.Strategy.deadline().String()+": "+cmp.Or(p.waiting, p.Report.Waiting), p.now)
	}
}

// runStage brings up the stage's pods, then gives them their traffic, then gathers the evidence.
func (p *planner) runStage() {
	halted := p.Gate != nil && p.Gate.Question == Retry
	if halted && p.Gate.Passed {
		p.beginStage(p.Stage, p.now)
		return
	}
	frozen := p.each(p.freeze)
	ready := p.each(p.grow) && frozen
	if ready && p.Ready.IsZero() {
		p.Ready = p.now
	} else if !ready && !p.Ready.IsZero() {
		p.Ready, p.Since = time.Time{}, p.now
	}
	diverted := ready && !halted && p.divert()
	if steered := p.steer(ready); diverted && steered && p.Confirmed.IsZero() {
		p.Confirmed = p.now
	}
	for _, m := range p.Members {
		if m.Router != ByReplicas && m.diverts() && p.world.canary(m).available() == 0 {
			p.Record.abort("the canary of "+m.Name+" has no available pod left", p.now)
		}
	}
	switch {
	case p.Phase != Staging || halted || p.failsAnalysis():
	case !ready || diverted && p.Confirmed.IsZero():
		if p.overdue() {
			p.fail(p.Strategy.OnFailure, fmt.Sprintf("stage %d made no progress within %s: %s", p.Stage+1, p.Strategy.deadline(), cmp.Or(p.waiting, p.Report.Waiting)))
		}
	case diverted && len(p.writes) == 0 && p.hasEvidence():
		p.endStage()
	}
}

// divert allows the routers the stage's weight. The first traffic waits until they know the new endpoints.
func (p *planner) divert() bool {
	stage := p.stage()
	if !slices.ContainsFunc(p.Members, func(m *Member) bool { return m.Weight != stage.Weight || !maps.Equal(m.Headers, stage.Headers) }) {
		return true
	}
	first := slices.ContainsFunc(p.Members, func(m *Member) bool { return m.Router != ByReplicas && !m.diverts() })
	if !p.advance {
		return p.wait("suspended")
	}
	if first && (!p.each(p.hasEndpoints) || !p.past(p.Ready.Add(p.Strategy.settle()), "letting the routers find the new pods")) {
		return false
	}
	p.Since, p.Exposed = p.now, p.Exposed || slices.ContainsFunc(p.Members, func(m *Member) bool { return !m.isStatefulSet() })
	for _, m := range p.Members {
		m.Weight, m.Headers = stage.Weight, stage.Headers
	}
	return true
}

func (p *planner) hasEndpoints(m *Member) bool {
	return m.Router == ByReplicas || m.diverts() || p.world.canary(m).reachable || p.overdue() || p.poll("the canary of %s has no endpoint yet", m.Name)
}

func (p *planner) failsAnalysis() bool {
	for _, report := range p.world.probes {
		if report.Verdict == probe.Failed {
			p.fail(p.Strategy.OnFailure, report.Summary)
			return true
		}
	}
	for _, report := range p.world.probes {
		if report.Verdict == probe.Inconclusive && p.Phase == Staging {
			p.fail(p.Strategy.OnInconclusive, report.Summary)
			return true
		}
	}
	return false
}

func (p *planner) hasEvidence() bool {
	if p.Confirmed.IsZero() || !p.past(p.sampledFrom(), "letting the traffic settle") {
		return false
	}
	if pause := p.stage().Pause; !p.past(p.sampledFrom().Add(pause.or(0)), "pausing for "+string(pause)) {
		return false
	}
	if len(p.world.probes) != len(p.cargo.probes(p.Record)) { // they begin once the record is stored
		return false
	}
	for _, report := range p.world.probes {
		if report.Verdict != probe.Passed {
			return p.wait("%s", report.Summary)
		}
	}
	return true
}

func (p *planner) endStage() {
	last := p.Stage == len(p.Strategy.Stages)-1
	switch {
	case p.Parked:
		p.wait("open for a later step")
	case p.stage().Approval && !p.ask(Approve, fmt.Sprintf("stage %d of %d, at %d%%, waits for approval", p.Stage+1, len(p.Strategy.Stages), p.Asked())):
	case !p.advance:
		p.wait("suspended")
	case !last:
		p.beginStage(p.Stage+1, p.now)
	case p.Strategy.StayOpen:
		p.Parked, p.Gate = true, nil
	default:
		p.enter(Promoting, p.now)
		for _, m := range p.Members {
			m.Rolled, m.Hash = true, ""
		}
	}
}

// promote gives the workloads themselves the new version, while the canaries go on serving.
func (p *planner) promote() {
	if p.failsAnalysis() {
		return
	}
	if p.each(p.pin) && p.configure(targetSide) && p.each(func(m *Member) bool { return p.roll(m, targetSide) && p.resizeForGood(m) }) {
		p.enter(Draining, p.now)
		p.Confirmed = time.Time{}
		for _, m := range p.Members {
			m.Rolled, m.Resized = false, false
		}
	} else if p.overdue() {
		p.Record.abort("promotion made no progress within "+p.Strategy.deadline().String()+": "+cmp.Or(p.waiting, p.Report.Waiting), p.now)
	}
}

// retire takes the canaries out of all traffic, and lets their requests end. Past the deadline it
// goes on without what it waits for, so that an abort always completes.
func (p *planner) retire() {
	undoing := slices.ContainsFunc(p.Members, func(m *Member) bool { return m.Rolled && !m.isStatefulSet() })
	configured := !undoing || p.configure(stableSide)
	back := p.each(func(m *Member) bool { return (!m.Rolled || configured && p.undo(m)) && p.handBack(m) })
	if steered := p.steer(false); !back || len(p.writes) > 0 || !steered && !p.overdue() {
		return
	}
	if p.Confirmed.IsZero() {
		p.Confirmed = p.now
	}
	if !p.Exposed || p.hurry || p.past(p.sampledFrom().Add(p.Strategy.drain()), "draining the canary") {
		p.enter(Closing, p.now)
	}
}

// close deletes the canary pods before it lifts the pins that keep them out of the Services.
func (p *planner) close() {
	if !p.each(p.dismiss) {
		return
	}
	for _, ref := range p.scaffolding() {
		p.absent(ref)
	}
	if !p.each(func(m *Member) bool { return p.pin(m) && p.thaw(m) }) || len(p.writes) > 0 {
		return
	}
	if p.Failure != "" {
		p.enter(RolledBack, p.now)
	} else {
		p.enter(Promoted, p.now)
	}
}
