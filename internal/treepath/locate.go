package treepath

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
)

var (
	brackets = regexp.MustCompile(`^\[((?:"(?:[^"\\]|\\.)*"|[^]"])*)\]`)
	keyPair  = regexp.MustCompile(`(\w+)=("(?:[^"\\]|\\.)*"|[^,]+)`)
)

// Locate reads a path as error messages spell it: ports[0].port, labels.app.io/name, data[a.txt],
// labels."a b" or containers[name="web"]. Keys may hold dots, so it takes the tree to tell where
// they end. Locate returns as much of the path as the tree has, and whether that is all of it.
func Locate(tree any, text string) (path Path, whole bool) {
	for text != "" {
		selector, rest, ok := step(tree, strings.TrimPrefix(text, "."))
		if !ok {
			return path, false
		}
		tree, _ = Path{selector}.Get(tree)
		path, text = append(path, selector), rest
	}
	return path, true
}

func step(tree any, text string) (selector cue.Selector, rest string, ok bool) {
	inner := brackets.FindStringSubmatch(text)
	switch tree := tree.(type) {
	case []any:
		if inner != nil {
			if i := indexOf(tree, inner[1]); i >= 0 {
				return cue.Index(i), text[len(inner[0]):], true
			}
		}
	case map[string]any:
		has := func(key string) bool { _, found := tree[key]; return found }
		if inner != nil && has(unquoted(inner[1])) {
			return cue.Str(unquoted(inner[1])), text[len(inner[0]):], true
		}
		for end := len(text); end > 0; end = strings.LastIndexAny(text[:end], ".[") {
			if key := unquoted(text[:end]); has(key) {
				return cue.Str(key), text[end:], true
			}
		}
	}
	return selector, "", false
}

// indexOf reads `2` or `port=53,protocol="TCP"`. A key that an item lacks may be a default of the
// server's, and does not rule it out.
func indexOf(items []any, selector string) int {
	if i, err := strconv.Atoi(selector); err == nil && 0 <= i && i < len(items) {
		return i
	}
	pairs := keyPair.FindAllStringSubmatch(selector, -1)
	return slices.IndexFunc(items, func(item any) (matched bool) {
		fields, _ := item.(map[string]any)
		for _, pair := range pairs {
			if value, present := fields[pair[1]]; present {
				if matched = fmt.Sprint(value) == unquoted(pair[2]); !matched {
					return false
				}
			}
		}
		return matched
	})
}

func unquoted(text string) string {
	if plain, err := strconv.Unquote(text); err == nil && text[0] == '"' {
		return plain
	}
	return text
}

// String spells the path so that Parse and Locate read it back.
func (p Path) String() string { return cue.MakePath(p...).String() }

// Overlaps reports whether one of the paths leads to or into the other.
func (p Path) Overlaps(other Path) bool {
	common := min(len(p), len(other))
	return slices.EqualFunc(p[:common], other[:common], func(a, b cue.Selector) bool { return a.String() == b.String() })
}

// Without returns tree less the field at the path, or with null for the item there. Like Set, it
// leaves tree as it is.
func (p Path) Without(tree any) any {
	if _, found := p.Get(tree); !found || len(p) == 0 {
		return tree
	}
	parent, last := p[:len(p)-1], p[len(p)-1]
	container, _ := parent.Get(tree)
	if fields, ok := container.(map[string]any); ok {
		fields = maps.Clone(fields)
		delete(fields, last.Unquoted())
		tree, _ = parent.Set(tree, fields) // the path exists
		return tree
	}
	tree, _ = p.Set(tree, nil)
	return tree
}

// Walk calls visit with every value in a tree, parents first and fields in order of name. The path
// is good only during the call.
func Walk(tree any, visit func(Path, any)) { walk(nil, tree, visit) }

func walk(path Path, tree any, visit func(Path, any)) {
	visit(path, tree)
	switch tree := tree.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(tree)) {
			walk(append(path, cue.Str(key)), tree[key], visit)
		}
	case []any:
		for i, item := range tree {
			walk(append(path, cue.Index(i)), item, visit)
		}
	}
}
