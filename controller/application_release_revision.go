package controller

import (
	"cmp"
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/revision"
	"github.com/lateen-dev/lateen/providers"
	rolloutprovider "github.com/lateen-dev/lateen/providers/rollout"
)

// planEarlier plans a stored revision with its own definitions, for a rollback step of the current one.
func (a *application) planEarlier(ctx context.Context, current *plan.Release, name string) (*plan.Release, error) {
	stored, err := a.findEarlier(ctx, current, name)
	if err != nil {
		return nil, err
	}
	// Its author may have fewer rights than those that this run acts with.
	if stored.Annotations[identity.Annotation] != "" {
		return nil, providers.Permanent(fmt.Errorf("to: a user has edited the revision %s, so no step may apply it", stored.Name))
	}
	if err := a.awaitCredit(ctx, stored); err != nil {
		return nil, err
	}
	app, sources := stored.Spec.Application.DeepCopy(), plan.Frozen(&stored.Spec.Snapshot, a.sources)
	app.Name, app.Namespace, app.UID = current.App.Name, current.App.Namespace, current.App.UID
	earlier, err := plan.New(ctx, app, sources)
	if err == nil {
		err = earlier.Resolve(ctx, sources)
	}
	if err == nil {
		err = earlier.LoadReferences(ctx, sources)
	}
	if err != nil {
		return nil, fmt.Errorf("revision %s: %w", stored.Name, err)
	}
	return earlier.As(v1beta1.Revision{Name: stored.Name, Revision: revision.Number(stored.Name), RevisionHash: stored.Labels[oam.LabelAppRevisionHash]}, a.clusterVersion), nil
}

func (c *core) findEarlier(ctx context.Context, current *plan.Release, name string) (found *v1beta1.ApplicationRevision, err error) {
	objects, err := c.client.List(identity.Without(ctx), clusters.Query{
		Kind: v1beta1.GroupVersion.WithKind("ApplicationRevision"), Namespace: current.App.Namespace, Labels: labels.Set{oam.LabelAppName: current.App.Name}.String(),
	})
	if err != nil {
		return nil, err
	}
	var foundEnd time.Time
	for _, object := range objects {
		if owner := metav1.GetControllerOfNoCopy(object); owner != nil && owner.UID != current.App.UID {
			continue
		}
		candidate := &v1beta1.ApplicationRevision{}
		if err := object.Decode(candidate); err != nil || candidate.Name == name {
			return candidate, err
		}
		// A revision that is used again keeps its low number, which only breaks ties.
		end := cmp.Or(candidate.Status.Workflow, &v1beta1.WorkflowStatus{}).EndTime.Time
		later := found == nil || cmp.Or(end.Compare(foundEnd), cmp.Compare(revision.Number(candidate.Name), revision.Number(found.Name))) > 0
		if name == rolloutprovider.LastSucceeded && candidate.Status.Succeeded && candidate.Name != current.Revision.Name && later {
			found, foundEnd = candidate, end
		}
	}
	switch {
	case found != nil:
		return found, nil
	case name == rolloutprovider.LastSucceeded:
		return nil, providers.Permanent(fmt.Errorf("to: no other revision of %s has succeeded", current.App.Name))
	}
	return nil, providers.Permanent(fmt.Errorf("to: %s has no revision %q", current.App.Name, name))
}
