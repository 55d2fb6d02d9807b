package v1beta1

import (
	"github.com/kubevela/workflow/api/condition"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// Phase is where an Application stands.
type Phase string

// Phases of an Application.
const (
	PhaseStarting           Phase = "starting"
	PhaseRendering          Phase = "rendering"
	PhaseGeneratingPolicy   Phase = "generatingPolicy"
	PhaseRunningWorkflow    Phase = "runningWorkflow"
	PhaseWorkflowSuspending Phase = "workflowSuspending"
	PhaseWorkflowTerminated Phase = "workflowTerminated"
	PhaseWorkflowFailed     Phase = "workflowFailed"
	PhaseRunning            Phase = "running"
	PhaseUnhealthy          Phase = "unhealthy"
	PhaseDeleting           Phase = "deleting"
)

// Types of an Application's conditions, in the order in which they are reached.
const (
	ConditionParsed    condition.ConditionType = "Parsed"
	ConditionRevision  condition.ConditionType = "Revision"
	ConditionPolicy    condition.ConditionType = "Policy"
	ConditionRender    condition.ConditionType = "Render"
	ConditionWorkflow  condition.ConditionType = "Workflow"
	ConditionStateKeep condition.ConditionType = "StateKeep"
	ConditionSynced    condition.ConditionType = "Synced"
	ConditionReady     condition.ConditionType = "Ready"
)

// ApplicationStatus is the observed state of an Application.
type ApplicationStatus struct {
	condition.ConditionedStatus `json:",inline"`

	ObservedGeneration int64           `json:"observedGeneration,omitempty"`
	Phase              Phase           `json:"status,omitempty"`
	LatestRevision     *Revision       `json:"latestRevision,omitempty"`
	Workflow           *WorkflowStatus `json:"workflow,omitempty"`
	// Services holds the health of each deployed component.
	Services         []ComponentStatus `json:"services,omitempty"`
	AppliedResources []AppliedResource `json:"appliedResources,omitempty"`
	// WorkflowRestartScheduledAt is when the workflow is next run again.
	WorkflowRestartScheduledAt *metav1.Time `json:"workflowRestartScheduledAt,omitempty"`

	// The fields below are KubeVela's. Lateen carries them and sets none.

	Components                   []corev1.ObjectReference `json:"components,omitempty"`
	Policy                       []runtime.RawExtension   `json:"policy,omitempty"`
	AppliedApplicationPolicies   []runtime.RawExtension   `json:"appliedApplicationPolicies,omitempty"`
	ApplicationPoliciesConfigMap string                   `json:"applicationPoliciesConfigMap,omitempty"`
}

// WorkflowStatus is the state of an Application's current run.
type WorkflowStatus struct {
	// AppRevision is the run's key: the publishVersion if there is one, else the revision's name.
	AppRevision string `json:"appRevision,omitempty"`
	// Mode is "<steps>-<subSteps>".
	Mode              string `json:"mode"`
	v1alpha1.Progress `json:",inline"`
}

// Revision points at a revision of an Application or a definition.
type Revision struct {
	Name         string `json:"name"`
	Revision     int64  `json:"revision"`
	RevisionHash string `json:"revisionHash,omitempty"`
}

// ComponentStatus is the health of a component in one place.
type ComponentStatus struct {
	Name               string      `json:"name"`
	Namespace          string      `json:"namespace,omitempty"`
	Cluster            string      `json:"cluster,omitempty"`
	Env                string      `json:"env,omitempty"`
	WorkloadDefinition WorkloadGVK `json:"workloadDefinition,omitempty"`
	// Healthy covers the workload and its traits.
	Healthy         bool                     `json:"healthy"`
	WorkloadHealthy bool                     `json:"workloadHealthy,omitempty"`
	Message         string                   `json:"message,omitempty"`
	Details         map[string]string        `json:"details,omitempty"`
	Traits          []TraitStatus            `json:"traits,omitempty"`
	Scopes          []corev1.ObjectReference `json:"scopes,omitempty"`
}

// TraitStatus is the health of one trait.
type TraitStatus struct {
	Type    string `json:"type"`
	Healthy bool   `json:"healthy"`
	// Pending is set while a PostDispatch trait waits for its workload.
	Pending bool              `json:"pending,omitempty"`
	Message string            `json:"message,omitempty"`
	Details map[string]string `json:"details,omitempty"`
}

// Values of AppliedResource.Creator.
const (
	CreatorWorkflow = "workflow"
	CreatorPolicy   = "policy"
	// CreatorRelease marks what lasts only as long as a canary or blue-green release, whose id is the entry's Trait.
	CreatorRelease = "release"
)

// AppliedResource names an object that an Application has applied.
type AppliedResource struct {
	// Cluster is empty for the local cluster.
	Cluster                string `json:"cluster,omitempty"`
	Creator                string `json:"creator,omitempty"`
	corev1.ObjectReference `json:",inline"`
}
