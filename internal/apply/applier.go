// Package apply is the only writer and deleter of managed objects. It records each object in a
// ResourceTracker before creating it, applies it server-side under the rules of ownership and the
// Application's policies, repairs drift, and collects what is no longer wanted.
package apply

import (
	"context"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
	"github.com/lateen-dev/lateen/internal/shard"
)

// parallelism bounds the writes or deletes of one batch that are in flight.
const parallelism = 10

// Kinds that get special care.
var (
	trackerKind     = v1beta1.GroupVersion.WithKind("ResourceTracker")
	secretKind      = schema.GroupVersionKind{Version: "v1", Kind: "Secret"}
	claimKind       = schema.GroupVersionKind{Version: "v1", Kind: "PersistentVolumeClaim"}
	namespaceKind   = schema.GroupVersionKind{Version: "v1", Kind: "Namespace"}
	jobKind         = schema.GroupVersionKind{Group: "batch", Version: "v1", Kind: "Job"}
	statefulSetKind = schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "StatefulSet"}
	autoscalerKind  = schema.GroupVersionKind{Group: "autoscaling", Version: "v1", Kind: "HorizontalPodAutoscaler"}
	crdKind         = schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}
)

// Options is what an Applier needs.
type Options struct {
	Client *clusters.Client
	// Shard is that of the Applications, and so of their trackers.
	Shard shard.Shard
	// Objects counts what is done to objects, by the label `action`.
	Objects *prometheus.CounterVec
	// OnChange hears of each change that others make to an Application's objects or trackers. For
	// a deleted object it gets the last state. It must not block.
	OnChange func(app types.NamespacedName, object *clusters.Object)
}

// Applier writes for all Applications: their objects wherever they go, and their trackers to the hub.
type Applier struct {
	Options
	trackers *clusters.Mirror
	// watch starts the mirror of a kind in a cluster on first use.
	watch  func(clusters.Ref) (*clusters.Mirror, error)
	doubts doubts
}

// New returns an Applier, whose watches last until ctx ends.
func New(ctx context.Context, options Options) *Applier {
	a := &Applier{Options: options}
	owned, _ := labels.NewRequirement(oam.LabelAppName, selection.Exists, nil) // the key is valid
	selector := labels.NewSelector().Add(*owned)
	a.watch = func(ref clusters.Ref) (*clusters.Mirror, error) {
		cluster, err := a.Client.In(ref.Cluster)
		if err != nil {
			return nil, err
		}
		options := clusters.MirrorOptions{Kind: ref.Kind, Labels: selector, OnChange: a.Observe}
		if ref.Kind == secretKind { // for the sweep of vaults
			options.OwnerOf = OwnerOf
		}
		return cluster.Mirror(ctx, options), nil
	}
	a.trackers = a.Client.Mirror(ctx, clusters.MirrorOptions{Kind: trackerKind, Labels: a.Shard.Selector(), OwnerOf: OwnerOf, OnChange: a.Observe})
	return a
}

// Synced is closed once all trackers are known. No Ledger may be opened before.
func (a *Applier) Synced() <-chan struct{} { return a.trackers.Synced() }

// Observe passes a change on to every Application that it concerns. Whoever else mirrors a kind
// that Applications may manage must call it too.
func (a *Applier) Observe(old, current *clusters.Object) {
	var told []types.NamespacedName
	for _, object := range []*clusters.Object{current, old} {
		if object == nil {
			continue
		}
		for _, app := range append(sharersOf(object.Annotations), OwnerOf(object)) {
			if app.Name != "" && !slices.Contains(told, app) {
				told = append(told, app)
				a.OnChange(app, object)
			}
		}
	}
}

// OwnerOf returns the Application that an object's labels name, if any.
func OwnerOf(object *clusters.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.Labels[oam.LabelAppNamespace], Name: object.Labels[oam.LabelAppName]}
}

// sharersOf reads the shared-by annotation, which lists Applications in joining order.
func sharersOf(annotations map[string]string) []types.NamespacedName {
	var sharers []types.NamespacedName
	for entry := range strings.SplitSeq(annotations[oam.AnnotationSharedBy], ",") {
		if namespace, name, qualified := strings.Cut(entry, "/"); qualified {
			sharers = append(sharers, types.NamespacedName{Namespace: namespace, Name: name})
		} else if entry != "" {
			sharers = append(sharers, types.NamespacedName{Namespace: "default", Name: entry})
		}
	}
	return sharers
}

func formatSharers(sharers []types.NamespacedName) string {
	entries := make([]string, len(sharers))
	for i, sharer := range sharers {
		entries[i] = sharer.String()
	}
	return strings.Join(entries, ",")
}

// lookUp returns an object from the mirror or, since a miss is not absence, from the API server.
// It returns nil if there is none.
func (a *Applier) lookUp(ctx context.Context, ref clusters.Ref) (*clusters.Object, error) {
	cluster, err := a.Client.In(ref.Cluster)
	if err != nil {
		return nil, err
	}
	kind, err := cluster.Served(ref.Kind)
	if meta.IsNoMatchError(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	ref.Kind = kind
	if object, err := a.mirrored(ctx, ref); object != nil || err != nil {
		return object, err
	}
	return a.Client.Find(ctx, ref)
}

// mirrored returns an object from the mirror, once that has had its chance to fill, or nil.
func (a *Applier) mirrored(ctx context.Context, ref clusters.Ref) (*clusters.Object, error) {
	mirror, err := a.watch(ref)
	if err != nil {
		return nil, err
	}
	select {
	case <-mirror.Tried():
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if !mirror.IsSynced() {
		return nil, nil
	}
	if object := mirror.Get(ref.Namespace, ref.Name); object != nil && a.mayShow(ctx, object) {
		return object, nil
	}
	return nil, nil
}

// mayShow keeps the mirrors, which hold everyone's objects, from showing an owner's authors more
// than the API server would. What it has itself put in its namespace needs no asking, but for Secrets.
func (a *Applier) mayShow(ctx context.Context, object *clusters.Object) bool {
	owner, acting := identity.OwnerIn(ctx)
	atHome := object.Cluster == "" && object.Namespace == owner.Namespace && OwnerOf(object) == owner
	return !acting || atHome && object.GroupVersionKind() != secretKind || a.Client.MayRead(ctx, object.Ref())
}

func (a *Applier) isNamespaced(ref clusters.Ref) (bool, error) {
	cluster, err := a.Client.In(ref.Cluster)
	if err != nil {
		return false, err
	}
	return cluster.Namespaced(ref.Kind)
}

func (a *Applier) count(action string) { a.Objects.WithLabelValues(action).Inc() }
