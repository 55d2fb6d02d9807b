// Package kube is `vela/kube`: it applies, reads, lists, patches and deletes Kubernetes objects.
package kube

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lateen-dev/lateen/providers"
)

// Objects reaches the clusters with the rights of a run's owner. A blank namespace has already
// become "default", also on kinds that have none; only List takes "" for all namespaces. Errors
// are API errors, a [providers.WaitError], or [providers.Permanent]. The step is nil while rendering.
type Objects interface {
	// Apply returns the live objects, in the order given.
	Apply(ctx context.Context, step providers.Step, cluster string, objects ...*unstructured.Unstructured) ([]*unstructured.Unstructured, error)
	Get(ctx context.Context, step providers.Step, cluster string, identity *unstructured.Unstructured) (*unstructured.Unstructured, error)
	List(ctx context.Context, step providers.Step, cluster string, kind schema.GroupVersionKind, namespace string, labels map[string]string) (*unstructured.UnstructuredList, error)
	Delete(ctx context.Context, step providers.Step, cluster string, identity *unstructured.Unstructured) error
	// Patch writes the difference between live and patched, and returns the new live object.
	Patch(ctx context.Context, step providers.Step, cluster string, live, patched *unstructured.Unstructured) (*unstructured.Unstructured, error)
}
