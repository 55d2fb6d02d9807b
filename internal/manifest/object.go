package manifest

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/watchdog"
)

// Object is a Kubernetes object, typed or not.
type Object interface {
	metav1.Object
	runtime.Object
}

// IsDefinition reports whether an object is of one of the kinds that hold a definition.
func IsDefinition(object runtime.Object) bool {
	switch object.(type) {
	case *v1beta1.ComponentDefinition, *v1beta1.WorkloadDefinition, *v1beta1.TraitDefinition,
		*v1beta1.PolicyDefinition, *v1beta1.WorkflowStepDefinition, *v1beta1.DefinitionRevision:
		return true
	default:
		return false
	}
}

// add records the objects of a document: none if it is empty, and the items of a list.
func (r *reader) add(s source, value any) {
	switch value := value.(type) {
	case nil:
	case []any:
		r.addItems(s, nil, value)
	case map[string]any:
		content := &unstructured.Unstructured{Object: value}
		if list, has := value["items"]; has && strings.HasSuffix(content.GetKind(), "List") {
			items, ok := list.([]any)
			if !ok && list != nil {
				s.note(s.errorf(path{{key: "items"}}, "must be a list"))
			}
			r.addItems(s, path{{key: "items"}}, items)
			return
		}
		dropServerFields(value)
		if object, fault := r.decode(s, content); fault != nil {
			s.note(fault)
		} else if object != nil {
			r.documents = append(r.documents, Document{Origin: Origin{File: s.file, Line: s.root.Line}, Content: content, Object: object, root: s.root})
		}
	default:
		s.note(s.errorf(nil, "not a Kubernetes object: it has no apiVersion and kind"))
	}
}

func (r *reader) addItems(s source, at path, items []any) {
	for i, item := range items {
		node, _ := s.find(append(at, segment{index: i, inList: true}))
		r.add(source{file: s.file, root: cmp.Or(node, s.root), faults: s.faults}, item)
	}
}

// dropServerFields lets an object that was exported from one cluster be applied to any.
func dropServerFields(fields map[string]any) {
	delete(fields, "status")
	for _, name := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"} {
		unstructured.RemoveNestedField(fields, "metadata", name)
	}
}

// decode checks an object's identity, and the whole of it if it is one of Lateen's kinds.
func (r *reader) decode(s source, content *unstructured.Unstructured) (Object, *Fault) {
	kind := content.GroupVersionKind()
	switch {
	case kind.Version == "":
		return nil, s.errorf(path{{key: "apiVersion"}}, "must be given, as in core.oam.dev/v1beta1")
	case kind.Kind == "":
		return nil, s.errorf(path{{key: "kind"}}, "must be given, as in Application")
	}
	var object Object = content
	if known := len(*s.faults); kind.Group == v1beta1.GroupVersion.Group || kind.Group == cuev1alpha1.GroupVersion.Group {
		var fault *Fault
		if object, fault = r.decodeOwn(s, kind, content); object == nil {
			return nil, fault
		}
	} else {
		// The accessors of an unstructured object take a value of the wrong type for none.
		decodeStrictly(s, map[string]any{"metadata": content.Object["metadata"]}, func() Object { return &metav1.PartialObjectMetadata{} })
		if len(*s.faults) > known {
			return nil, nil
		}
	}
	if object.GetName() == "" && object.GetGenerateName() == "" {
		return nil, s.errorf(path{{key: "metadata"}, {key: "name"}}, "must be given")
	}
	return object, nil
}

func (r *reader) decodeOwn(s source, kind schema.GroupVersionKind, content *unstructured.Unstructured) (Object, *Fault) {
	blank, _ := r.scheme.New(kind)
	if _, ok := blank.(Object); ok {
		if name := content.GetName(); name != "" && len(validation.IsDNS1123Subdomain(name)) > 0 {
			s.note(s.errorf(path{{key: "metadata"}, {key: "name"}},
				"%q must be at most 253 lower-case letters, digits, '-' and '.', with a letter or digit at each end", name))
		}
		return decodeStrictly(s, content.Object, func() Object { return blank.DeepCopyObject().(Object) }), nil
	}
	for _, version := range r.scheme.VersionsForGroupKind(kind.GroupKind()) {
		if version != kind.GroupVersion() {
			return nil, s.errorf(path{{key: "apiVersion"}}, "must be %s for kind %s", version, kind.Kind)
		}
	}
	return nil, s.errorf(path{{key: "kind"}}, "%s has no kind %q", kind.Group, kind.Kind)
}

func (r *reader) addDefinition(file string, text []byte) error {
	watched, err := watchdog.New(watchdog.Options{}).Begin(file, func() any { return text }) // the header is evaluated
	if err != nil {
		return err
	}
	defer watched.End()
	definition, err := definitions.ParseCUE(file, text)
	if err != nil {
		return err
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(definition.Object)
	if err != nil {
		return err
	}
	dropServerFields(fields)
	r.documents = append(r.documents,
		Document{Origin: Origin{File: file}, Content: &unstructured.Unstructured{Object: fields}, Object: definition.Object, Definition: definition})
	return nil
}
