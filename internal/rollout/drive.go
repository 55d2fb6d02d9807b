package rollout

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
)

const (
	// maxPlans bounds one call of advance. Only a write that never takes effect needs more.
	maxPlans = 50
	// maxInterferences is how often another writer may undo a release's marks before it is aborted.
	maxInterferences = 3
)

var errNoEffect = errors.New("its writes have no effect: a policy or a webhook may be undoing them")

// advance plans, stores the record and writes, until the planner has nothing more to do.
func (k *Keeper) advance(ctx context.Context, ledger *apply.Ledger, r *release) (wakeAt time.Time, err error) {
	began := time.Now()
	for range maxPlans {
		if r.record.Phase.Ended() {
			return time.Time{}, nil
		}
		p := &planner{Record: r.record.clone(), orders: k.situation.ordersFor(r.record), cargo: r.cargo, watchedSince: r.watchedSince}
		if p.world, err = r.observe(ctx, ledger); err != nil {
			return wakeAt, err
		}
		p.now = time.Now()
		p.world.probes, p.wakeAt = k.analyse(ctx, r, p.now)
		if p.plan(); r.mustAskAutoscalers(p.writes, began) {
			continue
		}
		k.noteInterference(r, p)
		ofThisRun := k.situation.Run == p.Claim.Run && !k.situation.Deleting
		if p.Phase == RolledBack && ofThisRun {
			if err := ledger.Reinstate(ctx, p.Components); err != nil {
				return wakeAt, err
			}
		}
		decided, reportAt, err := k.save(ctx, ledger, r, p.Record)
		if err != nil {
			return wakeAt, err
		}
		if !decided && len(p.writes) == 0 {
			// Routes and Services that are not the Application's are not watched.
			return earliest(earliest(p.wakeAt, reportAt), p.now.Add(backstop)), nil
		}
		// Storing a decision has just proved as much.
		if !decided {
			if current, err := r.isCurrent(ctx, ledger); err != nil || !current {
				return p.now, err
			}
		}
		if err := k.carryOut(ctx, ledger, r, p.writes, ofThisRun); err != nil {
			return wakeAt, err
		}
	}
	return wakeAt, errNoEffect
}

// mustAskAutoscalers voids a plan that resizes a workload on the strength of an old list of them.
func (r *release) mustAskAutoscalers(writes []write, since time.Time) bool {
	for _, w := range writes {
		if w.resizes && r.autoscalersAt.Before(since) {
			r.autoscalersAt = time.Time{}
			return true
		}
	}
	return false
}

func markOf(record *Record, w write) string {
	return fmt.Sprint(record.Round, w.ref.Key(), w.mark, hashOf(w.patch))
}

// noteInterference finds a mark that is about to be made again, which someone must have undone. The
// stage's evidence is then void. The mark is put back by the next plan, under the new round.
func (k *Keeper) noteInterference(r *release, p *planner) {
	if p.Phase != Staging || p.Round != r.record.Round {
		return
	}
	for _, w := range p.writes {
		if w.mark == "" || r.record.Confirmed.IsZero() && !r.marks[markOf(p.Record, w)] {
			continue
		}
		what := fmt.Sprintf("%s changed the %s of %s", apply.RivalOf(w.live), w.mark, w.ref)
		k.Event(true, "ReleaseDisturbed", what)
		p.Interferences++
		p.Since, p.writes = p.now, nil
		if p.beginRound(); p.Interferences >= maxInterferences {
			p.Record.abort(fmt.Sprintf("%s, and that makes %d times", what, p.Interferences), p.now)
		}
		return
	}
}

// carryOut stops at a write that was based on an old state, for the next plan to see the new.
func (k *Keeper) carryOut(ctx context.Context, ledger *apply.Ledger, r *release, writes []write, ofThisRun bool) error {
	for _, w := range writes {
		err := w.make(ctx, ledger, r.cargo, ofThisRun)
		switch {
		case err == nil && w.mark != "":
			r.marks[markOf(r.record, w)] = true
		case err == nil:
		case apierrors.IsConflict(err) || apierrors.IsNotFound(err):
			_, err := ledger.Client.Find(ctx, w.ref)
			return err
		case (errors.As(err, &apply.RefusedError{}) || apierrors.IsInvalid(err)) && r.record.Phase.canAbort():
			return k.abort(ctx, ledger, r, err.Error())
		default:
			return err
		}
	}
	return nil
}

func (w write) make(ctx context.Context, ledger *apply.Ledger, load *cargo, ofThisRun bool) (err error) {
	switch {
	case w.create != nil:
		_, err = ledger.Write(ctx, apply.NewManifest(w.create))
	case w.apply != nil && ofThisRun:
		_, err = ledger.Apply(ctx, v1beta1.CreatorWorkflow, []*apply.Manifest{load.manifests[*w.apply][w.ref.Key()]})
	case w.apply != nil:
		_, err = ledger.Write(ctx, load.manifests[*w.apply][w.ref.Key()])
	case w.patch != nil:
		_, err = patch(ctx, ledger, w.live, w.patch)
	default:
		err = ledger.Discard(ctx, w.live)
	}
	return err
}

// edit stores a change to a release's record, for the next pass to act on.
func (k *Keeper) edit(ctx context.Context, ledger *apply.Ledger, r *release, change func(*Record)) error {
	next := r.record.clone()
	change(next)
	decided, _, err := k.save(ctx, ledger, r, next)
	if decided {
		k.Wake()
	}
	return err
}

func (k *Keeper) abort(ctx context.Context, ledger *apply.Ledger, r *release, why string) error {
	if r.mask != nil {
		why = r.mask(why)
	}
	return k.edit(ctx, ledger, r, func(record *Record) { record.abort(why, time.Now()) })
}
