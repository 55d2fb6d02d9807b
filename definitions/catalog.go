package definitions

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/lateen-dev/lateen/api/v1beta1"
)

// Catalog finds definitions by the type names that Applications use. It is safe for concurrent use.
type Catalog struct {
	systemNamespace string

	mu      sync.RWMutex
	entries map[entryKey]*Definition
	// deferred is behind entries, and never changes.
	deferred map[entryKey]Deferred
}

// form tells apart the kinds of resource that can share a type, a namespace and a name.
type form int

const (
	current form = iota
	legacyWorkload
	revision
)

type entryKey struct {
	typ             v1beta1.DefinitionType
	form            form
	namespace, name string
}

// NewCatalog returns a catalog that has only the given definitions, in systemNamespace. Those
// there serve every namespace, and so, after them, do those that have none.
func NewCatalog(systemNamespace string, builtin ...Deferred) *Catalog {
	c := &Catalog{systemNamespace: systemNamespace, entries: map[entryKey]*Definition{}, deferred: map[entryKey]Deferred{}}
	for _, each := range builtin {
		c.deferred[entryKey{each.Type, current, systemNamespace, each.Name}] = each
	}
	return c
}

// Put adds def, or replaces the definition of its kind, namespace and name.
func (c *Catalog) Put(def *Definition) { c.Replace(nil, def) }

// Replace forgets old and puts def, in one step. Either may be nil.
func (c *Catalog) Replace(old, def *Definition) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old != nil && c.entries[keyOf(old)] == old {
		delete(c.entries, keyOf(old))
	}
	if def != nil {
		c.entries[keyOf(def)] = def
	}
}

// In returns the definition as it would be in another namespace.
func (d *Definition) In(namespace string) *Definition {
	moved := *d
	moved.Namespace = namespace
	moved.Object = d.Object.DeepCopyObject().(Object)
	moved.Object.SetNamespace(namespace)
	return &moved
}

func keyOf(def *Definition) entryKey {
	key := entryKey{typ: def.Type, namespace: def.Namespace, name: def.Name}
	if _, legacy := def.Object.(*v1beta1.WorkloadDefinition); legacy {
		key.form = legacyWorkload
	} else if def.Pinned {
		key.form = revision
	}
	return key
}

// Lookup finds the definition that name means to an Application in namespace. The name may be
// pinned, as in "web@v1.2"; with autoUpdate, a pin that no revision has exactly stands for the
// highest version that begins with it. The error is a [*NotFoundError].
func (c *Catalog) Lookup(typ v1beta1.DefinitionType, namespace, name string, autoUpdate bool) (*Definition, error) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	namespaces := []string{namespace, c.systemNamespace, ""}
	base, pin, pinned := strings.Cut(name, "@")
	forms, stored := []form{current, legacyWorkload}, name
	if pinned {
		forms, stored = []form{revision}, base+"-"+pin
	}
	for _, form := range forms {
		for _, namespace := range namespaces {
			key := entryKey{typ, form, namespace, stored}
			if def, ok := c.entries[key]; ok {
				return def, nil
			}
			if def, ok := c.deferred[key]; ok {
				return def.Load()
			}
		}
	}
	if pinned && autoUpdate {
		for _, namespace := range namespaces {
			if def := c.highest(typ, namespace, base, stored+"."); def != nil {
				return def, nil
			}
		}
	}
	return nil, c.notFound(typ, namespaces, name)
}

func (c *Catalog) highest(typ v1beta1.DefinitionType, namespace, base, prefix string) (best *Definition) {
	var bestVersion *version.Version
	for key, def := range c.entries {
		if key.typ != typ || key.form != revision || key.namespace != namespace || !strings.HasPrefix(key.name, prefix) {
			continue
		}
		v, err := version.ParseSemantic(strings.TrimPrefix(key.name, base+"-"))
		if err == nil && (best == nil || v.GreaterThan(bestVersion)) {
			best, bestVersion = def, v
		}
	}
	return best
}

func (c *Catalog) notFound(typ v1beta1.DefinitionType, namespaces []string, name string) error {
	base, _, pinned := strings.Cut(name, "@")
	err := &NotFoundError{Type: typ, Name: name}
	if err.Instead, err.Unsupported = NotYet(typ, base); err.Unsupported {
		return err
	}
	var known []string
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(c.entries)), maps.Keys(c.deferred)) {
		if key.typ != typ || !slices.Contains(namespaces, key.namespace) {
			continue
		}
		if key.form != revision {
			known = append(known, key.name)
		} else if pin, ok := strings.CutPrefix(key.name, base+"-v"); ok && pinned {
			known = append(known, base+"@v"+pin)
		}
	}
	err.Nearest = nearest(name, known)
	return err
}

// NotFoundError says that no definition has a name.
type NotFoundError struct {
	Type v1beta1.DefinitionType
	Name string
	// Nearest is a known name that looks like Name, if there is one.
	Nearest string
	// Unsupported is set for what KubeVela has built in and Lateen has not. Instead may then say
	// what to do.
	Unsupported bool
	Instead     string
}

func (e *NotFoundError) Error() string {
	subject := fmt.Sprintf("%s type %q", Noun(e.Type), e.Name)
	switch {
	case e.Unsupported && e.Instead != "":
		return subject + " is not supported yet; " + e.Instead
	case e.Unsupported:
		return subject + " is not supported yet"
	case e.Nearest != "":
		return fmt.Sprintf("unknown %s; did you mean %q?", subject, e.Nearest)
	default:
		return "unknown " + subject
	}
}

// Noun names a type of definition in a sentence.
func Noun(typ v1beta1.DefinitionType) string {
	if typ == v1beta1.WorkflowStepType {
		return "step"
	}
	return strings.ToLower(string(typ))
}
