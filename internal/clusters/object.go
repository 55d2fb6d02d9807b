package clusters

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"unique"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "sigs.k8s.io/json"

	"github.com/lateen-dev/lateen/api/oam"
)

// Ref identifies an object in a cluster.
type Ref struct {
	// Cluster is empty for the local one.
	Cluster         string
	Kind            schema.GroupVersionKind
	Namespace, Name string
}

// RefOf returns the identity of a manifest, whose cluster label says where it goes.
func RefOf(manifest *unstructured.Unstructured) Ref {
	cluster, _, _ := unstructured.NestedString(manifest.Object, "metadata", "labels", oam.LabelCluster)
	return Ref{Cluster: Normal(cluster), Kind: manifest.GroupVersionKind(), Namespace: manifest.GetNamespace(), Name: manifest.GetName()}
}

// Key is the same for every version of an object's kind.
func (r Ref) Key() string {
	return r.Cluster + "/" + r.Kind.Group + "/" + r.Kind.Kind + "/" + r.Namespace + "/" + r.Name
}

func (r Ref) String() string {
	name := r.Name
	if r.Namespace != "" {
		name = r.Namespace + "/" + name
	}
	if r.Cluster != "" {
		name += " in the cluster " + r.Cluster
	}
	return r.Kind.Kind + " " + name
}

// Object is an object as the API server sent it, less its managed fields. Only its metadata is
// decoded: most objects that pass through a watch are never looked into, and text takes a
// fraction of the memory. It is immutable.
type Object struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	// Cluster is where the object was read; empty for the local one.
	Cluster string
	// Writers lists the field managers, without their fields.
	Writers []Writer
	// content is the other top-level fields but status, each as `,"name":value`.
	content []byte
	status  json.RawMessage
}

// Writer is an entry of an object's managed fields.
type Writer struct {
	Manager     string `json:"manager"`
	Operation   string `json:"operation"`
	Subresource string `json:"subresource"`
	// Time is in RFC 3339, in UTC, and so sorts as text.
	Time string `json:"time"`
}

// fields are an object's top-level fields.
type fields map[string]json.RawMessage

// Parse reads an object of a known kind.
func Parse(data []byte, kind schema.GroupVersionKind) (*Object, error) {
	var top fields
	if err := json.Unmarshal(data, &top); err != nil {
		return nil, err
	}
	return top.object(kind)
}

// parse is Parse for what the client's own cluster has sent.
func (c *Client) parse(data []byte, kind schema.GroupVersionKind) (*Object, error) {
	object, err := Parse(data, kind)
	if err == nil {
		object.Cluster = c.name
	}
	return object, err
}

// object takes the kind from the caller, since the items of a list may leave it out.
func (top fields) object(kind schema.GroupVersionKind) (*Object, error) {
	var metadata struct {
		metav1.ObjectMeta
		Writers []Writer `json:"managedFields"`
	}
	if err := json.Unmarshal(top["metadata"], &metadata); err != nil {
		return nil, fmt.Errorf("metadata of a %s: %w", kind.Kind, err)
	}
	object := &Object{ObjectMeta: metadata.ObjectMeta, Writers: metadata.Writers, status: top["status"]}
	object.SetGroupVersionKind(kind)
	object.shareText()
	for _, name := range slices.Sorted(maps.Keys(top)) {
		if name != "apiVersion" && name != "kind" && name != "metadata" && name != "status" {
			quoted, _ := json.Marshal(name) // a string always encodes
			object.content = slices.Concat(object.content, []byte(","), quoted, []byte(":"), top[name])
		}
	}
	return object, nil
}

// shareText drops an object's own copies of what it has in common with others. They would be a
// third of all that the garbage collector visits in a large fleet.
func (o *Object) shareText() {
	shared := func(text string) string { return unique.Make(text).Value() }
	o.Namespace = shared(o.Namespace)
	for key, value := range o.Labels {
		o.Labels[shared(key)] = shared(value) // an assignment replaces the key too
	}
	for key, value := range o.Annotations {
		o.Annotations[shared(key)] = value
	}
	for i, w := range o.Writers {
		o.Writers[i] = Writer{Manager: shared(w.Manager), Operation: shared(w.Operation), Subresource: shared(w.Subresource), Time: shared(w.Time)}
	}
}

// Ref returns the object's identity.
func (o *Object) Ref() Ref {
	return Ref{Cluster: o.Cluster, Kind: o.GroupVersionKind(), Namespace: o.Namespace, Name: o.Name}
}

// Content is everything but the kind, the metadata and the status, for comparison.
func (o *Object) Content() []byte { return o.content }

// Decode fills a typed object, or a map in the form of unstructured.Unstructured.
func (o *Object) Decode(into any) error {
	head, err := json.Marshal(metav1.PartialObjectMetadata{TypeMeta: o.TypeMeta, ObjectMeta: o.ObjectMeta})
	if err != nil {
		return err
	}
	text := slices.Concat(head[:len(head)-1], o.content)
	if o.status != nil {
		text = append(append(text, `,"status":`...), o.status...)
	}
	if err := kjson.UnmarshalCaseSensitivePreserveInts(append(text, '}'), into); err != nil {
		return fmt.Errorf("decode %s: %w", o.Ref(), err)
	}
	return nil
}

// DecodeStatus fills into from the status alone, if there is one.
func (o *Object) DecodeStatus(into any) error {
	if o.status == nil {
		return nil
	}
	return kjson.UnmarshalCaseSensitivePreserveInts(o.status, into)
}

// Unstructured returns a decoded copy.
func (o *Object) Unstructured() (*unstructured.Unstructured, error) {
	decoded := &unstructured.Unstructured{}
	return decoded, o.Decode(&decoded.Object)
}

// DeepCopyObject implements runtime.Object. An Object is never changed, so its parts are shared.
func (o *Object) DeepCopyObject() runtime.Object { return new(*o) }

// newer reports whether resource version a is later than b. Those of one kind are increasing
// integers, which Kubernetes guarantees from 1.35 and has always done with etcd.
func newer(a, b string) bool {
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) > 0
}
