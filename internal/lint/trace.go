package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/problem"
	"github.com/lateen-dev/lateen/internal/treepath"
)

// This file leads from a field of a rendered object back to the property that it came of. CUE
// keeps no such record, so the way is by likeness: of the object to one that was written out, or
// of the value and its name to a property's.

var refusedValue = regexp.MustCompile(`^\w+ value: ("(?:[^"\\]|\\.)*")`)

// culprit returns the part of an object that a complaint is about, or for a missing field, its parent.
func culprit(object map[string]any, complaint apply.Complaint) (path treepath.Path, exists bool) {
	path, exists = treepath.Locate(object, complaint.Field)
	value, _ := path.Get(object)
	quoted := refusedValue.FindStringSubmatch(complaint.Message)
	if quoted == nil || !isContainer(value) || quoted[1] == `""` {
		return path, exists && len(path) > 0
	}
	// Of labels and the like the server names the map, if that, and quotes the key or value.
	text, _ := strconv.Unquote(quoted[1])
	var inner treepath.Path
	treepath.Walk(value, func(at treepath.Path, part any) {
		if inner == nil && len(at) > 0 && (part == text || at[len(at)-1].String() == cue.Str(text).String()) {
			inner = slices.Clone(at)
		}
	})
	return append(path, inner...), exists || inner != nil
}

// trace returns where a part of the object is written, and whether that is the very value.
func (c candidate) trace(path treepath.Path) (site problem.Site, found bool) {
	sources := c.sources()
	value, _ := path.Get(c.object.Object)
	original, isCopy := c.original(sources, path)
	if written, has := path.Get(original.tree); isCopy && has && (isContainer(written) || fmt.Sprint(written) == fmt.Sprint(value)) {
		return original.At(path.String()), true
	}
	var best int
	for _, s := range sources {
		treepath.Walk(s.tree, func(at treepath.Path, written any) {
			score := likeness(path, value, at, written)
			if score > 0 && slices.Equal(s.Subjects, c.maker.Subjects) {
				score++
			}
			if score > best {
				best, site = score, s.At(at.String())
			}
		})
	}
	switch {
	case best > 0:
		return site, true
	case isCopy:
		nearest, _ := treepath.Locate(original.tree, path.String())
		return original.At(nearest.String()), false
	default:
		return c.maker, false
	}
}

// original finds the object among the sources, if it was written out there.
func (c candidate) original(sources []source, path treepath.Path) (original source, found bool) {
	value, _ := path.Get(c.object.Object)
	var best int
	for _, s := range sources {
		treepath.Walk(s.tree, func(at treepath.Path, tree any) {
			fields, _ := tree.(map[string]any)
			if fields["kind"] != c.object.GetKind() || fields["apiVersion"] != c.object.GetAPIVersion() {
				return
			}
			score := 1
			if name, named := (treepath.Path{cue.Str("metadata"), cue.Str("name")}).Get(fields); named && name != c.object.GetName() {
				return
			} else if written, _ := path.Get(fields); named || fmt.Sprint(written) == fmt.Sprint(value) {
				score++
			}
			if score > best {
				best, original = score, source{s.At(at.String()), tree}
			}
		})
	}
	return original, best > 0
}

// likeness scores how surely a value at a path in an object came of one that was written. It is 0
// if it cannot have, or might be so by chance.
func likeness(path treepath.Path, value any, at treepath.Path, written any) (score int) {
	if len(at) == 0 || len(path) == 0 || isContainer(value) != isContainer(written) {
		return 0
	}
	names := 0
	for i, j := len(path)-1, len(at)-1; i >= 0 && j >= 0; i, j = i-1, j-1 {
		if same := path[i].String() == at[j].String(); same && path[i].Type() == cue.StringLabel {
			names, score = names+1, score+4
		} else if same {
			score += 2
		} else if path[i].Type() != cue.IndexLabel || at[j].Type() != cue.IndexLabel {
			break
		}
	}
	if isContainer(value) {
		return min(names, 1) * score
	}
	text := fmt.Sprint(value)
	if common := len(text) < 2 || text == "true" || text == "false"; text != fmt.Sprint(written) || common && names == 0 {
		return 0
	}
	return score + 2
}

func isContainer(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return true
	default:
		return false
	}
}
