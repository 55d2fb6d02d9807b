package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// ApplicationRevision is an Application frozen with everything that it refers to.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories={oam},shortName=apprev
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="PUBLISH_VERSION",type=string,JSONPath=`.metadata.annotations['app\.oam\.dev\/publishVersion']`
// +kubebuilder:printcolumn:name="SUCCEEDED",type=string,JSONPath=`.status.succeeded`
type ApplicationRevision struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is opaque to the API server, which would otherwise validate and index a second
	// time what it has already accepted as an Application and as definitions.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +structType=atomic
	Spec ApplicationRevisionSpec `json:"spec,omitempty"`
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +structType=atomic
	Status ApplicationRevisionStatus `json:"status,omitempty"`
}

// ApplicationRevisionSpec is a Snapshot, which is compressed in storage if Compression.Type is set.
type ApplicationRevisionSpec struct {
	Snapshot    `json:",inline"`
	Compression Compression `json:"compression,omitempty,omitzero"`
}

// Snapshot is an Application with everything that it refers to. Definitions are keyed by the
// name that the Application uses for them.
type Snapshot struct {
	Application             Application                        `json:"application"`
	ComponentDefinitions    map[string]*ComponentDefinition    `json:"componentDefinitions,omitempty"`
	WorkloadDefinitions     map[string]*WorkloadDefinition     `json:"workloadDefinitions,omitempty"`
	TraitDefinitions        map[string]*TraitDefinition        `json:"traitDefinitions,omitempty"`
	PolicyDefinitions       map[string]*PolicyDefinition       `json:"policyDefinitions,omitempty"`
	WorkflowStepDefinitions map[string]*WorkflowStepDefinition `json:"workflowStepDefinitions,omitempty"`
	PolicyVersions          map[string]runtime.RawExtension    `json:"policyVersions,omitempty"`
	// Policies holds the Policy objects that steps name, keyed by "<namespace>/<name>".
	Policies map[string]v1alpha1.Policy `json:"policies,omitempty"`
	// Workflow is the Workflow that the Application refers to.
	Workflow *v1alpha1.Workflow `json:"workflow,omitempty"`
	// ReferredObjects holds the objects of ref-objects components.
	ReferredObjects []runtime.RawExtension `json:"referredObjects,omitempty"`
}

// ApplicationRevisionStatus is how a revision's last run ended.
type ApplicationRevisionStatus struct {
	Succeeded bool            `json:"succeeded"`
	Workflow  *WorkflowStatus `json:"workflow,omitempty"`
	// WorkflowContext is a copy of the run's context ConfigMap.
	WorkflowContext map[string]string `json:"workflowContext,omitempty"`
}

// ApplicationRevisionList is a list of ApplicationRevisions.
//
// +kubebuilder:object:root=true
type ApplicationRevisionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ApplicationRevision `json:"items"`
}
