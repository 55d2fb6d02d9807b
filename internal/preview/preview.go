// Package preview does with no cluster what the controller does before a run: it checks an
// Application or a WorkflowRun, and renders what can be rendered.
package preview

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/outbound"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/internal/revision"
	"github.com/lateen-dev/lateen/internal/toolchain"
	"github.com/lateen-dev/lateen/providers/standard"
)

// Preview knows the built-in definitions, and the objects that it was given.
type Preview struct {
	tools   *toolchain.Toolchain
	sources *sources
}

// New returns a Preview in which the given objects stand for those of a cluster.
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
	return &Preview{tools: tools, sources: sources}, err
}

// Application returns the objects that an Application's first revision renders. A component that
// only a run can render is left out, with a warning.
func (p *Preview) Application(ctx context.Context, app *v1beta1.Application) (objects []*unstructured.Unstructured, warnings []string, err error) {
	return p.render(ctx, app, p.sources, v1beta1.Revision{Name: revision.Name(app.Name, 1), Revision: 1})
}

// Revision is Application for a stored revision, with the definitions that are frozen in it.
func (p *Preview) Revision(ctx context.Context, stored *v1beta1.ApplicationRevision) (objects []*unstructured.Unstructured, warnings []string, err error) {
	as := v1beta1.Revision{Name: stored.Name, Revision: revision.Number(stored.Name), RevisionHash: stored.Labels[oam.LabelAppRevisionHash]}
	return p.render(ctx, &stored.Spec.Application, plan.Frozen(&stored.Spec.Snapshot, p.sources), as)
}

// Check returns what the controller would refuse in an Application or a WorkflowRun.
func (p *Preview) Check(ctx context.Context, owner runtime.Object) error {
	switch owner := owner.(type) {
	case *v1beta1.Application:
		_, _, err := p.Application(ctx, owner)
		return err
	case *v1alpha1.WorkflowRun:
		run, err := plan.NewRun(ctx, owner, p.sources, oam.SystemNamespace)
		if err == nil {
			_, err = preflight.WorkflowRun(p.tools, owner, run)
		}
		return err
	default:
		return fmt.Errorf("%T is neither an Application nor a WorkflowRun", owner)
	}
}

func (p *Preview) render(ctx context.Context, app *v1beta1.Application, from plan.Sources, as v1beta1.Revision) (objects []*unstructured.Unstructured, warnings []string, err error) {
	planned, err := plan.New(ctx, app, from)
	if err != nil {
		return nil, nil, err
	}
	if err := planned.Resolve(ctx, from); err != nil {
		return nil, nil, err
	}
	// What ref-objects copies is usually in the cluster, and not among the files.
	if err := planned.LoadReferences(ctx, from); err != nil && !plan.IsMissing(err) {
		return nil, nil, err
	}
	if as.RevisionHash == "" {
		digests, err := planned.Digests()
		if err != nil {
			return nil, nil, err
		}
		as.RevisionHash = digests.Full
	}
	report, err := preflight.Application(ctx, p.tools, planned.As(as, render.ClusterVersion{}))
	if err != nil {
		return nil, nil, err
	}
	var results []*render.Result
	for _, custom := range report.Policies {
		results = append(results, custom.Result)
	}
	warnings = report.Warnings
	for _, component := range report.Components {
		if component.Result == nil {
			warnings = append(warnings, fmt.Sprintf("left out, since only a run can render it: %v", component.Deferred))
		} else {
			results = append(results, component.Result)
		}
	}
	for _, result := range results {
		for _, object := range result.Objects {
			if !object.IsWorkload() || !result.ManagedWorkload {
				objects = append(objects, object.Unstructured)
			}
		}
	}
	return objects, warnings, nil
}
