package e2e_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

func TestPassesAndStepsAreTracedAndCounted(t *testing.T) {
	w := parallel(t)
	w.deploy("components: [%s], workflow: {steps: [{name: group, type: step-group, subSteps: [%s]}]}", configMap("box", "1"), applyStep("box"))
	app := w.awaitRunning("shop-v1")
	w.settle()

	var spans []string
	for line := range strings.Lines(running.log.String()) {
		var entry struct{ Application, SpanID, Msg, Duration string }
		w.must(json.Unmarshal([]byte(line), &entry))
		if entry.Application == w.key(appName).String() && entry.Duration != "" && strings.HasPrefix(entry.Msg, "[Finished]: "+entry.SpanID) {
			spans = append(spans, entry.SpanID)
		}
	}
	for _, want := range []string{`i-\w{8}`, `i-\w{8}\.` + stepOf(app, "group").ID + `\.` + stepOf(app, "box").ID} {
		if !regexp.MustCompile("(?m)^" + want + "$").MatchString(strings.Join(spans, "\n")) {
			t.Errorf("no span %s has ended; those that have: %q", want, spans)
		}
	}

	families, err := running.metrics.Gather()
	w.must(err)
	fed := map[string]bool{}
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			fed[family.GetName()] = fed[family.GetName()] || metric.GetCounter().GetValue()+metric.GetGauge().GetValue() > 0 || metric.GetHistogram().GetSampleCount() > 0
		}
	}
	for _, name := range []string{
		"application_reconcile_time_seconds", "workflow_finished_time_seconds", "workflowrun_step_duration_ms", "apply_component_time_seconds",
		"application_phase_number", "workflow_step_phase_number", "lateen_step_attempts_total", "lateen_revisions_total", "lateen_objects_total",
	} {
		equal(w, name, fed[name], true)
	}
}
