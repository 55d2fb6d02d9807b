package render

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/utils/dump"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

// finish turns the drafts into objects, which stamp names and labels.
func (j *job) finish(stamp func(*draft, *Object) error) error {
	for _, d := range j.drafts {
		object := Object{
			Unstructured: &unstructured.Unstructured{Object: d.tree},
			Output:       d.output, Trait: d.position, Stage: v1beta1.DefaultDispatch,
		}
		err := checkShape(d.tree)
		if err == nil {
			err = stamp(d, &object)
		}
		if err != nil && d.trait != nil {
			return fmt.Errorf("trait %q: %s: %w", j.request.Component.Traits[d.position-1].Type, d.field(), err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", d.field(), err)
		}
		j.result.Objects = append(j.result.Objects, object)
	}
	return nil
}

// checkShape refuses what the accessors of Unstructured would silently drop, and removes nulls
// from the metadata, which they trip over.
func checkShape(object map[string]any) error {
	for _, name := range []string{"apiVersion", "kind"} {
		if text, _ := object[name].(string); text == "" {
			return fmt.Errorf("%s: a Kubernetes object needs one", name)
		}
	}
	if object["metadata"] == nil {
		object["metadata"] = map[string]any{}
	}
	metadata, ok := object["metadata"].(map[string]any)
	if !ok {
		return fmt.Errorf("metadata: expected an object, got %v", object["metadata"])
	}
	maps.DeleteFunc(metadata, isNull)
	for _, name := range []string{"name", "namespace"} {
		if _, ok := metadata[name].(string); !ok && metadata[name] != nil {
			return fmt.Errorf("metadata.%s: expected string, got %v", name, metadata[name])
		}
	}
	for _, name := range []string{"labels", "annotations"} {
		pairs, ok := metadata[name].(map[string]any)
		if !ok && metadata[name] != nil {
			return fmt.Errorf("metadata.%s: expected an object, got %v", name, metadata[name])
		}
		maps.DeleteFunc(pairs, isNull)
		for _, key := range slices.Sorted(maps.Keys(pairs)) {
			if _, ok := pairs[key].(string); !ok {
				return fmt.Errorf("metadata.%s[%q]: expected string, got %v", name, key, pairs[key])
			}
		}
	}
	return nil
}

func isNull(_ string, value any) bool { return value == nil }

func (j *job) stampComponent(d *draft, object *Object) error {
	name := j.request.Component.Name
	own := map[string]string{oam.LabelAppName: j.app.Name, oam.LabelComponent: name}
	if object.IsWorkload() {
		object.SetName(cmp.Or(object.GetName(), name))
		own[oam.LabelResourceType], own[oam.LabelWorkloadType] = oam.ResourceTypeWorkload, j.definition.Name
	} else {
		own[oam.LabelTraitType], own[oam.LabelTraitResource] = oam.AuxiliaryWorkload, d.output
		if d.trait != nil {
			own[oam.LabelTraitType] = d.trait.Name
		}
		if object.GetName() == "" {
			addLabels(object, own)
			object.SetName(generatedName(name, own[oam.LabelTraitType], object.Unstructured))
		}
		own[oam.LabelResourceType] = oam.ResourceTypeTrait
	}
	if revision := j.namedRevision(); revision != "" {
		own[oam.LabelRevision] = revision
	}
	if j.request.ReplicaKey != "" {
		own[oam.LabelReplicaKey] = j.request.ReplicaKey
	}
	own[oam.LabelCluster] = cmp.Or(object.GetLabels()[oam.LabelCluster], j.request.Cluster)
	j.inherit(object)
	j.claim(object, own)
	if d.trait != nil {
		return j.applyAttributes(d, object)
	}
	return nil
}

func (j *job) stampPolicy(_ *draft, object *Object) error {
	name := j.request.Component.Name
	object.SetName(cmp.Or(object.GetName(), name))
	j.claim(object, map[string]string{oam.LabelAppName: j.app.Name, oam.LabelComponent: name})
	return nil
}

// claim gives object its namespace, its own labels and those that tie it to the Application.
func (j *job) claim(object *Object, own map[string]string) {
	own[oam.LabelAppNamespace] = j.app.Namespace
	own[oam.LabelAppRevision] = j.app.Revision
	own[oam.LabelAppRevisionHash] = j.app.RevisionHash
	addLabels(object, own)
	object.SetNamespace(cmp.Or(j.request.Namespace, object.GetNamespace(), j.app.Namespace))
}

func (j *job) applyAttributes(d *draft, object *Object) error {
	attributes := d.trait.Trait()
	object.Stage = stageOf(d.trait)
	if attributes.ManageWorkload {
		addLabels(object, map[string]string{oam.LabelManageWorkload: "true"})
	}
	if attributes.ControlPlaneOnly {
		object.ControlPlaneOnly = true
		object.SetNamespace(j.app.Namespace)
		addLabels(object, map[string]string{oam.LabelCluster: oam.LocalCluster})
	}
	if attributes.WorkloadRefPath == "" {
		return nil
	}
	workload := j.result.Objects[0]
	reference := map[string]any{"apiVersion": workload.GetAPIVersion(), "kind": workload.GetKind(), "name": workload.GetName()}
	if err := unstructured.SetNestedField(object.Object, reference, strings.Split(attributes.WorkloadRefPath, ".")...); err != nil {
		return fmt.Errorf("workloadRefPath: %w", err)
	}
	return nil
}

// inherit copies the Application's labels and annotations onto object.
func (j *job) inherit(object *Object) {
	labels := maps.Clone(j.app.Labels)
	// An Application that another one made has these of its own, and they say nothing true of its objects.
	deleteKeys(labels, oam.LabelShard, oam.LabelRenderHash, oam.LabelCluster, oam.LabelRevision, oam.LabelReplicaKey,
		oam.LabelWorkloadType, oam.LabelTraitType, oam.LabelTraitResource, oam.LabelManageWorkload)
	deleteKeys(labels, strings.Split(j.app.Annotations[oam.AnnotationFilterLabels], ",")...)
	addLabels(object, labels)

	inherited := maps.Clone(j.app.Annotations)
	deleteKeys(inherited, oam.AnnotationSharedBy, oam.AnnotationLastAppliedTime)
	if base := inherited[oam.AnnotationLastApplied]; base != "-" && base != "skip" {
		delete(inherited, oam.AnnotationLastApplied)
	}
	annotations := merged(object.GetAnnotations(), inherited)
	deleteKeys(annotations, corev1.LastAppliedConfigAnnotation, oam.AnnotationInplaceUpgrade,
		oam.AnnotationFilterLabels, oam.AnnotationFilterAnnotations)
	deleteKeys(annotations, strings.Split(j.app.Annotations[oam.AnnotationFilterAnnotations], ",")...)
	if len(annotations) == 0 {
		annotations = nil
	}
	object.SetAnnotations(annotations)
}

// generatedName has to stay what KubeVela makes of the same object, or taking over would rename it.
func generatedName(component, traitType string, object *unstructured.Unstructured) string {
	hash := fnv.New32a()
	hash.Write([]byte(dump.ForHash(*object)))
	return component + "-" + strings.ToLower(traitType) + "-" + rand.SafeEncodeString(strconv.FormatUint(uint64(hash.Sum32()), 10))
}

func addLabels(object *Object, labels map[string]string) {
	if len(labels) > 0 {
		object.SetLabels(merged(object.GetLabels(), labels))
	}
}

func merged(into, pairs map[string]string) map[string]string {
	if into == nil {
		into = make(map[string]string, len(pairs))
	}
	maps.Copy(into, pairs)
	return into
}

func deleteKeys(pairs map[string]string, keys ...string) {
	for _, key := range keys {
		delete(pairs, strings.TrimSpace(key))
	}
}
