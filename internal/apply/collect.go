package apply

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
	"github.com/lateen-dev/lateen/internal/policy"
)

// occasion is why objects are being removed.
type occasion int

const (
	onUpdate occasion = iota
	onDelete
	// onOrphan is a deletion that leaves everything behind.
	onOrphan
)

// Collect removes the objects of earlier versions that the run has not applied, and then their
// trackers. Call it only once the run's end is stored. pending names an object that is still going.
// It does nothing for a run that has applied nothing, or whose tracker is not the newest.
func (l *Ledger) Collect(ctx context.Context) (pending string, err error) {
	s, err := l.shelf()
	if err == nil {
		err = l.sweepVaults(ctx, s)
	}
	if err != nil || len(s.history) == 0 {
		return "", err
	}
	if !slices.ContainsFunc(l.Applied(), func(r v1beta1.AppliedResource) bool { return r.Creator != v1beta1.CreatorPolicy }) {
		l.warnedOfEmpty.Do(func() {
			l.owner.Warn("this version applied no objects, so those of earlier versions stay until one does or the Application is deleted")
		})
		return "", nil
	}
	if s.current == nil {
		return "", nil
	}
	l.mu.Lock()
	doomed := l.doomedLocked(s.history, func(key string) bool { return s.tracks(key) || l.inForce[key] })
	l.mu.Unlock()
	if l.owner.Policies.Collection.KeepLegacyResource {
		err = l.noteGone(ctx, doomed)
	} else {
		pending, err = l.removeAll(ctx, doomed, s.history, onUpdate)
	}
	return pending, cmp.Or(err, l.dropEmptied(ctx, s.history, s.tracks))
}

// Dismantle removes all of a deleted Application's objects, or with orphan releases them, and
// then its trackers. It is done when pending is empty and there is no error.
func (l *Ledger) Dismantle(ctx context.Context, orphan bool) (pending string, err error) {
	s, err := l.shelf()
	if err != nil {
		return "", err
	}
	why := onDelete
	if orphan {
		why = onOrphan
	}
	// What the run applied counts too, in case someone has removed its tracker.
	applied := &book{ResourceTrackerSpec: v1beta1.ResourceTrackerSpec{Intended: l.Applied()}}
	nothing := func(string) bool { return false }
	l.mu.Lock()
	if !l.dismantling { // what collection has moved to the root tracker is not gone
		l.dismantling, l.gone = true, map[string]bool{}
	}
	doomed := l.doomedLocked(append([]*book{applied}, s.all()...), nothing)
	l.mu.Unlock()
	// No tracker goes before all objects have: a later one may hold the flag that spares an earlier one's object.
	if pending, err = l.removeAll(ctx, doomed, s.all(), why); pending != "" || err != nil {
		return pending, err
	}
	if s, err = l.shelf(); err != nil {
		return "", err
	}
	return "", l.dropEmptied(ctx, s.all(), nothing)
}

// doomedLocked lists each unwanted object once. The latest tracker with an entry for it speaks for it.
func (l *Ledger) doomedLocked(books []*book, wanted func(key string) bool) []v1beta1.ManagedResource {
	var doomed []v1beta1.ManagedResource
	positions := map[string]int{}
	for _, entry := range entriesOf(books...) {
		key := keyOf(entry.AppliedResource)
		if i, listed := positions[key]; listed {
			doomed[i] = entry
		} else if !wanted(key) && !l.gone[key] {
			positions[key] = len(doomed)
			doomed = append(doomed, entry)
		}
	}
	return doomed
}

func (l *Ledger) markGone(entry v1beta1.ManagedResource) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.gone[keyOf(entry.AppliedResource)] = true
}

func (l *Ledger) isGone(entry v1beta1.ManagedResource) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.gone[keyOf(entry.AppliedResource)]
}

// noteGone finds out which objects someone else has deleted.
func (l *Ledger) noteGone(ctx context.Context, entries []v1beta1.ManagedResource) error {
	ctx = identity.Without(ctx)
	return inParallel(len(entries), func(i int) error {
		live, err := l.lookUp(ctx, RefOf(entries[i].AppliedResource))
		if isUnknownCluster(err) {
			return nil
		}
		if live == nil && err == nil {
			l.markGone(entries[i])
		}
		return err
	})
}

// removeAll clears each cluster without waiting for the others.
func (l *Ledger) removeAll(ctx context.Context, doomed []v1beta1.ManagedResource, books []*book, why occasion) (pending string, err error) {
	byCluster := map[string][]v1beta1.ManagedResource{}
	for _, entry := range doomed {
		cluster := clusters.Normal(entry.Cluster)
		byCluster[cluster] = append(byCluster[cluster], entry)
	}
	names := slices.Sorted(maps.Keys(byCluster))
	left := make([]string, len(names))
	err = inParallel(len(names), func(i int) (err error) {
		left[i], err = l.removeInWaves(ctx, byCluster[names[i]], books, why)
		return err
	})
	return cmp.Or(left...), err
}

