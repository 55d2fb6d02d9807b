package apply

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	kjson "sigs.k8s.io/json"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/policy"
)

// Manifest is an object to be applied. Applying the same Manifest again costs no work on its content.
type Manifest struct {
	source *unstructured.Unstructured
	// kept lists the paths that keep their live values.
	kept []string

	mu          sync.Mutex
	prepared    *desired
	preparedFor *stamp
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
	kept []string
}

// generatedSuffix is the length of what is added to a generateName.
const generatedSuffix = 8

// serverFields are the metadata that an exported manifest carries and no client may set.
var serverFields = []string{
	"resourceVersion", "uid", "generation", "managedFields", "selfLink",
	"creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds",
}

// stamp is what an owner adds to its manifests.
type stamp struct {
	labels map[string]string
	// namespace is for a manifest that names none.
	namespace string
	// run makes the names that stand in for generateName differ from those of other runs.
	run string
}

// prepare fails while the cluster does not know the manifest's kind.
func (a *Applier) prepare(m *Manifest, owner *stamp) (_ *desired, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.prepared != nil && m.preparedFor == owner {
		return m.prepared, nil
	}
	ref := clusters.RefOf(m.source)
	if ref.Kind.Kind == "" || ref.Kind.Version == "" || ref.Name == "" && m.source.GetGenerateName() == "" {
		return nil, refuse("apiVersion, kind and metadata.name are required")
	}
	namespaced, err := a.isNamespaced(ref)
	if err != nil {
		return nil, err
	}
	object := cleaned(m.source, owner)
	if !namespaced {
		object.SetNamespace("")
	} else if object.SetNamespace(cmp.Or(ref.Namespace, owner.namespace)); object.GetNamespace() == "" {
		return nil, refuse("metadata.namespace is required")
	}
	if ref.Name == "" {
		if err := generateName(object, owner.run); err != nil {
			return nil, err
		}
	}
	// Recorded under such a name, it could never be looked up, and so never be collected.
	for _, name := range []string{object.GetName(), object.GetNamespace()} {
		if problems := rest.IsValidPathSegmentName(name); len(problems) > 0 {
			return nil, refuse("the name %q %s", name, problems[0])
		}
	}
	m.preparedFor = owner
	m.prepared, err = newDesired(object)
	m.prepared.kept = m.kept
	return m.prepared, err
}

// cleaned returns a manifest with its owner's labels, and without what only the server may set.
func cleaned(source *unstructured.Unstructured, owner *stamp) *unstructured.Unstructured {
	object := shallowCopy(source)
	delete(object.Object, "status")
	for _, field := range serverFields {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
	if object.GroupVersionKind() == secretKind {
		foldStringData(object.Object)
	}
	setMetadata(object, "labels", owner.labels)
	return object
}

// generateName does the API server's work, as an object is recorded by name before it exists. The
// suffix is no random one, so that another attempt finds the same object.
func generateName(object *unstructured.Unstructured, run string) error {
	hash, err := hashOf([]any{run, object.Object})
	prefix := object.GetGenerateName()
	object.SetName(prefix[:min(len(prefix), validation.DNS1123LabelMaxLength-generatedSuffix)] + hash[:generatedSuffix])
	return err
}

func newDesired(object *unstructured.Unstructured) (*desired, error) {
	setMetadata(object, "labels", map[string]string{oam.LabelRenderHash: ""})
	hash, err := hashOf(object.Object)
	if err != nil {
		return nil, err
	}
	setMetadata(object, "labels", map[string]string{oam.LabelRenderHash: hash})
	text, err := json.Marshal(object.Object)
	subject := policy.Subject{Kind: object.GetKind(), Name: object.GetName(), Labels: object.GetLabels()}
	return &desired{ref: clusters.RefOf(object), subject: subject, text: text, hash: hash}, err
}

// storedDesired reads what a tracker holds, keeping the hash that its writer gave it.
func (l *Ledger) storedDesired(entry v1beta1.ManagedResource, text []byte) (*desired, error) {
	d := &desired{text: text}
	object, err := d.decode()
	if err != nil {
		return nil, err
	}
	if cluster := clusters.Normal(entry.Cluster); entry.Hash == "" && object.GetName() != "" && clusters.RefOf(object).Cluster != cluster { // KubeVela does not always label it
		setMetadata(object, "labels", map[string]string{oam.LabelCluster: cluster})
	}
	if d.ref = clusters.RefOf(object); d.ref.Key() != RefOf(entry.AppliedResource).Key() {
		return nil, fmt.Errorf("its entry in the ResourceTracker holds the manifest of %s", d.ref)
	}
	if entry.Hash == "" { // KubeVela keeps it as it was rendered
		object = cleaned(object, l.stamp)
		if d.text, err = json.Marshal(object.Object); err != nil {
			return nil, err
		}
	}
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

// setMetadata sets labels or annotations in a copy of their map. Unlike SetLabels it keeps
// values that are not strings, for the API server to refuse by name.
func setMetadata(object *unstructured.Unstructured, section string, added map[string]string) {
	metadata := object.Object["metadata"].(map[string]any) // it holds the name, or generateName
	old, _ := metadata[section].(map[string]any)
	entries := make(map[string]any, len(old)+len(added))
	maps.Copy(entries, old)
	for key, value := range added {
		entries[key] = value
	}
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
	return v1beta1.AppliedResource{Cluster: ref.Cluster, ObjectReference: corev1.ObjectReference{
		APIVersion: ref.Kind.GroupVersion().String(), Kind: ref.Kind.Kind, Namespace: ref.Namespace, Name: ref.Name,
	}}
}

// RefOf is the inverse of ResourceOf.
func RefOf(resource v1beta1.AppliedResource) clusters.Ref {
	return clusters.Ref{Cluster: clusters.Normal(resource.Cluster), Kind: resource.GroupVersionKind(), Namespace: resource.Namespace, Name: resource.Name}
}

// keyOf identifies an object across clusters and versions of its kind.
func keyOf(resource v1beta1.AppliedResource) string { return RefOf(resource).Key() }

func subjectOf(object *clusters.Object) policy.Subject {
	return policy.Subject{Kind: object.Kind, Name: object.Name, Labels: object.Labels}
}
