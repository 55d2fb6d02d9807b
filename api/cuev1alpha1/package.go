// Package cuev1alpha1 holds the kinds of cue.oam.dev/v1alpha1.
//
// +kubebuilder:object:generate=true
// +groupName=cue.oam.dev
// +versionName=v1alpha1
package cuev1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of this package's kinds.
var GroupVersion = schema.GroupVersion{Group: "cue.oam.dev", Version: "v1alpha1"}

// AddToScheme registers this package's kinds.
func AddToScheme(scheme *runtime.Scheme) {
	scheme.AddKnownTypes(GroupVersion, &Package{}, &PackageList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
}

// Package is a CUE package that templates can import, with an optional server behind its calls.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName={pkg,cpkg,cuepkg,cuepackage}
// +kubebuilder:printcolumn:name="PATH",type=string,JSONPath=`.spec.path`
// +kubebuilder:printcolumn:name="PROTO",type=string,JSONPath=`.spec.provider.protocol`
// +kubebuilder:printcolumn:name="ENDPOINT",type=string,JSONPath=`.spec.provider.endpoint`
type Package struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec PackageSpec `json:"spec"`
}

// PackageSpec is a package's import path, source and server.
type PackageSpec struct {
	Path     string    `json:"path"`
	Provider *Provider `json:"provider,omitempty"`
	// Templates maps file names to CUE source.
	Templates map[string]string `json:"templates"`
}

// Provider is the server that answers a package's calls.
type Provider struct {
	Protocol string            `json:"protocol"`
	Endpoint string            `json:"endpoint"`
	Header   map[string]string `json:"header,omitempty"`
}

// PackageList is a list of Packages.
//
// +kubebuilder:object:root=true
type PackageList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Package `json:"items"`
}
