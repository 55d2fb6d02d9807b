package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
	"github.com/lateen-dev/lateen/internal/policy"
)

// removeEntry ends the Application's hold on an object. gone is false while the object is being deleted.
func (l *Ledger) removeEntry(ctx context.Context, entry v1beta1.ManagedResource, why occasion) (gone bool, err error) {
	ref := RefOf(entry.AppliedResource)
	if _, err := l.Client.In(ref.Cluster); isUnknownCluster(err) {
		l.owner.Warn(fmt.Sprintf("%s is left behind, since that cluster is not known", ref))
		return true, nil
	}
	defer func() {
		if why == onOrphan && apierrors.IsForbidden(err) {
			l.owner.Warn(fmt.Sprintf("%s is left behind with the Application's labels: %v", ref, err))
			gone, err = true, nil
		}
	}()
	// The controller looks, since an entry may be of an object that its authors could never have made.
	return l.onLive(identity.Without(ctx), ref, func(live *clusters.Object) (bool, error) {
		if shared, err := l.leave(ctx, live); shared || err != nil {
			return err == nil, err
		}
		if OwnerOf(live) != l.owner.NamespacedName {
			return true, nil
		}
		if live.DeletionTimestamp != nil {
			return why == onOrphan, nil
		}
		// The rule came with the version that dropped the object.
		if retention := l.owner.Policies.Retention(subjectOf(live)); why == onUpdate && retention.Lifetime == policy.OnAppDelete {
			entry.Raw, entry.Hash = nil, ""
			return true, l.addToRoot(ctx, entry)
		}
		keep, err := l.mustKeep(ctx, live, entry.SkipGC, why)
		if err != nil {
			return false, err
		}
		if keep {
			err := l.release(ctx, live)
			return err == nil, err
		}
		return l.delete(ctx, live, why)
	})
}

// sheltersKept reports whether a Namespace or CustomResourceDefinition would take with it an
// object that is still wanted, or that a rule retains.
func (l *Ledger) sheltersKept(ref clusters.Ref, why occasion) (bool, error) {
	if !isFoundation(ref) {
		return false, nil
	}
	s, err := l.shelf()
	return slices.ContainsFunc(s.all(), func(b *book) bool {
		wanted := why == onUpdate && (b == s.current || b == s.root)
		return slices.ContainsFunc(b.ManagedResources, func(entry v1beta1.ManagedResource) bool {
			return (wanted || entry.SkipGC) && !entry.Deleted && liesIn(RefOf(entry.AppliedResource), ref)
		})
	}), err
}

// addToRoot puts an entry in the root tracker, which holds it until the Application is deleted.
func (l *Ledger) addToRoot(ctx context.Context, entry v1beta1.ManagedResource) error {
	l.mu.Lock()
	s, _ := l.shelfLocked() // commit will say so
	l.draft(v1beta1.TrackerRoot).stage(s.root, change{entry: entry})
	l.mu.Unlock()
	return l.commit(ctx, v1beta1.TrackerRoot, nil)
}

// Delete deletes an object because a step says so, whether or not the Application owns it. The
// rules on sharing and retention hold as they do for collection.
func (l *Ledger) Delete(ctx context.Context, ref clusters.Ref) error {
	ref = l.Scoped(ref)
	existed := false
	_, err := l.onLive(ctx, ref, func(live *clusters.Object) (bool, error) {
		existed = true
		if keep, err := l.mustKeep(ctx, live, false, onDelete); err != nil {
			return false, err
		} else if keep {
			return false, forbidDelete(ref, "it holds data, or a policy retains it; a garbage-collect rule that selects a claim allows deleting it")
		}
		if sharers := sharersOf(live.Annotations); len(sharers) > 0 && !slices.Contains(sharers, l.owner.NamespacedName) && OwnerOf(live) != l.owner.NamespacedName {
			return false, forbidDelete(ref, "it is shared by the Applications "+formatSharers(sharers))
		}
		// First, or the repair of drift would bring it back.
		if err := l.entomb(ctx, ref); err != nil {
			return false, err
		}
		if shared, err := l.leave(ctx, live); shared || err != nil {
			return true, err
		}
		return l.delete(ctx, live, onUpdate)
	})
	if err == nil && !existed {
		return cmp.Or(l.entomb(ctx, ref), error(apierrors.NewNotFound(resourceOf(ref), ref.Name)))
	}
	return err
}

