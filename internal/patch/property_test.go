package patch_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"
	"pgregory.net/rapid"

	"github.com/lateen-dev/lateen/internal/patch"
	"github.com/lateen-dev/lateen/internal/seeded"
)

// objects draws trees without lists, from so few keys and values that two often meet.
func objects(depth int) *rapid.Generator[map[string]any] {
	values := rapid.SampledFrom([]any{int64(1), int64(1), "a", true})
	if depth > 0 {
		values = rapid.OneOf(values, objects(depth-1).AsAny())
	}
	return rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "c", "_d", "#e", "f.g"}), values, 0, 3)
}

func asJSON(tree any) string {
	text, _ := json.Marshal(tree)
	return string(text)
}

// patched applies the field x of each source to a tree.
func patched(base any, sources ...string) (any, error) {
	document := patch.FromTree(base)
	for _, source := range sources {
		if err := document.Apply(cuecontext.New().CompileString(source).LookupPath(cue.ParsePath("x"))); err != nil {
			return nil, err
		}
	}
	return document.Tree()
}

func TestWithoutDirectivesAMergeIsUnification(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		base, change := objects(2).Draw(t, "base"), objects(2).Draw(t, "patch")
		unified, conflict := cuecontext.New().CompileString(asJSON(base) + " & " + asJSON(change)).MarshalJSON()
		var want any
		_ = json.Unmarshal(unified, &want) // it stays nil after a conflict
		once := []string{"x: " + asJSON(change)}
		for _, sources := range [][]string{once, slices.Repeat(once, 2)} {
			if got, err := patched(base, sources...); (err == nil) != (conflict == nil) || asJSON(got) != asJSON(want) {
				t.Fatalf("applied %d times: got %v, %v, want %v, %v", len(sources), got, err, want, conflict)
			}
		}
	})
}

func TestRetainKeysReplacesItsFieldAndNoOther(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		base, value := objects(2).Draw(t, "base"), objects(1).Draw(t, "value")
		want := maps.Clone(base)
		want["a"] = value
		if got, err := patched(base, "x: {\n// +patchStrategy=retainKeys\na: "+asJSON(value)+"\n}"); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, %v, want %v", got, err, want)
		}
	})
}

func TestAKeyedListKeepsItsOrderAndAppendsTheRest(t *testing.T) {
	names := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b", "c", "d", "e"}), 1, 5, rapid.ID)
	seeded.Check(t, func(t *rapid.T) {
		old, patching := names.Draw(t, "base"), names.Draw(t, "patch")
		var base, change, want []any
		for _, name := range old {
			base, want = append(base, map[string]any{"name": name, "old": true}), append(want, map[string]any{"name": name, "old": true})
		}
		for _, name := range patching {
			item := map[string]any{"name": name, "new": true}
			if change = append(change, item); slices.Contains(old, name) {
				want[slices.Index(old, name)].(map[string]any)["new"] = true
			} else {
				want = append(want, item)
			}
		}
		source := "x: {\n// +patchKey=name\nitems: " + asJSON(change) + "\n}"
		got, err := patched(map[string]any{"items": base}, slices.Repeat([]string{source}, rapid.IntRange(1, 2).Draw(t, "times"))...)
		if !reflect.DeepEqual(got, map[string]any{"items": want}) {
			t.Fatalf("got %v, %v, want %v", got, err, want)
		}
	})
}

// No comment and no data may make a patch panic, or change the tree that it was given.
func FuzzDirectives(f *testing.F) {
	const list = `[{"name": "a", "v": 1}, {"name": "b"}]`
	f.Add("", "+patchKey=name", list, `[{"name": "b", "v": 2}]`)
	f.Add("", "+patchKey=name,v.w", list, `[{"v": {"w": 1}}, 3, null]`)
	f.Add("+patchKey=name", " +patchStrategy = replace", list, `[]`)
	f.Add("+patchStrategy=jsonMergePatch", "+patchStrategy=retainKeys", `{"a": 1}`, `{"a": null}`)
	f.Add("+patchStrategy=jsonPatch", "=", list, `[{"op": "copy", "from": "/operations/0", "path": "/operations/-"}]`)
	f.Fuzz(func(t *testing.T, outer, inner, baseText, patchText string) {
		var base, change any
		if json.Unmarshal([]byte(baseText), &base) != nil || json.Unmarshal([]byte(patchText), &change) != nil || strings.Contains(outer+inner, "\n") {
			return
		}
		before := asJSON(base)
		got, err := patched(map[string]any{"operations": base}, fmt.Sprintf("// %s\nx: {\n// %s\noperations: %s\n}", outer, inner, asJSON(change)))
		if asJSON(base) != before || err == nil && asJSON(got) == "" {
			t.Fatalf("the base was %s and is %s; the result is %v", before, asJSON(base), got)
		}
	})
}
