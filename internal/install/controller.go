package install

import (
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

// Name is that of the controller's Deployment, Service, ServiceAccount and webhook configurations.
const Name = "lateen"

const (
	labelName      = "app.kubernetes.io/name"
	labelComponent = "app.kubernetes.io/component"
	labelManagedBy = "app.kubernetes.io/managed-by"
	managedBy      = "lateen"
)

// controllerKinds are all that the chart's controller may consist of, in the order of their removal.
func controllerKinds() []schema.GroupVersionKind {
	var kinds []schema.GroupVersionKind
	for _, group := range [][]string{
		{"admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"},
		{"apps/v1", "Deployment"},
		{"policy/v1", "PodDisruptionBudget"},
		{"monitoring.coreos.com/v1", "ServiceMonitor"},
		{"rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "RoleBinding", "ClusterRole", "Role"},
		{"v1", "Service", "ConfigMap", "ServiceAccount"},
	} {
		for _, kind := range group[1:] {
			kinds = append(kinds, schema.FromAPIVersionAndKind(group[0], kind))
		}
	}
	return kinds
}

// Controller is the controller of one cluster.
type Controller struct{ cluster client.Client }

// Connect refuses a cluster whose controller is Helm's to change.
func Connect(ctx context.Context, config *rest.Config) (*Controller, error) {
	cluster, err := connect(config)
	if err != nil {
		return nil, err
	}
	var deployments appsv1.DeploymentList
	if err := cluster.List(ctx, &deployments, client.MatchingLabels{labelName: Name, labelManagedBy: "Helm"}); err != nil {
		return nil, fmt.Errorf("look for an installation: %w", err)
	}
	if len(deployments.Items) > 0 {
		return nil, fmt.Errorf("the controller in %s was installed with Helm: use `helm upgrade` or `helm uninstall`", deployments.Items[0].Namespace)
	}
	return &Controller{cluster}, nil
}

func connect(config *rest.Config) (client.Client, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1 // one request is made at a time
	return client.New(config, client.Options{})
}

// Apply makes the controller what [Manifests] gave, and removes what an earlier installation had besides.
func (c *Controller) Apply(ctx context.Context, manifests []*unstructured.Unstructured) error {
	for _, manifest := range manifests {
		err := c.cluster.Apply(ctx, client.ApplyConfigurationFromUnstructured(manifest.DeepCopy()), client.FieldOwner(fieldManager), client.ForceOwnership)
		if err != nil {
			return fmt.Errorf("install %s %s: %w", manifest.GetKind(), manifest.GetName(), err)
		}
	}
	return c.removeAllBut(ctx, manifests)
}

// AwaitReady returns once every replica is of the present version, and ready.
func (c *Controller) AwaitReady(ctx context.Context) error {
	var deployment appsv1.Deployment
	err := poll(ctx, func(ctx context.Context) (bool, error) {
		if err := c.cluster.Get(ctx, client.ObjectKey{Namespace: oam.SystemNamespace, Name: Name}, &deployment); err != nil {
			return false, err
		}
		status, wanted := deployment.Status, *deployment.Spec.Replicas
		return status.ObservedGeneration == deployment.Generation && status.Replicas == wanted && status.UpdatedReplicas == wanted && status.AvailableReplicas == wanted, nil
	})
	if err != nil {
		return fmt.Errorf("the Deployment %s/%s is not ready, and its pods say why: %w", oam.SystemNamespace, Name, errors.Join(context.Cause(ctx), err))
	}
	return nil
}

// Uninstall removes the controller and its finalizers. Applications, their workloads, the CRDs and
// the definitions stay, and so does the key that vouches for their authors.
func (c *Controller) Uninstall(ctx context.Context) error {
	if err := c.removeAllBut(ctx, nil); err != nil {
		return err
	}
	return releaseFinalizers(ctx, c.cluster, oam.SystemNamespace)
}

func (c *Controller) removeAllBut(ctx context.Context, wanted []*unstructured.Unstructured) error {
	for _, kind := range controllerKinds() {
		err := each(ctx, c.cluster, kind, client.MatchingLabels{labelName: Name, labelManagedBy: managedBy}, func(object *metav1.PartialObjectMetadata) error {
			if object.Namespace != "" && object.Namespace != oam.SystemNamespace || slices.ContainsFunc(wanted, func(manifest *unstructured.Unstructured) bool {
				return manifest.GroupVersionKind() == kind && manifest.GetName() == object.Name
			}) {
				return nil
			}
			return c.cluster.Delete(ctx, object, client.PropagationPolicy(metav1.DeletePropagationBackground))
		})
		if err != nil {
			return fmt.Errorf("remove %w", err)
		}
	}
	return nil
}

// each visits the objects of a kind, which the cluster need not serve. One that has gone is no error.
func each(ctx context.Context, cluster client.Client, kind schema.GroupVersionKind, matching client.MatchingLabels, visit func(*metav1.PartialObjectMetadata) error) error {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err := cluster.List(ctx, list, matching); meta.IsNoMatchError(err) {
		return nil
	} else if err != nil {
		return fmt.Errorf("the objects of kind %s: %w", kind.Kind, err)
	}
	for _, object := range list.Items {
		object.SetGroupVersionKind(kind)
		if err := visit(&object); err != nil && !apierrors.IsNotFound(err) {
			return fmt.Errorf("%s %s: %w", kind.Kind, object.Name, err)
		}
	}
	return nil
}

// ReleaseFinalizers waits for the controller in a namespace to end, and then removes the finalizers
// that only it would have.
func ReleaseFinalizers(ctx context.Context, config *rest.Config, namespace string) error {
	cluster, err := connect(config)
	if err != nil {
		return err
	}
	return releaseFinalizers(ctx, cluster, namespace)
}

func releaseFinalizers(ctx context.Context, cluster client.Client, namespace string) error {
	err := poll(ctx, func(ctx context.Context) (bool, error) {
		var pods corev1.PodList
		err := cluster.List(ctx, &pods, client.InNamespace(namespace), client.MatchingLabels{labelName: Name, labelComponent: "controller"})
		return len(pods.Items) == 0, err
	})
	if err != nil {
		return fmt.Errorf("wait for the controller's pods to end: %w", err)
	}
	for _, kind := range []string{"ResourceTracker", "Application"} {
		err := each(ctx, cluster, v1beta1.GroupVersion.WithKind(kind), nil, func(object *metav1.PartialObjectMetadata) error {
			return retry.RetryOnConflict(retry.DefaultRetry, func() error { return release(ctx, cluster, object) })
		})
		if err != nil {
			return fmt.Errorf("release %w", err)
		}
	}
	return nil
}

// release leaves a user's orphan finalizer on a living Application, whose objects it protects from the next controller.
func release(ctx context.Context, cluster client.Client, object *metav1.PartialObjectMetadata) error {
	released := object.DeepCopy()
	released.Finalizers = slices.DeleteFunc(released.Finalizers, func(name string) bool {
		return name == oam.FinalizerApplication || name == oam.FinalizerTracker || name == oam.FinalizerOrphan && object.DeletionTimestamp != nil
	})
	if len(released.Finalizers) == len(object.Finalizers) {
		return nil
	}
	err := cluster.Patch(ctx, released, client.MergeFromWithOptions(object, client.MergeFromWithOptimisticLock{}))
	if apierrors.IsConflict(err) {
		return errors.Join(cluster.Get(ctx, client.ObjectKeyFromObject(object), object), err)
	}
	return err
}
