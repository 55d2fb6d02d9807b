package apply

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/policy"
)

// annotationRun holds the key of the run that a versioned tracker belongs to.
const annotationRun = "lateen.dev/run"

// Owner is an Application, in one of its runs.
type Owner struct {
	types.NamespacedName
	UID        types.UID
	Generation int64
	// RunKey tells this run's tracker from those of earlier versions.
	RunKey, Revision, PublishVersion string
	Policies                         policy.Resources
	// Warn shows a message to the user.
	Warn func(message string)
	// Held, if set, reports the objects that a release keeps in their state, and repairs must leave alone.
	Held func(clusters.Ref) bool
}

// Ledger applies, keeps and collects the objects of one Application. It is safe for concurrent use.
//
// Two lists matter. The trackers hold everything that may exist, so that nothing leaks; they are
// written first, and may run ahead of the workflow. Applied holds what the run has really
// applied, and only that is kept in its desired state.
type Ledger struct {
	*Applier
	owner Owner
	stamp *stamp

	// writing is held while a tracker is written, so that concurrent steps share one write.
	writing sync.Mutex

	mu sync.Mutex
	// books caches the decoded trackers by name.
	books   map[string]*book
	drafts  map[v1beta1.TrackerType]*draft
	applied []v1beta1.AppliedResource
	inForce map[string]bool
	// tooLarge holds the objects that no tracker has room for.
	tooLarge map[string]bool
	// settled holds what is known of each object's drift.
	settled map[string]driftState
	// gone holds the doomed objects that need no further look.
	gone          map[string]bool
	dismantling   bool
	warnedOfEmpty sync.Once
}

// Open returns the ledger of a run that has so far applied the given objects.
func (a *Applier) Open(owner Owner, applied []v1beta1.AppliedResource) *Ledger {
	l := &Ledger{
		Applier: a, owner: owner, applied: slices.Clone(applied),
		books: map[string]*book{}, drafts: map[v1beta1.TrackerType]*draft{}, inForce: map[string]bool{},
		tooLarge: map[string]bool{}, settled: map[string]driftState{}, gone: map[string]bool{},
	}
	l.stamp = &stamp{labels: l.ownerLabels(), namespace: owner.Namespace, run: string(owner.UID) + "/" + owner.RunKey}
	for _, resource := range applied {
		l.inForce[keyOf(resource)] = true
	}
	return l
}

// Rest lets go of the decoded trackers, which are decoded again when they are next needed.
func (l *Ledger) Rest() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.books = map[string]*book{}
	for _, d := range l.drafts {
		if d.empty() { // an emptied map keeps its memory
			d.changes, d.components = map[string]*change{}, map[componentKey]*componentChange{}
		}
	}
}

// Applied returns the objects that the run has applied, in order.
func (l *Ledger) Applied() []v1beta1.AppliedResource {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.applied)
}

func (l *Ledger) markApplied(resource v1beta1.AppliedResource) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if key := keyOf(resource); !l.inForce[key] {
		l.inForce[key] = true
		l.applied = append(l.applied, resource)
	}
}

func (l *Ledger) unmarkApplied(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.inForce, key)
	l.applied = slices.DeleteFunc(l.applied, func(resource v1beta1.AppliedResource) bool { return keyOf(resource) == key })
}

// HasApplied reports whether the run has applied an object.
func (l *Ledger) HasApplied(ref clusters.Ref) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.inForce[ref.Key()]
}

func (l *Ledger) ownerLabels() map[string]string {
	return map[string]string{oam.LabelAppName: l.owner.Name, oam.LabelAppNamespace: l.owner.Namespace}
}

// book is a decoded tracker. It is immutable.
type book struct {
	object *clusters.Object
	v1beta1.ResourceTrackerSpec
	// index gives each entry's position by its key.
	index          map[string]int
	componentIndex map[componentKey]int
	// intentions has the keys of Intended.
	intentions map[string]bool
}

