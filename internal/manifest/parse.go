package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"

	"go.yaml.in/yaml/v3"
)

var yamlErrorPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// parse returns the root of each document in a stream of YAML or JSON.
func parse(file string, text []byte) ([]*yaml.Node, error) {
	// JSON is not quite YAML: it has surrogate escapes, and no separator between documents.
	if roots, ok := parseJSON(text); ok {
		return roots, nil
	}
	var roots []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return roots, nil
		}
		if err != nil {
			if match := yamlErrorPrefix.FindStringSubmatch(err.Error()); match != nil && match[1] != "" {
				file += ":" + match[1]
			}
			return nil, fmt.Errorf("%s: malformed YAML: %s", file, yamlErrorPrefix.ReplaceAllString(err.Error(), ""))
		}
		roots = append(roots, document.Content...)
	}
}

// parseJSON builds the nodes of a stream of JSON values, if that is what text is.
func parseJSON(text []byte) ([]*yaml.Node, bool) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	stream := &yaml.Node{}
	open := []*yaml.Node{stream}
	line, offset := 1, int64(0)
	for {
		token, err := decoder.Token()
		if err != nil {
			return stream.Content, errors.Is(err, io.EOF) && len(open) == 1
		}
		line += bytes.Count(text[offset:decoder.InputOffset()], []byte("\n"))
		offset = decoder.InputOffset()

		node, parent := &yaml.Node{Kind: yaml.ScalarNode, Line: line}, open[len(open)-1]
		switch token {
		case json.Delim('}'), json.Delim(']'):
			open = open[:len(open)-1]
			continue
		case json.Delim('{'):
			node.Kind, open = yaml.MappingNode, append(open, node)
		case json.Delim('['):
			node.Kind, open = yaml.SequenceNode, append(open, node)
		case nil:
			node.Value = "null"
		default:
			node.Value = fmt.Sprint(token)
			if _, quoted := token.(string); quoted {
				node.Style = yaml.DoubleQuotedStyle
			}
		}
		parent.Content = append(parent.Content, node)
	}
}
