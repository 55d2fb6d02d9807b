package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/revision"
	"github.com/lateen-dev/lateen/internal/shard"
)

// Election configures leader election and shards.
type Election = shard.Options

// The records of an Application, which follow it from shard to shard.
var (
	trackerKind  = v1beta1.GroupVersion.WithKind("ResourceTracker")
	revisionKind = v1beta1.GroupVersion.WithKind("ApplicationRevision")
)

// errHandover holds back an Application whose records another shard still has.
var errHandover = fmt.Errorf("%w: its last shard has not handed it over", errOvertaken)

// assign gives a shard to an owner that has none, unless it is another controller's. It returns
// nil for an owner that is not this shard's.
func (c *core) assign(ctx context.Context, owner *clusters.Object) (*clusters.Object, error) {
	if owner == nil || c.shard.IsWhole() {
		return owner, nil
	}
	if _, named := c.shard.Of(owner.Labels); !named && c.shard.IsFirst() && !c.isAnothers(owner) {
		var err error
		if owner, err = c.relabel(ctx, owner, c.shard.Choose(nameOf(nil, owner))); err != nil {
			return nil, err
		}
	}
	if !c.shard.Holds(owner.Labels) {
		return nil, nil
	}
	return owner, nil
}

func (c *core) isAnothers(owner *clusters.Object) bool {
	key := oam.AnnotationRequireVersion
	if owner.Kind == workflowRunKind.Kind {
		key = oam.AnnotationRunRequireVersion
	}
	return owner.Annotations[key] != "" && owner.Annotations[key] != c.Version
}

func (c *core) relabel(ctx context.Context, object *clusters.Object, to shard.Shard) (*clusters.Object, error) {
	return c.client.PatchMetadata(ctx, object, clusters.MetadataPatch{Labels: map[string]*string{oam.LabelShard: new(to.String())}})
}

// handover moves Applications between shards. An Application's label says where it is going, and
// those of its records say where it still is: the shard that has them relabels them once its last
// attempt has ended, and only then does the next begin. So two never work on it, and neither
// takes trackers that it cannot see for trackers that do not exist.
type handover struct {
	*core
	// trackers and history are the mirrors of the records.
	trackers, history *clusters.Mirror

	mu sync.Mutex
	// whole holds the Applications that had all their records here at start-up, until their first pass.
	whole map[types.NamespacedName]bool
}

func ownerOfRecord(record *clusters.Object) types.NamespacedName {
	if record.Kind == revisionKind.Kind {
		return revision.OwnerOf(record)
	}
	return apply.OwnerOf(record)
}

// survey returns the Applications that have records in other shards. It must precede the mirrors.
func (h *handover) survey(ctx context.Context) (map[types.NamespacedName]bool, error) {
	elsewhere := map[types.NamespacedName]bool{}
	for _, kind := range []schema.GroupVersionKind{trackerKind, revisionKind} {
		records, err := h.client.List(ctx, clusters.Query{Kind: kind, Labels: h.shard.Others().String(), MetadataOnly: true})
		if err != nil {
			return nil, fmt.Errorf("list the objects of kind %s in other shards: %w", kind.Kind, err)
		}
		for _, record := range records {
			elsewhere[ownerOfRecord(record)] = true
		}
	}
	return elsewhere, nil
}

// begin takes up the handovers that an earlier process has left, once the mirrors have caught up.
func (h *handover) begin(ctx context.Context, elsewhere map[types.NamespacedName]bool) {
	h.trackers, h.history = h.client.Mirror(ctx, clusters.MirrorOptions{Kind: trackerKind}), h.client.Mirror(ctx, clusters.MirrorOptions{Kind: revisionKind})
	h.whole = map[types.NamespacedName]bool{}
	for _, app := range h.applications.mirror.All() {
		h.whole[nameOf(nil, app)] = !elsewhere[nameOf(nil, app)]
	}
	for _, record := range slices.Concat(h.trackers.All(), h.history.All()) {
		if _, here := h.whole[ownerOfRecord(record)]; !here {
			h.applications.wake(ownerOfRecord(record))
		}
	}
}

func (h *handover) wasWhole(app types.NamespacedName) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	defer delete(h.whole, app)
	return h.whole[app]
}

// receive returns nil once the mirrors have all records of an Application.
func (h *handover) receive(ctx context.Context, app *clusters.Object) error {
	// No record is written before the finalizer.
	if h.wasWhole(nameOf(nil, app)) || !slices.Contains(app.Finalizers, oam.FinalizerApplication) {
		return nil
	}
	for mirror, query := range map[*clusters.Mirror]clusters.Query{
		h.trackers: {Kind: trackerKind, Labels: labels.Set{oam.LabelAppName: app.Name, oam.LabelAppNamespace: app.Namespace}.String()},
		h.history:  {Kind: revisionKind, Namespace: app.Namespace, Labels: labels.Set{oam.LabelAppName: app.Name}.String()},
	} {
		query.MetadataOnly = true
		records, err := h.client.List(ctx, query)
		if err != nil {
			return err
		}
		// The mirror is given only this shard's, and its watch wakes us for each.
		if slices.ContainsFunc(records, func(record *clusters.Object) bool {
			return !h.shard.Holds(record.Labels) || mirror.Get(record.Namespace, record.Name) == nil
		}) {
			return errHandover
		}
	}
	return nil
}

// send passes on the records of an Application that this shard does not hold, and is not working on.
func (h *handover) send(ctx context.Context, name types.NamespacedName) error {
	h.wasWhole(name)
	records := slices.DeleteFunc(slices.Concat(h.trackers.Owned(name), h.history.Owned(name)), func(record *clusters.Object) bool {
		return !h.shard.Holds(record.Labels)
	})
	if len(records) == 0 || name.Name == "" || name.Namespace == "" {
		return nil
	}
	app, err := h.client.Find(ctx, clusters.Ref{Kind: applicationKind, Namespace: name.Namespace, Name: name.Name})
	if app == nil || h.shard.Holds(app.Labels) {
		return err
	}
	to, _ := h.shard.Of(app.Labels)
	var errs []error
	for _, record := range records {
		_, err := h.relabel(ctx, record, to)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// onRecord hears of a record whose Application may be waiting for it, or may have moved on. It must not block.
func (c *core) onRecord(app types.NamespacedName) {
	if !c.shard.IsWhole() && c.ready.Load() {
		c.applications.wake(app)
	}
}
