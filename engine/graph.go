package engine

import (
	"cmp"
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// node is a step in a run's tree. The root, a loop's iterations and groups have children; only
// leaves are attempted.
type node struct {
	spec     v1alpha1.SubStep
	parent   *node
	children []*node
	// previous is the sibling that must finish first, in StepByStep.
	previous *node
	targets  []target
	// alias is the `name` or `component` property, to which a step also answers.
	alias string
	// position is as in StepError. A loop's iterations have none.
	position int

	isGroup bool
	// loop is set on a step with forEach, whose children are made when it starts.
	loop *v1alpha1.Step
	// each is set on an iteration, which has no status entry of its own, and on its children.
	each *Item

	state
}

// target is an entry of dependsOn.
type target struct {
	name  string
	index int
	*node
}

func (n *node) isIteration() bool { return n.isGroup && n.each != nil }

// group returns the step-group or loop around a sub-step, or nil.
func (n *node) group() *node {
	switch {
	case n.parent.isIteration():
		return n.parent.parent
	case n.parent.parent != nil:
		return n.parent
	default:
		return nil
	}
}

// reads returns the variables that must exist before the step can start. A loop has no
// current item of its own.
func (n *node) reads() []string {
	var paths []string
	for _, input := range n.spec.Inputs {
		if n.loop == nil || !within(input.From, eachVariable) {
			paths = append(paths, input.From)
		}
	}
	if n.loop != nil && n.loop.ForEach.From != "" {
		paths = append(paths, n.loop.ForEach.From)
	}
	return paths
}

// top returns the top-level step that n is, or lies in.
func (n *node) top() *node {
	for n.parent.parent != nil {
		n = n.parent
	}
	return n
}

// inside reports whether n is other, or lies below it.
func (n *node) inside(other *node) bool {
	return n != nil && (n == other || n.parent.inside(other))
}

func (n *node) adopt(child *node, sequential bool) {
	child.parent = n
	if sequential && len(n.children) > 0 {
		child.previous = n.children[len(n.children)-1]
	}
	n.children = append(n.children, child)
}

// descendants yields every node below n, parents first.
func (n *node) descendants() iter.Seq[*node] {
	return func(yield func(*node) bool) { n.walk(yield) }
}

func (n *node) walk(yield func(*node) bool) bool {
	for _, child := range n.children {
		if !yield(child) || !child.walk(yield) {
			return false
		}
	}
	return true
}

// graph is a workflow's steps, linked by order and dependency.
type graph struct {
	root   *node
	byName map[string]*node
	// byAlias lists the steps that answer to their `name` or `component` property.
	byAlias map[string][]*node
	// producers lists the steps with an output under each top-level variable name.
	producers map[string][]*node
}

// newGraph builds the steps' tree. With unrollOnce, a looped group gets its sub-steps as they are
// declared, which is enough to check them.
func (w *Workflow) newGraph(unrollOnce bool) (*graph, []error) {
	g := &graph{root: &node{isGroup: true}, byName: map[string]*node{}, byAlias: map[string][]*node{}, producers: map[string][]*node{}}
	position := 0
	for i, step := range w.steps {
		top := &node{spec: step.SubStep, position: position, isGroup: step.Type == v1alpha1.StepGroup || step.ForEach != nil}
		position += 1 + len(step.SubSteps)
		g.root.adopt(top, w.modes.Steps != v1alpha1.ModeDAG)
		if step.ForEach != nil {
			top.loop, top.spec.Outputs = &w.steps[i], outputsOfBody(step)
			if !unrollOnce {
				continue
			}
		}
		for j, sub := range step.SubSteps {
			top.adopt(&node{spec: sub, position: top.position + 1 + j}, w.subStepsInOrder(step))
		}
	}
	return g, g.link(g.root)
}

func (w *Workflow) subStepsInOrder(group v1alpha1.Step) bool {
	return cmp.Or(group.Mode, w.modes.SubSteps) == v1alpha1.ModeStepByStep
}

// link indexes the nodes below parent and resolves their dependsOn.
func (g *graph) link(parent *node) (faults []error) {
	for n := range parent.descendants() {
		if n.isIteration() {
			continue
		}
		g.byName[n.spec.Name] = n
		if inLoop := n.each != nil || n.parent.loop != nil; !inLoop {
			n.alias = aliasOf(n.spec)
		}
		if n.alias != "" {
			g.byAlias[n.alias] = append(g.byAlias[n.alias], n)
		}
		for _, output := range n.spec.Outputs {
			key := topKey(output.Name)
			if known := g.producers[key]; len(known) == 0 || known[len(known)-1] != n {
				g.producers[key] = append(known, n)
			}
		}
	}
	seen := map[*node]bool{}
	for n := range parent.descendants() {
		for i, name := range n.spec.DependsOn {
			if found := g.resolve(name, n, seen); found != nil {
				n.targets = append(n.targets, target{name, i, found})
			} else {
				faults = append(faults, n.fault(entry("dependsOn", i), &UnknownStepError{name}))
			}
		}
		seen[n] = true
	}
	return faults
}

// resolve finds a step by name, or else by alias: the nearest one declared before from, or the
// first one after it.
func (g *graph) resolve(name string, from *node, before map[*node]bool) *node {
	if n, ok := g.byName[name]; ok {
		return n
	}
	var found *node
	for _, n := range g.byAlias[name] {
		if n != from && (found == nil || before[n]) {
			found = n
		}
	}
	return found
}

func aliasOf(step v1alpha1.SubStep) string {
	if step.Properties == nil {
		return ""
	}
	var properties map[string]json.RawMessage
	if json.Unmarshal(step.Properties.Raw, &properties) != nil {
		return ""
	}
	for _, key := range []string{"name", "component"} {
		var alias string
		if json.Unmarshal(properties[key], &alias) == nil && alias != "" {
			return alias
		}
	}
	return ""
}

func topKey(path string) string {
	if end := strings.IndexAny(path, ".["); end >= 0 {
		return path[:end]
	}
	return path
}

// within reports whether path is variable, or leads into it.
func within(path, variable string) bool {
	rest, ok := strings.CutPrefix(path, variable)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// producersOf returns the steps that declare an output which an input would read.
func (g *graph) producersOf(from string) []*node {
	var found []*node
	for _, n := range g.producers[topKey(from)] {
		feeds := func(output v1alpha1.Output) bool { return within(from, output.Name) || within(output.Name, from) }
		if slices.ContainsFunc(n.spec.Outputs, feeds) {
			found = append(found, n)
		}
	}
	return found
}

// prerequisite is a step that must finish before another can start.
type prerequisite struct {
	*node
	// reason is the part of the waiting step that says so, and field the very entry, if there is one.
	reason Reason
	field  string
}

// prerequisites leaves out inputs that several steps could satisfy.
func (g *graph) prerequisites(n *node) []prerequisite {
	var all []prerequisite
	for _, target := range n.targets {
		all = append(all, prerequisite{target.node, ByDependency, entry("dependsOn", target.index)})
	}
	for _, from := range n.reads() {
		if producers := g.suppliers(n, from); len(producers) == 1 {
			all = append(all, prerequisite{producers[0], ByInput, n.fieldReading(from)})
		}
	}
	if n.previous != nil {
		all = append(all, prerequisite{node: n.previous, reason: ByOrder})
	}
	return all
}

// suppliers returns the steps whose outputs one of n's inputs can see. Within a loop a name means
// this iteration's output; outside it, the loop's list.
func (g *graph) suppliers(n *node, from string) []*node {
	return slices.DeleteFunc(g.producersOf(n.variableFor(from)), func(p *node) bool {
		return p == n.group() && p.loop != nil || p.parent.loop != nil && p.parent != n.parent
	})
}

// fieldReading returns the field in which a step names one of the variables that it reads.
func (n *node) fieldReading(from string) string {
	if i := slices.IndexFunc(n.spec.Inputs, func(input v1alpha1.Input) bool { return input.From == from }); i >= 0 {
		return entry("inputs", i) + ".from"
	}
	return "forEach.from"
}
