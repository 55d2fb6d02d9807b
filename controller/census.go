package controller

import (
	"errors"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/telemetry"
)

// registerCensus adds the gauges that count owners and their steps by phase.
func (c *core) registerCensus() error {
	gauge := func(name, help string, labels []string, count func(add func(labels ...string))) error {
		return c.Registry.Register(telemetry.NewCensus(name, help, labels, count))
	}
	byPhase, byTypeAndPhase := []string{"phase"}, []string{"step_type", "phase"}
	return errors.Join(
		gauge("lateen_shard_held", "1 for the shard that this replica runs.", []string{"shard"}, func(add func(...string)) {
			if c.ready.Load() {
				add(c.shard.String())
			}
		}),
		gauge("application_phase_number", "Applications, by phase.", byPhase, c.applications.countPhases),
		gauge("workflowrun_phase_number", "WorkflowRuns, by phase.", byPhase, c.workflowRuns.countPhases),
		gauge("workflow_step_phase_number", "Top-level steps of Applications.", byTypeAndPhase, func(add func(...string)) {
			for _, app := range c.applications.all() {
				if workflow := app.status.Load().Workflow; workflow != nil {
					c.countSteps(workflow.Progress, add)
				}
			}
		}),
		gauge("workflowrun_step_phase_number", "Top-level steps of WorkflowRuns.", byTypeAndPhase, func(add func(...string)) {
			for _, run := range c.workflowRuns.all() {
				c.countSteps(run.status.Load().Progress, add)
			}
		}),
	)
}

func (l *loop[S]) countPhases(add func(labels ...string)) {
	for _, s := range l.all() {
		add(l.core.metrics.Phases.Of(s.phase()))
	}
}

func (c *core) countSteps(progress v1alpha1.Progress, add func(labels ...string)) {
	for _, step := range progress.Steps {
		add(c.metrics.StepType(step.Type), c.metrics.Phases.Of(string(step.Phase)+"#"+step.Reason))
	}
}
