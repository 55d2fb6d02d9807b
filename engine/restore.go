package engine

import (
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// restore takes over recorded progress, which the user may have edited since it was stored.
func (r *Run) restore(recorded v1alpha1.Progress) {
	r.progress = recorded
	r.progress.Steps = nil
	for _, top := range recorded.Steps {
		if n := r.byName[top.Name]; n != nil && n.parent == r.root {
			r.restoreStep(n, top)
		}
	}
	if recorded.Finished {
		return
	}
	// Only used-up retries give a run a message.
	r.paused = recorded.Suspend && (!r.root.contains((*node).atGate) || r.root.contains(pausedByUser) || recorded.Message != "")
	for n := range r.root.descendants() {
		r.adoptGates(n)
		switch {
		case n.active() && n.status.Reason == "" && strings.HasPrefix(n.status.Message, pendingOn):
			// Suspending or resuming a group, the vela CLI moves its pending sub-steps too.
			n.status.Phase = v1alpha1.StepPending
		case !n.isGroup && n.status.Phase == v1alpha1.StepRunning && n.status.Reason == v1alpha1.ReasonSuspend:
			r.release(n)
		}
	}
	if !r.paused {
		r.unpause()
	}
	for _, top := range r.root.children {
		if top.finished() {
			r.terminate(top)
		}
	}
	// A restart from a step leaves the phase of the run that it reopens.
	if slices.Contains([]v1alpha1.RunPhase{v1alpha1.RunFailed, v1alpha1.RunTerminated, v1alpha1.RunSucceeded}, recorded.Phase) {
		var reopened []*node
		for n := range r.root.descendants() {
			if !n.started() {
				reopened = append(reopened, n)
			}
		}
		r.restart(reopened)
	}
	r.tidyMemory()
}

func (r *Run) restoreStep(n *node, top v1alpha1.TopStepStatus) {
	n.status, n.rank = top.StepStatus, r.nextRank()
	if n.loop != nil && (n.active() || len(top.SubSteps) > 0) {
		if err := r.unroll(n); err != nil && n.active() {
			r.finish(n, v1alpha1.StepFailed, v1alpha1.ReasonProcessParameter, err.Error())
		}
	}
	for _, status := range top.SubSteps {
		if sub := r.byName[status.Name]; sub != nil && sub.group() == n {
			sub.status, sub.rank = status, r.nextRank()
			n.broke = n.broke || status.Phase == v1alpha1.StepSucceeded && causedHalt(sub)
		}
	}
	for _, child := range n.children {
		if child.isIteration() && len(entries(child)) > 0 {
			r.summarizeGroup(child)
		}
	}
}

// tidyMemory drops what belongs to executions of steps that the run no longer knows.
func (r *Run) tidyMemory() {
	r.forgetUnfinishedOutputs(r.root)
	ids := map[string]bool{}
	for n := range r.root.descendants() {
		ids[n.status.ID] = true
	}
	r.memory.keepNotes(ids)
}
