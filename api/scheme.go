// Package api is the root of Lateen's wire types, which are KubeVela's: the same groups,
// kinds and JSON. The CRDs in api/crds are generated from them.
package api

import (
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

// AddToScheme registers every kind that Lateen serves.
func AddToScheme(scheme *runtime.Scheme) {
	v1alpha1.AddToScheme(scheme)
	v1beta1.AddToScheme(scheme)
	cuev1alpha1.AddToScheme(scheme)
}

// NewScheme returns a scheme with Lateen's kinds and Kubernetes' own.
func NewScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	AddToScheme(scheme)
	return scheme
}
