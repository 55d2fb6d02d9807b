package engine

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// Merge takes what a user changed, between the progress that was last stored and the edited one,
// as commands: suspend, resume, terminate and restart from a step. Results that the run has
// reached since it was stored are kept.
func (r *Run) Merge(stored, edited v1alpha1.Progress) {
	r.now = r.options.Now()
	r.collect()
	r.changes++
	r.statuses = nil
	before, after := Statuses(stored), Statuses(edited)
	suspend, terminate := edited.Suspend && !stored.Suspend, edited.Terminated && !stored.Terminated
	var dropped []*node
	for n := range r.root.descendants() {
		was, wasRecorded := before[n.spec.Name]
		now, isRecorded := after[n.spec.Name]
		switch {
		case !wasRecorded || n.status.ID != was.ID:
		case !isRecorded:
			dropped = append(dropped, n)
		case now.Reason == v1alpha1.ReasonTerminate && was.Reason != v1alpha1.ReasonTerminate:
			terminate = true
			if was.Finished() {
				n.status.Reason = now.Reason
			}
		case now.Phase == v1alpha1.StepSuspending && was.Phase == v1alpha1.StepRunning:
			suspend = true
		case now.Phase == v1alpha1.StepRunning && was.Phase == v1alpha1.StepSuspending:
			// A gate that the user has not seen stays shut.
			if n.atGate() && was.Reason == v1alpha1.ReasonSuspend {
				r.release(n)
			}
		}
	}
	if len(dropped) > 0 {
		r.restart(dropped)
		r.tidyMemory()
		r.progress = v1alpha1.Progress{ContextBackend: r.progress.ContextBackend, StartTime: r.progress.StartTime}
		terminate = edited.Terminated
	}
	switch {
	case r.progress.Finished:
	case terminate:
		r.paused, r.progress.Terminated, r.progress.Message = false, true, ""
		for _, top := range r.root.children {
			if top.active() {
				r.terminate(top)
			}
		}
	case suspend:
		r.pause()
	case stored.Suspend && !edited.Suspend:
		r.unpause()
	}
}

// terminate fails what is under way in a step, and skips the rest of it.
func (r *Run) terminate(n *node) {
	if n.active() {
		r.finish(n, v1alpha1.StepFailed, v1alpha1.ReasonTerminate, n.status.Message)
	}
	for _, child := range n.children {
		if child.active() {
			r.terminate(child)
		}
	}
	r.skipUnfinished(n)
}

func pausedByUser(n *node) bool {
	return !n.isGroup && n.status.Phase == v1alpha1.StepSuspending && !n.atGate()
}

// pause lets attempts in flight end, and starts no others.
func (r *Run) pause() {
	r.paused = true
	for n := range r.root.descendants() {
		if !n.isGroup && n.status.Phase == v1alpha1.StepRunning {
			r.set(n, v1alpha1.StepSuspending, n.status.Reason, n.status.Message)
		}
	}
}

func (r *Run) unpause() {
	r.paused, r.progress.Message = false, ""
	for n := range r.root.descendants() {
		if pausedByUser(n) {
			r.set(n, v1alpha1.StepRunning, n.status.Reason, n.status.Message)
		}
		n.due = time.Time{}
	}
}

// restart forgets the given steps and all that followed from them.
func (r *Run) restart(steps []*node) {
	followers := map[*node][]*node{}
	for n := range r.root.descendants() {
		n.spoiled, n.afterFailure = nil, nil
		for _, first := range r.prerequisites(n) {
			followers[first.node] = append(followers[first.node], n)
		}
	}
	// follow queues the followers of a step whose result is void, once.
	follow := func(n *node) {
		steps = append(steps, followers[n]...)
		delete(followers, n)
	}
	for len(steps) > 0 {
		n := steps[0]
		steps = steps[1:]
		follow(n)
		for below := range n.descendants() {
			follow(below)
		}
		for group := n.parent; group != r.root; group = group.parent {
			follow(group)
			if group.finished() && !group.contains((*node).ran) { // whether it runs is decided again
				steps = append(steps, group)
			} else if group.started() {
				r.set(group, v1alpha1.StepRunning, "", "")
				group.status.FirstExecuteTime = metav1.NewTime(r.now) // its timeout counts afresh
			}
		}
		r.forget(n)
	}
}

func (r *Run) forget(n *node) {
	for _, child := range n.children {
		r.forget(child)
	}
	r.abandon(n)
	n.state = state{}
	if n.loop != nil {
		r.rollUp(n)
	}
}
