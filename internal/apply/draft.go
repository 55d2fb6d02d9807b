package apply

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/policy"
)

// draft holds changes to a tracker that are not written yet. A change is replaced and never
// edited, so a writer can tell by its address whether it is still the latest.
type draft struct {
	changes    map[string]*change
	components map[componentKey]*componentChange
	sequence   int
	// intended goes with the next write, and is no reason for one.
	intended []v1beta1.AppliedResource
	// opening asks for the tracker to be created even if it lists nothing.
	opening bool
}

// runTrackers are the trackers that a run writes to.
var runTrackers = []v1beta1.TrackerType{v1beta1.TrackerVersioned, v1beta1.TrackerRoot}

type change struct {
	sequence int
	entry    v1beta1.ManagedResource
	// secret is the manifest of a Secret, which its entry lacks.
	secret []byte
	// drop removes the entry.
	drop bool
	// deferred says that the object is applied without waiting for this entry.
	deferred bool
}

type componentChange struct {
	sequence int
	v1beta1.DeployedComponent
}

type componentKey struct{ name, cluster, namespace, replicaKey string }

func keyOfComponent(c v1beta1.DeployedComponent) componentKey {
	if c.Cluster == oam.LocalCluster {
		c.Cluster = ""
	}
	return componentKey{c.Name, c.Cluster, c.Namespace, c.ReplicaKey}
}

func (l *Ledger) draft(trackerType v1beta1.TrackerType) *draft {
	if l.drafts[trackerType] == nil {
		l.drafts[trackerType] = &draft{changes: map[string]*change{}, components: map[componentKey]*componentChange{}}
	}
	return l.drafts[trackerType]
}

func (d *draft) empty() bool { return len(d.changes) == 0 && len(d.components) == 0 && !d.opening }

func (d *draft) clone() *draft {
	return &draft{changes: maps.Clone(d.changes), components: maps.Clone(d.components), intended: d.intended}
}

// forget removes the changes that were written, unless they have been replaced since.
func (d *draft) forget(written *draft) {
	d.opening, d.intended = false, nil
	maps.DeleteFunc(d.changes, func(key string, c *change) bool { return written.changes[key] == c })
	maps.DeleteFunc(d.components, func(key componentKey, c *componentChange) bool { return written.components[key] == c })
}

// entry returns an entry as it will be once the draft is written over stored.
func (d *draft) entry(stored *book, key string) (v1beta1.ManagedResource, bool) {
	if c := d.changes[key]; c != nil {
		return c.entry, !c.drop
	}
	return stored.entry(key)
}

// stage adds a change, unless it would change nothing.
func (d *draft) stage(stored *book, c change) {
	key := keyOf(c.entry.AppliedResource)
	old, listed := d.entry(stored, key)
	if c.drop && !listed || !c.drop && listed && sameEntry(old, c.entry) {
		return
	}
	if earlier := d.changes[key]; earlier != nil {
		c.sequence = earlier.sequence
		if c.secret == nil {
			c.secret = earlier.secret
		}
	} else {
		d.sequence++
		c.sequence = d.sequence
	}
	d.changes[key] = &c
}

// sameEntry compares manifests by their hash, since the API server does not keep their text.
func sameEntry(a, b v1beta1.ManagedResource) bool {
	if (a.Raw == nil) != (b.Raw == nil) {
		return false
	}
	a.Raw, b.Raw = nil, nil
	return reflect.DeepEqual(a, b)
}

func (d *draft) stageComponent(stored *book, component v1beta1.DeployedComponent, replace bool) {
	key := keyOfComponent(component)
	var old *v1beta1.DeployedComponent
	if c := d.components[key]; c != nil {
		old = &c.DeployedComponent
	} else if stored != nil {
		if i, listed := stored.componentIndex[key]; listed {
			old = &stored.Components[i]
		}
	}
	if old == nil || replace && !sameComponent(*old, component) {
		d.sequence++
		d.components[key] = &componentChange{d.sequence, component}
	}
}

