package engine

import (
	"slices"
	"time"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// restore takes over recorded progress, which the user may have edited since it was stored.
func (r *Run) restore(recorded v1alpha1.Progress) {
	r.progress = recorded
	r.progress.Steps = nil
	for _, top := range recorded.Steps {
		n := r.byName[top.Name]
		if n == nil || n.parent != r.root {
			continue
		}
		n.status, n.position = top.StepStatus, r.nextPosition()
		if n.loop != nil && (n.active() || len(top.SubSteps) > 0) {
			if err := r.unroll(n); err != nil && n.active() {
				r.finish(n, v1alpha1.StepFailed, v1alpha1.ReasonProcessParameter, err.Error())
			}
		}
		for _, status := range top.SubSteps {
			if sub := r.byName[status.Name]; sub != nil && sub.group() == n {
				sub.status, sub.position = status, r.nextPosition()
				if sub.parent.isIteration() {
					r.set(sub.parent, v1alpha1.StepRunning, "", "")
				}
			}
		}
	}
	r.forgetUnfinishedOutputs()

	r.halted = recorded.Terminated && (r.root.contains(causedHalt) || !r.root.contains((*node).failed))
	r.paused = recorded.Suspend && (!r.root.contains((*node).atGate) || r.root.contains(pausedByUser))
	if !r.paused {
		r.unpause()
	}
	for n := range r.root.descendants() {
		if !n.isGroup && n.status.Phase == v1alpha1.StepRunning && n.status.Reason == v1alpha1.ReasonSuspend {
			r.release(n)
		}
	}
	for _, top := range r.root.children {
		if top.failed() && causedHalt(top) {
			r.terminate(top)
		}
	}
}

// forgetUnfinishedOutputs drops the outputs of steps that are to run again, after a restart
// from a step or a crash between storing the Memory and the Progress.
func (r *Run) forgetUnfinishedOutputs() {
	for n := range r.root.descendants() {
		for _, output := range n.spec.Outputs {
			if !n.finished() && !slices.ContainsFunc(r.producersOf(output.Name), (*node).finished) {
				r.memory.dropVar(output.Name)
			}
		}
	}
}

// Merge takes what a user changed, between the progress that was last stored and the edited one,
// as commands: suspend, resume, terminate and restart from a step. Results that the run has
// reached since it was stored are kept.
func (r *Run) Merge(stored, edited v1alpha1.Progress) {
	r.now = r.options.Now()
	r.collect()
	r.changes++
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
			// A later gate than the one that the user saw stays shut.
			if n.atGate() && was.Reason == v1alpha1.ReasonSuspend && was.LastExecuteTime.Unix() == n.status.LastExecuteTime.Unix() {
				r.release(n)
			}
		}
	}
	if len(dropped) > 0 {
		r.restart(dropped)
	}
	switch {
	case r.progress.Finished:
	case terminate:
		r.halted, r.paused, r.progress.Terminated, r.progress.Message = true, false, true, ""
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
	reopened := map[*node]bool{}
	for len(steps) > 0 {
		for _, n := range steps {
			r.forget(n)
			for ; n != r.root; n = n.parent {
				reopened[n] = true
				if n.finished() {
					r.set(n, v1alpha1.StepRunning, "", "")
				}
			}
		}
		steps = nil
		for n := range r.root.descendants() {
			n.spoiled = nil
			if n.started() && slices.ContainsFunc(r.prerequisites(n), func(p prerequisite) bool { return reopened[p.node] }) {
				steps = append(steps, n)
			}
		}
	}
	r.forgetUnfinishedOutputs()
	r.halted = false
	r.progress = v1alpha1.Progress{ContextBackend: r.progress.ContextBackend, StartTime: r.progress.StartTime}
}

func (r *Run) forget(n *node) {
	for _, child := range n.children {
		r.forget(child)
	}
	r.abandon(n)
	if n.status.ID != "" {
		r.memory.dropNotes(n.status.ID)
	}
	n.state = state{}
	if n.loop != nil {
		for below := range n.descendants() {
			for _, output := range below.spec.Outputs {
				r.memory.dropVar(output.Name)
			}
		}
		r.rollUp(n)
	}
}
