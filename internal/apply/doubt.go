package apply

import (
	"context"
	"maps"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
)

// doubts holds, by Application, the objects with a write that may or may not have landed. They are
// the one way in which a mirror can be behind our own writes. The ledger that made the write finds
// out by trying again, but the next one would not know to look.
type doubts struct {
	mu   sync.Mutex
	refs map[types.NamespacedName]map[clusters.Ref]bool
}

// doubt takes note of a failed write. A member is left out: nothing may wait for one that is silent.
func (l *Ledger) doubt(ref clusters.Ref, err error) {
	if ref.Cluster != "" || !clusters.MayHaveLanded(err) {
		return
	}
	d, app := &l.doubts, l.owner.NamespacedName
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.refs == nil {
		d.refs = map[types.NamespacedName]map[clusters.Ref]bool{}
	}
	if d.refs[app] == nil {
		d.refs[app] = map[clusters.Ref]bool{}
	}
	d.refs[app][ref] = true
}

// Confirm brings the mirrors up to date with an Application's writes whose replies were lost. Call
// it before opening a ledger, once the last one is idle. As a rule it makes no request.
func (a *Applier) Confirm(ctx context.Context, app types.NamespacedName) error {
	d := &a.doubts
	d.mu.Lock()
	refs := slices.Collect(maps.Keys(d.refs[app]))
	d.mu.Unlock()
	for _, ref := range refs {
		// A kind whose own server is down must not hold up the version that drops it.
		if _, err := a.Client.Find(identity.Without(ctx), ref); err != nil && (ref.Kind == trackerKind || !apierrors.IsServiceUnavailable(err)) {
			return err
		}
		d.mu.Lock()
		if delete(d.refs[app], ref); len(d.refs[app]) == 0 {
			delete(d.refs, app)
		}
		d.mu.Unlock()
	}
	return nil
}
