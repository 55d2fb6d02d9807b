package apply

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/policy"
)

// This file is what a canary or blue-green release needs of a ledger.

// NewManifestKeeping is NewManifest for an object of which some fields, if it has them, keep their
// live values. Its hash is that of the plain manifest, which therefore changes nothing after it.
func NewManifestKeeping(object *unstructured.Unstructured, paths ...string) *Manifest {
	kept := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return fieldAt(object.Object, parseFieldPath(path)) == nil })
	return &Manifest{source: object, kept: kept}
}

// Source returns the object that a manifest wraps, which must not be changed.
func (m *Manifest) Source() *unstructured.Unstructured { return m.source }

// IsAt reports whether an object was last applied from a manifest. live may be nil.
func (l *Ledger) IsAt(manifest *Manifest, live *clusters.Object) bool {
	d, err := l.prepare(manifest, l.stamp)
	return err == nil && live != nil && live.Labels[oam.LabelRenderHash] == d.hash
}

// Owns reports whether an object is the Application's.
func (l *Ledger) Owns(live *clusters.Object) bool { return OwnerOf(live) == l.owner.NamespacedName }

// Owned returns an object that the Application has made, or nil. A miss costs no request.
func (l *Ledger) Owned(ctx context.Context, ref clusters.Ref) (live *clusters.Object, err error) {
	mirror, err := l.watch(ref)
	if err != nil {
		return nil, err
	}
	if live, err = l.mirrored(ctx, ref); live == nil && err == nil && (!mirror.IsSynced() || mirror.Get(ref.Namespace, ref.Name) != nil) {
		live, err = l.Client.Find(ctx, ref)
	}
	if live == nil || !l.Owns(live) {
		return nil, err
	}
	return live, err
}

// Write applies an object that a tracker lists already, and does not count it among the run's.
func (l *Ledger) Write(ctx context.Context, manifest *Manifest) (live *clusters.Object, err error) {
	d, err := l.prepare(manifest, l.stamp)
	if err == nil {
		live, err = l.write(ctx, d, policy.OnUpdate)
	}
	return live, l.explain(err, clusters.RefOf(manifest.source))
}

// Discard deletes an object that has served its purpose, provided that it has not changed since it was read.
func (l *Ledger) Discard(ctx context.Context, live *clusters.Object) error {
	_, err := l.Client.Delete(ctx, live)
	if err == nil {
		l.count("deleted")
	}
	return err
}

// Reserve records the objects of a release before any of them exists.
func (l *Ledger) Reserve(ctx context.Context, release string, refs []clusters.Ref) error {
	return l.editRoot(ctx, func(root *book, d *draft) {
		for _, ref := range refs {
			entry := v1beta1.ManagedResource{AppliedResource: ResourceOf(ref), Trait: release}
			entry.Creator = v1beta1.CreatorRelease
			d.stage(root, change{entry: entry})
		}
	})
}

// Unreserve forgets the objects of a release, which must be gone.
func (l *Ledger) Unreserve(ctx context.Context, release string) error {
	return l.editRoot(ctx, func(root *book, d *draft) {
		for _, entry := range d.mergeEntries(root) {
			if entry.Creator == v1beta1.CreatorRelease && entry.Trait == release {
				d.stage(root, change{entry: entry, drop: true})
			}
		}
	})
}

func (l *Ledger) editRoot(ctx context.Context, edit func(root *book, d *draft)) error {
	l.mu.Lock()
	s, _ := l.shelfLocked() // commit will say so
	edit(s.root, l.draft(v1beta1.TrackerRoot))
	l.mu.Unlock()
	return l.commit(ctx, v1beta1.TrackerRoot, nil)
}

// Releases returns the ids of the releases that have objects reserved. It makes no request.
func (l *Ledger) Releases() (ids []string, err error) {
	s, err := l.shelf()
	if s.root != nil {
		for _, entry := range s.root.ManagedResources {
			if entry.Creator == v1beta1.CreatorRelease && !slices.Contains(ids, entry.Trait) {
				ids = append(ids, entry.Trait)
			}
		}
	}
	return ids, err
}

// standing returns the latest tracker that has the entry from which an object was last applied.
func (l *Ledger) standing(s shelf, live *clusters.Object) (*book, v1beta1.ManagedResource) {
	for _, b := range slices.Backward(s.all()) {
		entry, listed := b.entry(live.Ref().Key())
		// KubeVela stores no hash, and without manifests an object is put back from what it was.
		byRevision := (entry.Hash == "" || !l.owner.Policies.KeepsState()) && b.object.Labels[oam.LabelAppRevision] == live.Labels[oam.LabelAppRevision]
		if listed && !entry.Deleted && (entry.Hash == live.Labels[oam.LabelRenderHash] || byRevision) {
			return b, entry
		}
	}
	return nil, v1beta1.ManagedResource{}
}

// Standing returns the manifest from which an object was last applied or, if none is kept, the object itself.
func (l *Ledger) Standing(ctx context.Context, live *clusters.Object) (*unstructured.Unstructured, error) {
	s, err := l.shelf()
	if err != nil {
		return nil, err
	}
	if b, entry := l.standing(s, live); b != nil {
		if d, err := l.desiredOf(ctx, b, entry); err != nil {
			return nil, err
		} else if d != nil {
			return d.decode()
		}
	}
	return live.Unstructured()
}

// Reinstate has the run take on some components' objects as earlier runs left them, so that they
// are kept in that state and never collected. It writes only trackers.
func (l *Ledger) Reinstate(ctx context.Context, components []string) error {
	s, err := l.shelf()
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, b := range s.all() {
		for _, entry := range b.ManagedResources {
			if key := keyOf(entry.AppliedResource); !seen[key] && b != s.componentRevisions && slices.Contains(components, entry.Component) {
				seen[key] = true
				if err := l.reinstate(ctx, s, RefOf(entry.AppliedResource)); err != nil {
					return err
				}
			}
		}
	}
	return l.Flush(ctx)
}

func (l *Ledger) reinstate(ctx context.Context, s shelf, ref clusters.Ref) error {
	live, err := l.lookUp(ctx, ref)
	if live == nil {
		return err
	}
	b, entry := l.standing(s, live)
	if b == nil {
		return nil
	}
	c := change{entry: entry}
	if d, err := l.desiredOf(ctx, b, entry); err != nil {
		return err
	} else if d != nil && ref.Kind == secretKind && entry.Raw == nil {
		c.secret = d.text
	}
	l.markApplied(entry.AppliedResource)
	if b == s.root {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	draft := l.draft(v1beta1.TrackerVersioned)
	draft.stage(s.current, c)
	for _, component := range b.Components {
		if component.Name == entry.Component && slices.ContainsFunc(component.Objects, func(o v1beta1.DeployedObject) bool { return keyOf(o.AppliedResource) == ref.Key() }) {
			draft.stageComponent(s.current, component, true)
		}
	}
	return nil
}
