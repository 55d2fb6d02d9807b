package diff

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/problem"
)

// application returns what a run of an Application would do to its objects, and its problems.
// With a refusal among them there are no outcomes.
func (c *comparison) application(ctx context.Context, written *v1beta1.Application, applied apply.Outcome) (_ []apply.Outcome, _ problem.List, err error) {
	app, reviewer := written.DeepCopy(), c.previewer.Reviewer
	if applied.Before != nil { // it has the status, and the labels and annotations of others
		if app, err = asApplication(applied.After); err != nil {
			return nil, nil, err
		}
	}
	// Chosen as by the controller, a pinned Application, or one whose definitions alone have changed, stays as it is.
	choice, err := c.revisions.Choose(ctx, app, false, reviewer.Sources)
	if err == nil {
		err = choice.LoadReferences(ctx)
	}
	if err != nil {
		problems := reviewer.Application(ctx, app).Problems
		if problems.Err() != nil {
			err = nil
		}
		return nil, problems, err
	}
	review := reviewer.Release(ctx, choice.Plan.As(choice.Revision, reviewer.ClusterVersion))
	if review.Problems.Err() != nil {
		return nil, review.Problems, nil
	}
	run := newForecast(review, reviewer.Tools)
	if err := run.render(ctx, c.cluster, app); err != nil {
		return nil, nil, err
	}
	var warnings warningLog
	rehearsal, err := apply.Rehearse(ctx, c.mirrored, apply.Owner{
		NamespacedName: client.ObjectKeyFromObject(app), UID: app.UID, Generation: app.Generation, Policies: choice.Plan.Resources,
		RunKey: choice.RunKey(), Revision: choice.Revision.Name, PublishVersion: choice.Plan.PublishVersion(), Warn: warnings.add,
	})
	if err != nil {
		return nil, nil, err
	}
	outcomes, applyErr := rehearsal.Apply(ctx, run.objects)
	removed, collectErr := rehearsal.Collect(ctx, run.mayApply)
	return append(outcomes, removed...), slices.Concat(run.problems, warnings.problems), errors.Join(applyErr, collectErr)
}

func asApplication(object *unstructured.Unstructured) (*v1beta1.Application, error) {
	text, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	app := &v1beta1.Application{}
	return app, json.Unmarshal(text, app)
}

// warningLog collects the warnings of concurrent dry runs.
type warningLog struct {
	mu       sync.Mutex
	problems problem.List
}

func (w *warningLog) add(message string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.problems = append(w.problems, problem.Site{}.Wrap(errors.New(message)).Rated(problem.Warning))
}
