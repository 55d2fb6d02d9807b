package operate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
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
	revisions := slices.DeleteFunc(found, func(revision v1beta1.ApplicationRevision) bool {
		owner := metav1.GetControllerOf(&revision)
		return owner != nil && owner.UID != app.UID
	})
	slices.SortFunc(revisions, func(a, b v1beta1.ApplicationRevision) int { return cmp.Compare(number(a), number(b)) })
	return revisions
}

func number(revision v1beta1.ApplicationRevision) int {
	n, _ := strconv.Atoi(revision.Name[strings.LastIndex(revision.Name, "v")+1:])
	return n
}

// Rollback gives an Application that was just read the spec of the revision that succeeded
// last, other than the one it has now, and returns that revision's name. The controller takes
// it as any other change of spec: it runs the workflow, and collects only after a success.
func Rollback(ctx context.Context, c client.Client, app *v1beta1.Application) (revision string, err error) {
	err = untilStored(ctx, c, app, func() error {
		revisions, err := Revisions(ctx, c, app)
		if err != nil {
			return err
		}
		target, err := RollbackTarget(app, revisions)
		if err != nil {
			return err
		}
		revision, app.Spec = target.Name, target.Spec.Application.Spec
		// A publishVersion pins the spec until it changes, and may not return to an old value.
		if app.Annotations[oam.AnnotationPublishVersion] != "" {
			app.Annotations[oam.AnnotationPublishVersion] = fmt.Sprintf("rollback-%d-to-v%d", app.Generation+1, number(*target))
		}
		return c.Update(ctx, app)
	})
	return revision, err
}

// RollbackTarget returns the revision that Rollback would choose, or why there is none.
func RollbackTarget(app *v1beta1.Application, revisions []v1beta1.ApplicationRevision) (*v1beta1.ApplicationRevision, error) {
	// A revision is reused when its spec returns, so a higher number does not mean later.
	revisions = slices.Clone(revisions)
	slices.SortStableFunc(revisions, func(a, b v1beta1.ApplicationRevision) int { return endTime(a).Compare(endTime(b)) })
	for _, revision := range slices.Backward(revisions) {
		if !revision.Status.Succeeded {
			continue
		}
		same, err := sameSpec(app.Spec, revision.Spec.Application.Spec)
		if err != nil {
			return nil, err
		}
		// The latest revision is a target too, after an edit that the controller refused.
		if !same {
			return &revision, nil
		}
		if latest := app.Status.LatestRevision; latest != nil && latest.Name != revision.Name {
			return nil, fmt.Errorf("revision %s has the same spec as the Application: "+
				"restore the definition, Workflow or Policy that changed since, as `lateen revision diff` shows", revision.Name)
		}
	}
	return nil, errors.New("no earlier revision has succeeded")
}

func endTime(revision v1beta1.ApplicationRevision) time.Time {
	if revision.Status.Workflow == nil {
		return time.Time{}
	}
	return revision.Status.Workflow.EndTime.Time
}

// sameSpec compares as JSON, since properties are raw text whose keys may be in any order.
func sameSpec(a, b v1beta1.ApplicationSpec) (bool, error) {
	left, errLeft := json.Marshal(a)
	right, errRight := json.Marshal(b)
	return jsonpatch.Equal(left, right), errors.Join(errLeft, errRight)
}
