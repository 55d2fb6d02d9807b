package flow

import (
	"slices"
	"strings"
)

// maxDepth cuts paths short, which keeps a recursive template's closure finite.
const maxDepth = 24

// Plan is a template's graph, with those of the packages that it imports.
type Plan struct {
	template *Graph
	graphs   []*Graph
	// holders are the places at or below which calls can stand.
	holders []Path
	// Ordered is set if some field has a @step attribute.
	Ordered bool
	// NestsCalls is set if a call's definition may hold further calls.
	NestsCalls bool
	// Undefined lists the fields that the template takes from packages that lack them.
	Undefined []Name
	// opaque is set if some references are unknown, so that anything may read anything.
	opaque bool
}

// NewPlan joins a template's graph to those of its imports, which lookup returns by path, or nil.
func NewPlan(template *Graph, lookup func(path string) *Graph) *Plan {
	p := &Plan{template: template, graphs: []*Graph{template}}
	for i := 0; i < len(p.graphs); i++ {
		graph := p.graphs[i]
		p.opaque = p.opaque || graph.opaque
		p.Ordered = p.Ordered || graph.ordered
		p.NestsCalls = p.NestsCalls || graph.nests
		for _, path := range graph.Imports {
			switch imported := lookup(path); {
			case imported == nil:
				p.opaque, p.Ordered = true, true
			case !slices.Contains(p.graphs, imported):
				p.graphs = append(p.graphs, imported)
			}
		}
	}
	for _, name := range template.borrowed {
		if from := lookup(name.Package); from != nil && !from.embeds && from.declared[name.Field]+from.declared[Any] == 0 {
			p.Undefined = append(p.Undefined, name)
		}
	}
	p.holders = p.spread(template.origins, func(link edge, _ []Path) bool {
		return link.use <= computed && !slices.Contains(link.from, "$returns") && !slices.Contains(link.from, "$params")
	})
	p.holders = append(p.holders, template.origins...)
	return p
}

// HasCalls reports whether the template can hold any call.
func (p *Plan) HasCalls() bool { return p.opaque || len(p.holders) > 0 }

// Outline returns the order of the template's top-level fields.
func (p *Plan) Outline() *Outline { return &p.template.outline }

// Holder is a cursor that follows a walk through the template.
type Holder struct {
	// Within is set at and below a place where calls can stand.
	Within bool
	// deeper holds the rest of each path to such a place further down.
	deeper map[string][]Path
	opaque bool
}

// Root returns the cursor for the template's root.
func (p *Plan) Root() Holder {
	return Holder{opaque: p.opaque, Within: p.opaque}.narrow(p.holders)
}

// Child moves the cursor to a field. It returns false if no call can stand at or below it.
func (h Holder) Child(label string) (Holder, bool) {
	rest := h.deeper[Any]
	if label != Any {
		rest = slices.Concat(rest, h.deeper[label])
	}
	child := Holder{Within: h.Within, opaque: h.opaque}.narrow(rest)
	return child, child.Within || len(rest) > 0
}

// Data returns the cursor for looking among a call's arguments and results, where only calls
// that the template itself puts there can stand.
func (h Holder) Data() Holder {
	h.Within = h.opaque
	return h
}

// Exhausted reports whether no call can stand below the cursor.
func (h Holder) Exhausted() bool { return !h.Within && len(h.deeper) == 0 }

func (h Holder) narrow(paths []Path) Holder {
	for _, path := range paths {
		if len(path) == 0 {
			h.Within = true
			continue
		}
		if h.deeper == nil {
			h.deeper = map[string][]Path{}
		}
		h.deeper[path[0]] = append(h.deeper[path[0]], path[1:])
	}
	return h
}

// Fed returns every place that may change, or fail, when the given ones do.
func (p *Plan) Fed(changed []Path) []Path {
	if p.opaque {
		return []Path{{}}
	}
	return p.spread(changed, func(edge, []Path) bool { return true })
}

// Readers is Fed for the results of a call, which a template may also constrain in place.
func (p *Plan) Readers(results []Path) []Path {
	if p.template.constrained {
		return []Path{{}}
	}
	return p.Fed(results)
}

