package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/preview/previewtest"
)

func TestComponentsAndTraitsAreLimited(t *testing.T) {
	sources := previewtest.New(t).Sources
	for size, want := range map[struct{ components, traits int }]string{
		{2000, 0}: "<nil>",
		{2001, 0}: "the Application has 2001 components; the limit is 2000",
		{1, 100}:  "<nil>",
		{1, 101}:  `component "c0": traits: there are 101; the limit is 100`,
	} {
		var components strings.Builder
		for i := range size.components {
			fmt.Fprintf(&components, "{name: c%d, type: worker, traits: [%s]},", i, strings.Repeat("{type: labels},", size.traits))
		}
		app := previewtest.Application(t, "components: ["+components.String()+"], workflow: {steps: [{name: all, type: deploy}]}")
		_, err := plan.New(t.Context(), app, sources)
		expect(t, err, want)
	}
}