// removeInWaves stops at the first wave that does not go at once.
func (l *Ledger) removeInWaves(ctx context.Context, doomed []v1beta1.ManagedResource, books []*book, why occasion) (pending string, err error) {
	for len(doomed) > 0 {
		wave := l.nextWave(doomed, books)
		err := inParallel(len(wave), func(i int) error {
			gone, err := l.removeEntry(ctx, wave[i], why)
			if err != nil {
				return fmt.Errorf("%s: %w", RefOf(wave[i].AppliedResource), err)
			}
			if gone {
				l.markGone(wave[i])
			}
			return nil
		})
		if left := slices.DeleteFunc(wave, l.isGone); len(left) > 0 {
			return RefOf(left[0].AppliedResource).String(), err
		}
		doomed = slices.DeleteFunc(doomed, l.isGone)
	}
	return "", nil
}

// nextWave puts Namespaces and CustomResourceDefinitions last, as they take their contents with
// them. With `order: dependency` it also holds back the components that others still need.
func (l *Ledger) nextWave(doomed []v1beta1.ManagedResource, books []*book) []v1beta1.ManagedResource {
	wave := slices.DeleteFunc(slices.Clone(doomed), func(entry v1beta1.ManagedResource) bool { return isFoundation(RefOf(entry.AppliedResource)) })
	if len(wave) == 0 {
		return slices.Clone(doomed)
	}
	if l.owner.Policies.Collection.Order != policy.OrderByDependency {
		return wave
	}
	remaining, needed := map[string]bool{}, map[string]bool{}
	for _, entry := range wave {
		remaining[entry.Component] = true
	}
	for _, b := range books {
		for _, component := range b.Components {
			for _, name := range component.Needs {
				needed[name] = needed[name] || remaining[component.Name]
			}
		}
	}
	if free := slices.DeleteFunc(slices.Clone(wave), func(entry v1beta1.ManagedResource) bool { return needed[entry.Component] }); len(free) > 0 {
		return free
	}
	return wave // the graphs of two versions contradict each other
}

// dropEmptied deletes the trackers whose objects are all gone, or tracked elsewhere.
func (l *Ledger) dropEmptied(ctx context.Context, books []*book, tracked func(key string) bool) error {
	for _, b := range books {
		holds := func(entry v1beta1.ManagedResource) bool {
			return !l.isGone(entry) && !tracked(keyOf(entry.AppliedResource))
		}
		if !slices.ContainsFunc(entriesOf(b), holds) {
			if err := l.dropTracker(ctx, b); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *Ledger) dropTracker(ctx context.Context, b *book) (err error) {
	ctx = identity.Without(ctx)
	if err := l.dropVault(ctx, b); err != nil {
		return err
	}
	tracker := b.object
	if slices.Contains(tracker.Finalizers, oam.FinalizerTracker) {
		if tracker, err = l.Client.RemoveFinalizers(ctx, tracker, oam.FinalizerTracker); tracker == nil {
			return err
		}
	}
	if tracker.DeletionTimestamp == nil {
		_, err = l.Client.Delete(ctx, tracker)
	}
	return err
}

// Compact folds the trackers whose revisions have been pruned into one, so that updates which
// keep failing do not pile them up. Nothing that they list is forgotten.
func (l *Ledger) Compact(ctx context.Context, revisionExists func(name string) bool) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	s, err := l.shelf()
	if err != nil {
		return err
	}
	orphans := slices.DeleteFunc(slices.Clone(s.history), func(b *book) bool { return revisionExists(b.object.Labels[oam.LabelAppRevision]) })
	if len(orphans) < 2 {
		return nil
	}
	heir, folded := orphans[len(orphans)-1], orphans[:len(orphans)-1]
	inherited := &draft{changes: map[string]*change{}}
	for _, b := range folded {
		inherited.intended = append(inherited.intended, b.Intended...)
		// In the heir, an entry would overrule those of the trackers in between.
		later := s.history[slices.Index(s.history, b)+1:]
		for _, entry := range b.ManagedResources {
			if entry.Raw = nil; !slices.ContainsFunc(later, func(b *book) bool { return b.lists(keyOf(entry.AppliedResource)) }) {
				entry.Hash = ""
				inherited.stage(heir, change{entry: entry})
			}
		}
	}
	if !inherited.empty() || len(inherited.intended) > 0 {
		if _, err := l.storeTracker(ctx, heir.object.ObjectMeta, heir.Type, heir, inherited); err != nil {
			return err
		}
	}
	for _, b := range folded {
		if err := l.dropTracker(ctx, b); err != nil {
			return err
		}
	}
	return nil
}

// onLive calls act with an object, unless there is none, and again with a fresh read if it had changed.
func (a *Applier) onLive(ctx context.Context, ref clusters.Ref, act func(live *clusters.Object) (gone bool, err error)) (gone bool, err error) {
	live, err := a.lookUp(ctx, ref)
	for conflicts := 0; err == nil; conflicts++ {
		if live == nil {
			return true, nil
		}
		if gone, err = act(live); !isStale(err) || conflicts == maxConflicts {
			return gone, err
		}
		live, err = a.Client.Find(ctx, live.Ref())
	}
	return false, err
}
