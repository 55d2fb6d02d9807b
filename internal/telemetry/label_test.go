package telemetry_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/lateen-dev/lateen/internal/telemetry"
)

func TestStepTypesAreBounded(t *testing.T) {
	metrics, err := telemetry.NewMetrics(prometheus.NewRegistry())
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]bool{metrics.StepType("deploy@v2"): true, metrics.StepType(strings.Repeat("x", 101)): true}
	for i := range 1000 {
		values[metrics.StepType(fmt.Sprint("type-", i))] = true
	}
	if len(values) != 201 || !values["other"] || metrics.StepType("deploy") != "deploy" {
		t.Errorf("there are %d values, and deploy has become %q", len(values), metrics.StepType("deploy"))
	}
}

func TestOperationsCostNothingWithoutATrace(t *testing.T) {
	ctx, name := t.Context(), "web"
	if allocations := testing.AllocsPerRun(10, func() {
		_, operation := telemetry.StartOperation((*telemetry.Run)(nil).Enter(ctx), "apply", "name", name)
		operation.EndWith(nil)
	}); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
