package apply

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/policy"
)

// Inherited is an object that KubeVela has applied for a component.
type Inherited struct {
	v1beta1.AppliedResource
	Component string
	// Trait is the type of the trait that made the object, and Output its key in `outputs`. Both are
	// empty for the workload.
	Trait, Output string
	ReplicaKey    string
}

// Inherit takes up a run that KubeVela began, and returns the objects of its components. It
// returns none for a run whose tracker says how its components were deployed.
func (l *Ledger) Inherit(ctx context.Context) (inherited []Inherited, err error) {
	s, err := l.shelf()
	if err != nil || s.current != nil && len(s.current.Components) > 0 {
		return nil, err
	}
	for _, resource := range l.Applied() {
		entry, listed := s.current.entry(keyOf(resource))
		if !listed {
			entry, listed = s.root.entry(keyOf(resource))
		}
		// KubeVela starts a tracker for each generation, even in the middle of a run.
		for i := len(s.history) - 1; i >= 0 && !listed; i-- {
			entry, listed = s.history[i].entry(keyOf(resource))
		}
		if !listed || entry.Hash != "" || entry.Deleted {
			continue
		}
		labels, err := l.inheritEntry(ctx, entry)
		if err != nil {
			return nil, err
		}
		// A step's own object may carry a component's name, but has no part in its health.
		if entry.Component != "" && (labels == nil || labels[oam.LabelResourceType] != "") {
			object := Inherited{AppliedResource: ResourceOf(RefOf(resource)), Component: entry.Component, Trait: entry.Trait, ReplicaKey: labels[oam.LabelReplicaKey]}
			if object.Output = labels[oam.LabelTraitResource]; object.Output == "" {
				object.Output = entry.Trait
			}
			inherited = append(inherited, object)
		}
	}
	return inherited, nil
}

// inheritEntry returns the labels that an object was rendered with, or nil if nothing tells.
func (l *Ledger) inheritEntry(ctx context.Context, entry v1beta1.ManagedResource) (map[string]string, error) {
	if entry.Raw == nil { // under apply-once
		live, err := l.lookUp(ctx, RefOf(entry.AppliedResource))
		if live == nil {
			return nil, ignoreUnknownCluster(err)
		}
		return live.Labels, nil
	}
	d, err := l.storedDesired(entry, entry.Raw.Raw)
	if err == nil && d.ref.Kind == jobKind && entry.Job == nil {
		err = l.inheritJob(ctx, d)
	}
	if err != nil {
		return nil, err
	}
	return d.subject.Labels, nil
}

// inheritJob records that a Job has been created, so that it is not run again once it is cleaned up.
// The record has no UID: our rendering may differ from KubeVela's in ways that make no other Job,
// so whether a live one has changed stays for the server to say.
func (l *Ledger) inheritJob(ctx context.Context, d *desired) error {
	record := v1beta1.JobRecord{SpecHash: jobSpecHash(d)}
	live, err := l.lookUp(ctx, d.ref)
	if err := ignoreUnknownCluster(err); err != nil {
		return err
	}
	if live != nil {
		record.Outcome = JobOutcome(live)
	}
	l.editEntry(d.ref, func(entry *v1beta1.ManagedResource) { entry.Job = &record })
	return nil
}

// Predecessor returns what an earlier deployment of a component says of its `context.revision`: the
// value that it has kept, or else KubeVela's manifests. It returns neither once it has a value of ours.
func (l *Ledger) Predecessor(instance policy.Instance) (kept *v1beta1.KeptRevision, manifests []json.RawMessage) {
	place := v1beta1.DeployedComponent{Name: instance.Name, Cluster: instance.Cluster, ReplicaKey: instance.ReplicaKey}
	if instance.Namespace != l.owner.Namespace {
		place.Namespace = instance.Namespace
	}
	key := keyOfComponent(place)
	l.mu.Lock()
	defer l.mu.Unlock()
	if drafted := l.draft(v1beta1.TrackerVersioned).components[key]; drafted != nil && !drafted.Inherited {
		return drafted.Revision, nil
	}
	s, _ := l.shelfLocked() // Apply will say so
	for _, b := range slices.Backward(s.all()) {
		if i, listed := b.componentIndex[key]; listed && !b.Components[i].Inherited {
			return b.Components[i].Revision, nil
		}
		if sequenceOf(b) > 0 {
			continue
		}
		for _, entry := range b.ManagedResources {
			if entry.Component == instance.Name && entry.Hash == "" && entry.Raw != nil {
				manifests = append(manifests, entry.Raw.Raw)
			}
		}
	}
	return nil, manifests
}

func ignoreUnknownCluster(err error) error {
	if isUnknownCluster(err) {
		return nil
	}
	return err
}
