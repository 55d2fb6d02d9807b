// Package diagram draws workflows in Mermaid and in Graphviz's DOT. Nodes are known by number, so
// that users' names appear only in labels, where they are escaped.
package diagram

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lateen-dev/lateen/engine"
)

// Workflow is one workflow to draw.
type Workflow struct {
	Title string
	Steps engine.Outline
}

// language writes the parts of a diagram. A box holds whatever is written until its end.
type language interface {
	box(id string, label []string) string
	end() string
	node(id string, label []string) string
	edge(from, to end, label string) string
}

// end is where an edge starts or stops.
type end struct {
	id    string
	isBox bool
}

// Mermaid draws the workflows as one flowchart.
func Mermaid(workflows []Workflow) string { return "flowchart TD\n" + draw(mermaid{}, workflows) }

// DOT draws the workflows as one directed graph.
func DOT(workflows []Workflow) string {
	return "digraph workflow {\n  compound=true\n  node [shape=box, style=rounded]\n" + draw(dot{}, workflows) + "}\n"
}

func draw(in language, workflows []Workflow) string {
	var text strings.Builder
	depth := 1
	write := func(line string) { text.WriteString(strings.Repeat("  ", depth) + line + "\n") }
	for w, workflow := range workflows {
		steps := workflow.Steps
		endOf := func(i int) end { return end{fmt.Sprintf("w%ds%d", w, i), i+1 < len(steps) && steps[i+1].Group == i} }
		write(in.box(fmt.Sprintf("w%d", w), []string{workflow.Title}))
		depth++
		for i, step := range steps {
			if at := endOf(i); at.isBox {
				write(in.box(at.id, labelOf(step)))
				depth++
			} else {
				write(in.node(at.id, labelOf(step)))
			}
			if step.Group >= 0 && (i+1 == len(steps) || steps[i+1].Group != step.Group) {
				depth--
				write(in.end())
			}
		}
		for i, step := range steps {
			for _, link := range linksOf(step) {
				write(in.edge(endOf(link.from), endOf(i), strings.Join(link.variables, ", ")))
			}
		}
		depth--
		write(in.end())
	}
	return text.String()
}

func labelOf(step engine.OutlineStep) []string {
	label := []string{step.Name, step.Type}
	if step.Meta != nil {
		label[0] = cmp.Or(step.Meta.Alias, step.Name)
	}
	if step.ForEach != nil {
		label = append(label, "for each of "+cmp.Or(step.ForEach.From, "its items"))
	}
	if step.If != "" {
		label = append(label, "if "+strings.Join(strings.Fields(step.If), " "))
	}
	return label
}

// link is all the reasons why a step waits for one other.
type link struct {
	from      int
	variables []string
}

func linksOf(step engine.OutlineStep) (links []link) {
	index := map[int]int{}
	for _, wait := range step.Waits {
		if _, known := index[wait.For]; !known {
			index[wait.For], links = len(links), append(links, link{from: wait.For})
		}
		if l := &links[index[wait.For]]; wait.Variable != "" && !slices.Contains(l.variables, wait.Variable) {
			l.variables = append(l.variables, wait.Variable)
		}
	}
	return links
}

// joined escapes each rune of each line.
func joined(lines []string, separator string, escape func(r rune) string) string {
	var text strings.Builder
	for i, line := range lines {
		if i > 0 {
			text.WriteString(separator)
		}
		for _, r := range line {
			if !unicode.IsPrint(r) {
				r = ' '
			}
			text.WriteString(escape(r))
		}
	}
	return `"` + text.String() + `"`
}

type mermaid struct{}

// quote writes as an entity all that could be markup, a directive or a Markdown string.
func (mermaid) quote(lines ...string) string {
	return joined(lines, "<br/>", func(r rune) string {
		if r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -.,/=", r) {
			return string(r)
		}
		return fmt.Sprintf("#%d;", r)
	})
}

func (m mermaid) box(id string, label []string) string {
	return "subgraph " + m.node(id, []string{strings.Join(label, ", ")})
}
func (mermaid) end() string                             { return "end" }
func (m mermaid) node(id string, label []string) string { return id + "[" + m.quote(label...) + "]" }

func (m mermaid) edge(from, to end, label string) string {
	if label == "" {
		return from.id + " --> " + to.id
	}
	return from.id + " -->|" + m.quote(label) + "| " + to.id
}

type dot struct{}

func (dot) quote(lines ...string) string {
	return joined(lines, `\n`, func(r rune) string {
		switch r {
		case '"', '\\':
			return `\` + string(r)
		case '&':
			return "&amp;"
		default:
			return string(r)
		}
	})
}

// box has an invisible node, since only nodes can have edges.
func (d dot) box(id string, label []string) string {
	return fmt.Sprintf("subgraph cluster_%s { label=%s; %s [shape=point, style=invis]", id, d.quote(label...), id)
}

func (dot) end() string                             { return "}" }
func (d dot) node(id string, label []string) string { return id + " [label=" + d.quote(label...) + "]" }

func (d dot) edge(from, to end, label string) string {
	var attributes []string
	if label != "" {
		attributes = append(attributes, "label="+d.quote(label))
	}
	if from.isBox {
		attributes = append(attributes, "ltail=cluster_"+from.id)
	}
	if to.isBox {
		attributes = append(attributes, "lhead=cluster_"+to.id)
	}
	if len(attributes) == 0 {
		return from.id + " -> " + to.id
	}
	return from.id + " -> " + to.id + " [" + strings.Join(attributes, ", ") + "]"
}
