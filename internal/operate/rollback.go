package operate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/revision"
)

// Rollback gives an Application that was just read the spec of the revision that succeeded
// last, other than the one it has now, and returns that revision's name. The controller takes
// it as any other change of spec: it runs the workflow, and collects only after a success.
func Rollback(ctx context.Context, c client.Client, app *v1beta1.Application) (name string, err error) {
	err = untilStored(ctx, c, app, func() error {
		revisions, err := Revisions(ctx, c, app)
		if err != nil {
			return err
		}
		target, err := RollbackTarget(app, revisions)
		if err != nil {
			return err
		}
		name, app.Spec = target.Name, target.Spec.Application.Spec
		// A publishVersion pins the spec until it changes, and may not return to an old value.
		if app.Annotations[oam.AnnotationPublishVersion] != "" {
			app.Annotations[oam.AnnotationPublishVersion] = fmt.Sprintf("rollback-%d-to-v%d", app.Generation+1, revision.Number(target.Name))
		}
		return c.Update(ctx, app)
	})
	return name, err
}

// RollbackTarget returns the revision that Rollback would choose, or why there is none.
func RollbackTarget(app *v1beta1.Application, revisions []v1beta1.ApplicationRevision) (*v1beta1.ApplicationRevision, error) {
	// A revision is reused when its spec returns, so a higher number does not mean later.
	revisions = slices.Clone(revisions)
	slices.SortStableFunc(revisions, func(a, b v1beta1.ApplicationRevision) int { return endTime(a).Compare(endTime(b)) })
	for _, stored := range slices.Backward(revisions) {
		if !stored.Status.Succeeded {
			continue
		}
		same, err := sameSpec(app.Spec, stored.Spec.Application.Spec)
		if err != nil {
			return nil, err
		}
		// The latest revision is a target too, after an edit that the controller refused.
		if !same {
			return &stored, nil
		}
		if latest := app.Status.LatestRevision; latest != nil && latest.Name != stored.Name {
			return nil, fmt.Errorf("revision %s has the same spec as the Application: "+
				"restore the definition, Workflow or Policy that changed since, as `lateen revision diff` shows", stored.Name)
		}
	}
	return nil, errors.New("no earlier revision has succeeded")
}

func endTime(stored v1beta1.ApplicationRevision) time.Time {
	if stored.Status.Workflow == nil {
		return time.Time{}
	}
	return stored.Status.Workflow.EndTime.Time
}

// sameSpec compares as JSON, since properties are raw text whose keys may be in any order.
func sameSpec(a, b v1beta1.ApplicationSpec) (bool, error) {
	left, errLeft := json.Marshal(a)
	right, errRight := json.Marshal(b)
	return jsonpatch.Equal(left, right), errors.Join(errLeft, errRight)
}
