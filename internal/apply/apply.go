package apply

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/policy"
)

// Apply records the objects and then writes those that differ, Namespaces and
// CustomResourceDefinitions first. It returns the live objects in the order given.
func (l *Ledger) Apply(ctx context.Context, creator string, manifests []*Manifest) ([]*clusters.Object, error) {
	live := make([]*clusters.Object, len(manifests))
	for _, foundations := range []bool{true, false} {
		var batch []*desired
		var positions []int
		for i, manifest := range manifests {
			ref := clusters.RefOf(manifest.source)
			if isFoundation(ref) != foundations {
				continue
			}
			d, err := l.prepare(manifest, l.stamp)
			if err != nil {
				return nil, l.explain(err, ref)
			}
			batch, positions = append(batch, d), append(positions, i)
		}
		if len(batch) == 0 {
			continue
		}
		if err := l.record(ctx, batch, creator); err != nil {
			return nil, err
		}
		err := inParallel(len(batch), func(i int) (err error) {
			ctx, span := traceApply(ctx, batch[i].ref)
			live[positions[i]], err = l.write(ctx, batch[i], policy.OnUpdate)
			span.EndWith(err)
			return l.explain(err, batch[i].ref)
		})
		for i, d := range batch {
			if live[positions[i]] != nil {
				resource := ResourceOf(d.ref)
				resource.Creator = creator
				l.markApplied(resource)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return live, nil
}

// Identify returns the identity that a manifest has in the cluster, which drops the namespace of
// a cluster-scoped kind.
func (a *Applier) Identify(manifest *Manifest) clusters.Ref {
	return a.Scoped(clusters.RefOf(manifest.source))
}

// Identify returns the identity under which Apply writes a manifest, which may have a generateName
// or no namespace.
func (l *Ledger) Identify(manifest *Manifest) clusters.Ref {
	if d, err := l.prepare(manifest, l.stamp); err == nil {
		return d.ref
	}
	return l.Applier.Identify(manifest)
}

// Scoped drops the namespace of a cluster-scoped kind.
func (a *Applier) Scoped(ref clusters.Ref) clusters.Ref {
	if namespaced, err := a.isNamespaced(ref); err == nil && !namespaced {
		ref.Namespace = ""
	}
	return ref
}

// Patch applies a JSON merge patch. An object that the run has applied is patched in its
// tracker too, or the patch would count as drift.
func (l *Ledger) Patch(ctx context.Context, ref clusters.Ref, patch []byte) (*clusters.Object, error) {
	if err := l.Flush(ctx); err != nil {
		return nil, err
	}
	ref = l.Scoped(ref)
	tracked, err := l.trackedManifest(ctx, ref)
	if err != nil {
		return nil, err
	}
	if tracked == nil {
		return l.Applier.Patch(ctx, ref, patch)
	}
	text, err := jsonpatch.MergePatch(tracked.text, patch)
	if err != nil {
		return nil, err
	}
	object, err := (&desired{text: text}).decode()
	if err != nil {
		return nil, err
	}
	if clusters.RefOf(object) != tracked.ref {
		return nil, refuse("%s: a patch cannot change its kind, cluster, namespace or name", ref)
	}
	live, err := l.Apply(ctx, v1beta1.CreatorWorkflow, []*Manifest{NewManifest(object)})
	if err != nil {
		return nil, err
	}
	return live[0], nil
}

// trackedManifest returns the stored manifest of an object that the run has applied, or nil.
func (l *Ledger) trackedManifest(ctx context.Context, ref clusters.Ref) (*desired, error) {
	s, err := l.shelf()
	if err != nil || !l.HasApplied(ref) {
		return nil, err
	}
	for _, b := range []*book{s.current, s.root} {
		if entry, listed := b.entry(ref.Key()); listed && !entry.Deleted {
			return l.desiredOf(ctx, b, entry)
		}
	}
	return nil, nil
}

// Live returns an object as it is now, or nil. A Job that has been cleaned up is returned as it ended.
func (l *Ledger) Live(ctx context.Context, ref clusters.Ref) (*clusters.Object, error) {
	if ref = l.Scoped(ref); ref.Kind == jobKind {
		if ended, err := l.cleanedUpJob(ctx, ref); ended != nil || err != nil {
			return ended, err
		}
	}
	return l.lookUp(ctx, ref)
}

// explain names the object in an error, and turns a missing Namespace or kind into a wait.
func (l *Ledger) explain(err error, ref clusters.Ref) error {
	return explain(err, ref, func(missing clusters.Ref) bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		s, _ := l.shelfLocked()
		entries := slices.Concat(l.draft(v1beta1.TrackerVersioned).mergeEntries(s.current), l.draft(v1beta1.TrackerRoot).mergeEntries(s.root))
		return slices.ContainsFunc(entries, func(entry v1beta1.ManagedResource) bool {
			_, group, _ := strings.Cut(entry.Name, ".")
			return entry.Kind == missing.Kind.Kind && (entry.Name == missing.Name || group == missing.Name)
		})
	})
}

func explain(err error, ref clusters.Ref, expected func(missing clusters.Ref) bool) error {
	if err == nil {
		return nil
	}
	if missing, found := missingFoundation(err, ref); found {
		err = NotYetError{error: err, Expected: expected(missing)}
	}
	return fmt.Errorf("%s: %w", ref, err)
}

// ApplyUntracked applies objects in order for an owner that keeps no ledger, and gives them its labels.
func (a *Applier) ApplyUntracked(ctx context.Context, ownerLabels map[string]string, manifests []*Manifest, warn func(string)) ([]*clusters.Object, error) {
	live := make([]*clusters.Object, len(manifests))
	owner := &stamp{labels: ownerLabels}
	for i, manifest := range manifests {
		d, err := a.prepare(manifest, owner)
		if err == nil {
			ctx, span := traceApply(ctx, d.ref)
			live[i], err = a.applyUntracked(ctx, d, warn)
			span.EndWith(err)
		}
		if err != nil {
			return nil, explain(err, clusters.RefOf(manifest.source), func(clusters.Ref) bool { return false })
		}
	}
	return live, nil
}

func (a *Applier) applyUntracked(ctx context.Context, d *desired, warn func(string)) (*clusters.Object, error) {
	object, err := d.decode()
	if err != nil {
		return nil, err
	}
	live, err := serverSideApply(ctx, a.Client.Patch, object, func(m mending) { m.warn(d.ref, warn) })
	if err == nil {
		a.count("applied")
		a.Client.Announce(nil, live) // it may be an Application's
	}
	return live, classify(err)
}

// Patch applies a JSON merge patch to an object that no ledger holds.
func (a *Applier) Patch(ctx context.Context, ref clusters.Ref, patch []byte) (*clusters.Object, error) {
	live, err := a.Client.Patch(ctx, ref, types.MergePatchType, json.RawMessage(patch))
	if err == nil {
		a.count("patched")
		a.Client.Announce(nil, live) // it may be an Application's
	}
	return live, err
}

// inParallel calls do for 0 to n-1, and waits for all calls. Of their errors it returns the first
// that is not a wait, or else the first.
func inParallel(n int, do func(i int) error) error {
	if n == 1 {
		return do(0)
	}
	errs := make([]error, n)
	slots := make(chan struct{}, parallelism)
	var calls sync.WaitGroup
	for i := range n {
		slots <- struct{}{}
		calls.Go(func() {
			defer func() { <-slots }()
			errs[i] = do(i)
		})
	}
	calls.Wait()
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil && !errors.As(err, &NotYetError{}) }); i >= 0 {
		return errs[i]
	}
	return cmp.Or(errs...)
}
