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
type Preview struct{ preflight.Reviewer }

// New returns a Preview in which the given objects stand for those of a cluster. Of two with one
// name the later counts.
func New(given []runtime.Object) (*Preview, error) {
	tools, err := toolchain.New(nil)
	if err != nil {
		return nil, err
	}
	sources, err := newSources(given)
	if err != nil {
		return nil, err
	}
	// Steps are only checked here, so the network that their Packages are promised is never used.
	packages, err := tools.SetPackages(sources.packages, outbound.New(outbound.Options{}))
	tools.Compiler.SetExternal(standard.PackagesOf(packages))
	return &Preview{preflight.Reviewer{Tools: tools, Sources: sources}}, err
}

// Admit returns the error that New would give for one object.
func Admit(object runtime.Object) (err error) {
	if resource, isPackage := object.(*cuev1alpha1.Package); isPackage {
		_, err = external.New(resource, nil)
	} else if isDefinition(object) {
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
