package apply

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

var pathPart = regexp.MustCompile(`\[[^]]*\]|[^.[]+`)

// parseFieldPath reads a path as policies give it: `spec.containers[0].image`, or
// `metadata.annotations[example.com/key]`.
func parseFieldPath(path string) []string {
	parts := pathPart.FindAllString(path, -1)
	for i, part := range parts {
		parts[i] = strings.Trim(part, `[]'"`)
	}
	return parts
}

// child returns nil for what is absent.
func child(tree any, part string) any {
	switch tree := tree.(type) {
	case map[string]any:
		return tree[part]
	case []any:
		if i, err := strconv.Atoi(part); err == nil && 0 <= i && i < len(tree) {
			return tree[i]
		}
	}
	return nil
}

func fieldAt(tree any, path []string) any {
	for _, part := range path {
		tree = child(tree, part)
	}
	return tree
}

// copyField makes the field at path in to as it is in from, present or not.
func copyField(to, from any, path []string) {
	if len(path) == 0 {
		return
	}
	value, last := child(from, path[0]), len(path) == 1
	switch to := to.(type) {
	case map[string]any:
		switch {
		case last && value == nil:
			delete(to, path[0])
		case last:
			to[path[0]] = value
		case to[path[0]] == nil && fieldAt(from, path) != nil:
			if _, isMap := value.(map[string]any); !isMap {
				to[path[0]] = value
				return
			}
			to[path[0]] = map[string]any{}
			fallthrough
		default:
			copyField(to[path[0]], value, path[1:])
		}
	case []any:
		if i, err := strconv.Atoi(path[0]); err == nil && 0 <= i && i < len(to) && last && value != nil {
			to[i] = value
		} else {
			copyField(child(to, path[0]), value, path[1:])
		}
	}
}

// coversAt is covers for the field at path.
func coversAt(live, manifest *unstructured.Unstructured, path string) bool {
	parts := parseFieldPath(path)
	return covers(fieldAt(live.Object, parts), fieldAt(manifest.Object, parts))
}

// sameAt reports whether two objects are equal at path. Absence is a value.
func sameAt(a, b *unstructured.Unstructured, path string) bool {
	parts := parseFieldPath(path)
	return reflect.DeepEqual(fieldAt(a.Object, parts), fieldAt(b.Object, parts))
}

// within reports whether a path leads to or through another.
func within(path, outer string) bool {
	parts, prefix := parseFieldPath(path), parseFieldPath(outer)
	return len(parts) >= len(prefix) && slices.Equal(parts[:len(prefix)], prefix)
}

// covers reports whether live holds all that wanted does. The server adds defaults, drops zero
// values and respells quantities, and none of that is a difference.
func covers(live, wanted any) bool {
	switch wanted := wanted.(type) {
	case nil:
		return true
	case map[string]any:
		fields, isMap := live.(map[string]any)
		for key, value := range wanted {
			if !covers(fields[key], value) {
				return false
			}
		}
		return isMap || live == nil
	case []any:
		items, _ := live.([]any)
		if len(items) != len(wanted) {
			return false
		}
		for i, item := range wanted {
			if !covers(items[i], item) {
				return false
			}
		}
		return true
	}
	switch live.(type) {
	case nil:
		return wanted == "" || wanted == false || wanted == int64(0)
	case map[string]any, []any:
		return false
	}
	return live == wanted || isCanonicalQuantity(live, wanted)
}

func isCanonicalQuantity(live, wanted any) bool {
	quantity, err := resource.ParseQuantity(strings.Trim(literal(wanted), `"`))
	return err == nil && live == quantity.String()
}
