package bench

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/toolchain"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/standard"
	"github.com/lateen-dev/lateen/steps"
)

// Shelf holds the definitions and Packages that an author works with: those of some files, and
// behind them the built-in ones.
type Shelf struct {
	Tools *toolchain.Toolchain
	// Given holds the definitions of the files, in order.
	Given []*definitions.Definition
	// Packages holds the providers of the files' Packages. They reach only a case's script.
	Packages providers.Set

	builtin []definitions.Deferred
	catalog *definitions.Catalog
}

// NewShelf takes the definitions and Packages among some documents.
func NewShelf(documents []manifest.Document) (*Shelf, error) {
	tools, err := toolchain.New(nil)
	if err != nil {
		return nil, err
	}
	s := &Shelf{Tools: tools, builtin: slices.Concat(definitions.BuiltinDeferred(), steps.BuiltinDeferred())}
	s.catalog = definitions.NewCatalog(oam.SystemNamespace, s.builtin...)
	var packages []*cuev1alpha1.Package
	for _, document := range documents {
		if resource, ok := document.Object.(*cuev1alpha1.Package); ok {
			packages = append(packages, resource)
		} else if definition := document.AsDefinition(); definition != nil {
			s.Given = append(s.Given, definition)
			s.catalog.Put(definition.In(oam.SystemNamespace))
		}
	}
	s.Packages, err = tools.SetPackages(packages, network{})
	tools.Compiler.SetExternal(standard.PackagesOf(s.Packages))
	return s, err
}

// All returns the definitions by type and name. A given one hides the built-in one.
func (s *Shelf) All() ([]*definitions.Definition, error) {
	builtin, err := definitions.LoadAll(s.builtin)
	byKey := map[string]*definitions.Definition{}
	for _, definition := range slices.Concat(builtin, s.Given) {
		byKey[string(definition.Type)+"/"+definition.Name] = definition
	}
	return slices.SortedFunc(maps.Values(byKey), func(a, b *definitions.Definition) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Name, b.Name))
	}), err
}

// Lookup returns the definition of a type and name.
func (s *Shelf) Lookup(typ v1beta1.DefinitionType, name string) (*definitions.Definition, error) {
	return s.catalog.Lookup(typ, oam.SystemNamespace, name, false)
}

// Named returns the one definition among some that has a name.
func Named(among []*definitions.Definition, name string) (*definitions.Definition, error) {
	var found []*definitions.Definition
	var names []string
	for _, definition := range among {
		if names = append(names, definition.Name); definition.Name == name {
			found = append(found, definition)
		}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("no definition is named %q%s", name, definitions.Suggestion(name, names))
	case 1:
		return found[0], nil
	default:
		return nil, fmt.Errorf("%q names both a %s and a %s", name, definitions.Noun(found[0].Type), definitions.Noun(found[1].Type))
	}
}