// entomb marks a tracked object as deleted. A Job is forgotten, so that it can be run again, even
// if only an earlier version knew it.
func (l *Ledger) entomb(ctx context.Context, ref clusters.Ref) error {
	l.mu.Lock()
	s, _ := l.shelfLocked() // commit will say so
	draft := l.draft(v1beta1.TrackerVersioned)
	if _, listed := draft.entry(s.current, ref.Key()); !listed && !s.root.lists(ref.Key()) && l.jobRecordLocked(s, ref) != nil {
		draft.stage(s.current, change{entry: v1beta1.ManagedResource{AppliedResource: ResourceOf(ref)}})
	}
	l.mu.Unlock()
	err := l.storeEntry(ctx, ref, func(entry *v1beta1.ManagedResource) { entry.Deleted, entry.Job = true, nil })
	if err == nil {
		l.unmarkApplied(ref.Key())
	}
	return err
}

// DeleteUntracked deletes an object for an owner that keeps no ledger.
func (a *Applier) DeleteUntracked(ctx context.Context, ref clusters.Ref) (err error) {
	for range maxConflicts {
		var live *clusters.Object
		if live, err = a.Client.Get(ctx, ref); err != nil {
			return err
		}
		if _, err = a.Client.Delete(ctx, live); err == nil {
			a.count("deleted")
		}
		if !apierrors.IsConflict(err) {
			break
		}
	}
	return err
}

func resourceOf(ref clusters.Ref) schema.GroupResource {
	return schema.GroupResource{Group: ref.Kind.Group, Resource: ref.Kind.Kind}
}

func forbidDelete(ref clusters.Ref, why string) error {
	return apierrors.NewForbidden(resourceOf(ref), ref.Name, errors.New(why))
}

func (l *Ledger) delete(ctx context.Context, live *clusters.Object, why occasion) (gone bool, err error) {
	if live.GroupVersionKind() == statefulSetKind {
		// First, as only the StatefulSet says which they are. They stay until its pods have gone.
		if err := l.removeClaimsOf(ctx, live, why); err != nil {
			return false, err
		}
	}
	if gone, err = l.Client.Delete(ctx, live); err == nil {
		l.count("deleted")
	}
	return gone, err
}

// leave takes the Application off an object's list of sharers, if others are on it. If it was the
// owner, the first of them takes its place.
func (l *Ledger) leave(ctx context.Context, live *clusters.Object) (shared bool, err error) {
	sharers := sharersOf(live.Annotations)
	others := slices.DeleteFunc(slices.Clone(sharers), func(app types.NamespacedName) bool { return app == l.owner.NamespacedName })
	owns := OwnerOf(live) == l.owner.NamespacedName
	if len(others) == 0 || len(others) == len(sharers) && !owns {
		return len(others) > 0, nil
	}
	patch := clusters.MetadataPatch{Annotations: map[string]*string{oam.AnnotationSharedBy: new(formatSharers(others))}}
	if owns {
		patch.Labels = map[string]*string{oam.LabelAppName: &others[0].Name, oam.LabelAppNamespace: &others[0].Namespace}
	}
	left, err := l.Client.PatchMetadata(ctx, live, patch)
	if err == nil {
		l.count("left")
		l.Observe(nil, left) // our own write, but news to the others
	}
	return true, err
}

// release leaves an object in place and no longer ours.
func (l *Ledger) release(ctx context.Context, live *clusters.Object) error {
	_, err := l.Client.PatchMetadata(ctx, live, clusters.MetadataPatch{
		Labels:      map[string]*string{oam.LabelAppName: nil, oam.LabelAppNamespace: nil},
		Annotations: map[string]*string{annotationReleasedBy: new(l.owner.String()), oam.AnnotationSharedBy: nil},
	})
	if err == nil {
		l.count("released")
	}
	return err
}

// isStale reports that a request was based on an object that has since changed or gone.
func isStale(err error) bool { return apierrors.IsConflict(err) || apierrors.IsNotFound(err) }
