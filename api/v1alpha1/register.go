// Package v1alpha1 holds workflow steps and the kinds of core.oam.dev/v1alpha1.
//
// +kubebuilder:object:generate=true
// +groupName=core.oam.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of this package's kinds.
var GroupVersion = schema.GroupVersion{Group: "core.oam.dev", Version: "v1alpha1"}

// AddToScheme registers this package's kinds.
func AddToScheme(scheme *runtime.Scheme) {
	scheme.AddKnownTypes(GroupVersion,
		&Policy{}, &PolicyList{}, &Workflow{}, &WorkflowList{}, &WorkflowRun{}, &WorkflowRunList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
}
