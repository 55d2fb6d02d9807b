package apply

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/identity"
)

// KeepComponentRevision records a ControllerRevision and creates it. One that exists is left as it is.
func (l *Ledger) KeepComponentRevision(ctx context.Context, component string, manifest *Manifest) error {
	d, err := l.prepare(manifest, l.stamp)
	if err != nil {
		return err
	}
	entry := v1beta1.ManagedResource{AppliedResource: ResourceOf(d.ref), Component: component}
	if err := l.editComponentRevisions(ctx, change{entry: entry}); err != nil {
		return err
	}
	live, err := l.lookUp(ctx, d.ref)
	if live == nil && err == nil {
		if _, err = l.Client.Create(ctx, d.ref, json.RawMessage(d.text)); apierrors.IsAlreadyExists(err) {
			return nil
		}
	}
	return l.explain(classify(err), d.ref)
}

func (l *Ledger) editComponentRevisions(ctx context.Context, changes ...change) error {
	l.mu.Lock()
	s, err := l.shelfLocked()
	for _, c := range changes {
		l.draft(v1beta1.TrackerComponentRevision).stage(s.componentRevisions, c)
	}
	l.mu.Unlock()
	if err != nil {
		return err
	}
	return l.commit(ctx, v1beta1.TrackerComponentRevision, nil)
}

// PruneComponentRevisions keeps, of each component that a tracker still holds, the revisions that
// its live objects name and the newest limit others.
func (l *Ledger) PruneComponentRevisions(ctx context.Context, limit int) error {
	s, err := l.shelf()
	if err != nil || s.componentRevisions == nil {
		return err
	}
	held, named, err := l.revisionsInUse(ctx, s)
	if err != nil {
		return err
	}
	spare := map[string]int{}
	var dropped []change
	for _, entry := range slices.Backward(s.componentRevisions.ManagedResources) {
		if named[entry.Name] {
			continue
		}
		if spare[entry.Component]++; held[entry.Component] && spare[entry.Component] <= limit {
			continue
		}
		if gone, err := l.removeEntry(ctx, entry, onDelete); err != nil {
			return fmt.Errorf("%s: %w", RefOf(entry.AppliedResource), err)
		} else if gone {
			dropped = append(dropped, change{entry: entry, drop: true})
		}
	}
	return l.editComponentRevisions(ctx, dropped...)
}

// revisionsInUse returns the components that trackers hold, and the revisions that their objects name.
func (l *Ledger) revisionsInUse(ctx context.Context, s shelf) (held, named map[string]bool, err error) {
	ctx = identity.Without(ctx)
	held, named = map[string]bool{}, map[string]bool{}
	for _, b := range s.all() {
		for _, entry := range b.ManagedResources {
			if b == s.componentRevisions || entry.Component == "" {
				continue
			}
			held[entry.Component] = true
			live, err := l.Live(ctx, RefOf(entry.AppliedResource))
			if err != nil && !isUnknownCluster(err) {
				return nil, nil, err
			}
			if live != nil {
				named[live.Labels[oam.LabelRevision]] = true
			}
		}
	}
	return held, named, nil
}
