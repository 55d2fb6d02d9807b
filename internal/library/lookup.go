package library

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
)

// Lookup is [definitions.Catalog.Lookup] among the cluster's definitions. It makes no request.
// A definition that cannot be used is an error, and does not let another stand in for it.
func (l *Library) Lookup(typ v1beta1.DefinitionType, namespace, name string, autoUpdate bool) (*definitions.Definition, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for _, namespace := range l.searched(namespace) {
		if e := l.entries[clusters.Ref{Kind: kindOf(typ), Namespace: namespace, Name: name}]; e != nil {
			return e.definition, e.err
		}
	}
	return l.catalog.Lookup(typ, namespace, name, autoUpdate)
}

func (l *Library) searched(namespace string) []string {
	return slices.Compact([]string{namespace, l.options.SystemNamespace})
}

// LookupLive is Lookup that asks the API server before it gives up, since a definition applied
// just before its Application may not have reached the mirror. It also finds a revision that
// Maintain is due to write. It makes no write.
func (l *Library) LookupLive(ctx context.Context, typ v1beta1.DefinitionType, namespace, name string, autoUpdate bool) (*definitions.Definition, error) {
	def, miss := l.Lookup(typ, namespace, name, autoUpdate)
	if _, missed := errors.AsType[*definitions.NotFoundError](miss); !missed {
		return def, miss
	}
	if err := l.Refresh(ctx, typ, namespace, name); err != nil {
		return nil, err
	}
	// In this order, a revision that is written meanwhile is found one way or the other.
	due := l.due(typ, namespace, name, autoUpdate)
	if def, miss = l.Lookup(typ, namespace, name, autoUpdate); miss != nil && due != nil {
		return due, nil
	}
	return def, miss
}

// Refresh reads from the API server whatever could give a name its meaning.
func (l *Library) Refresh(ctx context.Context, typ v1beta1.DefinitionType, namespace, name string) error {
	for _, ref := range l.candidates(typ, namespace, name) {
		if len(validation.IsDNS1123Subdomain(ref.Name)) > 0 {
			return nil
		}
		if err := l.Fetch(ctx, ref); err != nil {
			return fmt.Errorf("look up %s: %w", ref, err)
		}
	}
	return nil
}

// candidates lists the objects that could give a name its meaning.
func (l *Library) candidates(typ v1beta1.DefinitionType, namespace, name string) (refs []clusters.Ref) {
	base, pin, pinned := strings.Cut(name, "@")
	for _, namespace := range l.searched(namespace) {
		refs = append(refs, clusters.Ref{Kind: kindOf(typ), Namespace: namespace, Name: base})
		if pinned {
			refs = append(refs, clusters.Ref{Kind: revisionKind, Namespace: namespace, Name: base + "-" + pin})
		} else if typ == v1beta1.ComponentType {
			refs = append(refs, clusters.Ref{Kind: workloadKind, Namespace: namespace, Name: base})
		}
	}
	return refs
}

// Fetch reads a definition, a revision or a Package from the API server.
func (l *Library) Fetch(ctx context.Context, ref clusters.Ref) error {
	object, err := l.options.Client.Find(identity.Without(ctx), ref)
	if object != nil {
		l.refresh(object) // The watch may have stored it, and not yet announced it.
	}
	return err
}

// due returns what a pinned name will mean once Maintain has caught up, or nil.
func (l *Library) due(typ v1beta1.DefinitionType, namespace, name string, autoUpdate bool) *definitions.Definition {
	base, _, _ := strings.Cut(name, "@")
	coming := definitions.NewCatalog(l.options.SystemNamespace)
	for _, namespace := range l.searched(namespace) {
		h := l.historyOf(clusters.Ref{Kind: kindOf(typ), Namespace: namespace, Name: base})
		if h == nil || h.err != nil {
			continue
		}
		if current, err := h.current(); err == nil && current.stored == nil {
			coming.Put(h.definition.As(current.name))
		}
	}
	def, _ := coming.Lookup(typ, namespace, name, autoUpdate) // The caller has the better error.
	return def
}
