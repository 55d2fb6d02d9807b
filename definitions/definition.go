// Package definitions parses, looks up and compiles the definitions that give components, traits,
// policies and workflow steps their meaning, and holds the built-in ones.
package definitions

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

// Object is a Kubernetes resource. It has the methods of controller-runtime's client.Object.
type Object interface {
	metav1.Object
	runtime.Object
}

// Definition is a definition of any type. Neither it nor its Object may be changed.
type Definition struct {
	Type v1beta1.DefinitionType
	// Name is the name of the DefinitionRevision, such as "web-v1", for a pinned definition.
	Name      string
	Namespace string
	// Pinned is set for a definition that comes from a DefinitionRevision.
	Pinned bool
	// Object is the typed resource, without its status and the metadata that the server sets.
	// For a pinned definition it is the resource inside the revision, under its own name.
	Object Object
	// Source is the CUE template, if there is one.
	Source string
	// Terraform is the template of a component that is not written in CUE.
	Terraform *v1beta1.Terraform
	// Status holds the health and status snippets of a component or trait.
	Status v1beta1.StatusSnippets
	// Hash identifies the spec.
	Hash string

	origin origin
}

// origin relates the lines of Source to those of the file that it was cut from.
type origin struct {
	file string
	// importLines has the line in the file for each of the first lines of Source, and bodyLine
	// for the line after those.
	importLines []int
	bodyLine    int
}

// Fault returns an error about a line of Source, or with 0 about none. If the definition was read
// from a .cue file, the error gives the line in that.
func (d *Definition) Fault(line int, cause string) *SourceError {
	return &SourceError{File: d.origin.file, Line: d.origin.line(line), Cause: cause}
}

// Trait returns the attributes of a trait, or nil for another type of definition.
func (d *Definition) Trait() *v1beta1.TraitDefinitionSpec {
	if trait, ok := d.Object.(*v1beta1.TraitDefinition); ok {
		return &trait.Spec
	}
	return nil
}

// Policy returns the attributes of a policy, or nil for another type of definition.
func (d *Definition) Policy() *v1beta1.PolicyDefinitionSpec {
	if policy, ok := d.Object.(*v1beta1.PolicyDefinition); ok {
		return &policy.Spec
	}
	return nil
}

// Version returns the version that the author has given the definition, or "".
func (d *Definition) Version() string {
	switch o := d.Object.(type) {
	case *v1beta1.ComponentDefinition:
		return o.Spec.Version
	case *v1beta1.TraitDefinition:
		return o.Spec.Version
	case *v1beta1.PolicyDefinition:
		return o.Spec.Version
	case *v1beta1.WorkflowStepDefinition:
		return o.Spec.Version
	}
	return ""
}

// Description returns the author's one-line summary.
func (d *Definition) Description() string {
	return d.Object.GetAnnotations()[oam.AnnotationDescription]
}

// FromObject makes a Definition from one of the five definition kinds or a DefinitionRevision.
// It keeps no reference to obj.
func FromObject(obj runtime.Object) (*Definition, error) {
	switch o := obj.(type) {
	case *v1beta1.ComponentDefinition:
		c := &v1beta1.ComponentDefinition{ObjectMeta: trimmed(o), Spec: *o.Spec.DeepCopy()}
		return describe(v1beta1.ComponentType, "ComponentDefinition", c, content{c.Spec, c.Spec.Schematic, c.Spec.Status, c.Spec.Extension})
	case *v1beta1.WorkloadDefinition:
		c := &v1beta1.WorkloadDefinition{ObjectMeta: trimmed(o), Spec: *o.Spec.DeepCopy()}
		return describe(v1beta1.ComponentType, "WorkloadDefinition", c, content{c.Spec, c.Spec.Schematic, c.Spec.Status, c.Spec.Extension})
	case *v1beta1.TraitDefinition:
		c := &v1beta1.TraitDefinition{ObjectMeta: trimmed(o), Spec: *o.Spec.DeepCopy()}
		return describe(v1beta1.TraitType, "TraitDefinition", c, content{c.Spec, c.Spec.Schematic, c.Spec.Status, c.Spec.Extension})
	case *v1beta1.PolicyDefinition:
		c := &v1beta1.PolicyDefinition{ObjectMeta: trimmed(o), Spec: *o.Spec.DeepCopy()}
		return describe(v1beta1.PolicyType, "PolicyDefinition", c, content{spec: c.Spec, schematic: c.Spec.Schematic})
	case *v1beta1.WorkflowStepDefinition:
		c := &v1beta1.WorkflowStepDefinition{ObjectMeta: trimmed(o), Spec: *o.Spec.DeepCopy()}
		return describe(v1beta1.WorkflowStepType, "WorkflowStepDefinition", c, content{spec: c.Spec, schematic: c.Spec.Schematic})
	case *v1beta1.DefinitionRevision:
		return fromRevision(o)
	default:
		return nil, fmt.Errorf("%T is not a definition", obj)
	}
}

