package v1beta1

import (
	"github.com/kubevela/workflow/api/condition"
	corev1 "k8s.io/api/core/v1"
)

// DefinitionType is the kind of thing that a definition defines.
//
// +kubebuilder:validation:Enum=Component;Trait;Policy;WorkflowStep
type DefinitionType string

// Types of definition.
const (
	ComponentType    DefinitionType = "Component"
	TraitType        DefinitionType = "Trait"
	PolicyType       DefinitionType = "Policy"
	WorkflowStepType DefinitionType = "WorkflowStep"
)

// Schematic is a definition's template.
type Schematic struct {
	CUE       *CUE       `json:"cue,omitempty"`
	Terraform *Terraform `json:"terraform,omitempty"`
}

// CUE is a template in CUE.
type CUE struct {
	Template string `json:"template"`
}

// Terraform is a template for a Terraform Configuration.
type Terraform struct {
	Configuration string `json:"configuration"`
	// +kubebuilder:default=hcl
	// +kubebuilder:validation:Enum=hcl;json;remote
	Type string `json:"type,omitempty"`
	Path string `json:"path,omitempty"`
	// +kubebuilder:default=true
	DeleteResource                *bool                   `json:"deleteResource,omitempty"`
	CustomRegion                  string                  `json:"customRegion,omitempty"`
	ProviderRef                   *NamedReference         `json:"providerRef,omitempty"`
	WriteConnectionSecretToRef    *NamedReference         `json:"writeConnectionSecretToRef,omitempty"`
	GitCredentialsSecretReference *corev1.SecretReference `json:"gitCredentialsSecretReference,omitempty"`
}

// NamedReference names an object.
type NamedReference struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitempty"`
}

// StatusSnippets are the CUE snippets that judge live objects.
type StatusSnippets struct {
	// HealthPolicy sets `isHealth`.
	HealthPolicy string `json:"healthPolicy,omitempty"`
	// CustomStatus sets `message`.
	CustomStatus string `json:"customStatus,omitempty"`
	// Details publishes each of its top-level fields.
	Details string `json:"details,omitempty"`
}

// WorkloadType says what kind of object a component renders.
type WorkloadType struct {
	Type       string      `json:"type,omitempty"`
	Definition WorkloadGVK `json:"definition,omitempty,omitzero"`
}

// WorkloadGVK is the API version and kind of a workload.
type WorkloadGVK struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
}

// DefinitionReference names a CustomResourceDefinition.
type DefinitionReference struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
}

// ChildResourceKind is a kind of object that a workload makes.
type ChildResourceKind struct {
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Selector   map[string]string `json:"selector,omitempty"`
}

// Stage is when a trait's objects are applied, relative to the workload.
type Stage string

// The stages, in order. Each must be healthy before the next is applied.
const (
	PreDispatch     Stage = "PreDispatch"
	DefaultDispatch Stage = "DefaultDispatch"
	PostDispatch    Stage = "PostDispatch"
)

// DefinitionStatus is the observed state of a definition.
type DefinitionStatus struct {
	condition.ConditionedStatus `json:",inline"`

	// ConfigMapRef names the ConfigMap that holds the schema of the parameters.
	ConfigMapRef   string    `json:"configMapRef,omitempty"`
	LatestRevision *Revision `json:"latestRevision,omitempty"`
}
