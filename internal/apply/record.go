package apply

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
)

const (
	// compressAbove is the size of manifests from which a tracker is compressed. Below it, a
	// tracker stays readable; above it, the API server is spared parsing every manifest on every write.
	compressAbove = 16 << 10
	// maxTrackerSize leaves room for metadata within etcd's default limit of 1.5 MiB.
	maxTrackerSize = 1400 << 10
	// annotationOpened orders the trackers of one generation, which a new definition or
	// publishVersion can give more than one.
	annotationOpened = "lateen.dev/opened"
)

var errTooLarge = errors.New("too large")

// Forecast drafts the entries of objects that the run is sure to apply if it succeeds, so that
// one write records them all. It replaces no entry, and passes over what cannot be applied yet.
func (l *Ledger) Forecast(component v1beta1.DeployedComponent, manifests []*Manifest) {
	var all []*desired
	for _, manifest := range manifests {
		if d, err := l.prepare(manifest, l.ownerLabels()); err == nil {
			all = append(all, d)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	s, err := l.shelfLocked()
	if err != nil {
		return // Apply will say so
	}
	draft := l.draft(v1beta1.TrackerVersioned)
	draft.stageComponent(s.current, component, false)
	for _, d := range all {
		trackerType, c := l.changeFor(d, v1beta1.CreatorWorkflow)
		if _, listed := draft.entry(s.current, d.ref.Key()); !listed && trackerType == v1beta1.TrackerVersioned {
			c.entry.Job = l.jobRecordLocked(s, d.ref)
			draft.stage(s.current, c)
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

// record returns once the objects are in a stored tracker. If only their manifests differ from
// what is stored, these wait for the next write.
func (l *Ledger) record(ctx context.Context, all []*desired, creator string) error {
	wanted := map[v1beta1.TrackerType][]v1beta1.ManagedResource{}
	l.mu.Lock()
	s, err := l.shelfLocked()
	for _, d := range all {
		trackerType, c := l.changeFor(d, creator)
		c.entry.Job = l.jobRecordLocked(s, d.ref)
		delete(l.tooLarge, d.ref.Key())
		l.draft(trackerType).stage(s.ofType(trackerType), c)
		wanted[trackerType] = append(wanted[trackerType], c.entry)
	}
	l.mu.Unlock()
	for trackerType, entries := range wanted {
		if err == nil {
			err = l.commit(ctx, trackerType, func(stored *book) bool { return l.holds(stored, entries) })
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

// holds reports whether a tracker has what collection needs to know of each entry.
func (l *Ledger) holds(stored *book, entries []v1beta1.ManagedResource) bool {
	return !slices.ContainsFunc(entries, func(entry v1beta1.ManagedResource) bool {
		old, listed := stored.entry(keyOf(entry.AppliedResource))
		return !listed || old.SkipGC != entry.SkipGC || old.Deleted != entry.Deleted
	})
}

// Flush writes whatever is drafted, unless the run has applied nothing. Call it before storing a
// status that says that steps are done.
func (l *Ledger) Flush(ctx context.Context) error {
	l.mu.Lock()
	idle := len(l.applied) == 0
	l.mu.Unlock()
	if idle {
		return nil
	}
	never := func(*book) bool { return false }
	if err := l.commit(ctx, v1beta1.TrackerVersioned, never); err != nil {
		return err
	}
	return l.commit(ctx, v1beta1.TrackerRoot, never)
}

// commit writes a tracker's draft, unless the stored tracker is enough.
func (l *Ledger) commit(ctx context.Context, trackerType v1beta1.TrackerType, enough func(stored *book) bool) error {
	pending := func() (*book, *draft, error) {
		l.mu.Lock()
		defer l.mu.Unlock()
		s, err := l.shelfLocked()
		stored, draft := s.ofType(trackerType), l.draft(trackerType)
		if err != nil || draft.empty() || enough(stored) {
			return nil, nil, err
		}
		return stored, draft.clone(), nil
	}
	if _, draft, err := pending(); draft == nil {
		return err
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	for conflicts := 0; ; {
		stored, draft, err := pending()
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
		case errors.Is(err, errTooLarge) && len(draft.changes) > 0:
			l.refuseLargest(trackerType, draft, errors.Is(err, errVaultTooLarge))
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

func (l *Ledger) refuseLargest(trackerType v1beta1.TrackerType, written *draft, amongSecrets bool) {
	size := func(key string) int {
		if c := written.changes[key]; !amongSecrets && c.entry.Raw != nil {
			return len(c.entry.Raw.Raw)
		} else if amongSecrets {
			return len(c.secret)
		}
		return 0
	}
	largest := slices.MaxFunc(slices.Collect(maps.Keys(written.changes)), func(a, b string) int { return size(a) - size(b) })
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.draft(trackerType).changes, largest)
	l.tooLarge[largest] = true
}

func (l *Ledger) writeTracker(ctx context.Context, trackerType v1beta1.TrackerType, stored *book, draft *draft) (*book, error) {
	if stored != nil {
		return l.storeTracker(ctx, stored.object.ObjectMeta, trackerType, stored, draft)
	}
	metadata := l.trackerMetadata(trackerType)
	for _, metadata.Name = range l.trackerNames(trackerType) {
		written, err := l.storeTracker(ctx, metadata, trackerType, nil, draft)
		if !apierrors.IsAlreadyExists(err) {
			return written, err
		}
		// The name is another tracker's, or ours from a write whose reply was lost.
		if _, err := l.Client.Find(ctx, clusters.Ref{Kind: trackerKind, Name: metadata.Name}); err != nil {
			return nil, err
		}
		if s, err := l.shelf(); err != nil {
			return nil, err
		} else if stored = s.ofType(trackerType); stored != nil {
			return l.writeTracker(ctx, trackerType, stored, draft)
		}
	}
	return nil, fmt.Errorf("the name %q is taken", metadata.Name)
}

func (l *Ledger) storeTracker(ctx context.Context, metadata metav1.ObjectMeta, trackerType v1beta1.TrackerType, stored *book, draft *draft) (*book, error) {
	spec := v1beta1.ResourceTrackerSpec{Type: trackerType}
	if stored != nil {
		spec = stored.ResourceTrackerSpec
	}
	if trackerType == v1beta1.TrackerVersioned {
		spec.ApplicationGeneration = max(spec.ApplicationGeneration, l.owner.Generation)
	}
	spec.ManagedResources, spec.Components = draft.mergeEntries(stored), draft.mergeComponents(spec.Components)
	size := 0
	for _, entry := range spec.ManagedResources {
		if size += len(entry.Name) + 100; entry.Raw != nil {
			size += len(entry.Raw.Raw)
		}
	}
	if size > compressAbove {
		spec.Compression.Type = cmp.Or(spec.Compression.Type, v1beta1.Zstd)
	}
	tracker := v1beta1.ResourceTracker{ObjectMeta: metadata, Spec: spec}
	tracker.SetGroupVersionKind(trackerKind)
	text, err := json.Marshal(tracker)
	if err != nil {
		return nil, err
	}
	if len(text) > maxTrackerSize {
		return nil, errTooLarge
	}
	if err := l.storeSecrets(ctx, metadata, draft); err != nil {
		return nil, err
	}
	write := l.Client.Update
	if stored == nil {
		write = l.Client.Create
	}
	object, err := write(ctx, clusters.Ref{Kind: trackerKind, Name: metadata.Name}, json.RawMessage(text))
	if err != nil {
		return nil, err
	}
	return newBook(object, spec), nil
}

func (l *Ledger) trackerMetadata(trackerType v1beta1.TrackerType) metav1.ObjectMeta {
	metadata := metav1.ObjectMeta{Labels: l.ownerLabels(), Finalizers: []string{oam.FinalizerTracker}}
	metadata.Labels[oam.LabelAppUID] = string(l.owner.UID)
	if trackerType == v1beta1.TrackerVersioned {
		metadata.Labels[oam.LabelAppRevision] = l.owner.Revision
		metadata.Annotations = map[string]string{
			annotationRun:    l.owner.RunKey,
			annotationOpened: time.Now().UTC().Format(metav1.RFC3339Micro),
		}
		if l.owner.PublishVersion != "" {
			metadata.Annotations[oam.AnnotationPublishVersion] = l.owner.PublishVersion
		}
	}
	return metadata
}

// trackerNames returns KubeVela's name for a new tracker, if it is valid, and one that cannot
// collide: "a-b" in namespace "c" and "a" in "b-c" have the same first choice.
func (l *Ledger) trackerNames(trackerType v1beta1.TrackerType) []string {
	var infix string
	switch trackerType {
	case v1beta1.TrackerVersioned:
		infix = cmp.Or(l.owner.PublishVersion, "v"+strconv.FormatInt(l.owner.Generation, 10)) + "-"
	case v1beta1.TrackerComponentRevision:
		infix = "comp-rev-"
	}
	usual := l.owner.Name + "-" + infix + l.owner.Namespace
	hash, _ := hashOf([]string{l.owner.String(), string(trackerType), time.Now().String()}) // strings always encode
	unique := l.owner.Name + "-" + hash
	if len(validation.IsDNS1123Subdomain(usual)) > 0 {
		return []string{unique}
	}
	return []string{usual, unique}
}

// Renumber gives the run's tracker the Application's generation, by which the vela CLI finds it.
// The generation can rise with no new run, as when an edit is reverted.
func (l *Ledger) Renumber(ctx context.Context, generation int64) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	s, err := l.shelf()
	if err != nil || s.current == nil || s.current.ApplicationGeneration >= generation {
		return err
	}
	renumbered := *s.current
	renumbered.ApplicationGeneration = generation
	_, err = l.storeTracker(ctx, renumbered.object.ObjectMeta, v1beta1.TrackerVersioned, &renumbered, &draft{})
	return err
}
