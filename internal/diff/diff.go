// Package diff works out what applying files would do to a live cluster, by server-side dry runs.
package diff

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/problem"
	"github.com/lateen-dev/lateen/internal/revision"
	"github.com/lateen-dev/lateen/internal/shard"
)

// Cluster is the cluster to compare with. Nothing is written to it.
type Cluster struct {
	client.Client
	Config *rest.Config
}

// Document returns what applying a document would do to that object itself.
func (c Cluster) Document(ctx context.Context, document manifest.Document) (apply.Outcome, error) {
	before, after := document.Content.DeepCopy(), document.Content.DeepCopy()
	outcome := apply.Outcome{Action: apply.Create, After: after}
	namespaced, err := c.IsObjectNamespaced(after)
	if err == nil && !namespaced {
		after.SetNamespace("")
	}
	outcome.Ref = clusters.RefOf(after)
	if err == nil {
		if err = c.Get(ctx, client.ObjectKeyFromObject(after), before); err == nil {
			outcome.Action, outcome.Before = apply.Change, before
		}
	}
	if client.IgnoreNotFound(err) == nil {
		err = c.Apply(ctx, client.ApplyConfigurationFromUnstructured(after), client.FieldOwner(deploy.FieldManager), client.ForceOwnership, client.DryRunAll)
	}
	switch {
	case err == nil && deploy.IsOwner(document.Object): // `up` also drops what others have added
		after.Object["spec"] = document.Content.Object["spec"]
	case err != nil && (meta.IsNoMatchError(err) || client.IgnoreNotFound(err) == nil):
		outcome.Why, err = "unchecked, since its Namespace or CustomResourceDefinition does not exist yet", nil
	case err != nil:
		err = fmt.Errorf("%s: %s: %w", document.Origin, outcome.Ref, err)
	}
	return outcome, err
}

// Application returns what a run of an Application would do to its objects, and its problems.
// With a refusal among them there are no outcomes.
func (c Cluster) Application(ctx context.Context, reviewer preflight.Reviewer, written *v1beta1.Application, applied apply.Outcome) ([]apply.Outcome, problem.List, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	own, err := c.newClient()
	if err != nil {
		return nil, nil, err
	}
	app := written.DeepCopy()
	if applied.Before != nil { // it has the status, and the labels and annotations of others
		if app, err = asApplication(applied.After); err != nil {
			return nil, nil, err
		}
	}
	choice, err := choose(ctx, own, app, reviewer)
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
	if err := run.render(ctx, c.Client, app); err != nil {
		return nil, nil, err
	}
	var warnings warningLog
	rehearsal, err := apply.Rehearse(ctx, own, apply.Owner{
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

func (c Cluster) newClient() (*clusters.Client, error) {
	httpClient, err := rest.HTTPClientFor(c.Config)
	if err != nil {
		return nil, err
	}
	return clusters.NewClient(c.Config, httpClient, c.RESTMapper())
}

// choose picks the revision as the controller will, so that a pinned Application, or one whose
// definitions alone have changed, stays as it is.
func choose(ctx context.Context, own *clusters.Client, app *v1beta1.Application, reviewer preflight.Reviewer) (*revision.Choice, error) {
	// The store's watch of every namespace only serves to reuse an old revision's name.
	unwatched, stop := context.WithCancel(ctx)
	stop()
	actions := prometheus.NewCounterVec(prometheus.CounterOpts{Name: "revisions"}, []string{"action"})
	choice, err := revision.NewStore(unwatched, own, shard.Shard{}, actions, func(types.NamespacedName, bool) {}).Choose(ctx, app, false, reviewer.Sources)
	if err != nil {
		return nil, err
	}
	return choice, choice.LoadReferences(ctx)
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
