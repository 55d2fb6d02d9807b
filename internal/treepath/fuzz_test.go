package treepath_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/internal/treepath"
)

// A path reads back from its own text, finds what it has set, and leaves the given tree alone.
func FuzzPath(f *testing.F) {
	for _, seed := range []string{"a.b", "env[0].value", `labels["a.b/c"]`, "env[name=x].value", "env[99999]", "my-key.#x._y", "a..b", "[A=0]", `"`, ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tree := map[string]any{"a": map[string]any{"b": "old"}, "env": []any{map[string]any{"name": "x", "value": "old"}}}
		before := fmt.Sprint(tree)
		if located, whole := treepath.Locate(tree, text); whole {
			if _, found := located.Get(tree); !found {
				t.Fatalf("located %s, which is not there", located)
			}
		}
		path, err := treepath.Parse(text)
		if err != nil {
			return
		}
		// CUE prints an empty key, and an index with nothing before it, in a way that it cannot read.
		printed := path.String()
		again, err := treepath.Parse(printed)
		if !strings.Contains(printed, `""`) && !strings.HasPrefix(printed, "[") && (err != nil || again.String() != printed) {
			t.Fatalf("%s reads back as %s, %v", path, again, err)
		}
		if changed, err := path.Set(tree, "new"); err == nil {
			if got, _ := path.Get(changed); got != "new" {
				t.Fatalf("got %v from %v", got, changed)
			}
		}
		if path.Without(tree); fmt.Sprint(tree) != before {
			t.Fatalf("the tree has become %v", tree)
		}
	})
}
