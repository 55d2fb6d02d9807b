package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/policy"
)

const (
	// maxConflicts is how often a write is decided anew because the object had changed.
	maxConflicts = 16
	// absentVersion is a resource version that no object has. As the precondition of a server-side
	// apply it creates an absent object and is refused for any other, which spares a read before
	// each create and leaves no gap between the two.
	absentVersion = "1"
	// annotationReleasedBy names the Application that let an object go, and may take it back.
	annotationReleasedBy = "lateen.dev/released-by"
)

// errRecreating ends the write that has deleted an object, so that the next one creates it.
var errRecreating = errors.New("deleted, to be created again")

// write brings one object to its desired state. Every request carries the resource version that
// the decision was based on, so a stale mirror costs a read and never a wrong write.
func (l *Ledger) write(ctx context.Context, d *desired, stage policy.Stage) (*clusters.Object, error) {
	w := writer{Ledger: l, desired: d, stage: stage}
	var err error
	if l.owner.Policies.ReadOnly(d.subject) {
		if w.live, err = l.lookUp(ctx, d.ref); err == nil && w.live == nil {
			err = errors.New("does not exist, and a read-only policy forbids creating it")
		}
		return w.live, err
	}
	if w.live, err = l.mirrored(ctx, d.ref); err != nil {
		return nil, err
	}
	for range maxConflicts {
		var written *clusters.Object
		written, err = w.write(ctx)
		l.doubt(d.ref, err)
		if !apierrors.IsConflict(err) && !errors.Is(err, errRecreating) && !errors.Is(err, errMustRead) {
			return written, classify(err)
		}
		if w.live, err = l.Client.Find(ctx, d.ref); err != nil {
			return nil, err
		}
		w.read = true
	}
	return nil, NotYetError{error: errors.New("it keeps changing while we write it")}
}

// errMustRead asks for the live object, when absence has to be known before writing.
var errMustRead = errors.New("read it first")

// writer is the state of one write.
type writer struct {
	*Ledger
	desired *desired
	stage   policy.Stage
	// live is nil if the object is absent or, unless read is set, just not in the mirror.
	live *clusters.Object
	read bool
}

func (w *writer) write(ctx context.Context) (*clusters.Object, error) {
	if w.live == nil {
		return w.create(ctx)
	}
	if w.live.DeletionTimestamp != nil {
		return nil, NotYetError{error: errors.New("waiting for its deletion to end, to create it again"), Expected: true}
	}
	subject, sharers := w.desired.subject, sharersOf(w.live.Annotations)
	shared := w.owner.Policies.Shared(subject)
	switch owner := OwnerOf(w.live); {
	case owner == w.owner.NamespacedName:
	case owner.Name == "" && (w.owner.Policies.TakesOver(subject) || w.live.Annotations[annotationReleasedBy] == w.owner.String()):
	case shared && slices.Contains(sharers, w.owner.NamespacedName):
		return w.live, nil
	case !w.read:
		return nil, errMustRead
	case owner.Name == "":
		return nil, errors.New("exists and belongs to no Application; a take-over policy would adopt it")
	case shared && len(sharers) > 0:
		return w.join(ctx, append(sharers, w.owner.NamespacedName))
	default:
		return nil, fmt.Errorf("belongs to the Application %s; to share it, both need a shared-resource policy for it", owner)
	}
	return w.update(ctx)
}

func (w *writer) create(ctx context.Context) (*clusters.Object, error) {
	if w.desired.ref.Kind == jobKind {
		if ended, err := w.jobThatRan(); ended != nil || err != nil {
			return ended, err
		}
	}
	object, err := w.manifest()
	if err != nil {
		return nil, err
	}
	object.SetResourceVersion(absentVersion)
	holdJob(object)
	created, err := serverSideApply(ctx, w.Client.Patch, object, w.mended)
	if err != nil {
		// The object may exist after all, and the error be about changing it.
		if !w.read && apierrors.IsInvalid(err) {
			return nil, errMustRead
		}
		return nil, err
	}
	w.count("created")
	if err := w.wrote(ctx, created); err != nil {
		return created, err
	}
	return w.unholdJob(ctx, created)
}

