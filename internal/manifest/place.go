package manifest

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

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
}

func (s source) errorf(at path, format string, args ...any) error {
	_, line := s.find(at)
	return s.errorAt(line, at, fmt.Sprintf(format, args...))
}

// errorAt puts a problem's place in front of it, naming components and steps as users do:
// `app.yaml:12: component "web": traits[0].typ: unknown field`.
func (s source) errorAt(line int, at path, problem string) error {
	parts := []string{Origin{File: s.file, Line: line}.String()}
	rest := at
	for i := 1; i < len(at) && at[i-1].key != "properties"; i++ {
		if noun := itemNoun(at[i-1].key); noun != "" && at[i].inList {
			if name, _ := s.find(at[: i+1 : i+1].field("name")); name != nil && name.Value != "" {
				parts, rest = append(parts, fmt.Sprintf("%s %q", noun, name.Value)), at[i+1:]
			}
		}
	}
	if len(rest) > 0 {
		parts = append(parts, rest.String())
	}
	return fmt.Errorf("%s: %s", strings.Join(parts, ": "), problem)
}

func itemNoun(list string) string {
	switch list {
	case "components":
		return "component"
	case "policies":
		return "policy"
	case "steps", "subSteps":
		return "step"
	default:
		return ""
	}
}

// find returns the node at a path, or nil, and the line of as much of the path as is written out.
func (s source) find(at path) (node *yaml.Node, line int) {
	node, line = s.root, s.root.Line
	for _, part := range at {
		label, value := child(resolve(node), part)
		if value == nil {
			return nil, line
		}
		node, line = value, label.Line
	}
	return resolve(node), line
}

// child returns a mapping's key and value, or a list's item twice.
func child(node *yaml.Node, part segment) (label, value *yaml.Node) {
	if part.inList && node.Kind == yaml.SequenceNode && part.index < len(node.Content) {
		return node.Content[part.index], node.Content[part.index]
	}
	for i := 0; !part.inList && node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == part.key {
			return node.Content[i], node.Content[i+1]
		}
	}
	return nil, nil
}
