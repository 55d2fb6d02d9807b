package clusters

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"
)

// This file is how a Mirror learns from the client's own requests, ahead of its watch.

// openWrites are our writes to one object whose replies are still to come.
type openWrites struct {
	count int
	// heard holds the changes that the watch has brought meanwhile, as old and current. Only the
	// replies can say which of them are our own.
	heard [][2]*Object
}

// learning runs a write, and puts its reply into the mirror without announcing it.
func (c *Client) learning(ref Ref, write func() (*Object, error)) (*Object, error) {
	m := c.mirrorOf(ref.Kind)
	if m == nil {
		written, err := write()
		if err == nil {
			c.mirrorOf(ref.Kind).learn(written, false) // one may have been started meanwhile
		}
		return written, err
	}
	name := types.NamespacedName{Namespace: ref.Namespace, Name: ref.Name}
	m.beginWrite(name)
	written, err := write()
	if err == nil {
		m.learn(written, false)
	}
	for _, change := range m.endWrite(name, written) {
		m.announce(change[0], change[1])
	}
	return written, err
}

func (m *Mirror) beginWrite(name types.NamespacedName) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.writing[name] == nil {
		m.writing[name] = &openWrites{}
	}
	m.writing[name].count++
}

// endWrite returns the changes by others that are now due to be announced.
func (m *Mirror) endWrite(name types.NamespacedName, written *Object) [][2]*Object {
	m.mu.Lock()
	defer m.mu.Unlock()
	open := m.writing[name]
	if open.count--; open.count == 0 {
		delete(m.writing, name)
	}
	heard := open.heard
	open.heard = nil
	return slices.DeleteFunc(heard, func(change [2]*Object) bool {
		return written != nil && change[1].ResourceVersion == written.ResourceVersion
	})
}

// holdBack puts off the announcement of a change that may be the echo of an open write.
func (m *Mirror) holdBack(old, current *Object) bool {
	open := m.writing[nameOf(current)]
	if open != nil {
		open.heard = append(open.heard, [2]*Object{old, current})
	}
	return open != nil
}

// Announce tells the mirror's OnChange of a write of our own that is news to it, as when one
// Application applies another. old may be nil.
func (c *Client) Announce(old, current *Object) {
	// A member's mirrors only serve the applier, to which its own writes are no news.
	if m := c.mirrorOf(current.GroupVersionKind()); m != nil && current.Cluster == c.name {
		m.announce(old, current)
	}
}

// learn takes in an object that was read.
func (c *Client) learn(object *Object) { c.mirrorOf(object.GroupVersionKind()).learn(object, true) }

func (c *Client) learnGone(object *Object) {
	m := c.mirrorOf(object.GroupVersionKind())
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if held := m.objects[nameOf(object)]; held != nil && held.UID == object.UID {
		m.deleted[object.UID] = struct{}{}
	}
}

func (m *Mirror) learn(object *Object, announce bool) {
	if m == nil {
		return
	}
	if m.options.MetadataOnly {
		object = &Object{TypeMeta: object.TypeMeta, ObjectMeta: object.ObjectMeta, Cluster: object.Cluster}
	}
	m.mu.Lock()
	old, changed := m.objects[nameOf(object)], false
	// An object that has lost the labels is kept until the watch, which will report it deleted.
	watched := old != nil && old.UID == object.UID || m.selects(object)
	if watched && newer(object.ResourceVersion, m.seen) {
		changed = m.put(object)
	}
	m.mu.Unlock()
	if changed && announce {
		m.announce(old, object)
	}
}
