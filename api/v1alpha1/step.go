package v1alpha1

import (
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/json"
)

// Mode is the order in which sibling steps run.
type Mode string

// Modes holds the Mode of a workflow's steps and that of their sub-steps.
type Modes struct {
	Steps    Mode `json:"steps,omitempty"`
	SubSteps Mode `json:"subSteps,omitempty"`
}

// The two modes.
const (
	ModeStepByStep Mode = "StepByStep"
	ModeDAG        Mode = "DAG"
)

// Step types that no definition can replace.
const (
	StepGroup          = "step-group"
	StepSuspend        = "suspend"
	StepApplyComponent = "apply-component"
)

// SubStep is a step that cannot hold others.
//
// +kubebuilder:pruning:PreserveUnknownFields
type SubStep struct {
	// Name is unique among a workflow's steps and sub-steps.
	Name string `json:"name,omitempty"`
	// Type names a WorkflowStepDefinition.
	Type string    `json:"type"`
	Meta *StepMeta `json:"meta,omitempty"`
	// Properties becomes the template's `parameter`.
	// +kubebuilder:pruning:PreserveUnknownFields
	Properties *runtime.RawExtension `json:"properties,omitempty"`
	// If is "always", or a CUE expression that decides whether the step runs.
	If string `json:"if,omitempty"`
	// Timeout is a Go duration, counted from the first attempt.
	Timeout string `json:"timeout,omitempty"`
	// DependsOn names the steps that must finish first.
	DependsOn []string `json:"dependsOn,omitempty"`
	Inputs    []Input  `json:"inputs,omitempty"`
	Outputs   []Output `json:"outputs,omitempty"`
	// Retry replaces the controller's rule for attempts that end in an error.
	Retry *Retry `json:"retry,omitempty"`
}

// Step is a top-level step. The API server keeps fields that it does not know, so that a
// misspelt `if` or `dependsOn` is refused instead of silently dropped.
//
// +kubebuilder:pruning:PreserveUnknownFields
type Step struct {
	SubStep `json:",inline"`
	// Mode orders the sub-steps of a step-group.
	// +nullable
	Mode     Mode      `json:"mode,omitempty"`
	SubSteps []SubStep `json:"subSteps,omitempty"`
	// ForEach repeats the step, or a group's sub-steps, for each item of a list.
	ForEach *ForEach `json:"forEach,omitempty"`

	// UnknownFields lists the paths of the fields that decoding did not know.
	UnknownFields []string `json:"-"`
}

// UnmarshalJSON decodes a step and notes its unknown fields.
func (s *Step) UnmarshalJSON(data []byte) error {
	type plain Step
	*s = Step{}
	unknown, err := json.UnmarshalStrict(data, (*plain)(s), json.DisallowUnknownFields)
	for _, problem := range unknown {
		if field, ok := errors.AsType[json.FieldError](problem); ok {
			s.UnknownFields = append(s.UnknownFields, field.FieldPath())
		}
	}
	return err
}

// StepMeta is for display only.
type StepMeta struct {
	Alias string `json:"alias,omitempty"`
}

// Input feeds a variable into a step or component, which waits until it exists.
type Input struct {
	// From is the variable's dotted path.
	From string `json:"from"`
	// ParameterKey is the path in the properties that receives the value.
	ParameterKey string `json:"parameterKey,omitempty"`
}

// Output publishes a value of a step or component as a variable.
type Output struct {
	Name string `json:"name"`
	// ValueFrom is a CUE expression over the evaluated template.
	ValueFrom string `json:"valueFrom"`
}

// Retry says how often, and how soon, a step is tried again after an error.
type Retry struct {
	// Limit is the number of retries after the first attempt.
	// +kubebuilder:validation:Minimum=0
	Limit *int32 `json:"limit,omitempty"`
	// Backoff is the delay before the first retry, as a Go duration. It doubles with each retry.
	Backoff string `json:"backoff,omitempty"`
}

// ForEach is a loop over exactly one of Items and From.
type ForEach struct {
	// Items is the list itself.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Items *runtime.RawExtension `json:"items,omitempty"`
	// From names the variable that holds the list.
	From string `json:"from,omitempty"`
	// Mode orders the items; StepByStep by default.
	Mode Mode `json:"mode,omitempty"`
	// Key lists the paths into an item whose values label it; by default its index does.
	Key []string `json:"key,omitempty"`
}

// WorkflowSpec is a list of steps.
type WorkflowSpec struct {
	Steps []Step `json:"steps,omitempty"`
}

// Workflow is a list of steps that Applications and WorkflowRuns refer to by name.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories={oam}
type Workflow struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Mode         *Modes `json:"mode,omitempty"`
	WorkflowSpec `json:",inline"`
}

// WorkflowList is a list of Workflows.
//
// +kubebuilder:object:root=true
type WorkflowList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Workflow `json:"items"`
}
