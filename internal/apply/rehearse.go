package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/policy"
)

// Action is what a run would do to an object.
type Action string

// The actions.
const (
	Leave    Action = "leave"
	Create   Action = "create"
	Change   Action = "change"
	Recreate Action = "recreate"
	Delete   Action = "delete"
	// Keep is for an object that is no longer rendered, and stays all the same.
	Keep Action = "keep"
	// Refuse is for an object that would fail the run.
	Refuse Action = "refuse"
)

// Outcome is what would become of one object.
type Outcome struct {
	Ref    clusters.Ref
	Action Action
	// Before is nil if the object does not exist, and After if it would not, or would not be written.
	Before, After *unstructured.Unstructured
	// Why may be empty.
	Why string
}

// Rehearsal works out by dry runs what a run of one Application would do. It changes nothing.
type Rehearsal struct {
	ledger *Ledger
	wanted []clusters.Ref
}

// Rehearse reads an Application's trackers, and follows them until ctx ends. The client must be
// the Rehearsal's own.
func Rehearse(ctx context.Context, client *clusters.Client, owner Owner) (*Rehearsal, error) {
	own := labels.SelectorFromSet(labels.Set{oam.LabelAppName: owner.Name, oam.LabelAppNamespace: owner.Namespace})
	trackers := client.Mirror(ctx, clusters.MirrorOptions{Kind: trackerKind, Labels: own, OwnerOf: OwnerOf, OnChange: func(_, _ *clusters.Object) {}})
	select {
	case <-trackers.Tried():
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if !trackers.IsSynced() {
		_, err := client.List(ctx, clusters.Query{Kind: trackerKind, Labels: own.String(), MetadataOnly: true})
		return nil, errors.Join(errors.New("cannot read the Application's ResourceTrackers"), err)
	}
	applier := New(ctx, Options{Client: client, OnChange: func(types.NamespacedName, *clusters.Object) {}})
	return &Rehearsal{ledger: applier.Open(owner, nil)}, nil
}

// Apply returns what [Ledger.Apply] would do with each of the objects.
func (r *Rehearsal) Apply(ctx context.Context, objects []*unstructured.Unstructured) ([]Outcome, error) {
	outcomes := make([]Outcome, len(objects))
	err := inParallel(len(objects), func(i int) error {
		outcome := Outcome{Ref: clusters.RefOf(objects[i]), Action: Create, After: cleaned(objects[i], r.ledger.stamp)}
		d, err := r.ledger.prepare(NewManifest(objects[i]), r.ledger.stamp)
		if err == nil {
			outcome.Ref = d.ref
			err = (&writer{Ledger: r.ledger, desired: d, stage: policy.OnUpdate, read: true}).rehearse(ctx, &outcome)
		}
		if missing, found := missingFoundation(err, outcome.Ref); found {
			outcome.Why, err = fmt.Sprintf("unchecked, since its %s does not exist yet", missing.Kind.Kind), nil
		} else if refused, ok := errors.AsType[RefusedError](classify(err)); ok {
			outcome.Action, outcome.Why, err = Refuse, refused.Error(), nil
		} else if err != nil {
			err = fmt.Errorf("%s: %w", outcome.Ref, err)
		}
		outcomes[i] = outcome
		return err
	})
	for _, outcome := range outcomes {
		r.wanted = append(r.wanted, outcome.Ref)
	}
	return outcomes, err
}

// rehearse is write, with a dry run in place of each request.
func (w *writer) rehearse(ctx context.Context, outcome *Outcome) (err error) {
	if w.live, err = w.Client.Find(ctx, w.desired.ref); err != nil {
		return err
	}
	if w.live != nil {
		if outcome.Before, err = w.live.Unstructured(); err != nil {
			return err
		}
	}
	if writes, err := w.wouldWrite(); err != nil || !writes {
		outcome.Action, outcome.After = Leave, nil
		return err
	}
	object, err := w.manifest()
	if err != nil {
		return err
	}
	if outcome.After = object; w.live != nil {
		outcome.Action = Change
		if err := w.keepLiveValues(ctx, object, outcome.Before, w.owner.Policies.LivePaths(w.desired.subject, w.stage)); err != nil {
			return err
		}
		if must, err := w.mustRecreate(ctx, object, outcome.Before); err != nil {
			return err
		} else if must {
			return w.rehearseRecreate(ctx, outcome)
		}
	}
	tried, err := serverSideApply(ctx, w.Client.TryPatch, object, w.mended)
	if w.live != nil && isImmutable(err) && w.isJobOfUnknownSpec() {
		return w.rehearseRecreate(ctx, outcome)
	} else if err != nil {
		return err
	}
	outcome.After, err = tried.Unstructured()
	return err
}

// rehearseRecreate compares with the tracked manifest if there is one, since no server has filled
// in the new object's defaults.
func (w *writer) rehearseRecreate(ctx context.Context, outcome *Outcome) error {
	outcome.Action = Recreate
	s, err := w.shelf()
	if err != nil {
		return err
	}
	for _, b := range slices.Backward(s.all()) {
		if entry, listed := b.entry(w.desired.ref.Key()); listed && entry.Raw != nil {
			if outcome.Before, err = (&desired{text: entry.Raw.Raw}).decode(); err != nil {
				return err
			}
			break
		}
	}
	return w.checkRecreate(ctx)
}

// wouldWrite reports whether write would get as far as sending the manifest.
func (w *writer) wouldWrite() (bool, error) {
	subject, policies := w.desired.subject, &w.owner.Policies
	switch {
	case policies.ReadOnly(subject) && w.live == nil:
		return false, refuse("does not exist, and a read-only policy forbids creating it")
	case policies.ReadOnly(subject):
		return false, nil
	case w.live == nil:
		ended, err := w.jobThatRan()
		return ended == nil, err
	}
	switch owner := OwnerOf(w.live); {
	case owner == w.owner.NamespacedName:
		return w.live.Labels[oam.LabelRenderHash] != w.desired.hash && !slices.Contains(policies.LivePaths(subject, w.stage), "*"), nil
	case owner.Name == "" && (policies.TakesOver(subject) || w.live.Annotations[annotationReleasedBy] == w.owner.String()):
		return true, nil
	case owner.Name == "":
		return false, refuse("exists and belongs to no Application; a take-over policy would adopt it")
	case policies.Shared(subject) && len(sharersOf(w.live.Annotations)) > 0:
		return false, nil
	default:
		return false, refuse("belongs to the Application %s; to share it, both need a shared-resource policy for it", owner)
	}
}

// Collect returns what [Ledger.Collect] would do in the local cluster, after a run that applied
// what Apply was given. Where unsure returns a reason why the run may yet apply an object, that is kept.
func (r *Rehearsal) Collect(ctx context.Context, unsure func(v1beta1.ManagedResource) (why string)) (outcomes []Outcome, err error) {
	l, wanted := r.ledger, map[string]bool{}
	for _, ref := range r.wanted {
		wanted[ref.Key()] = true
	}
	s, err := l.shelf()
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	doomed := l.doomedLocked(s.history, func(key string) bool { return wanted[key] || s.tracks(key) })
	l.mu.Unlock()
	doomed = slices.DeleteFunc(doomed, func(entry v1beta1.ManagedResource) bool { return RefOf(entry.AppliedResource).Cluster != "" })
	each := make([][]Outcome, len(doomed))
	err = inParallel(len(doomed), func(i int) (err error) {
		each[i], err = r.remove(ctx, doomed[i], unsure(doomed[i]))
		return err
	})
	return slices.Concat(each...), err
}

// remove is removeEntry with no write. A StatefulSet's claims follow it.
func (r *Rehearsal) remove(ctx context.Context, entry v1beta1.ManagedResource, why string) ([]Outcome, error) {
	l := r.ledger
	live, err := l.Client.Find(ctx, RefOf(entry.AppliedResource))
	if live == nil || OwnerOf(live) != l.owner.NamespacedName || live.DeletionTimestamp != nil {
		return nil, err
	}
	if why == "" {
		if why, err = r.reasonToKeep(ctx, entry, live); err != nil {
			return nil, err
		}
	}
	going := []*clusters.Object{live}
	if why == "" && live.GroupVersionKind() == statefulSetKind {
		claims, err := l.claimsOf(ctx, live)
		if err != nil {
			return nil, err
		}
		going = append(going, claims...)
	}
	outcomes := make([]Outcome, len(going))
	for i, object := range going {
		outcomes[i] = Outcome{Ref: object.Ref(), Action: Delete, Why: why}
		subject := policy.Subject{Kind: claimKind.Kind, Name: object.Name, Labels: map[string]string{oam.LabelComponent: live.Labels[oam.LabelComponent]}}
		if retention := l.owner.Policies.Retention(subject); i > 0 && (!retention.Selected || retention.Keep || retention.Lifetime != policy.OnAppUpdate) {
			outcomes[i].Why = keptForData
		}
		if outcomes[i].Why != "" {
			outcomes[i].Action = Keep
		}
		if outcomes[i].Before, err = object.Unstructured(); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

const keptForData = "it holds data, or a policy retains it"

func (r *Rehearsal) reasonToKeep(ctx context.Context, entry v1beta1.ManagedResource, live *clusters.Object) (string, error) {
	l := r.ledger
	switch {
	case len(r.wanted) == 0:
		return "a version that applies nothing deletes nothing", nil
	case l.owner.Policies.Collection.KeepLegacyResource || l.owner.Policies.Retention(subjectOf(live)).Lifetime == policy.OnAppDelete:
		return "a garbage-collect policy keeps it until the Application is deleted", nil
	case slices.ContainsFunc(sharersOf(live.Annotations), func(app types.NamespacedName) bool { return app != l.owner.NamespacedName }):
		return "other Applications share it", nil
	case isFoundation(live.Ref()) && slices.ContainsFunc(r.wanted, func(ref clusters.Ref) bool { return liesIn(ref, live.Ref()) }):
		return "objects that are still wanted would go with it", nil
	}
	if keep, err := l.mustKeep(ctx, live, entry.SkipGC, onUpdate); err != nil || !keep {
		return "", err
	}
	return keptForData, nil
}
