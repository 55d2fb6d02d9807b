package engine

import (
	"fmt"
	"slices"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// ifAlways is the `if` that runs a step whatever came before it.
const ifAlways = "always"

// decide says whether a ready step runs.
func (r *Run) decide(n *node) (runs bool, message string) {
	switch {
	case n.spec.If == ifAlways:
		return true, ""
	case n.spec.If != "":
		runs, err := r.evaluate(n)
		if err != nil {
			r.warn(n, fmt.Sprintf("skipped, because its `if` is broken: %v", err))
			return false, "pre check error: " + err.Error()
		}
		return runs, ""
	case len(n.targets) > 0:
		return !n.dependencySpoiled(), ""
	default:
		return !n.followsFailure(), ""
	}
}

func (n *node) dependencySpoiled() bool {
	if n.spoiled == nil {
		n.spoiled = new(slices.ContainsFunc(n.targets, func(t target) bool {
			return t.status.Phase != v1alpha1.StepSucceeded || t.dependencySpoiled()
		}))
	}
	return *n.spoiled
}

func (n *node) followsFailure() bool {
	if n.afterFailure == nil {
		n.afterFailure = new(n.previous != nil && (n.previous.failed() || n.previous.followsFailure()))
	}
	return *n.afterFailure
}

// evaluate has the Runner evaluate a step's `if`.
func (r *Run) evaluate(n *node) (bool, error) {
	if r.statuses == nil {
		r.statuses = map[string]v1alpha1.StepStatus{}
		for step := range r.root.descendants() {
			r.expose(step)
		}
	}
	if n.each != nil { // within an iteration, siblings also answer to their declared names
		body := n.group().loop.SubSteps
		for i, declared := range body {
			if status := n.parent.children[i].status; status.Phase != "" {
				r.statuses[declared.Name] = status
			}
		}
		defer r.conceal(body)
	}
	return r.options.Runner.Condition(r.subject(n), r.statuses)
}

// conceal takes back the names that an iteration has borrowed.
func (r *Run) conceal(body []v1alpha1.SubStep) {
	for _, declared := range body {
		delete(r.statuses, declared.Name)
		for _, step := range r.byAlias[declared.Name] {
			r.expose(step)
		}
	}
}

// expose shows a step's status to later conditions. An alias means the last step that has it and
// has been reached.
func (r *Run) expose(n *node) {
	if n.status.Phase == "" || n.isIteration() {
		return
	}
	r.statuses[n.spec.Name] = n.status
	if _, taken := r.byName[n.alias]; taken {
		return
	}
	for _, step := range slices.Backward(r.byAlias[n.alias]) {
		if step.status.Phase != "" {
			r.statuses[n.alias] = step.status
			return
		}
	}
}
