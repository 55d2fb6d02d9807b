package query

import (
	"cmp"
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/api/oam"
)

type identity struct {
	APIVersion      string    `json:"apiVersion"`
	Kind            string    `json:"kind"`
	Namespace       string    `json:"namespace,omitempty"`
	Name            string    `json:"name"`
	UID             types.UID `json:"uid,omitempty"`
	ResourceVersion string    `json:"resourceVersion,omitempty"`
}

func identityOf(object *unstructured.Unstructured) identity {
	return identity{
		APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName(),
		UID: object.GetUID(), ResourceVersion: object.GetResourceVersion(),
	}
}

// node is an object, and those that it has made.
type node struct {
	identity
	Cluster  string      `json:"cluster"`
	Created  metav1.Time `json:"creationTimestamp,omitzero"`
	Children []*node     `json:"leafNodes,omitempty"`

	live *unstructured.Unstructured
}

func (n *node) walk(parent *node, visit func(parent, n *node)) {
	visit(parent, n)
	for _, child := range n.Children {
		child.walk(n, visit)
	}
}

// helmRelease is Flux's, whose objects carry its name in labels and have no owner reference.
const helmRelease = "HelmRelease.helm.toolkit.fluxcd.io"

// childKinds lists the kinds that objects of a kind make.
func childKinds(parent schema.GroupKind) []schema.GroupVersionKind {
	apps, batch, core := appsv1.SchemeGroupVersion, batchv1.SchemeGroupVersion, corev1.SchemeGroupVersion
	switch parent.String() {
	case "Deployment.apps":
		return []schema.GroupVersionKind{apps.WithKind("ReplicaSet")}
	case "ReplicaSet.apps", "StatefulSet.apps", "DaemonSet.apps", "Job.batch":
		return []schema.GroupVersionKind{core.WithKind("Pod")}
	case "CronJob.batch":
		return []schema.GroupVersionKind{batch.WithKind("Job")}
	case helmRelease:
		return []schema.GroupVersionKind{
			apps.WithKind("Deployment"), apps.WithKind("StatefulSet"), apps.WithKind("DaemonSet"),
			core.WithKind("Service"), networkingv1.SchemeGroupVersion.WithKind("Ingress"),
		}
	}
	return nil
}

func anyKind(string, string) bool { return true }

// leadsTo reports whether a kind is wanted, or makes objects that are.
func leadsTo(apiVersion, kind string, wanted func(apiVersion, kind string) bool) bool {
	return wanted(apiVersion, kind) || slices.ContainsFunc(childKinds(schema.FromAPIVersionAndKind(apiVersion, kind).GroupKind()), func(child schema.GroupVersionKind) bool {
		return leadsTo(child.GroupVersion().String(), child.Kind, wanted)
	})
}

// tree follows an object down through the kinds that follow accepts.
func (c cluster) tree(ctx context.Context, object *unstructured.Unstructured, follow func(apiVersion, kind string) bool) (*node, error) {
	root := &node{identity: identityOf(object), Cluster: cmp.Or(c.name, oam.LocalCluster), Created: object.GetCreationTimestamp(), live: object}
	for _, kind := range childKinds(object.GroupVersionKind().GroupKind()) {
		if !follow(kind.ToAPIVersionAndKind()) {
			continue
		}
		children, err := c.children(ctx, object, kind)
		if err != nil {
			return nil, err
		}
		for i := range children {
			child, err := c.tree(ctx, &children[i], follow)
			if err != nil {
				return nil, err
			}
			root.Children = append(root.Children, child)
		}
	}
	return root, nil
}

func (c cluster) children(ctx context.Context, parent *unstructured.Unstructured, kind schema.GroupVersionKind) ([]unstructured.Unstructured, error) {
	if parent.GroupVersionKind().GroupKind().String() == helmRelease {
		target, _, _ := unstructured.NestedString(parent.Object, "spec", "targetNamespace")
		return c.list(ctx, kind, cmp.Or(target, parent.GetNamespace()), map[string]string{
			"helm.toolkit.fluxcd.io/name": parent.GetName(), "helm.toolkit.fluxcd.io/namespace": parent.GetNamespace(),
		})
	}
	selector, _, _ := unstructured.NestedStringMap(parent.Object, "spec", "selector", "matchLabels")
	candidates, err := c.list(ctx, kind, parent.GetNamespace(), selector)
	return slices.DeleteFunc(candidates, func(child unstructured.Unstructured) bool { return !metav1.IsControlledBy(&child, parent) }), err
}
