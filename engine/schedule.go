package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// ifAlways is the `if` that runs a step whatever came before it.
const ifAlways = "always"

func (r *Run) visitChildren(ctx context.Context, parent *node) {
	for _, n := range parent.children {
		if n.previous != nil && !n.previous.finished() {
			return
		}
		if !n.finished() {
			r.visit(ctx, n)
		}
	}
}

// visit moves an unfinished step as far as it can go now.
func (r *Run) visit(ctx context.Context, n *node) {
	if !n.started() {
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
		if err := r.unroll(n); err != nil {
			r.finish(n, v1alpha1.StepFailed, v1alpha1.ReasonProcessParameter, err.Error())
		}
	}
}

// haltApplies spares the sub-steps of a group that started, by its `if`, after the halt.
func (r *Run) haltApplies(n *node) bool {
	if !r.halted {
		return false
	}
	top := n
	for top.parent != r.root {
		top = top.parent
	}
	return top.spec.If == "" || top.contains(causedHalt)
}

func causedHalt(n *node) bool { return n.status.Reason == v1alpha1.ReasonTerminate }

// blocker says what a step is pending on, or "" if it is ready.
func (r *Run) blocker(n *node) string {
	for _, target := range n.targets {
		if !target.finished() {
			return "Pending on DependsOn: " + target.name
		}
	}
	if from := r.missingInput(n); from != "" {
		return "Pending on Input: " + from
	}
	return ""
}

func (r *Run) missingInput(n *node) string {
	for _, from := range n.reads() {
		if _, ok := r.input(n, from); !ok && !strings.HasPrefix(from, "context.") && !strings.HasPrefix(from, "parameter.") {
			return from
		}
	}
	return ""
}

func (r *Run) input(n *node, from string) (Value, bool) {
	switch {
	case n.each == nil:
		return r.memory.Var(from)
	case within(from, eachVariable):
		return n.each.lookup(from)
	default:
		return r.memory.Var(n.variableFor(from))
	}
}

func (r *Run) subject(n *node) Subject {
	subject := Subject{SubStep: n.spec, ID: n.status.ID, Each: n.each, Values: map[string]Value{}}
	if group := n.group(); group != nil {
		subject.Group, subject.GroupID = group.spec.Name, group.status.ID
	}
	for _, from := range n.reads() {
		if value, ok := r.input(n, from); ok {
			subject.Values[from] = value
		}
	}
	return subject
}

// decide says whether a ready step runs.
func (r *Run) decide(n *node) (runs bool, message string) {
	switch {
	case n.spec.If == ifAlways:
		return true, ""
	case n.spec.If != "":
		runs, err := r.options.Runner.Condition(r.subject(n), r.statusesFor(n))
		if err != nil {
			r.warn(n, fmt.Sprintf("skipped, because its `if` is broken: %v", err))
			return false, "pre check error: " + err.Error()
		}
		return runs, ""
	case len(n.targets) > 0:
		return !n.dependencySpoiled(), ""
	}
	for earlier := n.previous; earlier != nil; earlier = earlier.previous {
		if earlier.status.Phase == v1alpha1.StepFailed {
			return false, ""
		}
	}
	return true, ""
}

func (n *node) dependencySpoiled() bool {
	if n.spoiled == nil {
		n.spoiled = new(slices.ContainsFunc(n.targets, func(t target) bool {
			return t.status.Phase != v1alpha1.StepSucceeded || t.dependencySpoiled()
		}))
	}
	return *n.spoiled
}

// statusesFor returns the `status` that a step's `if` sees.
func (r *Run) statusesFor(n *node) map[string]v1alpha1.StepStatus {
	statuses := map[string]v1alpha1.StepStatus{}
	add := func(name string, step *node) {
		if step.status.Phase != "" {
			statuses[name] = step.status
		}
	}
	for alias, steps := range r.byAlias {
		if _, taken := r.byName[alias]; !taken {
			for _, step := range steps {
				add(alias, step)
			}
		}
	}
	for name, step := range r.byName {
		add(name, step)
	}
	if n.each != nil { // within an iteration, siblings also answer to their declared names
		for i, sibling := range n.parent.children {
			add(bodyOf(*n.group().loop)[i].Name, sibling)
		}
	}
	return statuses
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
	message := n.status.Message
	if !n.started() {
		message = ""
	}
	r.finish(n, v1alpha1.StepFailed, v1alpha1.ReasonTimeout, message)
}

// endBlockedStep ends one pending step if nothing is left that could make any of them ready.
func (r *Run) endBlockedStep() bool {
	if r.paused || r.root.contains(func(n *node) bool { return !n.isGroup && n.active() }) {
		return false
	}
	var blocked *node
	for n := range r.root.descendants() {
		if n.status.Phase != v1alpha1.StepPending || r.missingInput(n) == "" {
			continue
		}
		// Prefer the cause to the steps that wait for it.
		unfinished := func(producer *node) bool { return !producer.finished() }
		if isCause := !slices.ContainsFunc(r.producersOf(r.missingInput(n)), unfinished); isCause || blocked == nil {
			if blocked = n; isCause {
				break
			}
		}
	}
	if blocked == nil {
		return false
	}
	message := fmt.Sprintf("inputs: no step is left that could write %q", r.missingInput(blocked))
	if r.progress.Terminated {
		r.skip(blocked, message)
	} else {
		r.finish(blocked, v1alpha1.StepFailed, v1alpha1.ReasonInput, message)
		r.skipUnfinished(blocked)
	}
	return true
}
