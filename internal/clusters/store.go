package clusters

import "maps"

// mirrorStore is the side of a Mirror that the reflector writes to.
type mirrorStore Mirror

func (s *mirrorStore) Add(item any) error { return s.Update(item) }

func (s *mirrorStore) Update(item any) error {
	m, object := (*Mirror)(s), item.(*Object)
	m.mu.Lock()
	old := m.objects[nameOf(object)]
	changed := m.put(object) && !m.holdBack(old, object)
	m.seen = object.ResourceVersion
	m.mu.Unlock()
	if changed {
		m.announce(old, object)
	}
	return nil
}

func (s *mirrorStore) Delete(item any) error {
	m, object := (*Mirror)(s), item.(*Object)
	m.mu.Lock()
	changed := m.remove(nameOf(object), object.ResourceVersion)
	m.seen = object.ResourceVersion
	m.mu.Unlock()
	if changed {
		m.announce(object, nil)
	}
	return nil
}

func (s *mirrorStore) Replace(items []any, version string) error {
	m := (*Mirror)(s)
	var changes [][2]*Object
	m.mu.Lock()
	missing := maps.Clone(m.objects)
	for _, item := range items {
		object := item.(*Object)
		if old := missing[nameOf(object)]; m.put(object) {
			changes = append(changes, [2]*Object{old, object})
		}
		delete(missing, nameOf(object))
	}
	for name, old := range missing {
		if m.remove(name, version) {
			changes = append(changes, [2]*Object{old, nil})
		}
	}
	m.seen = version
	m.mu.Unlock()
	for _, change := range changes {
		m.announce(change[0], change[1])
	}
	m.markSynced()
	m.markTried()
	return nil
}

func (*mirrorStore) Resync() error { return nil }
