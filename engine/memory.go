package engine

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Contents is what a run remembers besides its status, in the form in which it is stored.
type Contents struct {
	// Vars is the tree of variables.
	Vars map[string]any
	// Notes holds what steps and the engine must not forget. A key is a step's id, a dot and a
	// name, or has no dot if the note belongs to the whole run.
	Notes map[string]string
}

// Memory holds a run's variables and notes. What derives from a Secret is kept apart, so that
// it can be stored apart. It is safe for concurrent use.
type Memory struct {
	mu             sync.Mutex
	public, secret Contents
	version        uint64
}

// NewMemory returns a Memory that takes over the given contents, which may be empty.
func NewMemory(public, secret Contents) *Memory {
	return &Memory{public: public.clone(), secret: secret.clone()}
}

// clone is shallow: below the top level, variables are replaced and never changed.
func (c Contents) clone() Contents {
	clone := Contents{Vars: map[string]any{}, Notes: map[string]string{}}
	maps.Copy(clone.Vars, c.Vars)
	maps.Copy(clone.Notes, c.Notes)
	return clone
}

// Version changes whenever the contents do.
func (m *Memory) Version() uint64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.version
}

// Snapshot returns the contents and their version.
func (m *Memory) Snapshot() (public, secret Contents, version uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.public.clone(), m.secret.clone(), m.version
}

func (m *Memory) side(secret bool) *Contents {
	if secret {
		return &m.secret
	}
	return &m.public
}

// Note returns a note, or "" if there is none.
func (m *Memory) Note(key string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if note, ok := m.secret.Notes[key]; ok {
		return note
	}
	return m.public.Notes[key]
}

// SetNote writes a note, or with an empty text removes it. The key must be valid in a
// ConfigMap: letters, digits, '-', '_' and '.'.
func (m *Memory) SetNote(key, text string, secret bool) {
	m.EditNote(key, secret, func(string) string { return text })
}

// EditNote is SetNote for a note that concurrent steps share.
func (m *Memory) EditNote(key string, secret bool, edit func(old string) string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	old := m.public.Notes[key] + m.secret.Notes[key]
	text := edit(old)
	if text == old {
		return
	}
	m.version++
	delete(m.public.Notes, key)
	delete(m.secret.Notes, key)
	if text != "" {
		m.side(secret).Notes[key] = text
	}
}

// Var returns the variable at a dotted path, whose parts may end in list indexes: `hosts[0].ip`.
func (m *Memory) Var(path string) (Value, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	public, isPublic := lookup(m.public.Vars, path)
	secret, isSecret := lookup(m.secret.Vars, path)
	switch {
	case isPublic && isSecret:
		if both, err := unify(public, secret); err == nil {
			secret = both
		}
		return Value{JSON: secret, Secret: true}, true
	case isSecret:
		return Value{JSON: secret, Secret: true}, true
	default:
		return Value{JSON: public}, isPublic
	}
}

// PutVar merges a value into the variable at a dotted path. It fails, and changes nothing, if
// that would replace a different value.
func (m *Memory) PutVar(path string, value Value) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	nested := value.JSON
	for _, key := range slices.Backward(strings.Split(path, ".")) {
		nested = map[string]any{key: nested}
	}
	side, other := m.side(value.Secret).Vars, m.side(!value.Secret).Vars
	for key, added := range nested.(map[string]any) {
		var err error
		if old, ok := other[key]; ok {
			_, err = unify(old, added)
		}
		old, ok := side[key]
		if ok && err == nil {
			added, err = unify(old, added)
		}
		if err != nil {
			return fmt.Errorf("variable %q %w", path, err)
		}
		if !ok || !reflect.DeepEqual(old, added) {
			side[key] = added
			m.version++
		}
	}
	return nil
}

// dropVar removes the variable at a dotted path.
func (m *Memory) dropVar(path string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, side := range []*Contents{&m.public, &m.secret} {
		if _, ok := lookup(side.Vars, path); ok {
			remove(side.Vars, strings.Split(path, "."))
			m.version++
		}
	}
}

// keepNotes removes the notes of steps other than those with the given ids.
func (m *Memory) keepNotes(ids map[string]bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, notes := range []map[string]string{m.public.Notes, m.secret.Notes} {
		for key := range notes {
			if id, _, ofStep := strings.Cut(key, "."); ofStep && !ids[id] {
				delete(notes, key)
				m.version++
			}
		}
	}
}
