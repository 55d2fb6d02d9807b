package apply

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/policy"
)

// draft holds changes to a tracker that are not written yet. A change is replaced and never
// edited, so a writer can tell by its address whether it is still the latest.
type draft struct {
	changes    map[string]*change
	components map[componentKey]*componentChange
	sequence   int
}

type change struct {
	sequence int
	entry    v1beta1.ManagedResource
	// secret is the manifest of a Secret, which its entry lacks.
	secret []byte
	// drop removes the entry.
	drop bool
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

func (d *draft) empty() bool { return len(d.changes) == 0 && len(d.components) == 0 }

func (d *draft) clone() *draft {
	return &draft{changes: maps.Clone(d.changes), components: maps.Clone(d.components)}
}

// forget removes the changes that were written, unless they have been replaced since.
func (d *draft) forget(written *draft) {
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
		if i := slices.IndexFunc(stored.Components, func(c v1beta1.DeployedComponent) bool { return keyOfComponent(c) == key }); i >= 0 {
			old = &stored.Components[i]
		}
	}
	if old == nil || replace && !reflect.DeepEqual(*old, component) {
		d.sequence++
		d.components[key] = &componentChange{d.sequence, component}
	}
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
	case !l.owner.Policies.KeepsState():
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
