package view

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/probe"
)

// A release keeps its probes in a Secret, which is not read. Their limits are found in what a
// sample quotes of its expectation, or else in the step's properties.

// Limit is a bound on a probe's value.
type Limit struct {
	Text  string  `json:"text"`
	Value float64 `json:"value"`
}

var (
	quotedExpectation = regexp.MustCompile("`[^`]+`")
	connective        = regexp.MustCompile(`&&|\|\|`)
	comparison        = regexp.MustCompile(`^(?:value|status) *(?:[<>]=?|==) *(-?[\d.][\d.eE+-]*)$`)
)

// limitsOf finds the numbers with which an expectation compares the plotted value.
func limitsOf(expectation string) (limits []Limit) {
	for _, term := range connective.Split(expectation, -1) {
		if match := comparison.FindStringSubmatch(strings.Trim(term, "` ()")); match != nil {
			if value, err := strconv.ParseFloat(match[1], 64); err == nil {
				limits = append(limits, Limit{match[0], value})
			}
		}
	}
	return limits
}

// WithStatusLimits adds the limits of HTTP probes, whose samples quote nothing when they pass.
func (r Release) WithStatusLimits(outline engine.Outline) Release {
	var declared struct{ Analysis, Preview []probe.Spec }
	i := slices.IndexFunc(outline, func(step engine.OutlineStep) bool { return step.Name == r.Step && step.Properties != nil })
	if i < 0 || json.Unmarshal(outline[i].Properties.Raw, &declared) != nil {
		return r
	}
	limits := map[string][]Limit{}
	for _, specs := range [][]probe.Spec{declared.Preview, declared.Analysis} {
		for position, spec := range specs {
			if name := cmp.Or(spec.Name, fmt.Sprint("probe-", position+1)); spec.HTTP != nil {
				limits[name] = limitsOf(cmp.Or(spec.HTTP.Expect, "status < 300"))
			}
		}
	}
	r.Probes = slices.Clone(r.Probes)
	for i, shown := range r.Probes {
		// A probe of several workloads is named for each.
		if name, _, _ := strings.Cut(shown.Name, "/"); limits[name] != nil {
			r.Probes[i].Limits = limits[name]
		}
	}
	return r
}
