package operate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

// Objects returns what an Application's current run has applied, and what is kept across runs.
// The status says which objects those are, since a tracker also lists ones that are yet to come.
func Objects(ctx context.Context, c client.Reader, app *v1beta1.Application) ([]v1beta1.ManagedResource, error) {
	var trackers v1beta1.ResourceTrackerList
	if err := c.List(ctx, &trackers, client.MatchingLabels{oam.LabelAppName: app.Name, oam.LabelAppNamespace: app.Namespace}); err != nil {
		return nil, fmt.Errorf("list resource trackers: %w", err)
	}
	slices.SortFunc(trackers.Items, func(a, b v1beta1.ResourceTracker) int {
		return cmp.Compare(a.Spec.ApplicationGeneration, b.Spec.ApplicationGeneration)
	})
	applied := slices.Clone(app.Status.AppliedResources)
	tracked := map[identity]v1beta1.ManagedResource{}
	for _, tracker := range trackers.Items {
		for _, object := range tracker.Spec.ManagedResources {
			tracked[identify(object.AppliedResource)] = object
			if tracker.Spec.Type == v1beta1.TrackerRoot && !object.Deleted && object.Creator != v1beta1.CreatorRelease {
				applied = append(applied, object.AppliedResource)
			}
		}
	}
	var objects []v1beta1.ManagedResource
	listed := map[identity]bool{}
	for _, reference := range applied {
		if id := identify(reference); !listed[id] {
			object := tracked[id]
			object.AppliedResource, listed[id] = reference, true
			objects = append(objects, object)
		}
	}
	return objects, nil
}

type identity struct {
	kind                     schema.GroupKind
	cluster, namespace, name string
}

func identify(object v1beta1.AppliedResource) identity {
	return identity{object.GroupVersionKind().GroupKind(), cmp.Or(object.Cluster, oam.LocalCluster), object.Namespace, object.Name}
}
