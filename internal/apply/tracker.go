package apply

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
)

const (
	// compressAbove is the size of manifests from which a tracker is compressed. Below it, a
	// tracker stays readable; above it, the API server is spared parsing every manifest on every write.
	compressAbove = 2 << 10
	// maxTrackerSize leaves room for managed fields and later notes within etcd's default limit of 1.5 MiB.
	maxTrackerSize = 1400 << 10
	// annotationSequence orders the trackers of one generation, which a new definition or
	// publishVersion can give more than one.
	annotationSequence = "lateen.dev/sequence"
)

var errTooLarge = errors.New("too large")

func (l *Ledger) writeTracker(ctx context.Context, trackerType v1beta1.TrackerType, stored *book, draft *draft) (*book, error) {
	if stored != nil {
		return l.storeTracker(ctx, stored.object.ObjectMeta, trackerType, stored, draft)
	}
	s, err := l.shelf()
	if err != nil {
		return nil, err
	}
	sequence := 1
	for _, b := range s.history {
		if sequence = max(sequence, sequenceOf(b)+1); trackerType == v1beta1.TrackerVersioned && l.generationOf(b) > l.owner.Generation {
			return nil, fmt.Errorf("generation %d of the Application has been overtaken by %d", l.owner.Generation, b.ApplicationGeneration)
		}
	}
	metadata := l.trackerMetadata(trackerType, sequence)
	for _, metadata.Name = range l.trackerNames(trackerType, sequence) {
		if l.trackers.Get("", metadata.Name) != nil {
			continue
		}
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
	ctx = identity.Without(ctx)
	spec := v1beta1.ResourceTrackerSpec{Type: trackerType}
	if stored != nil {
		spec = stored.ResourceTrackerSpec
	} else if trackerType == v1beta1.TrackerVersioned {
		spec.ApplicationGeneration = l.owner.Generation
	}
	spec.ManagedResources, spec.Components = draft.mergeEntries(stored), draft.mergeComponents(spec.Components)
	spec.Intended = draft.mergeIntended(stored)
	size := 0
	for _, entry := range spec.ManagedResources {
		size += sizeOf(entry)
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
	if len(text) > maxTrackerSize && len(draft.newManifests(stored)) > 0 {
		return nil, errTooLarge
	}
	if err := l.storeSecrets(ctx, metadata, draft); err != nil {
		return nil, err
	}
	write := l.Client.Update
	if stored == nil {
		write = l.Client.Create
	}
	ref := clusters.Ref{Kind: trackerKind, Name: metadata.Name}
	object, err := write(ctx, ref, json.RawMessage(text))
	if err != nil {
		l.doubt(ref, err)
		return nil, err
	}
	if len(spec.Intended) > 0 && !keptIntentions(object) {
		spec.Intended = nil
	}
	return newBook(object, spec), nil
}

// sizeOf is about how many bytes an entry has before compression.
func sizeOf(entry v1beta1.ManagedResource) int {
	size := len(entry.Name) + 100
	if entry.Raw != nil {
		size += len(entry.Raw.Raw)
	}
	return size
}

func (l *Ledger) trackerMetadata(trackerType v1beta1.TrackerType, sequence int) metav1.ObjectMeta {
	metadata := metav1.ObjectMeta{Labels: l.ownerLabels(), Finalizers: []string{oam.FinalizerTracker}}
	metadata.Labels[oam.LabelAppUID] = string(l.owner.UID)
	l.Shard.Mark(metadata.Labels)
	if trackerType == v1beta1.TrackerVersioned {
		metadata.Labels[oam.LabelAppRevision] = l.owner.Revision
		metadata.Annotations = map[string]string{
			annotationRun:      l.owner.RunKey,
			annotationSequence: strconv.Itoa(sequence),
		}
		if l.owner.PublishVersion != "" {
			metadata.Annotations[oam.AnnotationPublishVersion] = l.owner.PublishVersion
		}
	}
	return metadata
}

// trackerNames returns KubeVela's name for a new tracker, if it is valid, and one that cannot
// collide: "a-b" in namespace "c" and "a" in "b-c" have the same first choice.
func (l *Ledger) trackerNames(trackerType v1beta1.TrackerType, sequence int) []string {
	var infix string
	switch trackerType {
	case v1beta1.TrackerVersioned:
		infix = cmp.Or(l.owner.PublishVersion, "v"+strconv.FormatInt(l.owner.Generation, 10)) + "-"
	case v1beta1.TrackerComponentRevision:
		infix = "comp-rev-"
	}
	usual := l.owner.Name + "-" + infix + l.owner.Namespace
	hash, _ := hashOf([]string{l.owner.String(), string(trackerType), string(l.owner.UID), strconv.Itoa(sequence)}) // strings always encode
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
