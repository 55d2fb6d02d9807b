package apply

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"maps"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "sigs.k8s.io/json"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/policy"
)

// Manifest is an object to be applied. Applying the same Manifest again costs no work on its content.
type Manifest struct {
	source *unstructured.Unstructured

	mu       sync.Mutex
	prepared *desired
}

// NewManifest wraps an object, which is not changed and must not be.
func NewManifest(object *unstructured.Unstructured) *Manifest { return &Manifest{source: object} }

// desired is an object in the form that is sent and tracked. It is immutable.
type desired struct {
	ref     clusters.Ref
	subject policy.Subject
	// text is the whole object, with its render hash.
	text []byte
	hash string
}

// serverFields are the metadata that an exported manifest carries and no client may set.
var serverFields = []string{
	"resourceVersion", "uid", "generation", "managedFields", "selfLink",
	"creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds",
}

// prepare fails while the cluster does not know the manifest's kind.
func (a *Applier) prepare(m *Manifest, ownerLabels map[string]string) (_ *desired, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.prepared != nil {
		return m.prepared, nil
	}
	ref := clusters.RefOf(m.source)
	if ref.Kind.Kind == "" || ref.Kind.Version == "" || ref.Name == "" {
		return nil, refuse("apiVersion, kind and metadata.name are required")
	}
	namespaced, err := a.Client.Namespaced(ref.Kind)
	if err != nil {
		return nil, err
	}
	object := shallowCopy(m.source)
	delete(object.Object, "status")
	for _, field := range serverFields {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
	if !namespaced {
		object.SetNamespace("")
	}
	if ref.Kind == secretKind {
		foldStringData(object.Object)
	}
	for key, value := range ownerLabels {
		setMetadata(object, "labels", key, value)
	}
	m.prepared, err = newDesired(object)
	return m.prepared, err
}

func newDesired(object *unstructured.Unstructured) (*desired, error) {
	setMetadata(object, "labels", oam.LabelRenderHash, "")
	hash, err := hashOf(object.Object)
	if err != nil {
		return nil, err
	}
	setMetadata(object, "labels", oam.LabelRenderHash, hash)
	text, err := json.Marshal(object.Object)
	subject := policy.Subject{Kind: object.GetKind(), Name: object.GetName(), Labels: object.GetLabels()}
	return &desired{ref: clusters.RefOf(object), subject: subject, text: text, hash: hash}, err
}

// storedDesired reads what a tracker holds, keeping the hash that its writer gave it.
func storedDesired(text []byte) (*desired, error) {
	d := &desired{text: text}
	object, err := d.decode()
	if err != nil {
		return nil, err
	}
	d.ref = clusters.RefOf(object)
	d.subject = policy.Subject{Kind: d.ref.Kind.Kind, Name: d.ref.Name, Labels: object.GetLabels()}
	d.hash = d.subject.Labels[oam.LabelRenderHash]
	return d, nil
}

// decode returns a copy that the caller may change.
func (d *desired) decode() (*unstructured.Unstructured, error) {
	object := &unstructured.Unstructured{}
	return object, kjson.UnmarshalCaseSensitivePreserveInts(d.text, &object.Object)
}

func hashOf(tree any) (string, error) {
	text, err := json.Marshal(tree)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8]), err
}

// shallowCopy copies an object's top level and metadata.
func shallowCopy(object *unstructured.Unstructured) *unstructured.Unstructured {
	top := maps.Clone(object.Object)
	if metadata, ok := top["metadata"].(map[string]any); ok {
		top["metadata"] = maps.Clone(metadata)
	}
	return &unstructured.Unstructured{Object: top}
}

// setMetadata sets a label or an annotation in a copy of its map. Unlike SetLabels it keeps
// values that are not strings, for the API server to refuse by name.
func setMetadata(object *unstructured.Unstructured, section, key, value string) {
	metadata := object.Object["metadata"].(map[string]any) // it holds the name
	old, _ := metadata[section].(map[string]any)
	entries := make(map[string]any, len(old)+1)
	maps.Copy(entries, old)
	entries[key] = value
	metadata[section] = entries
}

// foldStringData moves a Secret's stringData into data. The server does the same, but then
// cannot tell that we own the keys, and keeps those that are later removed.
func foldStringData(secret map[string]any) {
	plain, _ := secret["stringData"].(map[string]any)
	old, _ := secret["data"].(map[string]any)
	data := map[string]any{}
	maps.Copy(data, old)
	for key, value := range plain {
		text, isText := value.(string)
		if !isText {
			return // for the API server to refuse
		}
		data[key] = base64.StdEncoding.EncodeToString([]byte(text))
	}
	if plain != nil {
		secret["data"] = data
		delete(secret, "stringData")
	}
}

// ResourceOf returns an object's identity as status and trackers hold it.
func ResourceOf(ref clusters.Ref) v1beta1.AppliedResource {
	return v1beta1.AppliedResource{ObjectReference: corev1.ObjectReference{
		APIVersion: ref.Kind.GroupVersion().String(), Kind: ref.Kind.Kind, Namespace: ref.Namespace, Name: ref.Name,
	}}
}

// RefOf is the inverse of ResourceOf.
func RefOf(resource v1beta1.AppliedResource) clusters.Ref {
	return clusters.Ref{Kind: resource.GroupVersionKind(), Namespace: resource.Namespace, Name: resource.Name}
}

// keyOf identifies an object across clusters and versions of its kind.
func keyOf(resource v1beta1.AppliedResource) string {
	if isLocal(resource) {
		return RefOf(resource).Key()
	}
	return resource.Cluster + ":" + RefOf(resource).Key()
}

func isLocal(resource v1beta1.AppliedResource) bool {
	return resource.Cluster == "" || resource.Cluster == oam.LocalCluster
}

func subjectOf(object *clusters.Object) policy.Subject {
	return policy.Subject{Kind: object.Kind, Name: object.Name, Labels: object.Labels}
}
