package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/kube"
	"github.com/lateen-dev/lateen/providers/kube/memory"
)

// cluster is a case's view of the memory or the sandbox. It adds the case's `live` patches to
// whatever is read, and remembers which objects there are.
type cluster struct {
	kube.Objects
	namespace string
	live      given[tree]
	known     map[string]located
	// warnings are the API server's.
	warnings []string
}

type located struct {
	cluster  string
	identity *unstructured.Unstructured
	// made is false for an object that the case gave.
	made bool
}

func (t *trial) newCluster(ctx context.Context) (*cluster, error) {
	namespace, _ := t.Context["namespace"].(string)
	c := &cluster{Objects: &memory.Cluster{}, namespace: cmp.Or(namespace, metav1.NamespaceDefault), known: map[string]located{}}
	if !t.Sandbox {
		return c, nil
	}
	sandbox, err := t.bench.sandbox()
	if err == nil {
		c.Objects = sandbox.objects(func(warning string) { c.warnings = append(c.warnings, warning) })
		c.namespace, err = sandbox.newNamespace(ctx)
	}
	if err != nil {
		return nil, t.source.Field("sandbox").Errorf("%v", err)
	}
	return c, nil
}

// keyOf names an object as cases do: [CLUSTER:]Kind/[NAMESPACE/]name, less what is the case's own.
func (c *cluster) keyOf(cluster string, object *unstructured.Unstructured) string {
	key := object.GetKind() + "/"
	if cluster != "" && cluster != oam.LocalCluster {
		key = cluster + ":" + key
	}
	if namespace := object.GetNamespace(); namespace != "" && namespace != c.namespace {
		key += namespace + "/"
	}
	return key + object.GetName()
}

func (c *cluster) put(ctx context.Context, fields tree) error {
	object := (&unstructured.Unstructured{Object: fields}).DeepCopy()
	object.SetNamespace(cmp.Or(object.GetNamespace(), c.namespace))
	stored, err := c.Objects.Apply(ctx, nil, "", object)
	if err == nil {
		c.known[c.keyOf("", stored[0])] = located{identity: object}
	}
	return err
}

// contents returns the known objects that still exist, without the case's patches.
func (c *cluster) contents(ctx context.Context) (map[string]found, error) {
	objects := map[string]found{}
	for key, at := range c.known {
		object, err := c.Objects.Get(ctx, nil, at.cluster, at.identity)
		if err == nil {
			objects[key] = found{fields: object.Object, mustBeNamed: at.made}
		} else if !apierrors.IsNotFound(err) {
			return nil, fmt.Errorf("read %s: %w", key, err)
		}
	}
	return objects, nil
}

// enliven changes an object in place to what its reader is to see.
func (c *cluster) enliven(cluster string, object *unstructured.Unstructured) error {
	object.SetGeneration(max(object.GetGeneration(), 1))
	patch, ok := c.live.get(c.keyOf(cluster, object))
	if !ok {
		return nil
	}
	change, _ := json.Marshal(patch) // It was decoded from JSON.
	text, err := object.MarshalJSON()
	if err == nil {
		text, err = jsonpatch.MergePatch(text, change)
	}
	if err == nil {
		err = object.UnmarshalJSON(text)
	}
	return providers.Permanent(err)
}

func (c *cluster) Apply(ctx context.Context, step providers.Step, cluster string, objects ...*unstructured.Unstructured) ([]*unstructured.Unstructured, error) {
	live, err := c.Objects.Apply(ctx, step, cluster, objects...)
	for i := 0; i < len(live) && err == nil; i++ {
		key := c.keyOf(cluster, live[i])
		if _, known := c.known[key]; !known {
			c.known[key] = located{cluster: cluster, identity: live[i].DeepCopy(), made: true}
		}
		err = c.enliven(cluster, live[i])
	}
	return live, err
}

func (c *cluster) Get(ctx context.Context, step providers.Step, cluster string, identity *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	live, err := c.Objects.Get(ctx, step, cluster, identity)
	if err != nil {
		return nil, err
	}
	return live, c.enliven(cluster, live)
}

func (c *cluster) List(ctx context.Context, step providers.Step, cluster string, kind schema.GroupVersionKind, namespace string, labels map[string]string) (*unstructured.UnstructuredList, error) {
	list, err := c.Objects.List(ctx, step, cluster, kind, namespace, labels)
	for i := 0; err == nil && i < len(list.Items); i++ {
		err = c.enliven(cluster, &list.Items[i])
	}
	return list, err
}
