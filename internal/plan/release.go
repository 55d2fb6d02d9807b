package plan

import (
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/render"
)

// Release is a plan under the name of a revision.
type Release struct {
	*Plan
	Revision v1beta1.Revision
	// View is what components and traits know of the Application.
	View *render.App
}

// As returns the plan as the given revision, on a cluster of the given version.
func (p *Plan) As(revision v1beta1.Revision, cluster render.ClusterVersion) *Release {
	return &Release{Plan: p, Revision: revision, View: &render.App{
		Name: p.App.Name, Namespace: p.App.Namespace, Labels: p.App.Labels, Annotations: p.App.Annotations,
		Revision: revision.Name, RevisionHash: revision.RevisionHash, RevisionNumber: revision.Revision,
		Components: p.App.Spec.Components, ClusterVersion: cluster, Definition: p.Definition,
	}}
}

// StepContext returns the fields that the Application adds to a step's `context`.
func (r *Release) StepContext() map[string]any {
	return map[string]any{
		"appName": r.App.Name, "appRevision": r.Revision.Name, "appRevisionNum": r.Revision.Revision,
		"appLabels": treeOf(r.App.Labels), "appAnnotations": treeOf(r.App.Annotations),
		"workflowName": r.App.Annotations[oam.AnnotationWorkflowName], "publishVersion": r.PublishVersion(),
		"revision": "", "replicaKey": "", "cluster": "", "components": nil,
		"clusterVersion": r.View.ClusterVersion.Tree(),
	}
}

func treeOf(pairs map[string]string) map[string]any {
	tree := make(map[string]any, len(pairs))
	for key, value := range pairs {
		tree[key] = value
	}
	return tree
}

// Request asks the renderer for a component in one place.
func (r *Release) Request(instance policy.Instance) (render.Request, error) {
	component, err := r.Expand(Bare(instance.Component))
	return render.Request{Component: component, Cluster: instance.Cluster, Namespace: instance.Namespace, ReplicaKey: instance.ReplicaKey}, err
}
