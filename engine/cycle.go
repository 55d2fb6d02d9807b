package engine

import (
	"fmt"
	"slices"
	"strings"
)

// moment is the start or the end of a step. A group starts before its sub-steps and ends after
// them, so a cycle is a loop among moments rather than among steps.
type moment struct {
	*node
	end bool
}

// edge says that a moment comes after another, for a reason in the later one's step. It has no
// reason if it only joins a step's end to its start.
type edge struct {
	from, after moment
	reason      Reason
	field       string
}

func (w *Workflow) checkGraph() []error {
	g, faults := w.newGraph(true)
	for n := range g.root.descendants() {
		for _, target := range n.targets {
			if loop := target.parent; loop.loop != nil && loop != n.parent {
				faults = append(faults, n.fault(entry("dependsOn", target.index),
					fmt.Errorf("dependsOn: %q is inside the loop %q; depend on the loop", target.name, loop.spec.Name)))
			}
		}
	}
	search := cycleSearch{graph: g, open: map[moment]bool{}, blamed: map[*node]bool{}}
	search.visit(moment{g.root, true})
	return append(faults, search.faults...)
}

type cycleSearch struct {
	*graph
	// open holds every visited moment, and is true for those on the current path.
	open map[moment]bool
	path []edge
	// blamed holds the steps of the cycles found, so that a tangle is reported once.
	blamed map[*node]bool
	faults []error
}

func (s *cycleSearch) visit(m moment) {
	if open, visited := s.open[m]; visited {
		if open && !s.blamed[m.node] && !s.blamed[s.path[len(s.path)-1].from.node] {
			s.report(s.path[slices.IndexFunc(s.path, func(e edge) bool { return e.from == m }):])
		}
		return
	}
	s.open[m] = true
	for _, e := range s.edges(m) {
		s.path = append(s.path, e)
		s.visit(e.after)
		s.path = s.path[:len(s.path)-1]
	}
	s.open[m] = false
}

func (s *cycleSearch) edges(m moment) []edge {
	var edges []edge
	if m.end {
		edges = append(edges, edge{from: m, after: moment{m.node, false}})
		for _, child := range m.children {
			edges = append(edges, edge{from: m, after: moment{child, true}, reason: "subSteps"})
		}
		return edges
	}
	for _, first := range s.prerequisites(m.node) {
		edges = append(edges, edge{m, moment{first.node, true}, first.reason, first.field})
	}
	if m.parent != nil {
		edges = append(edges, edge{from: m, after: moment{m.parent, false}, reason: "its group"})
	}
	return edges
}

func (s *cycleSearch) report(cycle []edge) {
	var links []string
	for _, e := range cycle {
		if s.blamed[e.from.node] = true; e.reason != "" {
			links = append(links, fmt.Sprintf("%q waits for %q (%s)", e.from.spec.Name, e.after.spec.Name, e.reason))
		}
	}
	// Order and nesting alone make no cycle, so some entry closes it.
	written := cycle[slices.IndexFunc(cycle, func(e edge) bool { return e.field != "" })]
	fault := written.from.fault(written.field, fmt.Errorf("dependency cycle: %s", strings.Join(links, ", ")))
	fault.Step = cycle[0].from.spec.Name
	s.faults = append(s.faults, fault)
}
