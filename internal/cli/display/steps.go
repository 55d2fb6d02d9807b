package display

import (
	"fmt"
	"strings"
	"time"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// Steps prints a table of a run's steps, with how long each took.
func (p *Printer) Steps(run *v1alpha1.Progress) {
	rows := []Row{Cells(Faint, "STEP", "TYPE", "PHASE", "TIME", "MESSAGE")}
	p.Table(append(rows, stepRows(run, "", "•")...))
}

// stepRows makes a row of each step and sub-step. busy marks the running ones.
func stepRows(run *v1alpha1.Progress, indent, busy string) []Row {
	var rows []Row
	add := func(step v1alpha1.StepStatus, indent string) {
		mark, tone := markOf(step, busy)
		rows = append(rows, Row{
			{Indent: indent, Text: mark + " " + step.Name, Tone: tone},
			{Text: strings.TrimPrefix(step.Type, "builtin-"), Tone: Faint},
			{Text: PhaseOf(step), Tone: tone},
			{Text: stepTime(step)},
			{Text: step.Message},
		})
	}
	for _, top := range run.Steps {
		add(top.StepStatus, indent)
		for _, sub := range top.SubSteps {
			add(sub, indent+"  ")
		}
	}
	return rows
}

func markOf(step v1alpha1.StepStatus, busy string) (string, Tone) {
	switch {
	case step.Phase == v1alpha1.StepSucceeded:
		return "✓", Good
	case step.Phase == v1alpha1.StepFailed && step.Finished():
		return "✗", Bad
	case step.Phase == v1alpha1.StepFailed:
		return busy, Alert
	case step.Phase == v1alpha1.StepSuspending:
		return "‖", Alert
	case step.Phase == v1alpha1.StepRunning:
		return busy, Busy
	default:
		return "·", Faint
	}
}

// PhaseOf words a step's phase and reason.
func PhaseOf(step v1alpha1.StepStatus) string {
	switch {
	case step.Phase == v1alpha1.StepSuspending:
		return "suspended"
	case step.Phase != v1alpha1.StepFailed:
		return string(step.Phase)
	case !step.Finished():
		return "retrying"
	case step.Reason == v1alpha1.ReasonTimeout:
		return "timed out"
	case step.Reason == v1alpha1.ReasonTerminate:
		return "terminated"
	default:
		return "failed"
	}
}

func stepTime(step v1alpha1.StepStatus) string {
	switch {
	case step.FirstExecuteTime.IsZero() || step.Phase == v1alpha1.StepPending || step.Phase == v1alpha1.StepSkipped:
		return ""
	case step.Finished():
		return Elapsed(step.FirstExecuteTime.Time, step.LastExecuteTime.Time)
	default:
		return Elapsed(step.FirstExecuteTime.Time, time.Now())
	}
}

// Elapsed words the time between two moments, no more exactly than it is known: a stored
// status keeps whole seconds.
func Elapsed(start, end time.Time) string {
	elapsed := max(end.Sub(start), 0)
	switch coarse := start.Nanosecond() == 0; {
	case coarse && elapsed < time.Second:
		return "<1s"
	case coarse || elapsed >= time.Minute:
		return elapsed.Truncate(time.Second).String()
	case elapsed >= time.Second:
		return fmt.Sprintf("%.1fs", elapsed.Seconds())
	case elapsed >= time.Millisecond:
		return fmt.Sprintf("%dms", elapsed.Milliseconds())
	default:
		return "<1ms"
	}
}
