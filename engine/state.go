package engine

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// state is the part of a node that a run changes.
type state struct {
	status v1alpha1.StepStatus
	// rank orders the entries of the status: as steps were reached, not as they were declared.
	rank int

	// cancel is set while an attempt is in flight.
	cancel   context.CancelFunc
	attempts int
	// due is when the next attempt may start.
	due time.Time
	// idleAttempts counts the attempts in a row that waited with the same message.
	idleAttempts int
	// outputs are those of the last attempt.
	outputs map[string]Value
	// unstored holds back attempts until a released gate is stored.
	unstored bool
	// spoiled caches whether a direct or indirect dependency did not succeed, and afterFailure
	// whether an earlier sibling failed.
	spoiled, afterFailure *bool
	// impatient lets a step start on the inputs that exist, though more may be written to them.
	impatient bool
	// broke is set on a top-level step in which #Break was called.
	broke bool
	// pass is the last pass over the steps that visited this one.
	pass uint64
}

func (n *node) finished() bool { return n.status.Finished() }

// started reports whether the step was found ready, and its `if` decided.
func (n *node) started() bool {
	return n.status.Phase != "" && n.status.Phase != v1alpha1.StepPending
}

func (n *node) active() bool { return n.started() && !n.finished() }

func (n *node) failed() bool { return n.finished() && n.status.Phase == v1alpha1.StepFailed }

func (n *node) ran() bool { return n.started() && n.status.Phase != v1alpha1.StepSkipped }

// atGate reports whether the step's own template has suspended it.
func (n *node) atGate() bool {
	return !n.isGroup && n.status.Phase == v1alpha1.StepSuspending && n.status.Reason == v1alpha1.ReasonSuspend
}

func (n *node) note(name string) string { return n.status.ID + "." + name }

// contains reports whether any node below n passes the test.
func (n *node) contains(test func(*node) bool) bool {
	return !n.walk(func(below *node) bool { return !test(below) })
}

// set records a step's phase, if it differs from what is recorded.
func (r *Run) set(n *node, phase v1alpha1.StepPhase, reason, message string) {
	status := &n.status
	if status.Phase == phase && status.Reason == reason && status.Message == message {
		return
	}
	r.assignID(n)
	now := metav1.NewTime(r.now)
	if !n.started() && phase != v1alpha1.StepPending {
		status.FirstExecuteTime = now
	}
	status.Phase, status.Reason, status.Message, status.LastExecuteTime = phase, reason, message, now
	r.changes++
	if r.statuses != nil {
		r.expose(n)
	}
}

func (r *Run) assignID(n *node) {
	if n.status.ID == "" {
		n.status.ID, n.status.Name, n.status.Type = rand.String(10), n.spec.Name, n.spec.Type
		n.rank = r.nextRank()
	}
}

func (r *Run) nextRank() int {
	r.ranks++
	return r.ranks
}

// finish ends a step for good, and publishes its outputs.
func (r *Run) finish(n *node, phase v1alpha1.StepPhase, reason, message string) {
	r.abandon(n)
	// What a terminated step has made so far is no result.
	if terminated := phase == v1alpha1.StepFailed && reason == v1alpha1.ReasonTerminate; !terminated {
		if err := r.publish(n); err != nil {
			r.warn(n, err.Error())
			if message == "" {
				message = err.Error()
			}
		}
	}
	n.outputs = nil
	r.set(n, phase, reason, message)
}

// skip ends a step, and everything in it, without running it.
func (r *Run) skip(n *node, message string) {
	r.finish(n, v1alpha1.StepSkipped, v1alpha1.ReasonSkip, message)
	r.skipUnfinished(n)
}

func (r *Run) skipUnfinished(group *node) {
	for _, child := range group.children {
		if !child.finished() {
			r.skip(child, "")
		}
	}
}

// entries returns the status of the children of parent, looking through a loop's iterations.
func entries(parent *node) []*node {
	var recorded []*node
	for _, child := range parent.children {
		if child.isIteration() {
			recorded = append(recorded, entries(child)...)
		} else if child.status.Phase != "" {
			recorded = append(recorded, child)
		}
	}
	slices.SortFunc(recorded, func(a, b *node) int { return a.rank - b.rank })
	return recorded
}

// Progress returns the run's status, as it is to be stored.
func (r *Run) Progress() v1alpha1.Progress {
	progress := r.progress
	for _, top := range entries(r.root) {
		entry := v1alpha1.TopStepStatus{StepStatus: top.status}
		for _, sub := range entries(top) {
			entry.SubSteps = append(entry.SubSteps, sub.status)
		}
		progress.Steps = append(progress.Steps, entry)
	}
	return progress
}

// Statuses returns the recorded steps and sub-steps by name.
func Statuses(progress v1alpha1.Progress) map[string]v1alpha1.StepStatus {
	byName := make(map[string]v1alpha1.StepStatus, len(progress.Steps))
	for _, top := range progress.Steps {
		byName[top.Name] = top.StepStatus
		for _, sub := range top.SubSteps {
			byName[sub.Name] = sub
		}
	}
	return byName
}
