package clusters

import (
	"context"
	"maps"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

// MirrorOptions says what a Mirror holds and whom it tells.
type MirrorOptions struct {
	Kind schema.GroupVersionKind
	// Namespace is empty for all of them.
	Namespace string
	// Labels selects the objects; nil selects all.
	Labels       labels.Selector
	MetadataOnly bool
	// OwnerOf, if set, groups the objects for Owned.
	OwnerOf func(*Object) types.NamespacedName
	// OnChange hears of every deletion, and of every other change but our own writes. Either object
	// is nil if there is none, and a deleted one is given in its last state. It must not block.
	OnChange func(old, current *Object)
}

// Mirror is a cache of one kind that is never behind our own writes. An informer would show an
// Application as it was before our last status write, and its finished steps as still to do.
// A miss does not prove absence: the object may be new, or lack the labels.
type Mirror struct {
	options MirrorOptions
	// tried is closed once the first list has succeeded or failed, and synced once one has succeeded.
	tried, synced chan struct{}
	markTried     func()
	markSynced    func()

	mu      sync.RWMutex
	objects map[types.NamespacedName]*Object
	byOwner map[types.NamespacedName]map[types.NamespacedName]struct{}
	// deleted hides the objects that we have deleted, until the watch agrees.
	deleted map[types.UID]struct{}
	writing map[types.NamespacedName]*openWrites
	// seen is the resource version up to which the watch has told us everything.
	seen string
}

// Mirror returns the client's mirror of a kind. The first call for the kind starts it, with these
// options and until ctx ends or, for a member, until that stops answering.
func (c *Client) Mirror(ctx context.Context, options MirrorOptions) *Mirror {
	if m := c.mirrorOf(options.Kind); m != nil {
		return m
	}
	if options.Labels == nil {
		options.Labels = labels.Everything()
	}
	m := &Mirror{
		options: options, tried: make(chan struct{}), synced: make(chan struct{}),
		objects: map[types.NamespacedName]*Object{}, deleted: map[types.UID]struct{}{},
		byOwner: map[types.NamespacedName]map[types.NamespacedName]struct{}{},
		writing: map[types.NamespacedName]*openWrites{},
	}
	m.markTried, m.markSynced = sync.OnceFunc(func() { close(m.tried) }), sync.OnceFunc(func() { close(m.synced) })
	if first, raced := c.mirrors.LoadOrStore(options.Kind, m); raced {
		return first.(*Mirror)
	}
	query := Query{Kind: options.Kind, Namespace: options.Namespace, Labels: options.Labels.String(), MetadataOnly: options.MetadataOnly}
	source := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, page metav1.ListOptions) (runtime.Object, error) {
			if page.ResourceVersion == "0" { // "any version" could be older than what our last process wrote
				page.ResourceVersion = ""
			}
			list, err := c.listPage(ctx, query, page)
			if err != nil {
				m.markTried()
				return nil, err
			}
			return list, nil
		},
		WatchFuncWithContext: func(ctx context.Context, from metav1.ListOptions) (watch.Interface, error) {
			return c.watch(ctx, query, from)
		},
	}
	reflector := cache.NewReflectorWithOptions(pagedOnly{source}, &Object{}, (*mirrorStore)(m), cache.ReflectorOptions{Name: options.Kind.String()})
	if c.session != nil {
		ctx = c.session.ctx
	}
	context.AfterFunc(ctx, m.markTried)
	go reflector.RunWithContext(ctx)
	return m
}

// pagedOnly turns off streaming lists, which wait a second or more for their closing bookmark on
// some servers.
type pagedOnly struct{ *cache.ListWatch }

func (pagedOnly) IsWatchListSemanticsUnSupported() bool { return true }

func (c *Client) mirrorOf(kind schema.GroupVersionKind) *Mirror {
	m, _ := c.mirrors.Load(kind)
	mirror, _ := m.(*Mirror)
	return mirror
}

// Synced is closed once the mirror holds a full list.
func (m *Mirror) Synced() <-chan struct{} { return m.synced }

// IsSynced reports whether Synced is closed.
func (m *Mirror) IsSynced() bool {
	select {
	case <-m.synced:
		return true
	default:
		return false
	}
}

// Tried is closed once the first list has succeeded or failed.
func (m *Mirror) Tried() <-chan struct{} { return m.tried }

// Get returns an object, or nil.
func (m *Mirror) Get(namespace, name string) *Object {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.visible(types.NamespacedName{Namespace: namespace, Name: name})
}

// peek is Get for a kind that may have no mirror.
func (m *Mirror) peek(ref Ref) *Object {
	if m == nil {
		return nil
	}
	return m.Get(ref.Namespace, ref.Name)
}

// Owned returns the objects for which OwnerOf gives owner, in no order.
func (m *Mirror) Owned(owner types.NamespacedName) []*Object {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.collect(slices.Collect(maps.Keys(m.byOwner[owner])))
}

// All returns every object, in no order.
func (m *Mirror) All() []*Object {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.collect(slices.Collect(maps.Keys(m.objects)))
}

func (m *Mirror) collect(names []types.NamespacedName) []*Object {
	objects := make([]*Object, 0, len(names))
	for _, name := range names {
		if object := m.visible(name); object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

func (m *Mirror) visible(name types.NamespacedName) *Object {
	object := m.objects[name]
	if object != nil {
		if _, deleted := m.deleted[object.UID]; deleted {
			return nil
		}
	}
	return object
}

func (m *Mirror) selects(object *Object) bool {
	return m.options.Labels.Matches(labels.Set(object.Labels))
}

func nameOf(object *Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.Namespace, Name: object.Name}
}

// put stores an object, unless what is stored is as new.
func (m *Mirror) put(object *Object) bool {
	name := nameOf(object)
	if old := m.objects[name]; old != nil {
		if !newer(object.ResourceVersion, old.ResourceVersion) {
			return false
		}
		m.unindex(old)
		if old.UID != object.UID {
			delete(m.deleted, old.UID)
		}
	}
	m.objects[name] = object
	if m.options.OwnerOf != nil {
		owner := m.options.OwnerOf(object)
		if m.byOwner[owner] == nil {
			m.byOwner[owner] = map[types.NamespacedName]struct{}{}
		}
		m.byOwner[owner][name] = struct{}{}
	}
	return true
}

// remove drops an object that was gone at the given version, unless what is stored is newer.
// One that has lost the labels goes in any case, since the watch will say no more of it.
func (m *Mirror) remove(name types.NamespacedName, version string) bool {
	old := m.objects[name]
	if old == nil || newer(old.ResourceVersion, version) && m.selects(old) {
		return false
	}
	m.unindex(old)
	delete(m.objects, name)
	delete(m.deleted, old.UID)
	return true
}

func (m *Mirror) unindex(object *Object) {
	if m.options.OwnerOf != nil {
		owner := m.options.OwnerOf(object)
		if delete(m.byOwner[owner], nameOf(object)); len(m.byOwner[owner]) == 0 {
			delete(m.byOwner, owner)
		}
	}
}

func (m *Mirror) announce(old, current *Object) {
	if m.options.OnChange != nil {
		m.options.OnChange(old, current)
	}
}
