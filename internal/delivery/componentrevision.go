package delivery

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/internal/revision"
)

const (
	labelRevisionOf   = "controller.oam.dev/component"
	labelRevisionHash = "app.oam.dev/component-revision-hash"
)

var controllerRevisionKind = appsv1.SchemeGroupVersion.WithKind("ControllerRevision")

// namesRevision reports whether the component's `context.revision` has to be looked up.
func (d *Delivery) namesRevision(component v1beta1.Component) bool {
	return d.ComponentRevisions && component.ExternalRevision == ""
}

// revisionHash covers a component's inputs and not its objects, since these may hold the name that it decides.
func (d *Delivery) revisionHash(instance policy.Instance) (string, error) {
	entry, err := render.ComponentHash(plan.Bare(instance.Component))
	if err != nil {
		return "", err
	}
	definition, err := d.release.Definition(v1beta1.ComponentType, instance.Type)
	if err != nil {
		return "", err
	}
	text := fmt.Appendln(fmt.Appendln(nil, entry, instance.ReplicaKey), definition.Hash)
	for _, trait := range instance.Traits {
		if definition, err = d.release.Definition(v1beta1.TraitType, trait.Type); err != nil {
			return "", err
		}
		text = fmt.Appendln(text, definition.Hash)
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8]), nil
}

// revisionName settles `context.revision` before rendering. It is empty where the renderer can tell.
func (d *Delivery) revisionName(ctx context.Context, instance policy.Instance) (string, error) {
	if !d.namesRevision(instance.Component) {
		return "", nil
	}
	hash, err := d.revisionHash(instance)
	if err != nil {
		return "", err
	}
	at := d.placeOf(instance)
	// Replicas are named one at a time, or they would take the same number.
	d.naming.Lock()
	defer d.naming.Unlock()
	if name := d.revisionNames[at.cluster+"/"+at.namespace+"/"+hash]; name != "" {
		return name, nil
	}
	selector, err := labels.ValidatedSelectorFromSet(labels.Set{labelRevisionOf: instance.Name})
	if err != nil {
		return "", err
	}
	existing, err := d.Cluster.Client.List(ctx, clusters.Query{Cluster: at.cluster, Kind: controllerRevisionKind, Namespace: at.namespace, Labels: selector.String(), MetadataOnly: true})
	if err != nil {
		return "", err
	}
	var name string
	var highest int64
	for _, object := range existing {
		if highest = max(highest, revision.Number(object.Name)); object.Labels[labelRevisionHash] == hash && d.owns(object) {
			name = object.Name
		}
	}
	for _, taken := range d.revisionNames {
		if strings.HasPrefix(taken, instance.Name+"-v") {
			highest = max(highest, revision.Number(taken))
		}
	}
	name = cmp.Or(name, revision.Name(instance.Name, highest+1))
	d.revisionNames[at.cluster+"/"+at.namespace+"/"+hash] = name
	return name, nil
}

func (d *Delivery) owns(object *clusters.Object) bool {
	owner := apply.OwnerOf(object)
	return owner.Name == d.release.App.Name && owner.Namespace == d.release.App.Namespace
}

// keepRevision makes the ControllerRevision that a rendering is named after, if it is named after one.
func (d *Delivery) keepRevision(ctx context.Context, instance policy.Instance, rendered *rendering) error {
	name := cmp.Or(instance.ExternalRevision, rendered.inputs.revision)
	if name == "" {
		return nil
	}
	hash, err := d.revisionHash(instance)
	if err != nil {
		return err
	}
	workload := rendered.Objects[0].DeepCopy()
	unstructured.RemoveNestedField(workload.Object, "metadata", "labels", oam.LabelAppRevision)
	if workload.GetAPIVersion() == "v1" && workload.GetKind() == "Secret" {
		delete(workload.Object, "data")
		delete(workload.Object, "stringData")
	}
	object := &unstructured.Unstructured{Object: map[string]any{
		"revision": revision.Number(name),
		"data": map[string]any{
			"apiVersion": "core.oam.dev/v1alpha2", "kind": "Component",
			"metadata": map[string]any{"name": instance.Name}, "spec": map[string]any{"workload": workload.Object},
		},
	}}
	object.SetGroupVersionKind(controllerRevisionKind)
	object.SetName(name)
	object.SetNamespace(d.placeOf(instance).namespace)
	// Not oam.LabelComponent, which workloads select by: a StatefulSet or DaemonSet would adopt the
	// revision as one of its own, and could take it for the current one whatever its template says.
	object.SetLabels(map[string]string{labelRevisionOf: instance.Name, labelRevisionHash: hash, oam.LabelCluster: instance.Cluster})
	if err := d.ledger.KeepComponentRevision(ctx, instance.Name, apply.NewManifest(object)); err != nil {
		return fmt.Errorf("component %q: %w", instance.Name, err)
	}
	return nil
}
