package plan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"pgregory.net/rapid"

	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/preview/previewtest"
	"github.com/lateen-dev/lateen/internal/seeded"
)

// spellings draws one JSON object, and writes it twice, with other orders of keys and other spaces.
func spellings(t *rapid.T, depth int) (one, other string) {
	var ones, others []string
	for _, key := range rapid.SliceOfNDistinct(rapid.StringMatching(`[a-cA-C.é]{1,2}`), 0, 4, rapid.ID).Draw(t, "keys") {
		one = rapid.SampledFrom([]string{`1`, `1.5`, `9007199254740993`, `"<a>"`, `null`, `true`, `[2,1]`}).Draw(t, "value")
		other = one
		if depth > 0 && rapid.Bool().Draw(t, "nested") {
			if one, other = spellings(t, depth-1); rapid.Bool().Draw(t, "listed") {
				one, other = "["+one+"]", "[ "+other+" ]"
			}
		}
		ones, others = append(ones, fmt.Sprintf("%q:%s", key, one)), append(others, fmt.Sprintf("%q : %s", key, other))
	}
	return "{" + strings.Join(ones, ",") + "}", "{ " + strings.Join(rapid.Permutation(others).Draw(t, "order"), ",\n") + " }"
}

func TestDigestsIgnoreTheOrderOfKeysButNotOfLists(t *testing.T) {
	const spec = `components: [{name: a, type: note, traits: [{type: quiet}]}, {name: b, type: note}],
		workflow: {steps: [{name: go, type: deploy, properties: {policies: [where]}}, {name: hold, type: suspend}]}`
	given := surroundings("1", "go", "prod")
	forward := planned(t, previewtest.New(t, given...).Sources, spec)
	slices.Reverse(given)
	backward := planned(t, previewtest.New(t, given...).Sources, spec)
	with := func(p *plan.Plan, properties string) plan.Digests {
		raw, spec := &runtime.RawExtension{Raw: []byte(properties)}, &p.App.Spec
		spec.Components[0].Properties, spec.Components[0].Traits[0].Properties, spec.Workflow.Steps[1].Properties = raw, raw, raw
		return digestsOf(t, p)
	}
	seeded.Check(t, func(rt *rapid.T) {
		one, other := spellings(rt, 3)
		want := with(forward, one)
		if got := with(backward, other); got != want {
			rt.Fatalf("%s gives %v, and %s gives %v", one, want, other, got)
		}
		if swapped := strings.Replace(one, "[2,1]", "[1,2]", 1); swapped != one {
			if got := with(forward, swapped); got.Spec == want.Spec || got.Full == want.Full || got.Unrevised == want.Unrevised {
				rt.Fatalf("%s and %s share a digest: %v, %v", one, swapped, want, got)
			}
		}
		slices.Reverse(backward.App.Spec.Components)
		defer slices.Reverse(backward.App.Spec.Components)
		if digestsOf(t, backward).Spec == want.Spec {
			rt.Fatal("the order of components, which steps follow, makes no revision")
		}
	})
}
