// Package revision keeps the history of Applications. It holds only the metadata of revisions in
// memory, and reads a revision's body only when that cannot settle a question.
package revision

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
	"github.com/lateen-dev/lateen/internal/shard"
)

const (
	// compressAbove is the size from which a revision is compressed. Smaller ones stay readable.
	compressAbove = 8 << 10
	// annotationSpecDigest holds the digest of the spec, which spares reading the revision to compare specs.
	annotationSpecDigest = "lateen.dev/spec-digest"
	// annotationAppUID outlasts the owner reference.
	annotationAppUID = "lateen.dev/application-uid"
)

var (
	kind            = v1beta1.GroupVersion.WithKind("ApplicationRevision")
	applicationKind = v1beta1.GroupVersion.WithKind("Application")
)

// Name returns the name of an Application's revision.
func Name(app string, number int64) string { return app + "-v" + strconv.FormatInt(number, 10) }

// Number returns the number at the end of a revision's name, or 0.
func Number(name string) int64 {
	number, _ := strconv.ParseInt(name[strings.LastIndex(name, "v")+1:], 10, 64)
	return number
}

// Store reads and writes the revisions of all Applications.
type Store struct {
	client *clusters.Client
	mirror *clusters.Mirror
	// actions counts by the label `action`.
	actions *prometheus.CounterVec
}

// NewStore returns the Store of a shard, whose watch lasts until ctx ends. onChange hears of each
// Application that someone else has added or removed a revision of, and must not block.
func NewStore(ctx context.Context, client *clusters.Client, of shard.Shard, actions *prometheus.CounterVec, onChange func(app types.NamespacedName, removed bool)) *Store {
	return &Store{client: client, actions: actions, mirror: client.Mirror(ctx, clusters.MirrorOptions{
		Kind: kind, Labels: of.Selector(), MetadataOnly: true, OwnerOf: OwnerOf,
		OnChange: func(old, current *clusters.Object) {
			if old == nil || current == nil {
				onChange(OwnerOf(cmp.Or(current, old)), current == nil)
			}
		},
	})}
}

// Synced is closed once all revisions are known.
func (s *Store) Synced() <-chan struct{} { return s.mirror.Synced() }

// OwnerOf returns the Application that a revision's labels name.
func OwnerOf(revision *clusters.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: revision.Namespace, Name: revision.Labels[oam.LabelAppName]}
}

// all returns the revisions under an Application's name, oldest first.
func (s *Store) all(app *v1beta1.Application) []*clusters.Object {
	revisions := s.mirror.Owned(types.NamespacedName{Namespace: app.Namespace, Name: app.Name})
	slices.SortFunc(revisions, func(a, b *clusters.Object) int { return cmp.Compare(Number(a.Name), Number(b.Name)) })
	return revisions
}

// own leaves out those of an earlier Application of the same name, which are on their way out.
func (s *Store) own(app *v1beta1.Application) []*clusters.Object {
	return slices.DeleteFunc(s.all(app), func(revision *clusters.Object) bool { return !belongsTo(revision, app) })
}

func belongsTo(revision *clusters.Object, app *v1beta1.Application) bool {
	owner := metav1.GetControllerOfNoCopy(revision)
	return revision.DeletionTimestamp == nil && (owner == nil || owner.UID == app.UID)
}

// Exists reports whether a revision is known.
func (s *Store) Exists(namespace, name string) bool { return s.mirror.Get(namespace, name) != nil }

func (s *Store) read(ctx context.Context, namespace, name string) (*v1beta1.ApplicationRevision, error) {
	ctx = identity.Without(ctx)
	object, err := s.client.Get(ctx, clusters.Ref{Kind: kind, Namespace: namespace, Name: name})
	if err != nil {
		return nil, fmt.Errorf("read the revision %s: %w", name, err)
	}
	revision := &v1beta1.ApplicationRevision{}
	return revision, object.Decode(revision)
}

// Save creates the revision of a choice, unless it exists.
func (s *Store) Save(ctx context.Context, choice *Choice) error {
	ctx = identity.Without(ctx)
	if choice.stored {
		return nil
	}
	snapshot, err := choice.Plan.Snapshot()
	if err != nil {
		return err
	}
	app := choice.Plan.App
	revision := v1beta1.ApplicationRevision{Spec: v1beta1.ApplicationRevisionSpec{Snapshot: snapshot}, ObjectMeta: metav1.ObjectMeta{
		Name: choice.Revision.Name, Namespace: app.Namespace,
		Labels:          with(app.Labels, oam.LabelAppName, app.Name),
		Annotations:     with(snapshot.Application.Annotations, annotationSpecDigest, choice.digests.Spec),
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(app, applicationKind)},
	}}
	revision.SetGroupVersionKind(kind)
	revision.Annotations[annotationAppUID] = string(app.UID)
	maps.Copy(revision.Annotations, choice.Notes)
	revision.Labels[oam.LabelAppRevisionHash] = choice.Revision.RevisionHash
	// It is not an object of the Application that made this one, whatever labels it inherits.
	delete(revision.Labels, oam.LabelAppNamespace)
	text, err := json.Marshal(revision)
	if len(text) > compressAbove {
		revision.Spec.Compression.Type = v1beta1.Zstd
		text, err = json.Marshal(revision)
	}
	if err != nil {
		return err
	}
	ref := clusters.Ref{Kind: kind, Namespace: app.Namespace, Name: revision.Name}
	if _, err := s.client.Create(ctx, ref, json.RawMessage(text)); err != nil {
		if apierrors.IsAlreadyExists(err) { // so that the next choice knows of it
			_, _ = s.client.Get(ctx, ref)
		}
		return fmt.Errorf("create the revision %s: %w", revision.Name, err)
	}
	choice.stored = true
	s.actions.WithLabelValues("created").Inc()
	return nil
}

