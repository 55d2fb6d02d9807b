package v1alpha1

import (
	"github.com/kubevela/workflow/api/condition"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// ConditionWorkflowRun is the type of a WorkflowRun's only condition.
const ConditionWorkflowRun condition.ConditionType = "WorkflowRun"

// WorkflowRun runs a workflow once, outside any Application.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories={oam},shortName={wr}
// +kubebuilder:printcolumn:name="PHASE",type=string,JSONPath=`.status.status`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
type WorkflowRun struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   WorkflowRunSpec   `json:"spec,omitempty"`
	Status WorkflowRunStatus `json:"status,omitempty,omitzero"`
}

// WorkflowRunSpec gives the steps to run, in place or by reference.
type WorkflowRunSpec struct {
	// Context adds fields to every step's `context`.
	// +kubebuilder:pruning:PreserveUnknownFields
	Context *runtime.RawExtension `json:"context,omitempty"`
	Mode    *Modes                `json:"mode,omitempty"`
	// WorkflowSpec wins over WorkflowRef.
	WorkflowSpec *WorkflowSpec `json:"workflowSpec,omitempty"`
	WorkflowRef  string        `json:"workflowRef,omitempty"`
}

// WorkflowRunStatus is the state of a WorkflowRun.
type WorkflowRunStatus struct {
	condition.ConditionedStatus `json:",inline"`
	Progress                    `json:",inline"`

	Mode Modes `json:"mode"`
}

// WorkflowRunList is a list of WorkflowRuns.
//
// +kubebuilder:object:root=true
type WorkflowRunList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []WorkflowRun `json:"items"`
}
