package apply

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
)

// maxIntended bounds what intentions add to each write of a tracker.
const maxIntended = 1000

// Intend drafts the names of objects that steps are likely to apply to the hub, and whose content
// only those steps will know. The first write of the tracker stores them all, and each object
// can then be applied with no write before it: its name keeps it from leaking, and its manifest
// follows with the next Flush. An intention that comes to nothing keeps nothing from collection.
func (l *Ledger) Intend(objects []corev1.ObjectReference) {
	var intended []v1beta1.AppliedResource
	for _, reference := range objects[:min(len(objects), maxIntended)] {
		object := &unstructured.Unstructured{}
		object.SetGroupVersionKind(reference.GroupVersionKind())
		object.SetNamespace(reference.Namespace)
		object.SetName(reference.Name)
		if d, err := l.prepare(NewManifest(object), l.stamp); err == nil && mayPrecedeItsEntry(d) {
			intended = append(intended, ResourceOf(d.ref))
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.draft(v1beta1.TrackerVersioned).intended = intended
}

// mayPrecedeItsEntry is false for a Job, whose entry keeps it from running twice, and for a Secret,
// whose manifest may not fit where it is kept.
func mayPrecedeItsEntry(d *desired) bool { return d.ref.Kind != jobKind && d.ref.Kind != secretKind }

// mayDefer reports whether an object can be applied before its entry is stored. That entry can
// then not be refused, so there must be room for it beyond doubt. Nor may it be what spares the object from collection.
func (d *draft) mayDefer(stored *book, object *desired, entry v1beta1.ManagedResource) bool {
	if stored == nil || !stored.intentions[object.ref.Key()] || entry.SkipGC {
		return false
	}
	size := len(stored.object.Content()) + len(object.text)
	for _, c := range d.changes {
		size += sizeOf(c.entry)
	}
	return size < maxTrackerSize/2
}

// mergeIntended returns, once each, the intentions that no entry has taken the place of.
func (d *draft) mergeIntended(stored *book) []v1beta1.AppliedResource {
	var earlier, merged []v1beta1.AppliedResource
	if stored != nil {
		earlier = stored.Intended
	}
	seen := map[string]bool{}
	for _, resource := range slices.Concat(earlier, d.intended) {
		key := keyOf(resource)
		if _, listed := d.entry(stored, key); !listed && !seen[key] {
			seen[key], merged = true, append(merged, resource)
		}
	}
	return merged
}

// keptIntentions reports whether a tracker that was sent with intentions has them. Under
// KubeVela's CRD the API server drops them without a word.
func keptIntentions(tracker *clusters.Object) bool {
	var stored struct {
		Spec struct {
			Intended json.RawMessage `json:"intended"`
		} `json:"spec"`
	}
	return tracker.Decode(&stored) == nil && stored.Spec.Intended != nil
}

// entriesOf returns an entry for all that trackers say may exist. Those for intentions come first,
// and say only which object they are of.
func entriesOf(books ...*book) (entries []v1beta1.ManagedResource) {
	for _, b := range books {
		for _, resource := range b.Intended {
			entries = append(entries, v1beta1.ManagedResource{AppliedResource: resource})
		}
	}
	for _, b := range books {
		entries = append(entries, b.ManagedResources...)
	}
	return entries
}