func with(entries map[string]string, key, value string) map[string]string {
	extended := map[string]string{}
	maps.Copy(extended, entries)
	extended[key] = value
	return extended
}

// RecordRun stores how a revision's run ended. A revision that is gone needs no record.
func (s *Store) RecordRun(ctx context.Context, namespace, name string, status v1beta1.ApplicationRevisionStatus) error {
	ctx = identity.Without(ctx)
	revision := s.mirror.Get(namespace, name)
	if revision == nil {
		return nil
	}
	_, err := s.client.UpdateStatus(ctx, revision, status)
	if apierrors.IsConflict(err) {
		if revision, err = s.client.Get(ctx, revision.Ref()); err == nil {
			_, err = s.client.UpdateStatus(ctx, revision, status)
		}
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("record the run on the revision %s: %w", name, err)
	}
	return nil
}

// Prune keeps the latest revision and limit others. While the latest has not succeeded, the last
// one that did is among those, or with a limit of 0 is kept as well.
func (s *Store) Prune(ctx context.Context, app *v1beta1.Application, latest string, latestSucceeded bool, limit int) error {
	others := slices.DeleteFunc(s.own(app), func(revision *clusters.Object) bool { return revision.Name == latest })
	excess := len(others) - max(limit, 0)
	if excess <= 0 {
		return nil
	}
	if !latestSucceeded {
		good, err := s.lastGood(ctx, others)
		if err != nil {
			return err
		}
		others = slices.DeleteFunc(others, func(revision *clusters.Object) bool { return revision.Name == good })
	}
	return s.delete(ctx, others[:min(excess, len(others))])
}

// lastGood goes by the time of success, since a reused revision keeps its low number.
func (s *Store) lastGood(ctx context.Context, revisions []*clusters.Object) (name string, err error) {
	var last metav1.Time
	for _, candidate := range revisions {
		revision, err := s.read(ctx, candidate.Namespace, candidate.Name)
		if err != nil {
			return "", err
		}
		if run := cmp.Or(revision.Status.Workflow, &v1beta1.WorkflowStatus{}); revision.Status.Succeeded && !run.EndTime.Before(&last) {
			name, last = revision.Name, run.EndTime
		}
	}
	return name, nil
}

// DeleteAll deletes the revisions of an Application that is going.
func (s *Store) DeleteAll(ctx context.Context, app *v1beta1.Application) error {
	return s.delete(ctx, s.own(app))
}

func (s *Store) delete(ctx context.Context, revisions []*clusters.Object) error {
	ctx = identity.Without(ctx)
	for _, revision := range revisions {
		if _, err := s.client.Delete(ctx, revision); err != nil {
			if apierrors.IsConflict(err) { // so that the next try need not wait for the watch
				_, _ = s.client.Get(ctx, revision.Ref())
			}
			return fmt.Errorf("delete the revision %s: %w", revision.Name, err)
		}
		s.actions.WithLabelValues("pruned").Inc()
	}
	return nil
}

// Orphaned reports whether the garbage collector has cut an Application's revisions loose. That is
// the only trace of a deletion with the orphan policy, once its finalizer has gone. It asks the API
// server, as a mirror that lags would have everything deleted.
func (s *Store) Orphaned(ctx context.Context, app *v1beta1.Application) (bool, error) {
	// The recorded revision is older than the deletion. Of the rest, some may have been made after the collector had passed.
	var names []string
	latest := cmp.Or(app.Status.LatestRevision, &v1beta1.Revision{}).Name
	if latest != "" {
		names = append(names, latest)
	}
	for _, revision := range s.own(app) {
		names = append(names, revision.Name)
	}
	for _, name := range names {
		revision, err := s.client.Find(identity.Without(ctx), clusters.Ref{Kind: kind, Namespace: app.Namespace, Name: name})
		if err != nil {
			return false, fmt.Errorf("read the revision %s: %w", name, err)
		} else if revision == nil {
			continue
		}
		// A restore from backup strips owners too, but gives the Application a new UID.
		madeFor, known := revision.Annotations[annotationAppUID]
		if loose := len(revision.OwnerReferences) == 0 && (madeFor == string(app.UID) || !known && name == latest); loose || name == latest {
			return loose, nil
		}
	}
	return false, nil
}

// publishVersionOf returns the version that a revision was made for.
func publishVersionOf(revision *clusters.Object) string {
	return revision.Annotations[oam.AnnotationPublishVersion]
}
