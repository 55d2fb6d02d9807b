package install

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/steps"
)

func builtinsByKind() (map[string][]*unstructured.Unstructured, error) {
	rendering, err := definitions.Builtin()
	if err != nil {
		return nil, err
	}
	workflow, err := steps.Builtin()
	if err != nil {
		return nil, err
	}
	byKind := map[string][]*unstructured.Unstructured{}
	for _, definition := range slices.Concat(rendering, workflow) {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(definition.Object)
		if err != nil {
			return nil, fmt.Errorf("built-in %s: %w", definition.Name, err)
		}
		object := &unstructured.Unstructured{Object: fields}
		// The webhook that checks definitions knows the built-in ones by this.
		object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{"app.kubernetes.io/part-of": Name}))
		byKind[object.GetKind()] = append(byKind[object.GetKind()], object)
	}
	return byKind, nil
}
