package apply

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file follows the paths in the API server's schema errors, such as
// `.spec.containers[name="web"].ports[0].typo`. Keys are not quoted and may hold dots, so a path
// can only be read against the object.

var (
	leadingSelector = regexp.MustCompile(`^\[(?:"(?:[^"\\]|\\.)*"|[^]"])*\]`)
	selectorPair    = regexp.MustCompile(`(\w+)=("(?:[^"\\]|\\.)*"|[^],]+)`)
)

// eachField calls visit with every map and key that path leads to.
func eachField(tree any, path string, visit func(fields map[string]any, key string)) {
	switch tree := tree.(type) {
	case map[string]any:
		for key, value := range tree {
			if rest, ok := strings.CutPrefix(path, "."+key); ok && rest == "" {
				visit(tree, key)
			} else if ok && (rest[0] == '.' || rest[0] == '[') {
				eachField(value, rest, visit)
			}
		}
	case []any:
		selector := leadingSelector.FindString(path)
		for i, item := range tree {
			if selector != "" && selects(selector, i, item, true) {
				eachField(item, path[len(selector):], visit)
			}
		}
	}
}

// selects reads `[2]`, `[="value"]` and `[port=53,protocol="TCP"]`. With defaults, a key that the
// item lacks matches, since the server may have filled it in.
func selects(selector string, index int, item any, defaults bool) bool {
	inner := strings.TrimSuffix(strings.TrimPrefix(selector, "["), "]")
	if position, err := strconv.Atoi(inner); err == nil {
		return position == index
	}
	if value, isSetMember := strings.CutPrefix(inner, "="); isSetMember {
		return value == literal(item)
	}
	fields, _ := item.(map[string]any)
	matched := false
	for _, pair := range selectorPair.FindAllStringSubmatch(inner, -1) {
		if value, present := fields[pair[1]]; present {
			if matched = literal(value) == pair[2]; !matched {
				return false
			}
		} else if !defaults {
			return false
		}
	}
	return matched
}

func literal(value any) string {
	if text, isText := value.(string); isText {
		return strconv.Quote(text)
	}
	return fmt.Sprint(value)
}

func dropField(object map[string]any, path string) (dropped bool) {
	eachField(object, path, func(fields map[string]any, key string) {
		delete(fields, key)
		dropped = true
	})
	return dropped
}

// keepLast leaves, of the items that a selector matches in the list at path, the last one's value
// in the first one's place: later variables in `env` may refer to it.
func keepLast(object map[string]any, path, selector string) (dropped bool) {
	eachField(object, path, func(fields map[string]any, key string) {
		items, _ := fields[key].([]any)
		explicit := 0
		for i, item := range items {
			if selects(selector, i, item, false) {
				explicit++
			}
		}
		var kept []any
		first := -1
		for i, item := range items {
			switch {
			case !selects(selector, i, item, explicit < 2):
				kept = append(kept, item)
			case first < 0:
				first, kept = len(kept), append(kept, item)
			default:
				kept[first], dropped = item, true
			}
		}
		if len(kept) < len(items) {
			fields[key] = slices.Clip(kept)
		}
	})
	return dropped
}
