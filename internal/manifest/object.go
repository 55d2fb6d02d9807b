package manifest

import (
	"cmp"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
)

// Object is a Kubernetes object, typed or not.
type Object interface {
	metav1.Object
	runtime.Object
}

// add records the objects of a document: none if it is empty, and the items of a list.
func (r *reader) add(s source, value any) error {
	if value == nil {
		return nil
	}
	if items, ok := value.([]any); ok {
		return r.addItems(s, nil, items)
	}
	fields, ok := value.(map[string]any)
	if !ok {
		return s.errorf(nil, "not a Kubernetes object: it has no apiVersion and kind")
	}
	content := &unstructured.Unstructured{Object: fields}
	if list, has := fields["items"]; has && strings.HasSuffix(content.GetKind(), "List") {
		items, ok := list.([]any)
		if !ok && list != nil {
			return s.errorf(path{{key: "items"}}, "must be a list")
		}
		return r.addItems(s, path{{key: "items"}}, items)
	}

	dropServerFields(fields)
	object, err := r.decode(s, content)
	if err != nil {
		return err
	}
	r.documents = append(r.documents, Document{Origin: Origin{File: s.file, Line: s.root.Line}, Content: content, Object: object})
	return nil
}

func (r *reader) addItems(s source, at path, items []any) error {
	for i, item := range items {
		node, _ := s.find(append(at, segment{index: i, inList: true}))
		if err := r.add(source{file: s.file, root: cmp.Or(node, s.root)}, item); err != nil {
			return err
		}
	}
	return nil
}

// dropServerFields lets an object that was exported from one cluster be applied to any.
func dropServerFields(fields map[string]any) {
	delete(fields, "status")
	for _, name := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"} {
		unstructured.RemoveNestedField(fields, "metadata", name)
	}
}

// decode checks an object's identity, and the whole of it if it is one of Lateen's kinds.
func (r *reader) decode(s source, content *unstructured.Unstructured) (Object, error) {
	kind := content.GroupVersionKind()
	switch {
	case kind.Version == "":
		return nil, s.errorf(path{{key: "apiVersion"}}, "must be given, as in core.oam.dev/v1beta1")
	case kind.Kind == "":
		return nil, s.errorf(path{{key: "kind"}}, "must be given, as in Application")
	}
	var object Object = content
	var err error
	if kind.Group == v1beta1.GroupVersion.Group || kind.Group == cuev1alpha1.GroupVersion.Group {
		object, err = r.decodeOwn(s, kind, content)
	} else {
		// The accessors of an unstructured object take a value of the wrong type for none.
		_, err = decodeStrictly(s, map[string]any{"metadata": content.Object["metadata"]},
			func() Object { return &metav1.PartialObjectMetadata{} })
	}
	if err == nil && object.GetName() == "" && object.GetGenerateName() == "" {
		err = s.errorf(path{{key: "metadata"}, {key: "name"}}, "must be given")
	}
	return object, err
}

func (r *reader) decodeOwn(s source, kind schema.GroupVersionKind, content *unstructured.Unstructured) (Object, error) {
	blank, _ := r.scheme.New(kind)
	if _, ok := blank.(Object); ok {
		if name := content.GetName(); name != "" && len(validation.IsDNS1123Subdomain(name)) > 0 {
			return nil, s.errorf(path{{key: "metadata"}, {key: "name"}},
				"%q must be at most 253 lower-case letters, digits, '-' and '.', with a letter or digit at each end", name)
		}
		return decodeStrictly(s, content.Object, func() Object { return blank.DeepCopyObject().(Object) })
	}
	for _, version := range r.scheme.VersionsForGroupKind(kind.GroupKind()) {
		if version != kind.GroupVersion() {
			return nil, s.errorf(path{{key: "apiVersion"}}, "must be %s for kind %s", version, kind.Kind)
		}
	}
	return nil, s.errorf(path{{key: "kind"}}, "%s has no kind %q", kind.Group, kind.Kind)
}

func (r *reader) addDefinition(file string, text []byte) error {
	definition, err := definitions.ParseCUE(file, text)
	if err != nil {
		return err
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(definition.Object)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	dropServerFields(fields)
	r.documents = append(r.documents,
		Document{Origin: Origin{File: file}, Content: &unstructured.Unstructured{Object: fields}, Object: definition.Object})
	return nil
}
