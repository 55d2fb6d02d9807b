package engine

import (
	"context"
	"fmt"
	"strings"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// pendingOn starts the message of every pending step.
const (
	pendingOn        = "Pending on "
	pendingOnAttempt = pendingOn + "the first attempt of "
	pendingOnLimit   = pendingOn + "the limit of concurrent steps"
)

func (r *Run) visitChildren(ctx context.Context, parent *node) {
	for _, n := range parent.children {
		if n.previous != nil && !n.previous.finished() {
			return
		}
		r.visit(ctx, n)
	}
}

// visit moves a step as far as it can go now.
func (r *Run) visit(ctx context.Context, n *node) {
	if n.finished() || n.pass == r.passes {
		return
	}
	n.pass = r.passes
	if !n.started() {
		// With dependencies first, a skip spreads in one pass whatever the order of declaration.
		for _, target := range n.targets {
			if target.parent == n.parent {
				r.visit(ctx, target.node)
			}
		}
		if r.begin(n); !n.active() {
			return
		}
	}
	if timeout, set := durationOf(n.spec.Timeout); set && !r.paused {
		deadline := n.status.FirstExecuteTime.Add(timeout)
		if !r.now.Before(deadline) {
			r.expire(n)
			return
		}
		r.wakeAt(deadline)
	}
	if n.isGroup {
		r.visitChildren(ctx, n)
		r.summarizeGroup(n)
	} else if !r.paused {
		r.attemptIfDue(ctx, n)
	}
}

// begin leaves a step pending, skips it, or makes it running. Its `if` is decided here, once.
func (r *Run) begin(n *node) {
	if r.paused {
		return
	}
	if n.spec.If == "" && r.haltApplies(n) {
		r.skip(n, "")
		return
	}
	if blocker := r.blocker(n); blocker != "" {
		r.set(n, v1alpha1.StepPending, "", blocker)
		return
	}
	r.assignID(n)
	if runs, message := r.decide(n); !runs {
		r.skip(n, message)
		return
	}
	r.set(n, v1alpha1.StepRunning, "", "")
	if n.loop != nil {
		r.startLoop(n)
	}
}

// haltApplies spares the sub-steps of a group that runs by its `if`, unless one of them halted the run.
func (r *Run) haltApplies(n *node) bool {
	top := n.top()
	return r.progress.Terminated && (top.spec.If == "" || top.broke)
}

func causedHalt(n *node) bool { return n.status.Reason == v1alpha1.ReasonTerminate }

// blocker says what a step is pending on, or "" if it can start.
func (r *Run) blocker(n *node) string {
	if name := n.unfinishedTarget(); name != "" {
		return pendingOn + "DependsOn: " + name
	}
	if from := r.awaitedInput(n); from != "" {
		return pendingOn + "Input: " + from
	}
	if name := n.unattemptedInCondition(); name != "" {
		return pendingOnAttempt + name
	}
	// A step that started and then queued would spend its timeout without an attempt.
	if !n.isGroup && r.busy() {
		return pendingOnLimit
	}
	return ""
}

// unattemptedInCondition returns an earlier sibling that the step's `if` names, and whose first
// attempt is under way. That is no dependency, but KubeVela attempts steps one by one, and
// workflows lean on it. A name that only happens to be in the text costs a short wait.
func (n *node) unattemptedInCondition() string {
	if n.spec.If == "" || n.spec.If == ifAlways || n.previous != nil {
		return ""
	}
	named := func(step *node) bool {
		return strings.Contains(n.spec.If, step.spec.Name) || step.alias != "" && strings.Contains(n.spec.If, step.alias)
	}
	untried := func(step *node) bool {
		queued := strings.HasPrefix(step.status.Message, pendingOnAttempt) || step.status.Message == pendingOnLimit
		return step.status.Phase == v1alpha1.StepPending && queued || !step.isGroup && step.status.Phase == v1alpha1.StepRunning && step.status.Reason == ""
	}
	for _, sibling := range n.parent.children {
		if sibling == n {
			break
		}
		if !sibling.finished() && (untried(sibling) || sibling.contains(untried)) && (named(sibling) || sibling.contains(named)) {
			return sibling.spec.Name
		}
	}
	return ""
}

func (n *node) unfinishedTarget() string {
	for _, target := range n.targets {
		if !target.finished() {
			return target.name
		}
	}
	return ""
}

// expire fails a step whose deadline has passed. Nothing in it runs again.
func (r *Run) expire(n *node) {
	if n.isGroup {
		for _, child := range n.children {
			if child.finished() {
				continue
			}
			if !child.started() {
				if runs, message := r.decide(child); !runs {
					r.skip(child, message)
					continue
				}
			}
			r.expire(child)
		}
		_ = r.resolveGroupOutputs(n) // the group has failed already
	}
	// The last message says what the step was still waiting for.
	r.finish(n, v1alpha1.StepFailed, v1alpha1.ReasonTimeout, n.status.Message)
}

// breakDeadlock ends steps that wait for an input, once no step is left that could write it. It
// reports whether it has changed anything.
func (r *Run) breakDeadlock() bool {
	if r.paused || r.root.contains(func(n *node) bool { return !n.isGroup && n.active() }) {
		return false
	}
	var blocked, causes []*node
	for n := range r.root.descendants() {
		if n.status.Phase != v1alpha1.StepPending || n.unfinishedTarget() != "" {
			continue
		}
		from := r.missingInput(n)
		if from == "" && !n.impatient { // the other writers of its inputs wait for it in their turn
			n.impatient = true
			return true
		}
		if blocked = append(blocked, n); !r.stillWritten(n, from) {
			causes = append(causes, n)
		}
	}
	if len(causes) == 0 && len(blocked) > 0 { // they wait for each other
		causes = blocked[:1]
	}
	doomed := r.progress.Terminated || r.root.contains((*node).failed)
	for _, n := range causes {
		r.endStarved(n, doomed)
	}
	return len(causes) > 0
}

// endStarved fails a step for want of an input, unless another cause explains that.
func (r *Run) endStarved(n *node, doomed bool) {
	from := r.missingInput(n)
	if from == "" { // a step that was ended just before has left a null
		return
	}
	message := fmt.Sprintf("inputs: no step is left that could write %q", from)
	if doomed || n.spec.If == "" && n.dependencySpoiled() {
		r.skip(n, message)
		return
	}
	r.finish(n, v1alpha1.StepFailed, v1alpha1.ReasonInput, message)
	r.skipUnfinished(n)
}
