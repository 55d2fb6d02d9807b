package rollout

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
	"github.com/lateen-dev/lateen/internal/probe"
)

// WatchKey is what a step watches while it waits for a release.
const WatchKey = "release"

// Options is what a Keeper needs.
type Options struct {
	Owner   types.NamespacedName
	Probes  probe.Deps
	Metrics *Metrics
	// Wake asks for a call of Advance, and Notify passes WatchKey to the steps. Neither may block.
	Wake, Notify func()
	// Event tells the user of a turn that a release has taken.
	Event func(warning bool, reason, message string)
}

// Keeper drives the releases of one Application, whether or not a step is running. It is safe for
// concurrent use, and makes no request for an Application that has no release.
type Keeper struct {
	Options
	// records is a snapshot for those who must not wait for mu.
	records atomic.Pointer[[]*Record]
	// hasWork is set while the trackers list any release.
	hasWork atomic.Bool

	mu       sync.Mutex
	releases map[string]*release
	// reserved has the ids of those too that a crash has left without a record.
	reserved  []string
	situation Situation
}

// NewKeeper returns a Keeper.
func NewKeeper(options Options) *Keeper { return &Keeper{Options: options} }

// Records returns the releases as they were last seen. They must not be changed.
func (k *Keeper) Records() []*Record {
	if records := k.records.Load(); records != nil {
		return *records
	}
	return nil
}

// HasWork reports whether Advance could have anything to do, as of the last Sync.
func (k *Keeper) HasWork() bool { return k.hasWork.Load() }

// IsOpen reports whether any release has yet to end. Until then the objects of earlier runs are still in use.
func (k *Keeper) IsOpen() bool {
	return slices.ContainsFunc(k.Records(), func(r *Record) bool { return !r.Phase.Ended() })
}

// Holds reports whether an object is a release's to keep in its state.
func (k *Keeper) Holds(ref clusters.Ref) bool {
	return slices.ContainsFunc(k.Records(), func(r *Record) bool { return !r.Phase.Ended() && r.holds(ref) })
}

func (k *Keeper) sorted() (all []*release) {
	for _, id := range slices.Sorted(maps.Keys(k.releases)) {
		all = append(all, k.releases[id])
	}
	return all
}

// unlock publishes what has changed under the lock.
func (k *Keeper) unlock() {
	var records []*Record
	for _, r := range k.sorted() {
		records = append(records, r.record)
	}
	if len(records) > 0 || k.Records() != nil {
		k.records.Store(&records)
	}
	k.hasWork.Store(len(records) > 0 || len(k.reserved) > 0)
	k.mu.Unlock()
}

// Sync reads the releases that the trackers list. Call it before a run's steps, repairs or collection.
func (k *Keeper) Sync(ctx context.Context, ledger *apply.Ledger) error {
	k.mu.Lock()
	defer k.unlock()
	return k.sync(ctx, ledger)
}

func (k *Keeper) sync(ctx context.Context, ledger *apply.Ledger) error {
	ids, err := ledger.Releases()
	if err != nil {
		return err
	}
	k.reserved = ids
	maps.DeleteFunc(k.releases, func(id string, _ *release) bool { return !slices.Contains(ids, id) })
	for _, id := range ids {
		if err := k.load(identity.Without(ctx), ledger, id); err != nil {
			return err
		}
	}
	return nil
}

// Advance does all that can be done now for each release, and returns when to be called again.
func (k *Keeper) Advance(ctx context.Context, ledger *apply.Ledger, situation Situation) (wakeAt time.Time, err error) {
	k.mu.Lock()
	defer k.unlock()
	k.situation = situation
	if err := k.sync(ctx, ledger); err != nil {
		return wakeAt, err
	}
	var errs []error
	for _, id := range k.reserved {
		// Until the run ends, its step may yet finish opening the release.
		if k.releases[id] == nil && (situation.Progress.Finished || situation.Deleting) {
			errs = append(errs, k.forget(ctx, ledger, id))
		}
	}
	for _, r := range k.sorted() {
		before := r.record
		again, err := k.advance(ctx, ledger, r)
		if err != nil {
			r.record = r.record.clone()
			r.record.Report.Waiting = err.Error()
			errs = append(errs, fmt.Errorf("release %s: %w", r.record.ID, err))
		} else if r.record.Phase.Ended() && situation.isSpent(r.record) {
			errs = append(errs, k.forget(ctx, ledger, r.record.ID))
		}
		if wakeAt = earliest(wakeAt, again); before.Summary() != r.record.Summary() || before.Gates != r.record.Gates || before.Parked != r.record.Parked {
			k.Notify()
		}
	}
	return wakeAt, errors.Join(errs...)
}
