package telemetry

import (
	"errors"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// Metrics are the controller's counters and histograms. Those that KubeVela has keep its names
// and labels, so that its dashboards work. No label holds the name of an object.
type Metrics struct {
	ApplicationPass, WorkflowRunPass         *prometheus.HistogramVec
	ApplicationFinished, WorkflowRunFinished *prometheus.HistogramVec
	Attempt, ApplyComponent                  *prometheus.HistogramVec
	Attempts, Revisions, Objects             *prometheus.CounterVec
	ProbeSamples                             *prometheus.CounterVec
	Stages, Launches                         *prometheus.HistogramVec

	// Phases bounds what is read from a status, which users can edit.
	Phases      Label
	stepTypes   Label
	RunsStarted prometheus.Counter
}

// NewMetrics registers the metrics.
func NewMetrics(registry prometheus.Registerer) (*Metrics, error) {
	var errs []error
	histogram := func(name, help string, buckets []float64, labels ...string) *prometheus.HistogramVec {
		metric := prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, labels)
		errs = append(errs, registry.Register(metric))
		return metric
	}
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		metric := prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
		errs = append(errs, registry.Register(metric))
		return metric
	}
	short := []float64{.001, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60}
	long := []float64{.1, .5, 1, 2.5, 5, 10, 30, 60, 300, 900, 3600}
	metrics := &Metrics{
		ApplicationPass:     histogram("application_reconcile_time_seconds", "Duration of a pass over an Application.", short, "begin_phase", "end_phase"),
		WorkflowRunPass:     histogram("workflowrun_reconcile_time_seconds", "Duration of a pass over a WorkflowRun.", short, "begin_phase", "end_phase"),
		ApplicationFinished: histogram("workflow_finished_time_seconds", "Duration of an Application's run.", long, "phase"),
		WorkflowRunFinished: histogram("workflowrun_finished_time_seconds", "Duration of a WorkflowRun.", long, "phase"),
		Attempt:             histogram("workflowrun_step_duration_ms", "Duration of an attempt at a step, in seconds despite the name.", short, "controller", "step_type"),
		ApplyComponent:      histogram("apply_component_time_seconds", "Time to render, apply and judge a component.", short, "stage"),
		Stages:              histogram("kubevela_app_reconcile_time_seconds", "Duration of a stage of a pass over an Application.", short, "stage"),
		Launches:            histogram("generate_task_runners_time_seconds", "Time to set up a run's steps.", short, "controller"),
		Attempts:            counter("lateen_step_attempts_total", "Attempts at steps, by outcome.", "step_type", "outcome"),
		Revisions:           counter("lateen_revisions_total", "ApplicationRevisions created, reused and pruned.", "action"),
		Objects:             counter("lateen_objects_total", "Managed objects, by what was done to them.", "action"),
		ProbeSamples:        counter("lateen_probe_samples_total", "Samples of probes, by kind and outcome.", "kind", "outcome"),
		RunsStarted:         counter("workflowrun_initialized_num", "Runs started.").WithLabelValues(),
	}
	return metrics, errors.Join(errs...)
}

// StepType returns the value of the label step_type, which leaves out a pinned version.
func (m *Metrics) StepType(stepType string) string {
	name, _, _ := strings.Cut(stepType, "@")
	return m.stepTypes.Of(name)
}

// TimeStage starts the clock for a stage, and returns what stops it.
func (m *Metrics) TimeStage(stage string) func() time.Duration {
	return prometheus.NewTimer(m.Stages.WithLabelValues(stage)).ObserveDuration
}

// Census is a gauge whose values are counted when it is scraped, so that it cannot drift.
type Census struct {
	description *prometheus.Desc
	count       func(add func(labels ...string))
}

// NewCensus returns a gauge of one or two labels. count calls add once for each thing counted.
func NewCensus(name, help string, labels []string, count func(add func(labels ...string))) *Census {
	return &Census{description: prometheus.NewDesc(name, help, labels, nil), count: count}
}

// Describe implements prometheus.Collector.
func (c *Census) Describe(out chan<- *prometheus.Desc) { out <- c.description }

// Collect implements prometheus.Collector.
func (c *Census) Collect(out chan<- prometheus.Metric) {
	type series struct {
		labels [2]string
		size   int
	}
	totals := map[series]float64{}
	c.count(func(labels ...string) {
		var key series
		key.size = copy(key.labels[:], labels)
		totals[key]++
	})
	for key, total := range totals {
		out <- prometheus.MustNewConstMetric(c.description, prometheus.GaugeValue, total, key.labels[:key.size]...)
	}
}
