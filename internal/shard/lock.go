package shard

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// identityMark is in the identity of each of our replicas, before its number of shards.
const identityMark = "_lateen-of-"

func identitySuffix(shards int) string { return identityMark + strconv.Itoa(shards) }

// IsLateen reports whether the holder of a Lease is a replica of this controller.
func IsLateen(holder string) bool { return strings.Contains(holder, identityMark) }

// Holder returns who holds a Lease of the named election, in our form or KubeVela's, or "".
// Clocks differ, so a holder counts for twice the Lease's duration.
func Holder(lease *coordinationv1.Lease, election string) string {
	spec := lease.Spec
	related := lease.Name == election || lease.Name == election+"-master" || strings.HasPrefix(lease.Name, election+"-"+namePrefix)
	if !related || spec.HolderIdentity == nil || spec.RenewTime == nil || spec.LeaseDurationSeconds == nil ||
		time.Since(spec.RenewTime.Time) > 2*time.Duration(*spec.LeaseDurationSeconds)*time.Second {
		return ""
	}
	return *spec.HolderIdentity
}

var errBusy = errors.New("this replica has another shard")

// lock is a shard's Lease. It opens the fence for as long as each write proves.
type lock struct {
	resourcelock.LeaseLock
	election *Election
	shard    Shard
}

func (l *lock) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	record, text, err := l.LeaseLock.Get(ctx)
	l.election.mu.Lock()
	defer l.election.mu.Unlock()
	// Someone has deleted or rewritten it, and a successor need not wait.
	if l.election.won == l && (apierrors.IsNotFound(err) || err == nil && record.HolderIdentity != l.Identity()) {
		l.election.Fence.close()
	}
	return record, text, err
}

func (l *lock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.write(ctx, record, l.LeaseLock.Create)
}

func (l *lock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.write(ctx, record, l.LeaseLock.Update)
}

func (l *lock) write(ctx context.Context, record resourcelock.LeaderElectionRecord, send func(context.Context, resourcelock.LeaderElectionRecord) error) error {
	e := l.election
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.won != nil && e.won != l {
		return errBusy
	}
	if err := send(ctx, record); err != nil || record.HolderIdentity != e.identity {
		return err
	}
	// A successor counts from when it first sees this write, which is later than the time in it.
	e.Fence.extend(record.RenewTime.Add(e.renewDeadline()))
	if e.won == nil {
		e.won = l
		e.winner <- l
	}
	return nil
}
