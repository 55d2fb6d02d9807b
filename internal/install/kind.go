package install

import (
	"context"
	"encoding/json"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
)

// newKindWindow is the longest that any version of Kubernetes treats a kind as new.
const newKindWindow = 5 * time.Second

func (in *installer) crds() dynamic.ResourceInterface {
	return in.dynamic.Resource(apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions"))
}

// installKind applies a CRD and waits until its objects can be listed.
func (in *installer) installKind(ctx context.Context, manifest *unstructured.Unstructured) (kind string, resource schema.GroupVersionResource, err error) {
	if err := in.keepVersions(ctx, manifest); err != nil {
		return "", resource, err
	}
	crd, err := asCRD(in.crds().Apply(ctx, manifest.GetName(), manifest, metav1.ApplyOptions{FieldManager: fieldManager, Force: true}))
	if err != nil {
		return "", resource, err
	}
	version, err := apihelpers.GetCRDStorageVersion(crd)
	if err != nil {
		return "", resource, err
	}
	resource = schema.GroupVersionResource{Group: crd.Spec.Group, Version: version, Resource: crd.Spec.Names.Plural}

	// A list also starts the kind's watch cache, which would turn the controller's first watch away.
	err = poll(ctx, func(ctx context.Context) (bool, error) {
		_, err := in.dynamic.Resource(resource).List(ctx, metav1.ListOptions{Limit: 1})
		if apierrors.IsNotFound(err) {
			return false, nil
		}
		return err == nil, err
	})
	if err == nil && in.SingleServer && !apihelpers.IsCRDConditionTrue(crd, apiextensionsv1.Established) {
		err = in.backdate(ctx, crd.Name)
	}
	return crd.Spec.Names.Kind, resource, err
}

// backdate makes a kind that was just established look older than newKindWindow.
func (in *installer) backdate(ctx context.Context, name string) error {
	return poll(ctx, func(ctx context.Context) (bool, error) {
		crd, err := asCRD(in.crds().Get(ctx, name, metav1.GetOptions{}))
		if err != nil || !apihelpers.IsCRDConditionTrue(crd, apiextensionsv1.Established) {
			return false, err
		}
		conditions := crd.Status.Conditions
		for i := range conditions {
			conditions[i].LastTransitionTime = metav1.NewTime(time.Now().Add(-newKindWindow))
		}
		patch, err := json.Marshal(map[string]any{"status": map[string]any{"conditions": conditions}})
		if err != nil {
			return false, err
		}
		_, err = in.crds().Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: fieldManager}, "status")
		return true, err
	})
}

func asCRD(object *unstructured.Unstructured, err error) (*apiextensionsv1.CustomResourceDefinition, error) {
	if err != nil {
		return nil, err
	}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	return crd, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, crd)
}
