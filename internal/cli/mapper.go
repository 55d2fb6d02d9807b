package cli

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lateen-dev/lateen/api"
)

// mapper knows the kinds that the commands themselves use, so that only other kinds in a
// user's files cost discovery requests.
type mapper struct {
	meta.RESTMapper
	known meta.RESTMapper
}

func newMapper(discovered meta.RESTMapper) mapper {
	scheme := runtime.NewScheme()
	api.AddToScheme(scheme)
	scheme.AddKnownTypes(corev1.SchemeGroupVersion, &corev1.ConfigMap{}, &corev1.Namespace{}, &corev1.Pod{})
	known := meta.NewDefaultRESTMapper(nil)
	for kind := range scheme.AllKnownTypes() {
		if kind.Kind == "ResourceTracker" || kind.Kind == "Namespace" {
			known.Add(kind, meta.RESTScopeRoot)
		} else {
			known.Add(kind, meta.RESTScopeNamespace)
		}
	}
	return mapper{RESTMapper: discovered, known: known}
}

func (m mapper) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	if mapping, err := m.known.RESTMapping(kind, versions...); err == nil {
		return mapping, nil
	}
	return m.RESTMapper.RESTMapping(kind, versions...)
}
