// Package oam names the labels, annotations and finalizers that Lateen shares with KubeVela
// and the vela CLI.
package oam

// SystemNamespace holds the definitions that every namespace may use, unless configured otherwise.
const SystemNamespace = "vela-system"

// LocalCluster is the name of the cluster that the controller runs against.
const LocalCluster = "local"

// Labels. LabelAppName and LabelAppNamespace together are an object's ownership record.
const (
	LabelAppName         = "app.oam.dev/name"
	LabelAppNamespace    = "app.oam.dev/namespace"
	LabelAppUID          = "app.oam.dev/uid"
	LabelAppRevision     = "app.oam.dev/appRevision"
	LabelAppRevisionHash = "app.oam.dev/app-revision-hash"
	LabelComponent       = "app.oam.dev/component"
	LabelRevision        = "app.oam.dev/revision"
	LabelCluster         = "app.oam.dev/cluster"
	LabelReplicaKey      = "app.oam.dev/replicaKey"
	LabelResourceType    = "app.oam.dev/resourceType"
	LabelWorkloadType    = "workload.oam.dev/type"
	LabelTraitType       = "trait.oam.dev/type"
	LabelTraitResource   = "trait.oam.dev/resource"
	LabelManageWorkload  = "trait.oam.dev/manage-workload"
	LabelRenderHash      = "oam.dev/render-hash"
	LabelRunName         = "workflowrun.oam.dev/name"
	LabelRunNamespace    = "workflowrun.oam.dev/namespace"
	LabelPause           = "controller.core.oam.dev/pause"
	LabelAddonName       = "addons.oam.dev/name"
	LabelShard           = "controller.core.oam.dev/scheduled-shard-id"
)

// Values of LabelResourceType, and of LabelTraitType on a component's own extra outputs.
const (
	ResourceTypeWorkload = "WORKLOAD"
	ResourceTypeTrait    = "TRAIT"
	AuxiliaryWorkload    = "AuxiliaryWorkload"
)

// Annotations.
const (
	AnnotationPublishVersion    = "app.oam.dev/publishVersion"
	AnnotationAutoUpdate        = "app.oam.dev/autoUpdate"
	AnnotationWorkflowName      = "app.oam.dev/workflowName"
	AnnotationRestartWorkflow   = "app.oam.dev/restart-workflow"
	AnnotationReconcileInterval = "app.oam.dev/reconcile-interval"
	AnnotationRequireVersion    = "app.oam.dev/controller-version-require"
	AnnotationRunRequireVersion = "workflowrun.oam.dev/controller-version-require"
	AnnotationRunDebug          = "workflowrun.oam.dev/debug"
	AnnotationSharedBy          = "app.oam.dev/shared-by"
	AnnotationLastApplied       = "app.oam.dev/last-applied-configuration"
	AnnotationLastAppliedTime   = "app.oam.dev/last-applied-time"
	AnnotationInplaceUpgrade    = "app.oam.dev/inplace-upgrade"
	AnnotationFilterLabels      = "filter.oam.dev/label-keys"
	AnnotationFilterAnnotations = "filter.oam.dev/annotation-keys"
	AnnotationDescription       = "definition.oam.dev/description"
	AnnotationAlias             = "definition.oam.dev/alias"
	AnnotationRevisionName      = "definitionrevision.oam.dev/name"
)

// Finalizers.
const (
	// FinalizerApplication holds an Application until its objects are collected.
	FinalizerApplication = "app.oam.dev/resource-tracker-finalizer"
	// FinalizerOrphan, added by the user, leaves an Application's objects behind.
	FinalizerOrphan = "app.oam.dev/orphan-resource"
	// FinalizerTracker holds a ResourceTracker until its objects are collected.
	FinalizerTracker = "resourcetracker.core.oam.dev/finalizer"
)
