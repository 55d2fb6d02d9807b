package providers

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	cueerrors "cuelang.org/go/cue/errors"
	corev1 "k8s.io/api/core/v1"

	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/providers/internal/flow"
)

// parameterField holds what a template is given, which no call changes.
const parameterField = "parameter"

// Program is a template that has been prepared for a Set. It is safe for concurrent use.
type Program struct {
	set  Set
	plan *flow.Plan
}

// Prepare studies a template's syntax, so that running it evaluates it no more often than needed.
func (s Set) Prepare(file *ast.File) *Program {
	return &Program{set: s, plan: flow.NewPlan(flow.NewGraph(file), s.graph)}
}

// Resolve makes the calls of a component or trait, and returns value with their results. value
// is file with its parameter and context filled in.
func (s Set) Resolve(ctx context.Context, value cue.Value, file *ast.File) (cue.Value, error) {
	evaluation := s.Prepare(file).Start(value)
	err := evaluation.dispatch(ctx, nil)
	return evaluation.Value(), err
}

// Conflict returns an error in value that no result of a call can take away. unknown names the
// places, such as {"parameter", "url"}, that are yet to be filled in.
func (p *Program) Conflict(value cue.Value, unknown ...[]string) error {
	// To CUE such a name is merely incomplete, so the step would succeed without its call.
	if undefined := p.plan.Undefined; len(undefined) > 0 {
		return fmt.Errorf("package %q has no %s", undefined[0].Package, undefined[0].Field)
	}
	problems := value.Validate()
	if problems == nil {
		return nil
	}
	unsettled := p.unsettled(unknown)
	var lasting cueerrors.Error
	for _, problem := range cueerrors.Errors(problems) {
		at := errorPath(problem)
		isGiven := at.Top() == parameterField && !slices.ContainsFunc(unknown, func(path []string) bool { return at.Overlaps(path) })
		if isGiven || !slices.ContainsFunc(unsettled, at.Overlaps) {
			lasting = cueerrors.Append(lasting, problem)
		}
	}
	if lasting == nil {
		return nil
	}
	return cuevalue.Explain(lasting)
}

// Refusal returns an error for the first call in value that has no function, or is refused. The
// arguments of one that reads something unknown are not judged, as it would pass for left out.
func (p *Program) Refusal(value cue.Value, unknown ...[]string) error {
	for _, call := range p.Start(value).find() {
		if function, err := p.set.function(call.provider, call.function); err != nil {
			return &CallError{Path: call.name, Err: err}
		} else if function.Check != nil && !slices.ContainsFunc(p.plan.Fed(pathsOf(unknown)), call.path.Overlaps) {
			if err := function.Check(Call{Path: call.name, Args: call.args(function)}); err != nil {
				return err
			}
		}
	}
	return nil
}

// Foresee returns the objects that the calls in value are likely to apply to the local cluster.
func (p *Program) Foresee(value cue.Value) (objects []corev1.ObjectReference) {
	for _, call := range p.Start(value).find() {
		if function, err := p.set.function(call.provider, call.function); err == nil && function.Foresee != nil {
			objects = append(objects, function.Foresee(Call{Path: call.name, Args: call.args(function)})...)
		}
	}
	return objects
}

// Needs reports whether some call in value is certain to be made, and cannot be without the field
// at missing. unknown is as for Conflict.
func (p *Program) Needs(value cue.Value, missing []string, unknown ...[]string) bool {
	unsettled := p.unsettled(unknown)
	fed := p.plan.Fed([]flow.Path{missing})
	for _, call := range p.Start(value).find() {
		function, err := p.set.function(call.provider, call.function)
		if err != nil || function.Condition != "" {
			continue
		}
		for _, problem := range cueerrors.Errors(call.args(function).Validate(cue.Concrete(true))) {
			if at := errorPath(problem); slices.ContainsFunc(fed, at.Overlaps) && !slices.ContainsFunc(unsettled, at.Overlaps) {
				return true
			}
		}
	}
	return false
}

// Dependence says how the call at reader depends on the results of another, at the given paths:
// whether it reads them, and whether it exists only once they are known. A path has "" for a
// list index or a computed label.
func (p *Program) Dependence(reader []string, results ...[]string) (reads, guarded bool) {
	pathOf := func(labels []string) (path flow.Path) {
		for _, label := range labels {
			path = append(path, cmp.Or(label, flow.Any))
		}
		return path
	}
	sources := make([]flow.Path, len(results))
	for i, result := range results {
		sources[i] = pathOf(result)
	}
	return p.plan.Dependence(pathOf(reader), sources)
}

// unsettled lists the places that depend on a call or on something unknown.
func (p *Program) unsettled(unknown [][]string) []flow.Path {
	paths := pathsOf(unknown)
	return append(p.plan.Fed(slices.Concat(p.plan.Holders(), paths)), paths...)
}

func pathsOf(places [][]string) (paths []flow.Path) {
	for _, place := range places {
		paths = append(paths, place)
	}
	return paths
}

func errorPath(err cueerrors.Error) (path flow.Path) {
	for _, label := range err.Path() {
		switch selectors := cue.ParsePath(label).Selectors(); {
		case len(selectors) == 1 && selectors[0].LabelType() == cue.StringLabel:
			label = selectors[0].Unquoted()
		case label != "" && label[0] >= '0' && label[0] <= '9':
			label = flow.Any
		}
		path = append(path, label)
	}
	return path
}
