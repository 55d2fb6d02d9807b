package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/identity"
)

// Forecast drafts the entries of objects that the run is sure to apply if it succeeds, so that
// one write records them all. It replaces no entry of this run, and passes over what cannot be
// applied yet.
func (l *Ledger) Forecast(component v1beta1.DeployedComponent, manifests []*Manifest) {
	var all []*desired
	for _, manifest := range manifests {
		if d, err := l.prepare(manifest, l.stamp); err == nil {
			all = append(all, d)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	s, err := l.shelfLocked()
	if err != nil {
		return // Apply will say so
	}
	l.draft(v1beta1.TrackerVersioned).stageComponent(s.current, component, false)
	for _, d := range all {
		trackerType, c := l.changeFor(d, v1beta1.CreatorWorkflow)
		draft, stored, key := l.draft(trackerType), s.ofType(trackerType), d.ref.Key()
		old, listed := draft.entry(stored, key)
		ofEarlierRun := trackerType == v1beta1.TrackerRoot && !l.inForce[key] && !old.Deleted && draft.changes[key] == nil
		if !listed || ofEarlierRun {
			c.entry.Job = l.jobRecordLocked(s, d.ref)
			draft.stage(stored, c)
		}
	}
}

// NoteComponent drafts how a component was deployed.
func (l *Ledger) NoteComponent(component v1beta1.DeployedComponent) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, _ := l.shelfLocked() // Flush will say so
	l.draft(v1beta1.TrackerVersioned).stageComponent(s.current, component, true)
}

// record returns once the objects are in a stored tracker, if only as intended, and the run has a tracker of its own.
func (l *Ledger) record(ctx context.Context, all []*desired, creator string) error {
	wanted, awaited := map[v1beta1.TrackerType][]v1beta1.ManagedResource{}, map[v1beta1.TrackerType][]v1beta1.ManagedResource{}
	l.mu.Lock()
	s, err := l.shelfLocked()
	for _, d := range all {
		trackerType, c := l.changeFor(d, creator)
		c.entry.Job = l.jobRecordLocked(s, d.ref)
		delete(l.tooLarge, d.ref.Key())
		delete(l.gone, d.ref.Key())
		c.deferred = l.draft(trackerType).mayDefer(s.ofType(trackerType), d, c.entry)
		l.draft(trackerType).stage(s.ofType(trackerType), c)
		if wanted[trackerType] = append(wanted[trackerType], c.entry); !c.deferred {
			awaited[trackerType] = append(awaited[trackerType], c.entry)
		}
	}
	if err == nil && s.current == nil {
		l.draft(v1beta1.TrackerVersioned).opening = true
	}
	l.mu.Unlock()
	for _, trackerType := range runTrackers {
		if entries := awaited[trackerType]; err == nil && (len(entries) > 0 || trackerType == v1beta1.TrackerVersioned) {
			err = l.commit(ctx, trackerType, func(stored *book) bool { return stored.holds(entries) })
		}
	}
	if err != nil {
		return err
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	for _, d := range all {
		if l.tooLarge[d.ref.Key()] {
			return refuse("%s: too large to track: an Application's objects must fit in %d KiB when compressed, and its Secrets in %d KiB",
				d.ref, maxTrackerSize>>10, maxVaultSize>>10)
		}
	}
	// An object whose rule has been removed leaves the root tracker, now that another holds it.
	s, err = l.shelfLocked()
	for _, entry := range wanted[v1beta1.TrackerVersioned] {
		l.draft(v1beta1.TrackerRoot).stage(s.root, change{entry: entry, drop: true})
	}
	return err
}

// holds reports whether a tracker exists, with each entry's manifest and what collection needs to know.
func (b *book) holds(entries []v1beta1.ManagedResource) bool {
	return b != nil && !slices.ContainsFunc(entries, func(entry v1beta1.ManagedResource) bool {
		old, listed := b.entry(keyOf(entry.AppliedResource))
		return !listed || old.Hash != entry.Hash || old.SkipGC != entry.SkipGC || old.Deleted != entry.Deleted
	})
}

// Flush writes whatever is drafted, unless the run has applied nothing. Call it before storing a
// status that says that steps are done.
func (l *Ledger) Flush(ctx context.Context) error {
	l.mu.Lock()
	idle := len(l.applied) == 0 || l.draft(v1beta1.TrackerVersioned).empty() && l.draft(v1beta1.TrackerRoot).empty()
	l.mu.Unlock()
	if idle {
		return nil
	}
	if err := l.commit(ctx, v1beta1.TrackerVersioned, nil); err != nil {
		return err
	}
	return l.commit(ctx, v1beta1.TrackerRoot, nil)
}

// commit writes a tracker's draft, unless enough is set and says that the stored tracker will do.
func (l *Ledger) commit(ctx context.Context, trackerType v1beta1.TrackerType, enough func(stored *book) bool) error {
	ctx = identity.Without(ctx)
	pending := func(take func(*draft) *draft) (*book, *draft, error) {
		l.mu.Lock()
		defer l.mu.Unlock()
		s, err := l.shelfLocked()
		stored, draft := s.ofType(trackerType), l.draft(trackerType)
		if err != nil || draft.empty() || enough != nil && enough(stored) {
			return nil, nil, err
		}
		return stored, take(draft), nil
	}
	// A first look, so as not to queue behind another's write for nothing.
	if _, draft, err := pending(func(d *draft) *draft { return d }); draft == nil {
		return err
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	for conflicts := 0; ; {
		stored, draft, err := pending((*draft).clone)
		if draft == nil {
			return err
		}
		written, err := l.writeTracker(ctx, trackerType, stored, draft)
		switch {
		case err == nil:
			l.mu.Lock()
			l.books[written.object.Name] = written
			l.draft(trackerType).forget(draft)
			l.mu.Unlock()
			return nil
		case errors.Is(err, errTooLarge) && len(draft.newManifests(stored)) > 0:
			l.refuseLargest(trackerType, stored, draft, errors.Is(err, errVaultTooLarge))
		case apierrors.IsConflict(err) && stored != nil && conflicts < maxConflicts:
			conflicts++
			if _, err := l.Client.Find(ctx, stored.object.Ref()); err != nil {
				return err
			}
		default:
			return fmt.Errorf("write the ResourceTracker: %w", err)
		}
	}
}

func (l *Ledger) refuseLargest(trackerType v1beta1.TrackerType, stored *book, written *draft, amongSecrets bool) {
	size := func(key string) int {
		if c := written.changes[key]; !amongSecrets && c.entry.Raw != nil {
			return len(c.entry.Raw.Raw)
		} else if amongSecrets {
			return len(c.secret)
		}
		return 0
	}
	largest := slices.MaxFunc(written.newManifests(stored), func(a, b string) int { return size(a) - size(b) })
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.draft(trackerType).changes, largest)
	l.tooLarge[largest] = true
}
