// Package memory is a cluster for tests of templates: it stores what it is given, and neither
// checks nor defaults it.
package memory

import (
	"context"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lateen-dev/lateen/providers"
)

// Cluster is a kube.Objects in memory. It keys objects "Kind namespace/name",
// after "cluster:" if that is not the local one.
type Cluster struct {
	Objects map[string]*unstructured.Unstructured
	// Requests lists each verb and key, in order.
	Requests []string
	// Err, if set, answers every request.
	Err error
	// Admit, if set, changes an object as it is applied.
	Admit func(object *unstructured.Unstructured)
}

func keyOf(cluster string, object *unstructured.Unstructured) string {
	return prefixOf(cluster, object.GetKind()) + object.GetNamespace() + "/" + object.GetName()
}

func prefixOf(cluster, kind string) string {
	if cluster == "" || cluster == "local" {
		return kind + " "
	}
	return cluster + ":" + kind + " "
}

// Store puts an object in, as it is.
func (c *Cluster) Store(cluster string, object *unstructured.Unstructured) {
	if c.Objects == nil {
		c.Objects = map[string]*unstructured.Unstructured{}
	}
	c.Objects[keyOf(cluster, object)] = object.DeepCopy()
}

// Keys lists the stored objects.
func (c *Cluster) Keys() []string { return append([]string{}, slices.Sorted(maps.Keys(c.Objects))...) }

func (c *Cluster) request(verb, key string) error {
	c.Requests = append(c.Requests, verb+" "+key)
	return c.Err
}

func (c *Cluster) existing(verb, cluster string, identity *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	key := keyOf(cluster, identity)
	if err := c.request(verb, key); err != nil {
		return nil, err
	}
	if c.Objects[key] == nil {
		return nil, apierrors.NewNotFound(schema.GroupResource{Resource: strings.ToLower(identity.GetKind()) + "s"}, identity.GetName())
	}
	return c.Objects[key].DeepCopy(), nil
}

// Apply implements kube.Objects.
func (c *Cluster) Apply(_ context.Context, _ providers.Step, cluster string, objects ...*unstructured.Unstructured) (live []*unstructured.Unstructured, err error) {
	for _, object := range objects {
		key, applied := keyOf(cluster, object), object.DeepCopy()
		if err := c.request("apply", key); err != nil {
			return nil, err
		}
		if old := c.Objects[key]; old != nil && old.Object["status"] != nil && applied.Object["status"] == nil {
			applied.Object["status"] = old.DeepCopy().Object["status"]
		}
		if c.Admit != nil {
			c.Admit(applied)
		}
		c.Store(cluster, applied)
		live = append(live, applied)
	}
	return live, nil
}

// Get implements kube.Objects.
func (c *Cluster) Get(_ context.Context, _ providers.Step, cluster string, identity *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return c.existing("get", cluster, identity)
}

// List implements kube.Objects. An object without a namespace is in every one.
func (c *Cluster) List(_ context.Context, _ providers.Step, cluster string, kind schema.GroupVersionKind, namespace string, selector map[string]string) (*unstructured.UnstructuredList, error) {
	prefix := prefixOf(cluster, kind.Kind)
	if err := c.request("list", prefix+namespace); err != nil {
		return nil, err
	}
	list := &unstructured.UnstructuredList{}
	for _, key := range c.Keys() {
		object := c.Objects[key]
		inNamespace := namespace == "" || object.GetNamespace() == "" || object.GetNamespace() == namespace
		if strings.HasPrefix(key, prefix) && inNamespace && labels.SelectorFromSet(selector).Matches(labels.Set(object.GetLabels())) {
			list.Items = append(list.Items, *object.DeepCopy())
		}
	}
	return list, nil
}

// Delete implements kube.Objects.
func (c *Cluster) Delete(_ context.Context, _ providers.Step, cluster string, identity *unstructured.Unstructured) error {
	_, err := c.existing("delete", cluster, identity)
	if err == nil {
		delete(c.Objects, keyOf(cluster, identity))
	}
	return err
}

// Patch implements kube.Objects.
func (c *Cluster) Patch(_ context.Context, _ providers.Step, cluster string, live, patched *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if _, err := c.existing("patch", cluster, live); err != nil {
		return nil, err
	}
	c.Store(cluster, patched)
	return patched, nil
}
