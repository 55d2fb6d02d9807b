package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const maxSearchedLines = 20_000

var yamlErrorPrefix = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)

// parse returns the root of each document in a stream of YAML or JSON.
func parse(file string, text []byte) ([]*yaml.Node, error) {
	// JSON is not quite YAML: it has surrogate escapes, and no separator between documents.
	if roots, ok := parseJSON(text); ok {
		return roots, nil
	}
	roots, err := parseYAML(text)
	if err == nil {
		return roots, nil
	}
	problem := yamlErrorPrefix.ReplaceAllString(err.Error(), "")
	lines := slices.Collect(bytes.Lines(text))
	line := faultyLine(lines, err)
	// A line that is no mapping may only show as such in the next.
	for _, suspect := range []int{line, line - 1} {
		if 0 < suspect && suspect <= len(lines) && likelyCause(string(lines[suspect-1])) != "" {
			line, problem = suspect, likelyCause(string(lines[suspect-1]))
			break
		}
	}
	return roots, &Fault{Position{Origin: Origin{File: file, Line: line}}, "malformed YAML: " + problem}
}

func parseYAML(text []byte) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return roots, err
		}
		roots = append(roots, document.Content...)
	}
}

// faultyLine returns the line at which an error first shows. The parser's own is often that of
// the enclosing block, far above, and is good enough only where a search would be slow.
func faultyLine(lines [][]byte, fault error) int {
	if len(lines) > maxSearchedLines {
		line, _ := strconv.Atoi(yamlErrorPrefix.FindStringSubmatch(fault.Error())[1])
		return line
	}
	return sort.Search(len(lines), func(count int) bool {
		_, err := parseYAML(bytes.Join(lines[:count], nil))
		return err != nil && err.Error() == fault.Error()
	})
}

// likelyCause names what is easily overlooked in a faulty line, or returns "".
func likelyCause(line string) string {
	switch text := strings.TrimLeft(line, " "); {
	case strings.HasPrefix(text, "\t"):
		return "indent with spaces, not tabs"
	case strings.HasPrefix(text, "```"):
		return "remove the Markdown fence"
	case strings.HasPrefix(text, "//"):
		return "remove the comment, since JSON has none and YAML's start with #"
	case strings.Contains(text, "\u00a0"):
		return "replace the no-break space (U+00A0) with a plain one"
	default:
		return ""
	}
}

// parseJSON builds the nodes of a stream of JSON values, if that is what text is.
func parseJSON(text []byte) ([]*yaml.Node, bool) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	stream := &yaml.Node{}
	open := []*yaml.Node{stream}
	line, column, offset := 1, 1, int64(0)
	for {
		token, err := decoder.Token()
		if err != nil {
			return stream.Content, errors.Is(err, io.EOF) && len(open) == 1
		}
		// What was consumed is the token, after any space and punctuation.
		consumed := text[offset:decoder.InputOffset()]
		gap := consumed[:len(consumed)-len(bytes.TrimLeft(consumed, " \t\r\n,:"))]
		if last := bytes.LastIndexByte(gap, '\n'); last >= 0 {
			line, column = line+bytes.Count(gap, []byte("\n")), -last
		}
		node, parent := &yaml.Node{Kind: yaml.ScalarNode, Line: line, Column: column + len(gap)}, open[len(open)-1]
		column, offset = column+utf8.RuneCount(consumed), decoder.InputOffset()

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
