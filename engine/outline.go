package engine

import (
	"slices"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// Reason is why one step waits for another.
type Reason string

// The reasons.
const (
	ByOrder      Reason = "step order"
	ByDependency Reason = "dependsOn"
	ByInput      Reason = "inputs"
)

// Outline is a workflow's steps, each followed by its sub-steps, for those who check or draw it.
// An index into it is the Position of a [StepError].
type Outline []OutlineStep

// OutlineStep is a step or sub-step with its links.
type OutlineStep struct {
	v1alpha1.SubStep
	// Group is the index of the step around a sub-step, and -1 for any other.
	Group   int
	ForEach *v1alpha1.ForEach
	// Alias is a second name to which the step answers in dependsOn and status, or "".
	Alias string
	Waits []Wait
	// Unfed lists the variables that it reads and no step has as an output.
	Unfed []Read
}

// Wait is a step that must finish before another starts.
type Wait struct {
	For    int
	Reason Reason
	// Variable is what passes between them, for ByInput.
	Variable string
}

// Read is a variable, and the field that names it.
type Read struct{ Variable, Field string }

// Outline returns the workflow's steps and what links them.
func (w *Workflow) Outline() Outline {
	g, _ := w.newGraph(true) // a link that cannot be made is left out
	var outline Outline
	for n := range g.root.descendants() {
		step := OutlineStep{SubStep: n.spec, Group: -1, Alias: n.alias}
		if group := n.group(); group != nil {
			step.Group = group.position
		}
		if n.loop != nil {
			step.SubStep, step.ForEach = n.loop.SubStep, n.loop.ForEach
		}
		if n.previous != nil {
			step.Waits = append(step.Waits, Wait{For: n.previous.position, Reason: ByOrder})
		}
		for _, target := range n.targets {
			step.Waits = append(step.Waits, Wait{For: target.position, Reason: ByDependency})
		}
		for _, from := range n.reads() {
			suppliers := g.suppliers(n, from)
			for _, supplier := range suppliers {
				step.Waits = append(step.Waits, Wait{For: supplier.position, Reason: ByInput, Variable: from})
			}
			if isItem := n.parent.loop != nil && within(from, eachVariable); len(suppliers) == 0 && from != "" && !isItem && !IsOwnField(from) {
				step.Unfed = append(step.Unfed, Read{Variable: from, Field: n.fieldReading(from)})
			}
		}
		outline = append(outline, step)
	}
	return outline
}

// Follows reports whether one step starts only once another has finished.
func (o Outline) Follows(later, earlier int) bool {
	seen := map[int]bool{}
	for pending := []int{later}; len(pending) > 0; pending = pending[1:] {
		step := o[pending[0]]
		if slices.ContainsFunc(step.Waits, func(wait Wait) bool { return wait.For == earlier || wait.For == o[earlier].Group }) {
			return true
		}
		next := []int{step.Group}
		for _, wait := range step.Waits {
			next = append(next, wait.For)
			for sub := wait.For + 1; sub < len(o) && o[sub].Group == wait.For; sub++ {
				next = append(next, sub)
			}
		}
		for _, index := range next {
			if index >= 0 && !seen[index] {
				seen[index], pending = true, append(pending, index)
			}
		}
	}
	return false
}
