package engine_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
)

// BenchmarkRun runs whole workflows. ns/event/step stays level as they grow if an Advance, with
// its Progress, costs no more than linear time. Where all steps end in one event, that shows that
// no cascade is quadratic.
func BenchmarkRun(b *testing.B) {
	name := func(i int) string { return fmt.Sprint("s", i) }
	for _, shape := range []struct {
		name string
		mode v1alpha1.Mode
		// fill completes the i-th of n steps.
		fill func(step *v1alpha1.SubStep, i, n int)
	}{
		{"in order", v1alpha1.ModeStepByStep, func(*v1alpha1.SubStep, int, int) {}},
		{"in order, after a failure", v1alpha1.ModeStepByStep, func(s *v1alpha1.SubStep, _, _ int) { s.Type = "fail" }},
		{"in order, every if false", v1alpha1.ModeStepByStep, func(s *v1alpha1.SubStep, _, _ int) { s.If = "false" }},
		{"DAG, independent", v1alpha1.ModeDAG, func(*v1alpha1.SubStep, int, int) {}},
		{"DAG, chained by outputs", v1alpha1.ModeDAG, func(s *v1alpha1.SubStep, i, _ int) {
			s.Outputs = []v1alpha1.Output{{Name: name(i), ValueFrom: "1"}}
			if i > 0 {
				s.Inputs = []v1alpha1.Input{{From: name(i - 1)}}
			}
		}},
		{"DAG, skipped backwards", v1alpha1.ModeDAG, func(s *v1alpha1.SubStep, i, n int) {
			if s.Type = "fail"; i+1 < n {
				s.DependsOn = []string{name(i + 1)}
			}
		}},
		{"DAG, starved", v1alpha1.ModeDAG, func(s *v1alpha1.SubStep, _, _ int) { s.Inputs = []v1alpha1.Input{{From: "nothing"}} }},
	} {
		for _, n := range []int{250, engine.MaxSteps} {
			steps := make([]v1alpha1.Step, n)
			for i := range steps {
				steps[i].Name, steps[i].Type = name(i), "ok"
				shape.fill(&steps[i].SubStep, i, n)
			}
			b.Run(fmt.Sprintf("%s/%d", shape.name, n), func(b *testing.B) {
				events := 0
				for b.Loop() {
					events += runWhole(b, steps, shape.mode)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(events*n), "ns/event/step")
			})
		}
	}
}

func runWhole(b *testing.B, steps []v1alpha1.Step, mode v1alpha1.Mode) (events int) {
	workflow, err := engine.Compile(steps, v1alpha1.Modes{Steps: mode})
	if err != nil {
		b.Fatal(err)
	}
	woken := make(chan struct{}, len(steps))
	run := workflow.Start(v1alpha1.Progress{}, engine.NewMemory(engine.Contents{}, engine.Contents{}),
		engine.Options{Runner: newScripted(), Now: time.Now, Wake: func() { woken <- struct{}{} }})
	for events = 1; ; events++ {
		if run.Advance(context.Background()); run.Progress().Finished {
			return events
		}
		<-woken
	}
}
