package engine

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// A step's notes on its gates, the places where its template suspends.
const (
	// noteGate names the gate that holds the step.
	noteGate = "gate"
	// noteResumeAt is when that gate opens by itself.
	noteResumeAt = "resumeTimeStamp"
	// noteReleased lists the open gates, one per line.
	noteReleased = "released"
	// nextGate stands in that list for a gate whose name was not noted: the first one met.
	nextGate = "*"
)

// AwaitsResume reports whether a step whose stored status shows it at a gate needs a resume to
// go on. The notes are stored first, and so may show that the gate has since opened.
func AwaitsResume(stepID string, notes map[string]string) bool {
	note := func(name string) string { return notes[stepID+"."+name] }
	isOpen := note(noteGate) != "" && slices.Contains(strings.Split(note(noteReleased), "\n"), note(noteGate))
	return !isOpen && note(noteResumeAt) == ""
}

func (r *Run) holdAtGate(n *node, result Result) {
	if r.memory.Note(n.note(noteGate)) != result.Gate {
		r.memory.SetNote(n.note(noteGate), result.Gate, false)
		if result.After > 0 && r.memory.Note(n.note(noteResumeAt)) == "" {
			r.memory.SetNote(n.note(noteResumeAt), r.now.Add(result.After).Format(time.RFC3339Nano), false)
		}
	}
	r.set(n, v1alpha1.StepSuspending, v1alpha1.ReasonSuspend, result.Message)
}

// gateHolds opens a gate whose time has come. A step with no note of its gate is attempted, to
// learn it.
func (r *Run) gateHolds(n *node) bool {
	gate := r.memory.Note(n.note(noteGate))
	if gate == "" {
		return n.attempts > 0
	}
	// A crash can fall between storing a release in the Memory and in the Progress.
	if !released(r.memory, n.status.ID, gate) {
		resumeAt, err := time.Parse(time.RFC3339Nano, r.memory.Note(n.note(noteResumeAt)))
		if err != nil {
			return true
		}
		if r.now.Before(resumeAt) {
			r.wakeAt(resumeAt)
			return true
		}
	}
	r.release(n)
	return false
}

// release opens the gate that holds a step. The step goes on only once this is stored: were it
// to reach a second gate first, a crash could leave the user's one resume to open both.
func (r *Run) release(n *node) {
	gate := cmp.Or(r.memory.Note(n.note(noteGate)), nextGate)
	r.memory.EditNote(n.note(noteReleased), false, func(open string) string {
		if slices.Contains(strings.Split(open, "\n"), gate) {
			return open
		}
		return open + gate + "\n"
	})
	r.memory.SetNote(n.note(noteResumeAt), "", false)
	r.set(n, v1alpha1.StepRunning, "", "")
	n.due, n.unstored = time.Time{}, true
	r.held = append(r.held, n)
}

func released(memory *Memory, stepID, gate string) (isOpen bool) {
	memory.EditNote(stepID+"."+noteReleased, false, func(open string) string {
		gates := strings.Split(open, "\n")
		if i := slices.Index(gates, nextGate); i >= 0 && !slices.Contains(gates, gate) {
			gates[i] = gate
		}
		isOpen = slices.Contains(gates, gate)
		return strings.Join(gates, "\n")
	})
	return isOpen
}
