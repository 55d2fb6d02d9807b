package preflight

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/problem"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/internal/revision"
	"github.com/lateen-dev/lateen/internal/toolchain"
)

// Reviewer finds every problem of an Application or a WorkflowRun. It reads its Sources, and
// neither writes nor calls anything. An error of theirs becomes the Cause of a refusal.
type Reviewer struct {
	Tools   *toolchain.Toolchain
	Sources plan.Sources
	// SystemNamespace holds the Workflows that any WorkflowRun may name; vela-system if empty.
	SystemNamespace string
	ClusterVersion  render.ClusterVersion
	// Revision is what an Application is rendered as; its first if zero.
	Revision v1beta1.Revision
}

// Review is what a Reviewer found.
type Review struct {
	Problems problem.List
	plan.Flow
	// Release and Report are empty for a WorkflowRun. The Report's warnings are among the Problems.
	Release *plan.Release
	Report
	// Opaque is set if a step's template could apply more than the Report shows.
	Opaque bool
}

// Application reviews an Application.
func (r Reviewer) Application(ctx context.Context, app *v1beta1.Application) *Review {
	planned, problems := plan.Inspect(ctx, app, r.Sources)
	problems = append(problems, planned.ResolveAll(ctx, r.Sources)...)
	// What ref-objects copies may be yet to come. Its component is then left unchecked.
	problems = append(problems, slices.DeleteFunc(planned.LoadAllReferences(ctx, r.Sources), func(p *problem.Problem) bool { return plan.IsMissing(p) })...)
	as := cmp.Or(r.Revision, v1beta1.Revision{Name: revision.Name(app.Name, 1), Revision: 1})
	if as.RevisionHash == "" {
		digests, err := planned.Digests()
		if as.RevisionHash = digests.Full; err != nil {
			problems = append(problems, problem.Site{}.Wrap(err))
		}
	}
	return r.review(ctx, planned.As(as, r.ClusterVersion), problems)
}

// Release reviews a plan that has been made and resolved.
func (r Reviewer) Release(ctx context.Context, release *plan.Release) *Review {
	return r.review(ctx, release, nil)
}

func (r Reviewer) review(ctx context.Context, release *plan.Release, planning problem.List) *Review {
	c := &check{tools: r.Tools, release: release}
	flow := r.flowReview(ctx, release.App.Namespace, release.Flow, release.Workflow, release.StepDefinition)
	// The plan has spoken of a step whose type or component is not known.
	unbound := map[string]bool{}
	for _, step := range release.Declared {
		unbound[step.Name] = step.Type == v1alpha1.StepApplyComponent && !step.IsBound()
	}
	checked := slices.DeleteFunc(c.steps(), func(p *problem.Problem) bool { return IsUnknownType(p) || unbound[p.Step] })
	placing := c.place()
	c.renderAll(ctx)
	policies := slices.DeleteFunc(c.renderPolicies(ctx), IsUnknownType)

	review := &Review{Flow: release.Flow, Release: release, Report: c.Report, Opaque: flow.opaque()}
	ofComponents := make([]problem.List, len(c.Components))
	each(len(c.Components), func(i int) { ofComponents[i] = review.component(c, &c.Components[i]) })
	named := r.policies(ctx, release)
	review.Problems = slices.Concat(
		named.displace(planning), checked, flow.problems(checked), named.displace(placing), slices.Concat(ofComponents...),
		named.displace(policies), problem.List(named), review.wiring(flow), review.names(),
	).Distinct()
	return review
}

// WorkflowRun reviews a WorkflowRun.
func (r Reviewer) WorkflowRun(ctx context.Context, owner *v1alpha1.WorkflowRun) *Review {
	run, problems := plan.InspectRun(ctx, owner, r.Sources, cmp.Or(r.SystemNamespace, oam.SystemNamespace))
	checked := slices.DeleteFunc(checkRun(r.Tools, owner, run), IsUnknownType)
	flow := r.flowReview(ctx, owner.Namespace, run.Flow, run.Workflow, run.StepDefinition)
	return &Review{Flow: run.Flow, Problems: slices.Concat(problems, checked, flow.problems(checked)).Distinct(), Opaque: flow.opaque()}
}

// Workflow reviews a Workflow object, as far as that can be done without knowing who runs it.
func (r Reviewer) Workflow(ctx context.Context, workflow *v1alpha1.Workflow) *Review {
	run, problems := plan.InspectWorkflow(ctx, workflow, r.Sources)
	flow := r.flowReview(ctx, workflow.Namespace, run.Flow, run.Workflow, run.StepDefinition)
	flow.alone = true
	return &Review{Flow: run.Flow, Problems: append(problems, flow.problems(nil)...).Distinct()}
}

// IsUnknownType reports whether a problem is that no definition has some name.
func IsUnknownType(p *problem.Problem) bool {
	_, unknown := errors.AsType[*definitions.NotFoundError](p)
	return unknown
}
