// Package preview does for the CLI what the controller does before a run, with files in place of
// a cluster's definitions, Workflows and Policies.
package preview

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/outbound"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/problem"
	"github.com/lateen-dev/lateen/internal/revision"
	"github.com/lateen-dev/lateen/internal/toolchain"
	"github.com/lateen-dev/lateen/providers/external"
	"github.com/lateen-dev/lateen/providers/standard"
)

// Preview is a Reviewer that knows the built-in definitions, and the objects that it was given.
type Preview struct {
	preflight.Reviewer
	given *sources
}

// New returns a Preview that has been given some objects, as by Add.
func New(given ...runtime.Object) (*Preview, error) {
	tools, err := toolchain.New(nil)
	if err != nil {
		return nil, err
	}
	sources := newSources()
	p := &Preview{Reviewer: preflight.Reviewer{Tools: tools, Sources: sources}, given: sources}
	return p, p.Add(given...)
}

// Add lets objects stand for those of a cluster. Of two with one name the later counts. No review
// may be under way.
func (p *Preview) Add(objects ...runtime.Object) error {
	for _, object := range objects {
		if err := p.given.add(object); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(objects, isPackage) {
		return nil
	}
	// Steps are only checked here, so the network that their Packages are promised is never used.
	packages, err := p.Tools.SetPackages(p.given.packages, outbound.New(outbound.Options{}))
	p.Tools.Compiler.SetExternal(standard.PackagesOf(packages))
	return err
}

func isPackage(object runtime.Object) bool {
	_, ok := object.(*cuev1alpha1.Package)
	return ok
}

// Admit returns the error that Add would give for one object.
func Admit(object runtime.Object) (err error) {
	if resource, ok := object.(*cuev1alpha1.Package); ok {
		_, err = external.New(resource, nil)
	} else if manifest.IsDefinition(object) {
		_, err = definitions.FromObject(object)
	}
	return err
}

// Steps returns the workflow of an Application, a WorkflowRun or a Workflow, and the problems of its
// shape, which needs no definition. It returns nil for anything else.
func (p *Preview) Steps(ctx context.Context, object runtime.Object) (*engine.Workflow, problem.List) {
	var run *plan.Run
	var problems problem.List
	switch object := object.(type) {
	case *v1beta1.Application:
		planned, problems := plan.Inspect(ctx, object, p.Sources)
		return planned.Workflow, problems
	case *v1alpha1.WorkflowRun:
		run, problems = plan.InspectRun(ctx, object, p.Sources, oam.SystemNamespace)
	case *v1alpha1.Workflow:
		run, problems = plan.InspectWorkflow(ctx, object, p.Sources)
	default:
		return nil, nil
	}
	return run.Workflow, slices.DeleteFunc(problems, preflight.IsUnknownType)
}

// Review reviews an Application, a WorkflowRun or a Workflow. It finds nothing in anything else.
func (p *Preview) Review(ctx context.Context, object runtime.Object) *preflight.Review {
	switch object := object.(type) {
	case *v1beta1.Application:
		return p.Application(ctx, object)
	case *v1alpha1.WorkflowRun:
		return p.WorkflowRun(ctx, object)
	case *v1alpha1.Workflow:
		return p.Workflow(ctx, object)
	default:
		return &preflight.Review{}
	}
}

// Revision returns the objects of a stored revision, rendered with the definitions that are frozen
// in it. A component that only a run can render is left out, with a warning.
func (p *Preview) Revision(ctx context.Context, stored *v1beta1.ApplicationRevision) (objects []*unstructured.Unstructured, warnings []string, err error) {
	reviewer := p.Reviewer
	reviewer.Sources = plan.Frozen(&stored.Spec.Snapshot, p.Sources)
	reviewer.Revision = v1beta1.Revision{Name: stored.Name, Revision: revision.Number(stored.Name), RevisionHash: stored.Labels[oam.LabelAppRevisionHash]}
	review := reviewer.Application(ctx, &stored.Spec.Application)
	if err := review.Problems.Err(); err != nil {
		return nil, nil, err
	}
	return review.Objects(), review.Problems.Of(problem.Mistake, problem.Warning, problem.Unchecked).Strings(), nil
}
