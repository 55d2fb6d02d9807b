package manifest

import (
	"fmt"
	"strings"

	"cuelang.org/go/cue"
	"go.yaml.in/yaml/v3"

	"github.com/lateen-dev/lateen/internal/problem"
	"github.com/lateen-dev/lateen/internal/treepath"
)

// Position is a place in a file. Line and Column count from 1, and are 0 if not known.
type Position struct {
	Origin
	Column int
}

// String is file:line:column, with the start of the file or line for what is not known.
func (p Position) String() string {
	return fmt.Sprintf("%s:%d:%d", p.File, max(p.Line, 1), max(p.Column, 1))
}

// Fault is something wrong with a file itself, or with the form of an object in it.
type Fault struct {
	Position
	Message string
}

func (f *Fault) Error() string { return f.Origin.String() + ": " + f.Message }

// Locate returns where a field, such as spec.components[0].type, is written: at its key, or as
// near as the document has. A value that comes from an anchor is found at the anchor.
func (d Document) Locate(field string) Position {
	if d.root == nil {
		return Position{Origin: d.Origin}
	}
	s, at := d.source(field)
	_, label := s.find(at)
	return s.positionOf(label)
}

// LocateLine is Locate for one line, from 1, of a field that holds a block of text.
func (d Document) LocateLine(field string, line int) Position {
	if d.root != nil && line > 0 {
		s, at := d.source(field)
		if node, _ := s.find(at); node != nil && node.Style == yaml.LiteralStyle {
			return Position{Origin: Origin{File: s.file, Line: node.Line + line}}
		}
	}
	return d.Locate(field)
}

func (d Document) source(field string) (source, path) {
	selectors, _ := treepath.Locate(d.Content.Object, field)
	at := make(path, len(selectors))
	for i, selector := range selectors {
		if selector.Type() == cue.IndexLabel {
			at[i] = segment{index: selector.Index(), inList: true}
		} else {
			at[i] = segment{key: selector.Unquoted()}
		}
	}
	return source{file: d.Origin.File, root: d.root}, at
}

// path leads from a document's root to one of its values.
type path []segment

type segment struct {
	key    string
	index  int
	inList bool
}

// field extends p. The result shares p's storage, and is good until p is extended again.
func (p path) field(key string) path { return append(p, segment{key: key}) }

func (p path) String() string {
	var text strings.Builder
	for _, part := range p {
		if part.inList {
			fmt.Fprintf(&text, "[%d]", part.index)
		} else {
			text.WriteString("." + part.key)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// source is a parsed document, which can say where in its file a value is.
type source struct {
	file string
	root *yaml.Node
	// faults receives those that do not stop the reading.
	faults *[]*Fault
}

func (s source) note(fault *Fault) { *s.faults = append(*s.faults, fault) }

func (s source) positionOf(node *yaml.Node) Position {
	return Position{Origin{File: s.file, Line: node.Line}, node.Column}
}

func (s source) errorf(at path, format string, args ...any) *Fault {
	_, label := s.find(at)
	return s.errorAt(label, at, fmt.Sprintf(format, args...))
}

// errorAt puts a problem's place in front of it, naming components and steps as users do:
// `app.yaml:12: component "web": traits[0].typ: unknown field`.
func (s source) errorAt(node *yaml.Node, at path, message string) *Fault {
	var parts []string
	rest := at
	for i := 1; i < len(at) && at[i-1].key != "properties"; i++ {
		if noun := itemNoun(at[i-1].key); noun != "" && at[i].inList {
			if name, _ := s.find(at[: i+1 : i+1].field("name")); name != nil && name.Value != "" {
				parts, rest = append(parts, problem.Subject{Kind: noun, Name: name.Value}.String()), at[i+1:]
			}
		}
	}
	if len(rest) > 0 {
		parts = append(parts, rest.String())
	}
	return &Fault{s.positionOf(node), strings.Join(append(parts, message), ": ")}
}

func itemNoun(list string) problem.Kind {
	switch list {
	case "components":
		return problem.Component
	case "policies":
		return problem.Policy
	case "steps", "subSteps":
		return problem.Step
	default:
		return ""
	}
}

// find returns the node at a path, or nil, and the last key or item of the path that is written out.
func (s source) find(at path) (node, label *yaml.Node) {
	node, label = s.root, s.root
	for _, part := range at {
		key, value := child(resolve(node), part, maxDepth)
		if value == nil {
			return nil, label
		}
		node, label = value, key
	}
	return resolve(node), label
}

// child returns a mapping's key and value, or a list's item twice. It looks through up to depth merges.
func child(node *yaml.Node, part segment, depth int) (label, value *yaml.Node) {
	if part.inList && node.Kind == yaml.SequenceNode && part.index < len(node.Content) {
		return node.Content[part.index], node.Content[part.index]
	}
	var merged []*yaml.Node
	for i := 0; !part.inList && node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		switch key, value := node.Content[i], node.Content[i+1]; {
		case key.Value == part.key:
			return key, value
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		}
	}
	for i := 0; i < len(merged) && value == nil && depth > 0; i++ {
		label, value = child(resolve(merged[i]), part, depth-1)
	}
	return label, value
}
