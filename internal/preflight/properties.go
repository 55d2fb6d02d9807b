package preflight

import (
	"errors"
	"slices"

	"cuelang.org/go/cue/ast"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/problem"
	"github.com/lateen-dev/lateen/internal/treepath"
)

// maxWrongProperties bounds the evaluations that one set of properties can cost.
const maxWrongProperties = 20

// TreeOf decodes properties. It returns nil for properties that are no object, which whoever uses them will refuse.
func TreeOf(raw *runtime.RawExtension) (tree map[string]any) {
	if raw == nil {
		return map[string]any{}
	}
	if kjson.Unmarshal(raw.Raw, &tree) != nil {
		return nil
	}
	return tree
}

// anything stands for a value that fits wherever it is put.
func anything() *ast.Ident { return ast.NewIdent("_") }

// unknownProperties returns a mistake for each property that a template neither declares nor reads.
func unknownProperties(template *definitions.Template, properties map[string]any, site problem.Site) (problems problem.List) {
	for _, warning := range template.UnknownProperties(properties) {
		problems = append(problems, site.InProperties(errors.New(warning)).Rated(problem.Mistake))
	}
	return problems
}

// wrongProperties returns every property that does not fit or is missing. A template names one at
// a time, so each is put right in turn. fed lists the paths that inputs will fill.
func wrongProperties(template *definitions.Template, properties map[string]any, fed []treepath.Path) (faults []*definitions.ParameterError) {
	given := properties
	watched, err := template.Watch("the properties of a template", func() any { return given })
	if err != nil {
		return nil // the first fault is known without this
	}
	defer watched.End()
	for range maxWrongProperties {
		fault, ok := errors.AsType[*definitions.ParameterError](template.CheckParameter(template.Fill(properties, nil), properties))
		if !ok {
			break
		}
		path, given := treepath.Locate(properties, fault.Path)
		if !given {
			path, _ = treepath.Parse(fault.Path)
		}
		mended, err := path.Set(properties, anything())
		if slices.ContainsFunc(faults, func(earlier *definitions.ParameterError) bool { return earlier.Path == fault.Path }) {
			mended = path.Without(properties) // no value is allowed there
		} else if !fault.Missing || !slices.ContainsFunc(fed, path.Overlaps) {
			faults = append(faults, fault)
		}
		if properties, ok = mended.(map[string]any); !ok || err != nil {
			break
		}
	}
	return faults
}

// checkKey returns the problem of an input whose parameterKey, here path, leads nowhere that the
// template knows. site is that field.
func checkKey(template *definitions.Template, properties map[string]any, path treepath.Path, site problem.Site) problem.List {
	placed, _ := path.Set(properties, "") // if it cannot be placed, an earlier input may make room
	with, _ := placed.(map[string]any)
	known := template.UnknownProperties(properties)
	for _, warning := range template.UnknownProperties(with) {
		if !slices.Contains(known, warning) {
			return problem.List{site.Wrap(errors.New("parameterKey: " + warning)).Rated(problem.Mistake)}
		}
	}
	return nil
}

// keysOf returns the paths that inputs fill.
func keysOf(inputs []v1alpha1.Input) (paths []treepath.Path) {
	for _, input := range inputs {
		if path, err := treepath.Parse(input.ParameterKey); err == nil && input.ParameterKey != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// placed holds the problems that say the most about their places.
type placed problem.List

// displace returns others, less the lesser problems in a place that p speaks of.
func (p placed) displace(others problem.List) problem.List {
	taken := map[problem.Place]bool{}
	for _, found := range p {
		taken[found.Place] = true
	}
	return slices.DeleteFunc(others, func(other *problem.Problem) bool { return other.Severity != problem.Refusal && taken[other.Place] })
}
