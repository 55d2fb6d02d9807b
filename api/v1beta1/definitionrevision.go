package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// DefinitionRevision is a frozen version of a definition, which `type@version` refers to.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories={oam},shortName=defrev
// +kubebuilder:printcolumn:name="REVISION",type=integer,JSONPath=`.spec.revision`
// +kubebuilder:printcolumn:name="HASH",type=string,JSONPath=`.spec.revisionHash`
// +kubebuilder:printcolumn:name="TYPE",type=string,JSONPath=`.spec.definitionType`
type DefinitionRevision struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec DefinitionRevisionSpec `json:"spec,omitempty"`
}

// DefinitionRevisionSpec holds a whole definition, in the field that DefinitionType selects.
// KubeVela writes empty objects into the other three.
type DefinitionRevisionSpec struct {
	Revision       int64          `json:"revision"`
	RevisionHash   string         `json:"revisionHash"`
	DefinitionType DefinitionType `json:"definitionType"`

	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	ComponentDefinition *ComponentDefinition `json:"componentDefinition,omitempty"`
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	TraitDefinition *TraitDefinition `json:"traitDefinition,omitempty"`
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	PolicyDefinition *PolicyDefinition `json:"policyDefinition,omitempty"`
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	WorkflowStepDefinition *WorkflowStepDefinition `json:"workflowStepDefinition,omitempty"`
}

// DefinitionRevisionList is a list of DefinitionRevisions.
//
// +kubebuilder:object:root=true
type DefinitionRevisionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []DefinitionRevision `json:"items"`
}