// sameComponent compares by what would be stored, since properties come back with their keys sorted.
func sameComponent(a, b v1beta1.DeployedComponent) bool {
	if reflect.DeepEqual(a, b) {
		return true
	}
	first, firstErr := json.Marshal(a)
	second, secondErr := json.Marshal(b)
	return firstErr == nil && secondErr == nil && jsonpatch.Equal(first, second)
}

// newManifests returns the keys of the changes that can be refused: those that bring a manifest
// yet to be applied, as against a note on an entry.
func (d *draft) newManifests(stored *book) []string {
	var keys []string
	for key, c := range d.changes {
		if old, listed := stored.entry(key); !c.drop && !c.deferred && (!listed || old.Hash != c.entry.Hash) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (d *draft) mergeEntries(stored *book) []v1beta1.ManagedResource {
	var entries []v1beta1.ManagedResource
	if stored != nil {
		for _, entry := range stored.ManagedResources {
			if entry, kept := d.entry(stored, keyOf(entry.AppliedResource)); kept {
				entries = append(entries, entry)
			}
		}
	}
	for _, c := range slices.SortedFunc(maps.Values(d.changes), func(a, b *change) int { return a.sequence - b.sequence }) {
		if !c.drop && !stored.lists(keyOf(c.entry.AppliedResource)) {
			entries = append(entries, c.entry)
		}
	}
	return entries
}

func (d *draft) mergeComponents(stored []v1beta1.DeployedComponent) []v1beta1.DeployedComponent {
	merged, added := slices.Clone(stored), maps.Clone(d.components)
	for i, component := range merged {
		if c := added[keyOfComponent(component)]; c != nil {
			merged[i] = c.DeployedComponent
			delete(added, keyOfComponent(component))
		}
	}
	for _, c := range slices.SortedFunc(maps.Values(added), func(a, b *componentChange) int { return a.sequence - b.sequence }) {
		merged = append(merged, c.DeployedComponent)
	}
	return merged
}

// changeFor returns the entry for an object, and the tracker that it belongs in.
func (l *Ledger) changeFor(d *desired, creator string) (v1beta1.TrackerType, change) {
	retention := l.owner.Policies.Retention(d.subject)
	c := change{entry: v1beta1.ManagedResource{
		AppliedResource: ResourceOf(d.ref),
		Component:       d.subject.Labels[oam.LabelComponent],
		Trait:           d.subject.Labels[oam.LabelTraitType],
		SkipGC:          retention.Keep,
		Hash:            d.hash,
	}}
	c.entry.Creator = creator
	switch {
	case !l.owner.Policies.KeepsState() && d.ref.Kind != jobKind: // a Job's manifest stands in for it once it is gone
	case d.ref.Kind == secretKind:
		c.secret = d.text
	default:
		c.entry.Raw = &runtime.RawExtension{Raw: d.text}
	}
	if retention.Lifetime != policy.OnAppUpdate {
		return v1beta1.TrackerRoot, c
	}
	return v1beta1.TrackerVersioned, c
}

// editEntry drafts a change to an object's entry in the run's trackers, and returns the types of
// those that are now behind in it.
func (l *Ledger) editEntry(ref clusters.Ref, edit func(*v1beta1.ManagedResource)) (behind []v1beta1.TrackerType) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, _ := l.shelfLocked() // commit will say so
	for _, trackerType := range runTrackers {
		draft := l.draft(trackerType)
		if entry, listed := draft.entry(s.ofType(trackerType), ref.Key()); listed {
			edit(&entry)
			if draft.stage(s.ofType(trackerType), change{entry: entry}); draft.changes[ref.Key()] != nil {
				behind = append(behind, trackerType)
			}
		}
	}
	return behind
}

// storeEntry is editEntry that returns once the change is stored.
func (l *Ledger) storeEntry(ctx context.Context, ref clusters.Ref, edit func(*v1beta1.ManagedResource)) error {
	for _, trackerType := range l.editEntry(ref, edit) {
		if err := l.commit(context.WithoutCancel(ctx), trackerType, nil); err != nil {
			return err
		}
	}
	return nil
}
