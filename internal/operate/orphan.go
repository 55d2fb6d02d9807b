package operate

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

// Orphan marks an Application that was just read, so that deleting it leaves its objects behind.
func Orphan(ctx context.Context, c client.Client, app *v1beta1.Application) error {
	return untilStored(ctx, c, app, func() error {
		before := app.DeepCopy()
		if !controllerutil.AddFinalizer(app, oam.FinalizerOrphan) {
			return nil
		}
		if app.DeletionTimestamp != nil {
			return errors.New("it is already being deleted, with its objects")
		}
		return c.Patch(ctx, app, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	})
}
