package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"go.yaml.in/yaml/v3"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/manifest"
)

// maxInline is about the most characters of a list or mapping that is written on one line.
const maxInline = 72

// wantKey matches the start of a `want` that has a line of its own.
var wantKey = regexp.MustCompile(`^( *(?:- +)?)want:`)

// yaml writes a want as a person would: its fields in order, and small values on one line.
func (w want) yaml() string {
	text, err := json.Marshal(w)
	var document yaml.Node
	if err != nil || yaml.Unmarshal(text, &document) != nil {
		return fmt.Sprintf("%s\n", text)
	}
	root := document.Content[0]
	restyle(root)
	root.Style = 0
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	if errors.Join(encoder.Encode(root), encoder.Close()) != nil {
		return fmt.Sprintf("%s\n", text)
	}
	return out.String()
}

// restyle takes JSON's quotes and brackets away where YAML can do without, and returns a node's width.
func restyle(node *yaml.Node) (width int) {
	if node.Kind == yaml.ScalarNode {
		if node.Tag == "!!str" {
			_ = node.Encode(node.Value) // A string always encodes.
		}
		if strings.Contains(node.Value, "\n") {
			return maxInline
		}
		return len(node.Value) + len(", ")
	}
	for _, child := range node.Content {
		width += restyle(child)
	}
	if width > maxInline {
		node.Style = 0
	}
	return width + len("{}")
}

func difference(expected, actual string) string {
	blank := (want{}).yaml()
	patch := diff.Diff("", []byte(strings.TrimPrefix(expected, blank)), "", []byte(strings.TrimPrefix(actual, blank)))
	const header = 4 // lines, with that of the first hunk
	var lines []string
	for rest := slices.Collect(strings.Lines(string(patch)))[header:]; len(rest) > 0; {
		line, times := rest[0], 1
		for times < len(rest) && rest[times] == line {
			times++
		}
		// A step that polls makes one call over and over.
		if rest = rest[times:]; times > 1 {
			line = fmt.Sprintf("%s  # %d times\n", strings.TrimSuffix(line, "\n"), times)
		} else if strings.HasPrefix(line, "@@") {
			line = " ...\n"
		}
		lines = append(lines, line[:1]+" "+line[1:])
	}
	return strings.Join(lines, "")
}

// rewrite is the new text of a want.
type rewrite struct {
	at   manifest.Value
	text string
}

// update changes only the lines of the given wants, and nothing if the file would then not read.
func update(file string, text []byte, rewrites []rewrite, subject v1beta1.DefinitionType) error {
	lines := slices.Collect(strings.Lines(string(text)))
	slices.SortFunc(rewrites, func(a, b rewrite) int { return cmp.Compare(b.at.Origin().Line, a.at.Origin().Line) })
	for _, r := range rewrites {
		start := r.at.Origin().Line - 1
		key := wantKey.FindStringSubmatch(lines[start])
		if key == nil {
			return r.at.Errorf("--update needs it to start a line of its own; the file is unchanged")
		}
		replacement := []string{key[0] + "\n"}
		for line := range strings.Lines(r.text) {
			replacement = append(replacement, strings.Repeat(" ", len(key[1])+2)+line)
		}
		lines = slices.Replace(lines, start, endOfBlock(lines, start, len(key[1])), replacement...)
	}
	updated := []byte(strings.Join(lines, ""))
	if _, err := readCases(file, updated, subject); err != nil {
		return fmt.Errorf("--update would break the file, which is unchanged: %w", err)
	}
	if now, err := os.ReadFile(file); err != nil || !bytes.Equal(now, text) {
		return fmt.Errorf("%s: changed while its cases ran, so it is not updated", file)
	}
	return os.WriteFile(file, updated, 0o600) // The file keeps its mode.
}

// endOfBlock returns the line after the last that is indented below a key.
func endOfBlock(lines []string, key, indent int) int {
	end := key + 1
	for i := end; i < len(lines); i++ {
		content := strings.TrimLeft(lines[i], " ")
		switch {
		case strings.TrimSpace(content) == "":
		case len(lines[i])-len(content) > indent:
			end = i + 1
		case !strings.HasPrefix(content, "#"):
			return end
		}
	}
	return end
}