func newBook(object *clusters.Object, spec v1beta1.ResourceTrackerSpec) *book {
	b := &book{object: object, ResourceTrackerSpec: spec, index: make(map[string]int, len(spec.ManagedResources))}
	for i, entry := range spec.ManagedResources {
		b.index[keyOf(entry.AppliedResource)] = i
	}
	b.componentIndex = make(map[componentKey]int, len(spec.Components))
	for i, component := range spec.Components {
		b.componentIndex[keyOfComponent(component)] = i
	}
	b.intentions = make(map[string]bool, len(spec.Intended))
	for _, resource := range spec.Intended {
		b.intentions[keyOf(resource)] = true
	}
	return b
}

// entry may be called on a nil book.
func (b *book) entry(key string) (v1beta1.ManagedResource, bool) {
	if b != nil {
		if i, ok := b.index[key]; ok {
			return b.ManagedResources[i], true
		}
	}
	return v1beta1.ManagedResource{}, false
}

func (b *book) lists(key string) bool {
	_, ok := b.entry(key)
	return ok
}

// shelf is all of an Application's trackers. Any but history may be nil.
type shelf struct {
	current, root, componentRevisions *book
	// history is oldest first.
	history []*book
}

func (s shelf) ofType(trackerType v1beta1.TrackerType) *book {
	switch trackerType {
	case v1beta1.TrackerRoot:
		return s.root
	case v1beta1.TrackerComponentRevision:
		return s.componentRevisions
	default:
		return s.current
	}
}

// tracks reports whether the run's tracker or the root tracker lists an object.
func (s shelf) tracks(key string) bool { return s.current.lists(key) || s.root.lists(key) }

// all returns the trackers in the order in which they are dismantled.
func (s shelf) all() []*book {
	return slices.DeleteFunc(append(slices.Clone(s.history), s.current, s.root, s.componentRevisions), func(b *book) bool { return b == nil })
}

func (l *Ledger) shelf() (shelf, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.shelfLocked()
}

// shelfLocked fails if any tracker is unreadable: to act on the rest could delete what it lists.
func (l *Ledger) shelfLocked() (shelf, error) {
	var s shelf
	var errs []error
	books := map[string]*book{}
	for _, object := range l.trackers.Owned(l.owner.NamespacedName) {
		b := l.books[object.Name]
		if b == nil || b.object.ResourceVersion != object.ResourceVersion {
			var tracker v1beta1.ResourceTracker
			if err := object.Decode(&tracker); err != nil {
				errs = append(errs, err)
				continue
			}
			b = newBook(object, tracker.Spec)
		}
		books[object.Name] = b
		switch b.Type {
		case v1beta1.TrackerRoot:
			s.root = b
		case v1beta1.TrackerComponentRevision:
			s.componentRevisions = b
		default:
			s.history = append(s.history, b)
		}
	}
	l.books = books
	slices.SortFunc(s.history, func(a, b *book) int {
		return cmp.Or(cmp.Compare(l.generationOf(a), l.generationOf(b)), cmp.Compare(sequenceOf(a), sequenceOf(b)))
	})
	if last := len(s.history) - 1; last >= 0 && runKeyOf(s.history[last].object) == l.owner.RunKey {
		s.current, s.history = s.history[last], s.history[:last]
	}
	return s, errors.Join(errs...)
}

// generationOf counts the trackers of an earlier Application of this name, such as before a
// restore from backup, as older than ours.
func (l *Ledger) generationOf(b *book) int64 {
	if b.object.Labels[oam.LabelAppUID] != string(l.owner.UID) {
		return b.ApplicationGeneration + math.MinInt32
	}
	return b.ApplicationGeneration
}

// sequenceOf is 0 for a tracker of KubeVela's.
func sequenceOf(b *book) int {
	sequence, _ := strconv.Atoi(b.object.Annotations[annotationSequence])
	return sequence
}

func runKeyOf(tracker *clusters.Object) string {
	return cmp.Or(tracker.Annotations[annotationRun], tracker.Annotations[oam.AnnotationPublishVersion], tracker.Labels[oam.LabelAppRevision])
}

// Components returns the components that the run's tracker holds, or is about to.
func (l *Ledger) Components() ([]v1beta1.DeployedComponent, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, err := l.shelfLocked()
	var stored []v1beta1.DeployedComponent
	if s.current != nil {
		stored = s.current.Components
	}
	return l.draft(v1beta1.TrackerVersioned).mergeComponents(stored), err
}
