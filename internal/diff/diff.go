// Package diff works out what applying files would do to a live cluster, by server-side dry runs.
package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/preview"
	"github.com/lateen-dev/lateen/internal/problem"
	"github.com/lateen-dev/lateen/internal/revision"
	"github.com/lateen-dev/lateen/internal/shard"
)

// parallelism bounds the documents, or the lists, that are waited for at once.
const parallelism = 8

// Result is what would come of one document.
type Result struct {
	Document manifest.Document
	// Outcomes start with the document's own. An Application's objects follow, unless a problem refuses it.
	Outcomes []apply.Outcome
	Problems problem.List
}

// comparison is what the documents share, so that nothing is listed or watched for each.
type comparison struct {
	cluster   client.Client
	mirrored  *clusters.Client
	previewer *preview.Preview
	revisions *revision.Store
}

// Compare returns a Result for each document of a batch, and writes nothing. If some cannot be
// compared, the error is that of the first.
func Compare(ctx context.Context, cluster client.Client, config *rest.Config, batch deploy.Batch) ([]Result, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	c, err := newComparison(ctx, cluster, config, batch)
	if err != nil {
		return nil, err
	}
	documents := slices.Concat(batch.Support, batch.Owners)
	results, errs := make([]Result, len(documents)), make([]error, len(documents))
	var group errgroup.Group
	group.SetLimit(parallelism)
	for i, document := range documents {
		group.Go(func() error {
			results[i], errs[i] = c.document(ctx, document)
			return nil
		})
	}
	_ = group.Wait() // none fails
	return results, cmp.Or(errs...)
}

func newComparison(ctx context.Context, cluster client.Client, config *rest.Config, batch deploy.Batch) (*comparison, error) {
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	c := &comparison{cluster: cluster}
	if c.mirrored, err = clusters.NewClient(config, httpClient, cluster.RESTMapper()); err != nil {
		return nil, err
	}
	c.mirrorTrackers(ctx, batch.Owners)
	// The store's watch of every namespace only serves to reuse an old revision's name.
	unwatched, stop := context.WithCancel(ctx)
	stop()
	uncounted := prometheus.NewCounterVec(prometheus.CounterOpts{Name: "revisions"}, []string{"action"})
	c.revisions = revision.NewStore(unwatched, c.mirrored, shard.Shard{}, uncounted, func(types.NamespacedName, bool) {})
	c.previewer, err = c.newPreviewer(ctx, batch)
	return c, err
}

func (c *comparison) document(ctx context.Context, document manifest.Document) (Result, error) {
	own, err := c.itself(ctx, document)
	if err != nil {
		return Result{Document: document}, err
	}
	result := Result{Document: document, Outcomes: []apply.Outcome{own}}
	if app, ok := document.Object.(*v1beta1.Application); ok {
		var objects []apply.Outcome
		objects, result.Problems, err = c.application(ctx, app, own)
		result.Outcomes = append(result.Outcomes, objects...)
	} else if deploy.IsOwner(document.Object) {
		result.Problems = c.previewer.Review(ctx, document.Object).Problems
	}
	return result, err
}

// itself returns what applying a document would do to that very object.
func (c *comparison) itself(ctx context.Context, document manifest.Document) (apply.Outcome, error) {
	before, after := document.Content.DeepCopy(), document.Content.DeepCopy()
	outcome := apply.Outcome{Action: apply.Create, After: after}
	namespaced, err := c.cluster.IsObjectNamespaced(after)
	if err == nil && !namespaced {
		after.SetNamespace("")
	}
	outcome.Ref = clusters.RefOf(after)
	if err == nil {
		if err = c.cluster.Get(ctx, client.ObjectKeyFromObject(after), before); err == nil {
			outcome.Action, outcome.Before = apply.Change, before
		}
	}
	if client.IgnoreNotFound(err) == nil {
		err = c.cluster.Apply(ctx, client.ApplyConfigurationFromUnstructured(after), client.FieldOwner(deploy.FieldManager), client.ForceOwnership, client.DryRunAll)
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
