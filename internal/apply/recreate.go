package apply

import (
	"context"
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/internal/policy"
)

// mustRecreate reports whether an update changes a Job's spec, or a path in recreateFields.
func (w *writer) mustRecreate(ctx context.Context, object, live *unstructured.Unstructured) (bool, error) {
	if w.stage != policy.OnUpdate {
		return false, nil
	}
	if w.jobSpecChanged() {
		return true, nil
	}
	paths := slices.DeleteFunc(slices.Clone(w.owner.Policies.Update(w.desired.subject).RecreateFields),
		func(path string) bool { return sameAt(live, object, path) })
	if len(paths) == 0 {
		return false, nil
	}
	// Only the server can tell a field that the manifest has dropped from a default of its own.
	tried, err := serverSideApply(ctx, w.Client.TryPatch, object.DeepCopy(), func(mending) {})
	if err != nil {
		changed := func(path string) bool {
			dropped := fieldAt(object.Object, parseFieldPath(path)) == nil
			return !coversAt(live, object, path) || slices.ContainsFunc(immutableFields(err), func(field string) bool {
				return within(field, path) || dropped && within(path, field)
			})
		}
		if apierrors.IsInvalid(err) && slices.ContainsFunc(paths, changed) {
			return true, nil
		}
		return false, err
	}
	outcome, err := tried.Unstructured()
	return err == nil && slices.ContainsFunc(paths, func(path string) bool { return !sameAt(live, outcome, path) }), err
}

// checkRecreate refuses to delete a live object that must stay, or whose successor is not acceptable.
func (w *writer) checkRecreate(ctx context.Context) error {
	if len(sharersOf(w.live.Annotations)) > 1 {
		return errors.New("would have to be deleted and created again, but other Applications share it")
	}
	if retention := w.owner.Policies.Retention(w.desired.subject); retention.Keep || !retention.Selected {
		if holds, err := w.holdsData(ctx, w.live); err != nil {
			return err
		} else if holds {
			return refuse("would have to be deleted and created again, which loses data; a garbage-collect rule that selects it allows that")
		}
	}
	object, err := w.manifest()
	if err != nil {
		return err
	}
	// A port or a share of a quota may be taken by the very object that is to go.
	err = w.Client.CheckCreate(ctx, w.desired.ref, object.Object)
	if err != nil && !isAllocated(err) && !strings.Contains(err.Error(), "exceeded quota") {
		return err
	}
	return nil
}

// recreate deletes the live object, so that the next write creates it.
func (w *writer) recreate(ctx context.Context) error {
	if err := w.checkRecreate(ctx); err != nil {
		return err
	}
	// Forgotten first, or a crash now would leave it looking like a Job that was cleaned up.
	if err := w.forgetJob(ctx); err != nil {
		return err
	}
	if _, err := w.Client.Delete(ctx, w.live); err != nil {
		return err
	}
	w.count("recreated")
	return errRecreating
}
