package operate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/revision"
)

// Revisions returns an Application's revisions, by number.
func Revisions(ctx context.Context, c client.Reader, app *v1beta1.Application) ([]v1beta1.ApplicationRevision, error) {
	var list v1beta1.ApplicationRevisionList
	if err := c.List(ctx, &list, RevisionsQuery(client.ObjectKeyFromObject(app))...); err != nil {
		return nil, fmt.Errorf("list revisions: %w", err)
	}
	return OwnRevisions(app, list.Items), nil
}

// RevisionsQuery selects the revisions of the Applications that have had a name.
func RevisionsQuery(app client.ObjectKey) []client.ListOption {
	return []client.ListOption{client.InNamespace(app.Namespace), client.MatchingLabels{oam.LabelAppName: app.Name}}
}

// OwnRevisions sorts what RevisionsQuery found by number, and drops what an earlier Application has left behind.
func OwnRevisions(app *v1beta1.Application, found []v1beta1.ApplicationRevision) []v1beta1.ApplicationRevision {
	revisions := slices.DeleteFunc(found, func(stored v1beta1.ApplicationRevision) bool {
		owner := metav1.GetControllerOf(&stored)
		return owner != nil && owner.UID != app.UID
	})
	slices.SortFunc(revisions, func(a, b v1beta1.ApplicationRevision) int {
		return cmp.Compare(revision.Number(a.Name), revision.Number(b.Name))
	})
	return revisions
}
