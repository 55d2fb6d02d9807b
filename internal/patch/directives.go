package patch

import (
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
)

// Values of +patchStrategy. Any other is ignored.
const (
	retainKeys     = "retainKeys"
	replace        = "replace"
	jsonMergePatch = "jsonMergePatch"
	jsonPatch      = "jsonPatch"
)

// directives are what the comments on a field of a patch ask for.
type directives struct {
	key      string
	strategy string
}

func directivesOf(field cue.Value) directives {
	return parseDirectives(field.Doc())
}

// rootStrategy also sees the comment on `patch: operations: [...]`, which CUE gives to the
// innermost field of the shorthand.
func rootStrategy(patch cue.Value) string {
	if strategy := directivesOf(patch).strategy; strategy != "" {
		return strategy
	}
	field, ok := patch.Source().(*ast.Field)
	if !ok {
		return ""
	}
	strategy := parseDirectives(ast.Comments(field)).strategy
	if strategy == jsonMergePatch && patchesByPosition(patch) {
		// KubeVela overlooks the comment here, and definitions have come to rely on that: as a
		// merge patch, `containers: [{env: ...}, ...]` would replace the containers.
		return ""
	}
	return strategy
}

// patchesByPosition reports whether v has a list that ends in `...` after an object.
func patchesByPosition(v cue.Value) (found bool) {
	v.Walk(func(v cue.Value) bool {
		if v.Kind() == cue.ListKind && v.Allows(cue.AnyIndex) && v.LookupPath(cue.MakePath(cue.Index(0))).Kind() == cue.StructKind {
			found = true
		}
		return !found
	}, nil)
	return found
}

func parseDirectives(groups []*ast.CommentGroup) (found directives) {
	for _, group := range groups {
		for _, comment := range group.List {
			name, value, _ := strings.Cut(strings.TrimPrefix(comment.Text, "//"), "=")
			if value = strings.TrimSpace(value); value == "" || strings.ContainsAny(value, " \t") {
				continue
			}
			switch strings.TrimSpace(name) {
			case "+patchKey":
				found.key = value
			case "+patchStrategy":
				found.strategy = value
			}
		}
	}
	return found
}