// As returns the definition pinned under name, which is how an ApplicationRevision stores one.
func (d *Definition) As(name string) *Definition {
	if name == d.Name {
		return d
	}
	pinned := *d
	pinned.Name, pinned.Pinned = name, true
	return &pinned
}

func fromRevision(revision *v1beta1.DefinitionRevision) (*Definition, error) {
	var inner runtime.Object
	switch spec := revision.Spec; {
	case spec.DefinitionType == v1beta1.ComponentType && spec.ComponentDefinition != nil:
		inner = spec.ComponentDefinition
	case spec.DefinitionType == v1beta1.TraitType && spec.TraitDefinition != nil:
		inner = spec.TraitDefinition
	case spec.DefinitionType == v1beta1.PolicyType && spec.PolicyDefinition != nil:
		inner = spec.PolicyDefinition
	case spec.DefinitionType == v1beta1.WorkflowStepType && spec.WorkflowStepDefinition != nil:
		inner = spec.WorkflowStepDefinition
	default:
		return nil, fmt.Errorf("DefinitionRevision %q holds no definition of type %q", revision.Name, spec.DefinitionType)
	}
	def, err := FromObject(inner)
	if err != nil {
		return nil, err
	}
	def.Name, def.Namespace, def.Pinned = revision.Name, revision.Namespace, true
	return def, nil
}

// content is what the specs of the definition kinds have in common.
type content struct {
	spec      any
	schematic *v1beta1.Schematic
	status    *v1beta1.StatusSnippets
	extension *runtime.RawExtension
}

func describe(typ v1beta1.DefinitionType, kind string, obj Object, c content) (*Definition, error) {
	obj.GetObjectKind().SetGroupVersionKind(v1beta1.GroupVersion.WithKind(kind))
	spec, err := json.Marshal(c.spec)
	if err != nil {
		return nil, fmt.Errorf("%s %q: %w", kind, obj.GetName(), err)
	}
	sum := sha256.Sum256(spec)
	def := &Definition{Type: typ, Name: obj.GetName(), Namespace: obj.GetNamespace(), Object: obj, Hash: hex.EncodeToString(sum[:8])}
	if c.status != nil {
		def.Status = *c.status
	}
	if c.schematic != nil {
		def.Terraform = c.schematic.Terraform
		if c.schematic.CUE != nil {
			def.Source = c.schematic.CUE.Template
		}
	}
	if def.Source == "" && c.extension != nil && len(c.extension.Raw) > 0 {
		var legacy v1beta1.CUE
		if err := json.Unmarshal(c.extension.Raw, &legacy); err != nil {
			return nil, fmt.Errorf("%s %q: spec.extension: %w", kind, obj.GetName(), err)
		}
		def.Source = legacy.Template
	}
	return def, nil
}

func trimmed(obj metav1.Object) metav1.ObjectMeta {
	annotations := maps.Clone(obj.GetAnnotations())
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	delete(annotations, oam.AnnotationLastApplied)
	return metav1.ObjectMeta{Name: obj.GetName(), Namespace: obj.GetNamespace(), Labels: maps.Clone(obj.GetLabels()), Annotations: annotations}
}
