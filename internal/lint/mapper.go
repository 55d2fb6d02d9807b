package lint

import (
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// settlingMapper remembers which kinds are not served, once no more are to come. The mapper
// behind it would run discovery again for each object of such a kind.
type settlingMapper struct {
	meta.RESTMapper

	mu     sync.Mutex
	misses map[string]error
}

func (m *settlingMapper) settle() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.misses = map[string]error{}
}

func (m *settlingMapper) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	key := fmt.Sprint(kind, versions)
	if err := m.misses[key]; err != nil {
		return nil, err
	}
	mapping, err := m.RESTMapper.RESTMapping(kind, versions...)
	if m.misses != nil && meta.IsNoMatchError(err) {
		m.misses[key] = err
	}
	return mapping, err
}
