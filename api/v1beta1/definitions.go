package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// ComponentDefinition defines a type of component.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories={oam},shortName=comp
// +kubebuilder:printcolumn:name="WORKLOAD-KIND",type=string,JSONPath=`.spec.workload.definition.kind`
// +kubebuilder:printcolumn:name="DESCRIPTION",type=string,JSONPath=`.metadata.annotations.definition\.oam\.dev/description`
type ComponentDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ComponentDefinitionSpec `json:"spec,omitempty"`
	Status DefinitionStatus        `json:"status,omitempty,omitzero"`
}

// ComponentDefinitionSpec is the content of a ComponentDefinition.
type ComponentDefinitionSpec struct {
	Version string `json:"version,omitempty"`
	// +optional
	Workload           WorkloadType        `json:"workload"`
	Schematic          *Schematic          `json:"schematic,omitempty"`
	Status             *StatusSnippets     `json:"status,omitempty"`
	ChildResourceKinds []ChildResourceKind `json:"childResourceKinds,omitempty"`
	RevisionLabel      string              `json:"revisionLabel,omitempty"`
	PodSpecPath        string              `json:"podSpecPath,omitempty"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Extension *runtime.RawExtension `json:"extension,omitempty"`
}

// ComponentDefinitionList is a list of ComponentDefinitions.
//
// +kubebuilder:object:root=true
type ComponentDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ComponentDefinition `json:"items"`
}

// WorkloadDefinition is the forerunner of ComponentDefinition, tried when none has the name.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories={oam},shortName=workload
// +kubebuilder:printcolumn:name="DEFINITION-NAME",type=string,JSONPath=`.spec.definitionRef.name`
// +kubebuilder:printcolumn:name="DESCRIPTION",type=string,JSONPath=`.metadata.annotations.definition\.oam\.dev/description`
type WorkloadDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   WorkloadDefinitionSpec `json:"spec,omitempty"`
	Status DefinitionStatus       `json:"status,omitempty,omitzero"`
}

// WorkloadDefinitionSpec is the content of a WorkloadDefinition.
type WorkloadDefinitionSpec struct {
	Reference          DefinitionReference `json:"definitionRef"`
	Schematic          *Schematic          `json:"schematic,omitempty"`
	Status             *StatusSnippets     `json:"status,omitempty"`
	ChildResourceKinds []ChildResourceKind `json:"childResourceKinds,omitempty"`
	RevisionLabel      string              `json:"revisionLabel,omitempty"`
	PodSpecPath        string              `json:"podSpecPath,omitempty"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Extension *runtime.RawExtension `json:"extension,omitempty"`
}

// WorkloadDefinitionList is a list of WorkloadDefinitions.
//
// +kubebuilder:object:root=true
type WorkloadDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []WorkloadDefinition `json:"items"`
}

// TraitDefinition defines a type of trait.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories={oam},shortName=trait
// +kubebuilder:printcolumn:name="APPLIES-TO",type=string,JSONPath=`.spec.appliesToWorkloads`
// +kubebuilder:printcolumn:name="DESCRIPTION",type=string,JSONPath=`.metadata.annotations.definition\.oam\.dev/description`
type TraitDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   TraitDefinitionSpec `json:"spec,omitempty"`
	Status DefinitionStatus    `json:"status,omitempty,omitzero"`
}

// TraitDefinitionSpec is the content of a TraitDefinition.
type TraitDefinitionSpec struct {
	Version   string              `json:"version,omitempty"`
	Reference DefinitionReference `json:"definitionRef,omitempty,omitzero"`
	Schematic *Schematic          `json:"schematic,omitempty"`
	Status    *StatusSnippets     `json:"status,omitempty"`
	// Stage is DefaultDispatch if empty.
	Stage Stage `json:"stage,omitempty"`
	// ManageWorkload leaves the workload to the trait: it is rendered and not applied.
	ManageWorkload bool `json:"manageWorkload,omitempty"`
	// ControlPlaneOnly keeps the trait's objects in the Application's own cluster and namespace.
	ControlPlaneOnly bool `json:"controlPlaneOnly,omitempty"`
	// WorkloadRefPath is where the trait's objects receive a reference to the workload.
	WorkloadRefPath string `json:"workloadRefPath,omitempty"`
	// SkipRevisionAffect lets the trait change without a new ApplicationRevision.
	SkipRevisionAffect bool `json:"skipRevisionAffect,omitempty"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Extension *runtime.RawExtension `json:"extension,omitempty"`

	// The fields below are displayed and not enforced.

	AppliesToWorkloads []string `json:"appliesToWorkloads,omitempty"`
	ConflictsWith      []string `json:"conflictsWith,omitempty"`
	PodDisruptive      bool     `json:"podDisruptive,omitempty"`
	RevisionEnabled    bool     `json:"revisionEnabled,omitempty"`
}

// TraitDefinitionList is a list of TraitDefinitions.
//
// +kubebuilder:object:root=true
type TraitDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []TraitDefinition `json:"items"`
}

// PolicyDefinition defines a type of policy.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories={oam},shortName=def-policy
// +kubebuilder:printcolumn:name="DESCRIPTION",type=string,JSONPath=`.metadata.annotations.definition\.oam\.dev/description`
type PolicyDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   PolicyDefinitionSpec `json:"spec,omitempty"`
	Status DefinitionStatus     `json:"status,omitempty,omitzero"`
}

// PolicyDefinitionSpec is the content of a PolicyDefinition.
type PolicyDefinitionSpec struct {
	Version   string              `json:"version,omitempty"`
	Reference DefinitionReference `json:"definitionRef,omitempty,omitzero"`
	Schematic *Schematic          `json:"schematic,omitempty"`
	// ManageHealthCheck turns off the health checks of Applications that use the policy.
	ManageHealthCheck bool `json:"manageHealthCheck,omitempty"`
	// Scope is "Application" for a policy that rewrites the Application itself.
	Scope    string `json:"scope,omitempty"`
	Global   bool   `json:"global,omitempty"`
	Priority int32  `json:"priority,omitempty"`
}

// PolicyDefinitionList is a list of PolicyDefinitions.
//
// +kubebuilder:object:root=true
type PolicyDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []PolicyDefinition `json:"items"`
}

// WorkflowStepDefinition defines a type of step.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories={oam},shortName=workflowstep
// +kubebuilder:printcolumn:name="DESCRIPTION",type=string,JSONPath=`.metadata.annotations.definition\.oam\.dev/description`
type WorkflowStepDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   WorkflowStepDefinitionSpec `json:"spec,omitempty"`
	Status DefinitionStatus           `json:"status,omitempty,omitzero"`
}

// WorkflowStepDefinitionSpec is the content of a WorkflowStepDefinition.
type WorkflowStepDefinitionSpec struct {
	Version   string              `json:"version,omitempty"`
	Reference DefinitionReference `json:"definitionRef,omitempty,omitzero"`
	Schematic *Schematic          `json:"schematic,omitempty"`
}

// WorkflowStepDefinitionList is a list of WorkflowStepDefinitions.
//
// +kubebuilder:object:root=true
type WorkflowStepDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []WorkflowStepDefinition `json:"items"`
}
