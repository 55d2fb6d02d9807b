package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

// TrackerType says how long a tracker's objects live.
type TrackerType string

// Types of tracker.
const (
	// TrackerVersioned holds the objects of one version of an Application.
	TrackerVersioned TrackerType = "versioned"
	// TrackerRoot holds the objects that outlive updates.
	TrackerRoot TrackerType = "root"
	// TrackerComponentRevision holds ControllerRevisions.
	TrackerComponentRevision TrackerType = "component-revision"
)

// ResourceTracker lists objects that an Application has applied or is about to.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories={oam},shortName=rt
// +kubebuilder:printcolumn:name="TYPE",type=string,JSONPath=`.spec.type`
// +kubebuilder:printcolumn:name="APP",type=string,JSONPath=`.metadata.labels['app\.oam\.dev\/name']`
// +kubebuilder:printcolumn:name="APP-NS",type=string,JSONPath=`.metadata.labels['app\.oam\.dev\/namespace']`
// +kubebuilder:printcolumn:name="APP-GEN",type=number,JSONPath=`.spec.applicationGeneration`
type ResourceTracker struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ResourceTrackerSpec `json:"spec,omitempty"`
}

// ResourceTrackerSpec is a tracker's content. ManagedResources is compressed in storage if
// Compression.Type is set.
type ResourceTrackerSpec struct {
	Type                  TrackerType `json:"type,omitempty"`
	ApplicationGeneration int64       `json:"applicationGeneration"`
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	ManagedResources []ManagedResource `json:"managedResources,omitempty"`
	// Intended names objects that may have been applied, and have no entry in ManagedResources yet.
	// KubeVela has no such field.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Intended []AppliedResource `json:"intended,omitempty"`
	// Components records each component as it was deployed, so that its health can be judged
	// without rendering it again. KubeVela has no such field.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Components  []DeployedComponent `json:"components,omitempty"`
	Compression Compression         `json:"compression,omitempty,omitzero"`
}

// ManagedResource is one tracked object.
type ManagedResource struct {
	AppliedResource `json:",inline"`
	Component       string `json:"component,omitempty"`
	Trait           string `json:"trait,omitempty"`
	// Raw is the desired manifest. A Secret's is kept in a Secret instead.
	Raw *runtime.RawExtension `json:"raw,omitempty"`
	// Deleted marks an object that a step has deleted.
	Deleted bool `json:"deleted,omitempty"`
	// SkipGC marks an object that is released instead of deleted.
	SkipGC bool `json:"skipGC,omitempty"`
	// Hash is the manifest's render hash. KubeVela has no such field.
	Hash string `json:"hash,omitempty"`
	// Job is set once a Job has been created. KubeVela has no such field.
	Job *JobRecord `json:"job,omitempty"`
}

// JobRecord outlives a Job, so that one which is cleaned up is not run again.
type JobRecord struct {
	UID      types.UID `json:"uid"`
	SpecHash string    `json:"specHash"`
	// Outcome is Complete or Failed, or empty if the Job was not seen to end.
	Outcome string `json:"outcome,omitempty"`
}

// DeployedComponent is a component in one place, with the objects that it rendered.
type DeployedComponent struct {
	Name       string `json:"name"`
	Cluster    string `json:"cluster,omitempty"`
	Namespace  string `json:"namespace,omitempty"`
	ReplicaKey string `json:"replicaKey,omitempty"`
	// Spec is set if inputs or overrides made the component differ from the Application's.
	Spec    *Component       `json:"spec,omitempty"`
	Objects []DeployedObject `json:"objects,omitempty"`
	// Needs names the components that this one depends on or takes inputs from.
	Needs []string `json:"needs,omitempty"`
	// Inherited marks a component that KubeVela deployed. Only a step may render it again.
	Inherited bool `json:"inherited,omitempty"`
	// Revision is set while the component has the `context.revision` that KubeVela gave it.
	Revision *KeptRevision `json:"revision,omitempty"`
}

// KeptRevision is a value of `context.revision`, and the one that Lateen would have used.
type KeptRevision struct {
	Ours   string `json:"ours"`
	Theirs string `json:"theirs"`
}

// DeployedObject is an object's identity, and its place among its component's outputs.
type DeployedObject struct {
	AppliedResource `json:",inline"`
	// Output is the object's key in `outputs`; empty for the workload.
	Output string `json:"output,omitempty"`
	// Trait is the position, from 1, of the trait that made the object; 0 for the component.
	Trait int `json:"trait,omitempty"`
}

// ResourceTrackerList is a list of ResourceTrackers.
//
// +kubebuilder:object:root=true
type ResourceTrackerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ResourceTracker `json:"items"`
}
