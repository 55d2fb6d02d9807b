package library

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/external"
	"github.com/lateen-dev/lateen/providers/standard"
)

// Packages returns the Package resources that templates can import, oldest first. The caller
// must not change them.
func (l *Library) Packages() []*cuev1alpha1.Package {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.packages
}

// loadPackages gives the compiler the Packages in the mirror. Of two with one name or path the
// older counts, so that a newcomer cannot take over what templates import. The caller holds l.mu.
func (l *Library) loadPackages() (changed bool) {
	objects := slices.DeleteFunc(l.mirrors[packageKind].All(), func(object *clusters.Object) bool {
		return l.options.SystemPackagesOnly && object.Namespace != l.options.SystemNamespace
	})
	slices.SortFunc(objects, func(a, b *clusters.Object) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Ref().Key(), b.Ref().Key()))
	})
	var packages []*cuev1alpha1.Package
	var set providers.Set
	for _, object := range objects {
		resource, provider, err := readPackage(object, set)
		if err != nil {
			l.options.Log.Error(err, "Cannot use a Package", "object", object.Ref().String())
			continue
		}
		packages, set = append(packages, resource), append(set, provider)
	}
	if reflect.DeepEqual(packages, l.packages) {
		return false
	}
	l.packages = packages
	l.options.Compiler.SetExternal(standard.PackagesOf(set))
	return true
}

func readPackage(object *clusters.Object, earlier providers.Set) (*cuev1alpha1.Package, providers.Provider, error) {
	resource := &cuev1alpha1.Package{}
	if err := object.Decode(resource); err != nil {
		return nil, providers.Provider{}, err
	}
	for _, other := range earlier {
		if other.Name == resource.Name || other.Path == resource.Spec.Path {
			return nil, providers.Provider{}, fmt.Errorf("the older Package %s (%s) has the same name or path", other.Name, other.Path)
		}
	}
	provider, err := external.New(resource, nil)
	return resource, provider, err
}