func (w *writer) update(ctx context.Context) (*clusters.Object, error) {
	livePaths := w.owner.Policies.LivePaths(w.desired.subject, w.stage)
	held := OwnerOf(w.live).Name != "" && w.live.Annotations[oam.AnnotationSharedBy] == w.sharedBy()
	switch {
	case held && slices.Contains(livePaths, "*"):
		return w.live, nil
	case held && w.stage == policy.OnUpdate && w.live.Labels[oam.LabelRenderHash] == w.desired.hash:
		if err := w.noteJob(ctx, w.live); err != nil {
			return w.live, err
		}
		return w.unholdJob(ctx, w.live)
	}
	object, err := w.manifest()
	if err != nil {
		return nil, err
	}
	live, err := w.live.Unstructured()
	if err != nil {
		return nil, err
	}
	if err := w.keepLiveValues(ctx, object, live, slices.Concat(livePaths, w.desired.kept)); err != nil {
		return nil, err
	}
	if w.stage == policy.OnStateKeep && covers(live.Object, object.Object) {
		return w.live, nil
	}
	if w.live, err = w.takeOverFields(ctx, w.live); err != nil {
		return nil, err
	}
	// The version alone would let a server-side apply create an object that has just been deleted.
	object.SetResourceVersion(w.live.ResourceVersion)
	object.SetUID(w.live.UID)
	if must, err := w.mustRecreate(ctx, object, live); err != nil {
		return nil, err
	} else if must {
		return nil, w.recreate(ctx)
	}
	updated, err := w.send(ctx, object)
	if isImmutable(err) && w.isJobOfUnknownSpec() {
		return nil, w.recreate(ctx)
	} else if err != nil {
		return nil, err
	}
	w.count("updated")
	return updated, w.wrote(ctx, updated)
}

func (w *writer) send(ctx context.Context, object *unstructured.Unstructured) (*clusters.Object, error) {
	if w.owner.Policies.Update(w.desired.subject).Op == policy.Replace {
		return w.Client.Update(ctx, w.desired.ref, object.Object)
	}
	applied, err := serverSideApply(ctx, w.Client.Patch, object, w.mended)
	if err != nil {
		return nil, err
	}
	// These were written by patches, so an apply that lacks them does not remove them.
	stale := map[string]*string{}
	if applied.Annotations[annotationReleasedBy] != "" {
		stale[annotationReleasedBy] = nil
	}
	if applied.Annotations[oam.AnnotationSharedBy] != "" && w.sharedBy() == "" {
		stale[oam.AnnotationSharedBy] = nil
	}
	if len(stale) == 0 {
		return applied, nil
	}
	return w.Client.PatchMetadata(ctx, applied, clusters.MetadataPatch{Annotations: stale})
}

func (w *writer) wrote(ctx context.Context, live *clusters.Object) error {
	w.settle(w.desired, live)
	if strings.HasSuffix(w.desired.ref.Kind.Group, "oam.dev") { // such as another Application, which is ours to run
		w.Client.Announce(w.live, live)
	}
	return w.noteJob(ctx, live)
}

// manifest returns the object to send. The list of sharers is no part of its hash.
func (w *writer) manifest() (*unstructured.Unstructured, error) {
	object, err := w.decodeMended(w.desired)
	if err != nil {
		return nil, err
	}
	if sharedBy := w.sharedBy(); sharedBy != "" {
		setMetadata(object, "annotations", map[string]string{oam.AnnotationSharedBy: sharedBy})
	} else {
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations", oam.AnnotationSharedBy)
	}
	return object, nil
}

// mended remembers a change to the manifest, lest the difference be taken for drift.
func (w *writer) mended(m mending) {
	m.warn(w.desired.ref, w.owner.Warn)
	w.editDrift(w.desired.ref, func(state *driftState) {
		if state.mendedHash != w.desired.hash {
			state.mendedHash, state.mendings = w.desired.hash, nil
		}
		state.mendings = append(state.mendings, m)
	})
}

// sharedBy is the list that an object of ours should have. It stays while others are on it, even
// if our own rule is gone.
func (w *writer) sharedBy() string {
	var annotations map[string]string
	if w.live != nil {
		annotations = w.live.Annotations
	}
	sharers := sharersOf(annotations)
	if !slices.Contains(sharers, w.owner.NamespacedName) {
		sharers = append(sharers, w.owner.NamespacedName)
	}
	if len(sharers) == 1 && !w.owner.Policies.Shared(w.desired.subject) {
		return ""
	}
	return formatSharers(sharers)
}

// join changes nothing but the list of sharers: the content is the owner's.
func (w *writer) join(ctx context.Context, sharers []types.NamespacedName) (*clusters.Object, error) {
	joined, err := w.Client.PatchMetadata(ctx, w.live, clusters.MetadataPatch{
		Annotations: map[string]*string{oam.AnnotationSharedBy: new(formatSharers(sharers))},
	})
	if err == nil {
		w.count("joined")
	}
	return joined, err
}

// keepLiveValues gives the fields that we must not change their live value, or absence.
func (w *writer) keepLiveValues(ctx context.Context, object, live *unstructured.Unstructured, paths []string) error {
	if w.stage == policy.OnStateKeep && !coversAt(live, object, "spec.replicas") {
		autoscaled, err := w.isAutoscaled(ctx, w.desired.ref)
		if err != nil {
			return err
		}
		if autoscaled {
			paths = append(slices.Clone(paths), "spec.replicas")
		}
	}
	for _, path := range paths {
		if path != "*" {
			copyField(object.Object, live.Object, parseFieldPath(path))
			continue
		}
		// All but what says whose it is, and which version we last saw to.
		for field := range object.Object {
			if field != "apiVersion" && field != "kind" && field != "metadata" {
				copyField(object.Object, live.Object, []string{field})
			}
		}
	}
	return nil
}
