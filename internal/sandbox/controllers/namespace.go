package controllers

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kubernetes/pkg/controller/namespace/deletion"

	"github.com/lateen-dev/lateen/internal/sandbox/queue"
)

// admissionLag is time for the API server's admission cache to see that a
// namespace is terminating, so that nothing is created behind the deleter.
const admissionLag = 100 * time.Millisecond

// newNamespaceDeleter drives Kubernetes' deleter itself. The stock controller
// waits five seconds for other API servers to catch up, and then for half of
// each pod's grace period.
func newNamespaceDeleter(ctx context.Context, client kubernetes.Interface, metadataClient metadata.Interface, namespaces cache.SharedIndexInformer) (Loop, error) {
	// The deleter's constructor exits the process if its discovery finds
	// nothing, so it is given a result that is known to be good.
	resources, err := client.Discovery().ServerPreferredNamespacedResources()
	if len(resources) == 0 {
		return nil, fmt.Errorf("discover resources: %w", err)
	}
	constructed := false
	discover := func() ([]*metav1.APIResourceList, error) {
		if !constructed {
			return resources, nil
		}
		return client.Discovery().ServerPreferredNamespacedResources()
	}
	deleter := deletion.NewNamespacedResourcesDeleter(ctx, client.CoreV1().Namespaces(), metadataClient, client.CoreV1(), discover, corev1.FinalizerKubernetes)
	constructed = true

	work, err := queue.New(ctx, namespaces, func(ctx context.Context, namespace *corev1.Namespace) error {
		if namespace.DeletionTimestamp == nil {
			return nil
		}
		time.Sleep(admissionLag)
		return deleter.Delete(ctx, namespace.Name)
	})
	return work.Run, err
}
