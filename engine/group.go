package engine

import (
	"fmt"
	"slices"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// summarizeGroup derives the phase of a group, loop or iteration from its children.
func (r *Run) summarizeGroup(n *node) {
	var failed []*node
	unfinished, suspending, skipped := 0, 0, 0
	for _, child := range n.children {
		switch {
		case child.status.Phase == v1alpha1.StepSuspending:
			suspending++
		case !child.finished():
			unfinished++
		case child.failed():
			failed = append(failed, child)
		case child.status.Phase == v1alpha1.StepSkipped:
			skipped++
		}
	}
	switch {
	case suspending > 0:
		r.set(n, v1alpha1.StepSuspending, "", "")
	case unfinished > 0:
		r.set(n, v1alpha1.StepRunning, "", "")
	case len(failed) > 0:
		_ = r.resolveGroupOutputs(n) // the group has failed already
		r.finish(n, v1alpha1.StepFailed, gravestReason(failed), failureMessage(n, failed))
	case skipped > 0 && skipped == len(n.children):
		r.finish(n, v1alpha1.StepSkipped, v1alpha1.ReasonSkip, "")
	default:
		if err := r.resolveGroupOutputs(n); err != nil {
			r.finish(n, v1alpha1.StepFailed, v1alpha1.ReasonOutput, err.Error())
			return
		}
		r.finish(n, v1alpha1.StepSucceeded, "", "")
	}
}

// resolveGroupOutputs works out what a group publishes when it finishes.
func (r *Run) resolveGroupOutputs(n *node) (err error) {
	switch {
	case len(n.spec.Outputs) == 0:
	case n.loop != nil:
		n.outputs = r.gather(n)
	default:
		n.outputs, err = r.options.Runner.GroupOutputs(r.subject(n))
	}
	return err
}

func gravestReason(failed []*node) string {
	for _, reason := range []string{v1alpha1.ReasonFailedAfterRetries, v1alpha1.ReasonTimeout, v1alpha1.ReasonAction} {
		if slices.ContainsFunc(failed, func(n *node) bool { return n.status.Reason == reason }) {
			return reason
		}
	}
	// A real failure outranks the termination that may have followed it.
	if i := slices.IndexFunc(failed, func(n *node) bool { return !causedHalt(n) }); i >= 0 {
		return failed[i].status.Reason
	}
	return v1alpha1.ReasonTerminate
}

func failureMessage(group *node, failed []*node) string {
	if group.loop == nil {
		return ""
	}
	message := fmt.Sprintf("item %s failed", failed[0].each.Key)
	if len(failed) > 1 {
		message += fmt.Sprintf(", and %d more", len(failed)-1)
	}
	return message
}
