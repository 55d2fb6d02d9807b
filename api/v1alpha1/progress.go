package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// StepPhase is where a step stands.
type StepPhase string

// Phases of a step.
const (
	StepPending    StepPhase = "pending"
	StepRunning    StepPhase = "running"
	StepSuspending StepPhase = "suspending"
	StepSucceeded  StepPhase = "succeeded"
	StepFailed     StepPhase = "failed"
	StepSkipped    StepPhase = "skipped"
)

// RunPhase is where a run stands.
type RunPhase string

// Phases of a run.
const (
	RunInitializing RunPhase = "initializing"
	RunExecuting    RunPhase = "executing"
	RunSuspending   RunPhase = "suspending"
	RunSucceeded    RunPhase = "succeeded"
	RunFailed       RunPhase = "failed"
	RunTerminated   RunPhase = "terminated"
)

// Reasons for a step's phase.
const (
	ReasonWait               = "Wait"
	ReasonSkip               = "Skip"
	ReasonSuspend            = "Suspend"
	ReasonExecute            = "Execute"
	ReasonAction             = "Action"
	ReasonTimeout            = "Timeout"
	ReasonTerminate          = "Terminate"
	ReasonFailedAfterRetries = "FailedAfterRetries"
	ReasonInput              = "Input"
	ReasonOutput             = "Output"
	ReasonRolledBack         = "RolledBack"
	ReasonRendering          = "Rendering"
	ReasonProcessParameter   = "ProcessParameter"
)

// StepStatus is the recorded state of a step or sub-step.
type StepStatus struct {
	// ID is random, and stable until the step is restarted.
	ID      string    `json:"id"`
	Name    string    `json:"name,omitempty"`
	Type    string    `json:"type,omitempty"`
	Phase   StepPhase `json:"phase,omitempty"`
	Reason  string    `json:"reason,omitempty"`
	Message string    `json:"message,omitempty"`
	// FirstExecuteTime is when the step stopped being pending.
	// +nullable
	FirstExecuteTime metav1.Time `json:"firstExecuteTime,omitempty,omitzero"`
	// LastExecuteTime is when the step's phase, reason or message last changed.
	// +nullable
	LastExecuteTime metav1.Time `json:"lastExecuteTime,omitempty,omitzero"`
}

// TopStepStatus is the recorded state of a top-level step, with its sub-steps.
type TopStepStatus struct {
	StepStatus `json:",inline"`
	SubSteps   []StepStatus `json:"subSteps,omitempty"`
}

// Finished reports whether a step will never run again. A step that failed with reason
// Execute is only between two attempts.
func (s StepStatus) Finished() bool {
	switch s.Phase {
	case StepSucceeded, StepSkipped:
		return true
	case StepFailed:
		return s.Reason != "" && s.Reason != ReasonExecute
	default:
		return false
	}
}

// Progress is the state of a run, the same for Applications and WorkflowRuns. It is also the
// command channel: suspend, resume, terminate and restart are edits to it.
type Progress struct {
	Phase   RunPhase `json:"status,omitempty"`
	Message string   `json:"message,omitempty"`

	Suspend      bool   `json:"suspend"`
	SuspendState string `json:"suspendState,omitempty"`
	Terminated   bool   `json:"terminated"`
	Finished     bool   `json:"finished"`

	// ContextBackend names the ConfigMap that holds the run's variables.
	ContextBackend *corev1.ObjectReference `json:"contextBackend,omitempty"`
	Steps          []TopStepStatus         `json:"steps,omitempty"`

	// +nullable
	StartTime metav1.Time `json:"startTime,omitempty,omitzero"`
	// +nullable
	EndTime metav1.Time `json:"endTime,omitempty,omitzero"`
}
