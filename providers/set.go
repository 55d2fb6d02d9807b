package providers

import (
	"fmt"

	"github.com/lateen-dev/lateen/providers/internal/flow"
)

// Set is the providers that a template may call. Of two with one name or path, the first counts,
// so that appending to the built-in ones cannot replace any.
type Set []Provider

func (s Set) function(provider, name string) (Function, error) {
	for _, p := range s {
		if p.Name != provider {
			continue
		}
		if function, ok := p.Functions[name]; ok {
			return function, Permanent(function.refusal)
		}
		if p.Fallback != nil {
			return *p.Fallback, Permanent(p.Fallback.refusal)
		}
		return Function{}, Permanent(fmt.Errorf("function %s not found in provider %s", name, provider))
	}
	return Function{}, Permanent(fmt.Errorf("provider %s not found", provider))
}

func (s Set) graph(path string) *flow.Graph {
	for _, p := range s {
		if p.Path == path && p.Schema != nil {
			return p.Schema.graph()
		}
	}
	return nil
}
