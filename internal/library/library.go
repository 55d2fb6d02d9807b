// Package library is the cluster's definitions: it keeps a catalog and a compiler in step with
// them, and maintains their revisions, schemas and status.
package library

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"sync"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/clusters"
)

// Options is what a Library needs. Only Client and Compiler are required.
type Options struct {
	Client   *clusters.Client
	Compiler *definitions.Compiler
	// SystemNamespace holds the definitions that serve every namespace; vela-system if empty.
	SystemNamespace string
	// SystemPackagesOnly ignores the Packages of other namespaces, since each serves all of them.
	SystemPackagesOnly bool
	// RevisionLimit is how many revisions a definition keeps besides its current one and those in use.
	RevisionLimit int
	// Version is the controller's. Maintain leaves alone a definition that requires another.
	Version string
	Log     logr.Logger
	// OnChange is called after a definition, DefinitionRevision or Package has changed in the
	// catalog or the compiler. It must not block.
	OnChange func()
	// Observe hears of every change that the mirrors see, since an Application may manage
	// definitions. It must not block.
	Observe func(old, current *clusters.Object)
	// Pins returns a test of whether an Application is now pinned to a revision, given by the Namespace
	// and Name of the Definition that Lookup returns. Such a revision is never pruned.
	Pins func(context.Context) (func(namespace, name string) bool, error)
}

// Library holds the definitions of one cluster. It is safe for concurrent use.
type Library struct {
	options Options
	catalog *definitions.Catalog

	mu       sync.RWMutex
	mirrors  map[schema.GroupVersionKind]*clusters.Mirror
	entries  map[clusters.Ref]*entry
	packages []*cuev1alpha1.Package
	// queue is nil unless Maintain is running.
	queue priorityqueue.PriorityQueue[task]
}

// entry is a definition or a revision as it was last parsed. It is never changed.
type entry struct {
	object *clusters.Object
	// definition is nil, and err says why, for an object that cannot be used.
	definition *definitions.Definition
	err        error
	// number and hash are those of a revision.
	number int64
	hash   string
}

// New starts to follow the cluster's definitions, until ctx ends, and returns once it has them
// all. It makes no write.
func New(ctx context.Context, options Options) (*Library, error) {
	options.SystemNamespace = cmp.Or(options.SystemNamespace, oam.SystemNamespace)
	l := &Library{
		options: options, catalog: definitions.NewCatalog(options.SystemNamespace),
		mirrors: map[schema.GroupVersionKind]*clusters.Mirror{}, entries: map[clusters.Ref]*entry{},
	}
	for _, kind := range Kinds() {
		if _, err := options.Client.Namespaced(kind); err != nil {
			return nil, fmt.Errorf("find the kind %s, which `lateen install` adds: %w", kind.Kind, err)
		}
	}
	l.startMirrors(ctx)
	for kind, mirror := range l.mirrors {
		select {
		case <-mirror.Synced():
		case <-ctx.Done():
			return nil, fmt.Errorf("list the objects of kind %s: %w", kind.Kind, ctx.Err())
		}
	}
	return l, nil
}

func (l *Library) startMirrors(ctx context.Context) {
	l.mu.Lock() // Keeps the first changes waiting until l.mirrors is whole.
	defer l.mu.Unlock()
	for _, kind := range Kinds() {
		options := clusters.MirrorOptions{Kind: kind, OnChange: l.observe}
		if kind == revisionKind {
			options.OwnerOf = familyOf
		}
		l.mirrors[kind] = l.options.Client.Mirror(ctx, options)
	}
}

func (l *Library) observe(old, current *clusters.Object) {
	l.refresh(cmp.Or(current, old))
	if l.options.Observe != nil {
		l.options.Observe(old, current)
	}
}

// refresh takes in what the mirror now holds under the name of seen. Changes may be announced out
// of order, and the mirror has the latest.
func (l *Library) refresh(seen *clusters.Object) {
	var changed bool
	l.mu.Lock()
	if seen.GroupVersionKind() == packageKind {
		changed = l.loadPackages()
	} else {
		changed = l.load(seen.Ref())
	}
	l.schedule(seen)
	l.mu.Unlock()
	if changed && l.options.OnChange != nil {
		l.options.OnChange()
	}
}

// load brings one entry, and the catalog, up to date. The caller holds l.mu.
func (l *Library) load(ref clusters.Ref) (changed bool) {
	old, object := l.entries[ref], l.mirrors[ref.Kind].Get(ref.Namespace, ref.Name)
	if old == nil && object == nil {
		return false
	}
	if old != nil && object != nil && onlyStatusDiffers(old.object, object) {
		kept := *old
		kept.object = object
		l.entries[ref] = &kept
		return false
	}
	var now *definitions.Definition
	if delete(l.entries, ref); object != nil {
		parsed := parse(object)
		l.entries[ref], now = parsed, parsed.definition
		if parsed.err != nil {
			l.options.Log.Error(parsed.err, "Cannot use a definition", "object", ref.String())
		}
	}
	var before *definitions.Definition
	if old != nil {
		before = old.definition
	}
	l.catalog.Replace(before, now)
	return true
}

func onlyStatusDiffers(a, b *clusters.Object) bool {
	return a.UID == b.UID && a.Generation == b.Generation && maps.Equal(a.Labels, b.Labels) && maps.Equal(a.Annotations, b.Annotations)
}
