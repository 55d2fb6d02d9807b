package steptest

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/providers/kube/memory"
)

// Cluster is a [memory.Cluster] that tests fill and read in YAML.
type Cluster struct{ memory.Cluster }

// Put stores objects, given as YAML, in the local cluster.
func (c *Cluster) Put(t testing.TB, manifests ...string) {
	t.Helper()
	for _, manifest := range manifests {
		fields, _ := Tree(t, manifest).(map[string]any)
		c.Store("", &unstructured.Unstructured{Object: fields})
	}
}

// Field returns a field of a stored object, by its dotted path.
func (c *Cluster) Field(t testing.TB, key, path string) any {
	t.Helper()
	value, _, _ := unstructured.NestedFieldNoCopy(c.object(t, key).Object, strings.Split(path, ".")...)
	return value
}

// SetStatus gives a stored object a status, as YAML. Applying the object keeps it.
func (c *Cluster) SetStatus(t testing.TB, key, status string) {
	t.Helper()
	c.object(t, key).Object["status"] = Tree(t, status)
}

func (c *Cluster) object(t testing.TB, key string) *unstructured.Unstructured {
	t.Helper()
	if c.Objects[key] == nil {
		t.Fatalf("there is no %s among %q", key, c.Keys())
	}
	return c.Objects[key]
}
