package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"
	"time"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/policy"
)

// After freeRepairs repairs of one object, each further one waits twice as long as the last. The
// count starts again once the object has been left alone for calmAfter.
const (
	freeRepairs  = 3
	firstBackoff = 10 * time.Second
	maxBackoff   = 10 * time.Minute
	calmAfter    = time.Minute
)

// driftState is what is known of one object.
type driftState struct {
	// hash and fingerprint are the manifest and the live content that were last found to agree.
	hash        string
	fingerprint uint64
	// version saves computing the fingerprint of an object that has not changed at all.
	version    string
	repairs    int
	lastRepair time.Time
	// mendings are what the manifest with mendedHash needed for the server to accept it.
	mendedHash string
	mendings   []mending
}

func (s driftState) nextRepair() time.Time {
	if s.repairs < freeRepairs {
		return s.lastRepair
	}
	return s.lastRepair.Add(min(firstBackoff<<min(s.repairs-freeRepairs, 10), maxBackoff))
}

// fingerprint covers everything that a manifest can set.
func fingerprint(object *clusters.Object) uint64 {
	sum := fnv.New64a()
	sum.Write(object.Content())
	for _, entries := range []map[string]string{object.Labels, object.Annotations} {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			sum.Write([]byte(key + "\x00" + entries[key] + "\x00"))
		}
	}
	return sum.Sum64()
}

func (l *Ledger) driftOf(ref clusters.Ref) driftState {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.settled[ref.Key()]
}

func (l *Ledger) editDrift(ref clusters.Ref, edit func(*driftState)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	state := l.settled[ref.Key()]
	edit(&state)
	l.settled[ref.Key()] = state
}

// settle notes that a live object is as close to its manifest as we can make it.
func (l *Ledger) settle(d *desired, live *clusters.Object) {
	sum := fingerprint(live)
	l.editDrift(d.ref, func(state *driftState) {
		state.hash, state.fingerprint, state.version = d.hash, sum, live.ResourceVersion
	})
}

// KeepState repairs the applied objects that have drifted from their manifests, or are gone. It
// renders nothing, and makes no request for an object that is as it should be. again is when a
// repair that it has put off is due.
func (l *Ledger) KeepState(ctx context.Context) (again time.Time, err error) {
	// First, or an object would be taken back to an earlier manifest.
	if err := l.Flush(ctx); err != nil {
		return again, err
	}
	s, err := l.shelf()
	if err != nil {
		return again, err
	}
	var errs []error
	var unreachable []string
	for _, resource := range l.Applied() {
		b, key := s.current, keyOf(resource)
		if !b.lists(key) {
			b = s.root
		}
		entry, listed := b.entry(key)
		if !listed || entry.Deleted || !l.owner.Policies.KeepsState() && entry.Job == nil {
			continue
		}
		due, err := l.keep(ctx, b, entry)
		if silent, ok := errors.AsType[*clusters.UnreachableError](err); ok {
			if !slices.Contains(unreachable, silent.Cluster) {
				unreachable, errs = append(unreachable, silent.Cluster), append(errs, silent)
			}
		} else if err != nil && !errors.As(err, &NotYetError{}) {
			errs = append(errs, fmt.Errorf("%s: %w", RefOf(resource), err))
		}
		if !due.IsZero() && (again.IsZero() || due.Before(again)) {
			again = due
		}
	}
	return again, errors.Join(append(errs, l.Flush(ctx))...) // for the Jobs that were seen to end
}

func (l *Ledger) keep(ctx context.Context, b *book, entry v1beta1.ManagedResource) (due time.Time, err error) {
	ref := RefOf(entry.AppliedResource)
	if l.owner.Held != nil && l.owner.Held(ref) {
		return due, nil
	}
	live, err := l.Live(ctx, ref)
	if err != nil {
		return due, err
	}
	state := l.driftOf(ref)
	if ref.Kind == jobKind { // never created again, and its spec cannot drift
		if live != nil {
			l.Saw(live)
		}
		return due, nil
	}
	if live != nil && (entry.Hash == "" || state.hash == entry.Hash) && (state.version == live.ResourceVersion || state.fingerprint == fingerprint(live)) {
		l.editDrift(ref, func(state *driftState) { state.version = live.ResourceVersion })
		return due, nil
	}
	d, err := l.desiredOf(ctx, b, entry)
	if d == nil {
		return due, err
	}
	if paths := l.owner.Policies.LivePaths(d.subject, policy.OnStateKeep); live == nil && len(paths) > 0 || slices.Contains(paths, "*") {
		return due, nil
	}
	if live != nil && l.agrees(d, live) {
		l.settle(d, live)
		return due, nil
	}
	if now := time.Now(); now.Before(state.nextRepair()) {
		return state.nextRepair(), fmt.Errorf("%s keeps changing it, so the next repair waits until %s",
			RivalOf(live), state.nextRepair().UTC().Format(time.RFC3339))
	}
	return due, l.repair(ctx, d, live)
}

// decodeMended returns a copy of a manifest, as the server has accepted it.
func (l *Ledger) decodeMended(d *desired) (*unstructured.Unstructured, error) {
	object, err := d.decode()
	if state := l.driftOf(d.ref); err == nil && state.mendedHash == d.hash {
		for _, m := range state.mendings {
			m.applyTo(object)
		}
	}
	return object, err
}

func (l *Ledger) agrees(d *desired, live *clusters.Object) bool {
	wanted, err := l.decodeMended(d)
	has, liveErr := live.Unstructured()
	return err == nil && liveErr == nil && covers(has.Object, wanted.Object)
}

func (l *Ledger) repair(ctx context.Context, d *desired, before *clusters.Object) error {
	after, err := l.write(ctx, d, policy.OnStateKeep)
	if err != nil || after == nil {
		return err
	}
	l.settle(d, after)
	if before == nil || fingerprint(before) != fingerprint(after) {
		l.count("repaired")
		l.editDrift(d.ref, func(state *driftState) {
			if time.Since(state.nextRepair()) > calmAfter {
				state.repairs = 0
			}
			state.repairs, state.lastRepair = state.repairs+1, time.Now()
		})
	}
	return nil
}

// RivalOf names the other field manager that wrote an object last.
func RivalOf(live *clusters.Object) string {
	var rival clusters.Writer
	if live != nil {
		for _, writer := range live.Writers {
			if writer.Manager != clusters.FieldManager && writer.Subresource != "status" && writer.Time >= rival.Time {
				rival = writer
			}
		}
	}
	if rival.Manager == "" {
		return "something"
	}
	return fmt.Sprintf("the field manager %q", rival.Manager)
}

// isAutoscaled reports whether a HorizontalPodAutoscaler sets an object's replicas.
func (a *Applier) isAutoscaled(ctx context.Context, ref clusters.Ref) (bool, error) {
	autoscalers, err := a.Client.List(ctx, clusters.Query{Cluster: ref.Cluster, Kind: autoscalerKind, Namespace: ref.Namespace})
	for _, object := range autoscalers {
		var autoscaler autoscalingv1.HorizontalPodAutoscaler
		err = cmp.Or(err, object.Decode(&autoscaler))
		if target := autoscaler.Spec.ScaleTargetRef; strings.EqualFold(target.Kind, ref.Kind.Kind) && target.Name == ref.Name {
			return true, nil
		}
	}
	return false, err
}
