package engine

import (
	"slices"
	"strings"
)

func (r *Run) input(n *node, from string) (Value, bool) {
	if n.each != nil && within(from, eachVariable) {
		return n.each.lookup(from)
	}
	return r.memory.Var(n.variableFor(from))
}

// IsOwnField reports whether an input reads the step's own context or parameter, which needs no output.
func IsOwnField(from string) bool {
	return strings.HasPrefix(from, "context.") || strings.HasPrefix(from, "parameter.")
}

// missingInput returns the first of a step's inputs that does not exist, or "".
func (r *Run) missingInput(n *node) string {
	for _, from := range n.reads() {
		if _, ok := r.input(n, from); !ok && !IsOwnField(from) {
			return from
		}
	}
	return ""
}

// awaitedInput is missingInput, but also waits for every step that writes to an input: of two
// branches with the same output, the skipped one's null comes first.
func (r *Run) awaitedInput(n *node) string {
	if from := r.missingInput(n); from != "" || n.impatient {
		return from
	}
	for _, from := range n.reads() {
		if r.stillWritten(n, from) {
			return from
		}
	}
	return ""
}

// stillWritten reports whether an unfinished step, outside the reader's own line, has an output
// that an input would read.
func (r *Run) stillWritten(reader *node, from string) bool {
	return slices.ContainsFunc(r.producersOf(reader.variableFor(from)), func(producer *node) bool {
		return !producer.finished() && !reader.inside(producer) && !producer.inside(reader)
	})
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

// publish writes a step's outputs. A conflict loses that one write.
func (r *Run) publish(n *node) (conflict error) {
	for _, output := range n.spec.Outputs {
		value := n.outputs[output.Name]
		// Of two branches that name the same output, the skipped one's null gives way.
		if old, exists := r.memory.Var(output.Name); exists && value.JSON == nil {
			continue
		} else if exists && old.JSON == nil {
			r.memory.dropVar(output.Name)
		}
		if err := r.memory.PutVar(output.Name, value); err != nil {
			conflict = err
		}
	}
	return conflict
}

// forgetUnfinishedOutputs drops the outputs of the steps below parent that are to run again, after
// a restart from a step or a crash between storing the Memory and the Progress.
func (r *Run) forgetUnfinishedOutputs(parent *node) {
	for n := range parent.descendants() {
		for _, output := range n.spec.Outputs {
			old, exists := r.memory.Var(output.Name)
			wroteIt := func(other *node) bool { return other.finished() && (other.ran() || old.JSON == nil) }
			if exists && !n.finished() && !slices.ContainsFunc(r.producersOf(output.Name), wroteIt) {
				r.memory.dropVar(output.Name)
			}
		}
	}
}
