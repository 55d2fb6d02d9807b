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

// edge says that a moment comes after another, because of a field of the later one's step.
type edge struct {
	from, after moment
	field       string
}

func (w *Workflow) checkGraph() error {
	g, err := w.newGraph(true)
	if err != nil {
		return err
	}
	for n := range g.root.descendants() {
		for _, target := range n.targets {
			if loop := target.parent; loop.loop != nil && loop != n.parent {
				return &StepError{n.spec.Name, fmt.Errorf("dependsOn: %q is inside the loop %q; depend on the loop", target.name, loop.spec.Name)}
			}
		}
	}
	search := cycleSearch{graph: g, open: map[moment]bool{}}
	if cycle := search.visit(moment{g.root, true}); cycle != nil {
		return describeCycle(cycle)
	}
	return nil
}

type cycleSearch struct {
	*graph
	// open holds every visited moment, and is true for those on the current path.
	open map[moment]bool
	path []edge
}

func (s *cycleSearch) visit(m moment) []edge {
	if open, visited := s.open[m]; visited {
		if !open {
			return nil
		}
		return s.path[slices.IndexFunc(s.path, func(e edge) bool { return e.from == m }):]
	}
	s.open[m] = true
	for _, e := range s.edges(m) {
		s.path = append(s.path, e)
		if cycle := s.visit(e.after); cycle != nil {
			return cycle
		}
		s.path = s.path[:len(s.path)-1]
	}
	s.open[m] = false
	return nil
}

func (s *cycleSearch) edges(m moment) []edge {
	var edges []edge
	if m.end {
		edges = append(edges, edge{from: m, after: moment{m.node, false}})
		for _, child := range m.children {
			edges = append(edges, edge{m, moment{child, true}, "subSteps"})
		}
		return edges
	}
	for _, first := range s.prerequisites(m.node) {
		edges = append(edges, edge{m, moment{first.node, true}, first.field})
	}
	if m.parent != nil {
		edges = append(edges, edge{m, moment{m.parent, false}, "its group"})
	}
	return edges
}

func describeCycle(cycle []edge) error {
	var links []string
	for _, e := range cycle {
		if e.field != "" {
			links = append(links, fmt.Sprintf("%q waits for %q (%s)", e.from.spec.Name, e.after.spec.Name, e.field))
		}
	}
	return &StepError{cycle[0].from.spec.Name, fmt.Errorf("dependency cycle: %s", strings.Join(links, ", "))}
}
