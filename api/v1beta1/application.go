package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// Application is a set of components, with the policies and the workflow that deliver them.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories={oam},shortName={app,velaapp}
// +kubebuilder:printcolumn:name="COMPONENT",type=string,JSONPath=`.spec.components[*].name`
// +kubebuilder:printcolumn:name="TYPE",type=string,JSONPath=`.spec.components[*].type`
// +kubebuilder:printcolumn:name="PHASE",type=string,JSONPath=`.status.status`
// +kubebuilder:printcolumn:name="HEALTHY",type=boolean,JSONPath=`.status.services[*].healthy`
// +kubebuilder:printcolumn:name="STATUS",type=string,JSONPath=`.status.services[*].message`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
type Application struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ApplicationSpec   `json:"spec,omitempty"`
	Status ApplicationStatus `json:"status,omitempty,omitzero"`
}

// ApplicationSpec is what an Application delivers, and how.
type ApplicationSpec struct {
	Components []Component `json:"components"`
	Policies   []AppPolicy `json:"policies,omitempty"`
	// Workflow replaces the default, which applies all components at once in dependency order.
	Workflow *AppWorkflow `json:"workflow,omitempty"`
}

// Component is a workload, rendered from the ComponentDefinition that Type names.
type Component struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// ExternalRevision names this version of the component, for `context.revision`.
	ExternalRevision string `json:"externalRevision,omitempty"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Properties *runtime.RawExtension `json:"properties,omitempty"`
	// DependsOn names the components that must be healthy first.
	DependsOn []string          `json:"dependsOn,omitempty"`
	Inputs    []v1alpha1.Input  `json:"inputs,omitempty"`
	Outputs   []v1alpha1.Output `json:"outputs,omitempty"`
	// Traits apply in list order.
	Traits []Trait `json:"traits,omitempty"`
	// Scopes is accepted and has no effect.
	Scopes map[string]string `json:"scopes,omitempty"`
}

// Trait changes or adds to a component's objects, by the TraitDefinition that Type names.
type Trait struct {
	Type string `json:"type"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Properties *runtime.RawExtension `json:"properties,omitempty"`
}

// AppPolicy is a rule for the whole Application.
type AppPolicy struct {
	Name string `json:"name,omitempty"`
	Type string `json:"type"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Properties *runtime.RawExtension `json:"properties,omitempty"`
}

// AppWorkflow gives an Application's steps, in place or by reference.
type AppWorkflow struct {
	// Ref names a Workflow in the Application's namespace. It excludes Steps.
	Ref   string          `json:"ref,omitempty"`
	Mode  *v1alpha1.Modes `json:"mode,omitempty"`
	Steps []v1alpha1.Step `json:"steps,omitempty"`
}

// ApplicationList is a list of Applications.
//
// +kubebuilder:object:root=true
type ApplicationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Application `json:"items"`
}
