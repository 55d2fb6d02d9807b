package diff

import (
	"context"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/manifest"
)

// maxRequirement is the most bytes that a label's values may take of a URL, which proxies bound.
const maxRequirement = 3000

// mirrorTrackers starts one mirror for all the Applications among owners. Each rehearsal would
// otherwise start its own, for which the API server goes through every tracker in the cluster.
func (c *comparison) mirrorTrackers(ctx context.Context, owners []manifest.Document) {
	names, namespaces := sets.New[string](), sets.New[string]()
	for _, owner := range owners {
		if app, ok := owner.Object.(*v1beta1.Application); ok {
			names.Insert(app.Name)
			namespaces.Insert(app.Namespace)
		}
	}
	if len(names) == 0 {
		return
	}
	selector := labels.NewSelector()
	for label, values := range map[string]sets.Set[string]{oam.LabelAppName: names, oam.LabelAppNamespace: namespaces} {
		// Without a requirement, the mirror only holds more than is needed.
		if among, err := labels.NewRequirement(label, selection.In, sets.List(values)); err == nil && len(among.String()) <= maxRequirement {
			selector = selector.Add(*among)
		}
	}
	c.mirrored.Mirror(ctx, clusters.MirrorOptions{Kind: v1beta1.GroupVersion.WithKind("ResourceTracker"), Labels: selector, OwnerOf: apply.OwnerOf})
}