// Holders returns the places at or below which calls can stand.
func (p *Plan) Holders() []Path { return p.holders }

// IsAlias reports whether a top-level field only gives another a second name, and so can neither
// fail nor hold a call.
func (p *Plan) IsAlias(field string) bool {
	return p.template.aliases[field] && p.template.declared[field] == 1 && p.template.declared[Any] == 0 &&
		!slices.ContainsFunc(p.holders, Path{field}.Overlaps)
}

// Call is a call that an attempt has made.
type Call struct {
	Path    Path
	Results []Path
}

// Feeding returns the indexes of the calls whose results decide a wait's condition by themselves,
// not by way of another call. If the condition reads no result, it is the innermost `if` or
// `for` around the wait that reads one which decides.
func (p *Plan) Feeding(calls []Call, wait, condition Path) []int {
	var direct, guarding []int
	innermost := -1
	for i, call := range calls {
		guardAt := -1
		reached := p.spread(call.Results, func(link edge, sites []Path) bool {
			encloses := func(path Path) bool {
				return slices.ContainsFunc(sites, func(site Path) bool { return site.Contains(path) })
			}
			switch {
			case link.use == address:
				return false
			case link.use == guard && encloses(wait):
				guardAt = max(guardAt, link.offset)
				return false
			case link.use == guard && slices.ContainsFunc(calls, func(c Call) bool { return encloses(c.Path) }):
				return false // it has let a call through, so it is not what holds the step up
			}
			return slices.ContainsFunc(sites, func(site Path) bool {
				return site.Overlaps(condition) || !slices.ContainsFunc(calls, func(c Call) bool { return c.Path.Contains(site) })
			})
		})
		switch {
		case slices.ContainsFunc(reached, condition.Overlaps):
			direct = append(direct, i)
		case guardAt > innermost:
			innermost, guarding = guardAt, []int{i}
		case guardAt == innermost && guardAt >= 0:
			guarding = append(guarding, i)
		}
	}
	if direct != nil {
		return direct
	}
	return guarding
}

// Dependence reports whether the place at reader reads the given ones, and whether they decide a
// clause around it.
func (p *Plan) Dependence(reader Path, sources []Path) (reads, guarded bool) {
	reached := p.spread(sources, func(link edge, sites []Path) bool {
		encloses := link.use == guard && slices.ContainsFunc(sites, func(site Path) bool { return site.Contains(reader) })
		guarded = guarded || encloses
		return !encloses
	})
	return slices.ContainsFunc(reached, reader.Overlaps), guarded
}

// spread returns every path that the given ones feed, over the edges that follow accepts.
func (p *Plan) spread(start []Path, follow func(link edge, sites []Path) bool) []Path {
	seen := map[string]bool{}
	queue := slices.Clone(start)
	for next := 0; next < len(queue); next++ {
		changed := queue[next]
		for depth := range changed {
			for _, link := range p.edgesFrom(changed[depth], depth == 0) {
				sites := link.apply(changed, depth)
				if sites == nil || !follow(link, sites) {
					continue
				}
				for _, site := range sites {
					if key := strings.Join(site, "\x01"); !seen[key] {
						seen[key] = true
						queue = append(queue, site)
					}
				}
			}
		}
	}
	return queue[len(start):]
}

func (p *Plan) edgesFrom(label string, atRoot bool) (edges []edge) {
	for _, graph := range p.graphs {
		for _, link := range graph.edges[label] {
			if atRoot || !link.root {
				edges = append(edges, link)
			}
		}
	}
	return edges
}

// apply returns what the edge feeds when its struct stands depth labels along the changed path.
func (e edge) apply(changed Path, depth int) (sites []Path) {
	inside := changed[depth:]
	if !e.from.Overlaps(inside) {
		return nil
	}
	for _, to := range e.to {
		site := changed[:depth].With(to...)
		if e.use == copied && len(inside) > len(e.from) {
			site = append(site, inside[len(e.from):]...)
		}
		sites = append(sites, site[:min(len(site), maxDepth)])
	}
	return sites
}
