package view

import (
	"cmp"
	"slices"

	"github.com/lateen-dev/lateen/internal/probe"
	"github.com/lateen-dev/lateen/internal/rollout"
)

// Release is a canary or blue-green release.
type Release struct {
	// Key tells it from a later release of the same version.
	Key     string        `json:"key"`
	Kind    string        `json:"kind"`
	Step    string        `json:"step"`
	Phase   rollout.Phase `json:"phase"`
	Tone    Tone          `json:"tone"`
	Ended   bool          `json:"ended"`
	Summary string        `json:"summary"`
	Gate    *rollout.Gate `json:"gate,omitempty"`
	// Stages ends with the promotion.
	Stages    []Stage    `json:"stages"`
	Asked     int        `json:"asked"`
	Workloads []Workload `json:"workloads"`
	Probes    []Probe    `json:"probes"`
}

// Stage is a stage of a release, or its promotion.
type Stage struct {
	rollout.Stage
	Tone Tone `json:"tone"`
}

// Workload is how one workload's pods and traffic are divided.
type Workload struct {
	rollout.Share
	Kind           string         `json:"kind"`
	Name           string         `json:"name"`
	Router         rollout.Router `json:"router"`
	StableRevision string         `json:"stableRevision,omitempty"`
}

// Probe has only the latest samples, which the page gathers.
type Probe struct {
	Name    string        `json:"name"`
	Verdict probe.Verdict `json:"verdict"`
	Tone    Tone          `json:"tone"`
	Summary string        `json:"summary"`
	Limits  []Limit       `json:"limits,omitempty"`
	Samples []Sample      `json:"samples"`
}

// Sample is one answer of a probe.
type Sample struct {
	Time    int64         `json:"time"`
	Outcome probe.Outcome `json:"outcome"`
	Value   *float64      `json:"value"`
	Detail  string        `json:"detail,omitempty"`
}

// ReleaseOf describes a stored record.
func ReleaseOf(key string, record *rollout.Record) Release {
	release := Release{
		Key: key, Kind: record.Kind(), Step: record.Claim.Step, Phase: record.Phase, Tone: releaseTone(record),
		Ended: record.Phase.Ended(), Summary: record.Summary(), Gate: record.Gate,
		Stages: stagesOf(record), Asked: record.Asked(), Probes: []Probe{},
	}
	for i, member := range record.Members {
		workload := Workload{Kind: member.Kind, Name: member.Name, Router: member.Router, StableRevision: member.StableRevision}
		if i < len(record.Report.Shares) {
			workload.Share = record.Report.Shares[i]
		}
		release.Workloads = append(release.Workloads, workload)
	}
	for _, report := range record.Report.Probes {
		release.Probes = append(release.Probes, probeOf(report))
	}
	return release
}

func releaseTone(record *rollout.Record) Tone {
	switch {
	case record.Failure != "":
		return Bad
	case record.Phase == rollout.Promoted:
		return Good
	case record.Gate != nil && !record.Gate.Passed, record.Parked:
		return Waiting
	default:
		return Busy
	}
}

func stagesOf(record *rollout.Record) (stages []Stage) {
	declared := append(slices.Clone(record.Strategy.Stages), rollout.Stage{Weight: 100})
	reached := record.Stage
	if record.Failure == "" && record.Phase != rollout.Preparing && record.Phase != rollout.Staging {
		reached = len(declared) - 1
	}
	for i, stage := range declared {
		tone := Idle
		if i < reached {
			tone = Good
		} else if i == reached {
			tone = releaseTone(record)
		}
		stages = append(stages, Stage{stage, tone})
	}
	return stages
}

func probeOf(report rollout.ProbeReport) Probe {
	tones := map[probe.Verdict]Tone{probe.Passed: Good, probe.Failed: Bad, probe.Inconclusive: Waiting}
	shown := Probe{Name: report.Name, Verdict: report.Verdict, Tone: cmp.Or(tones[report.Verdict], Busy), Summary: report.Summary, Samples: []Sample{}}
	for _, sample := range report.Recent {
		shown.Samples = append(shown.Samples, Sample{millis(sample.Time), sample.Outcome, sample.Value, sample.Detail})
		if limits := limitsOf(quotedExpectation.FindString(sample.Detail)); len(limits) > 0 {
			shown.Limits = limits
		}
	}
	return shown
}
