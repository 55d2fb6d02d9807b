package manifest

import (
	"math"

	"go.yaml.in/yaml/v3"
)

const (
	// maxDepth also stops an alias that holds itself.
	maxDepth = 200
	// nodeCost is what a node takes from a file's budget besides its text.
	nodeCost = 16
)

// expand turns a node into a JSON tree, resolving aliases and merge keys within budget. Unlike
// the library's decoder, it takes linear time on a wide mapping and knows where it is.
func (s source) expand(node *yaml.Node, at path, budget *int) (any, error) {
	if *budget -= nodeCost + len(node.Value); *budget < 0 {
		return nil, s.errorf(nil, "the file is too large once its aliases are expanded")
	}
	if len(at) > maxDepth {
		return nil, s.errorf(nil, "nested more than %d levels deep", maxDepth)
	}
	switch node = resolve(node); node.Kind {
	case yaml.MappingNode:
		return s.expandMapping(node, at, budget)
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			var err error
			if items[i], err = s.expand(item, append(at, segment{index: i, inList: true}), budget); err != nil {
				return nil, err
			}
		}
		return items, nil
	default:
		*budget -= len(node.Value)
		return s.scalar(node, at)
	}
}

func (s source) expandMapping(node *yaml.Node, at path, budget *int) (map[string]any, error) {
	fields := make(map[string]any, len(node.Content)/2)
	var merges []any
	for i := 0; i < len(node.Content); i += 2 {
		key := resolve(node.Content[i])
		if key.Kind != yaml.ScalarNode {
			return nil, s.errorf(at, "a key must be a string; quote the value if it starts with a brace")
		}
		here := at.field(key.Value)
		if _, duplicate := fields[key.Value]; duplicate {
			s.note(s.errorAt(key, here, "duplicate field"))
		}
		*budget -= len(key.Value)
		value, err := s.expand(node.Content[i+1], here, budget)
		if err != nil {
			return nil, err
		}
		if key.Tag != "!!merge" {
			fields[key.Value] = value
		} else if several, ok := value.([]any); ok {
			merges = append(merges, several...)
		} else {
			merges = append(merges, value)
		}
	}
	for _, merge := range merges {
		defaults, ok := merge.(map[string]any)
		if !ok {
			return nil, s.errorf(at.field("<<"), "only mappings can be merged")
		}
		for key, value := range defaults {
			if _, set := fields[key]; !set {
				fields[key] = value
			}
		}
	}
	return fields, nil
}

// scalar reads a value as kubectl does, which is by YAML 1.1: a bare yes or off is a boolean,
// and a date is a string.
func (s source) scalar(node *yaml.Node, at path) (any, error) {
	if node.Style == 0 {
		switch node.Value {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
			return true, nil
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
			return false, nil
		}
	}
	if tag := node.ShortTag(); tag == "!!str" || tag == "!!timestamp" {
		return node.Value, nil
	}
	var value any
	if err := node.Decode(&value); err != nil {
		return nil, s.errorf(at, "%s", yamlErrorPrefix.ReplaceAllString(err.Error(), ""))
	}
	switch number := value.(type) {
	case int:
		return int64(number), nil
	case uint64:
		return float64(number), nil
	case float64:
		if math.IsInf(number, 0) || math.IsNaN(number) {
			return nil, s.errorf(at, "%s is not a number that JSON can hold", node.Value)
		}
	}
	return value, nil
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}
