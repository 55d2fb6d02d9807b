package rollout

import (
	"errors"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/lateen-dev/lateen/internal/telemetry"
)

// Metrics counts what releases do. No label holds the name of an object.
type Metrics struct{ stages, outcomes *prometheus.CounterVec }

// NewMetrics registers the metrics. keepers lists all Keepers, whenever the metrics are scraped.
func NewMetrics(registry prometheus.Registerer, keepers func() []*Keeper) (*Metrics, error) {
	m := &Metrics{
		stages: prometheus.NewCounterVec(prometheus.CounterOpts{Name: "lateen_release_stages_total", Help: "Stages of releases that were begun."},
			[]string{"strategy"}),
		outcomes: prometheus.NewCounterVec(prometheus.CounterOpts{Name: "lateen_releases_total", Help: "Releases that were promoted or rolled back."},
			[]string{"strategy", "outcome"}),
	}
	open := telemetry.NewCensus("lateen_releases_open", "Open releases, by the share of traffic that they ask for.", []string{"phase", "weight"}, func(add func(...string)) {
		for _, keeper := range keepers() {
			for _, record := range keeper.Records() {
				if !record.Phase.Ended() {
					add(string(record.Phase), strconv.Itoa(record.Asked()))
				}
			}
		}
	})
	return m, errors.Join(registry.Register(m.stages), registry.Register(m.outcomes), registry.Register(open))
}

// announce counts and reports the turn that a stored record has taken.
func (k *Keeper) announce(before, after *Record) {
	if after.Phase == Staging && (before.Phase != Staging || before.Stage != after.Stage || before.Claim.Digest != after.Claim.Digest) {
		k.Metrics.stages.WithLabelValues(after.Kind()).Inc()
		k.Event(false, "ReleaseStage", after.Summary())
	}
	switch {
	case before.Phase == after.Phase:
	case after.Phase == Aborting:
		k.Event(true, "ReleaseAborted", after.Failure)
	case after.Phase == Promoted:
		k.Event(false, "ReleasePromoted", after.Summary())
	case after.Phase == RolledBack:
		k.Event(true, "RolledBack", after.Summary())
	}
	if after.Phase.Ended() && !before.Phase.Ended() {
		k.Metrics.outcomes.WithLabelValues(after.Kind(), string(after.Phase)).Inc()
	}
}
