package shard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/wait"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"

	"github.com/lateen-dev/lateen/api/oam"
)

// Defaults and limits of Options.
const (
	// DefaultName is KubeVela's own lock, so that neither controller starts while the other runs.
	DefaultName          = "kubevela"
	DefaultLeaseDuration = 15 * time.Second
	// minLeaseDuration leaves a second between the fence and a successor, who sees renewals to the second.
	minLeaseDuration = 3 * time.Second
	maxShards        = 256
)

// Options configures an election. All replicas must have the same.
type Options struct {
	// Shards is how many replicas work at once; 1 if zero. Each needs a replica of its own.
	Shards int
	// Name is that of the first shard's Lease, and begins those of the others.
	Name string
	// Namespace holds the Leases.
	Namespace string
	// LeaseDuration is how long a shard waits for a replica that has died, in whole seconds.
	LeaseDuration time.Duration
}

// Election is one replica's bid for any one shard.
type Election struct {
	Options
	// Fence is open while the replica holds a Lease.
	Fence    *Fence
	leases   coordinationclient.LeasesGetter
	identity string

	// mu is held while a Lease is written, so that only one is won.
	mu     sync.Mutex
	won    *lock
	winner chan *lock
}

// NewElection makes no request.
func NewElection(config *rest.Config, options Options) (*Election, error) {
	options.Shards, options.LeaseDuration = cmp.Or(options.Shards, 1), cmp.Or(options.LeaseDuration, DefaultLeaseDuration)
	options.Name, options.Namespace = cmp.Or(options.Name, DefaultName), cmp.Or(options.Namespace, oam.SystemNamespace)
	if options.Shards < 1 || options.Shards > maxShards {
		return nil, fmt.Errorf("expected 1 to %d shards, got %d", maxShards, options.Shards)
	}
	if options.LeaseDuration < minLeaseDuration || options.LeaseDuration%time.Second != 0 {
		return nil, fmt.Errorf("expected a lease duration of whole seconds, and %s or more, got %s", minLeaseDuration, options.LeaseDuration)
	}
	if faults := validation.IsDNS1123Subdomain(options.Name); len(faults) > 0 {
		return nil, fmt.Errorf("%q cannot name a Lease: %s", options.Name, faults[0])
	}
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	e := &Election{Options: options, Fence: newFence(), winner: make(chan *lock, 1)}
	e.identity = host + "_" + rand.String(8) + identitySuffix(options.Shards)
	config = rest.CopyConfig(config)
	config.Timeout = e.renewDeadline() / 2 // one request that hangs must not cost the Lease
	e.leases, err = coordinationclient.NewForConfig(config)
	return e, err
}

func (e *Election) renewDeadline() time.Duration { return e.LeaseDuration * 2 / 3 }
func (e *Election) retryPeriod() time.Duration   { return e.LeaseDuration * 2 / 15 }

// Run waits for a shard and does its work, until ctx ends or the Lease is lost, which is an error.
// The Lease is released once no request can land any more.
func (e *Election) Run(ctx context.Context, work func(context.Context, Shard) error) error {
	log := logr.FromContextOrDiscard(ctx)
	log.Info("Waiting for a Lease", "lease", e.Namespace+"/"+e.Name, "shards", e.Shards, "identity", e.identity)
	var electors sync.WaitGroup
	defer electors.Wait()
	renewing, release := context.WithCancel(context.WithoutCancel(ctx))
	defer release()
	defer e.Fence.drain()

	withdraw := make([]context.CancelFunc, e.Shards)
	for index := range withdraw {
		elector, err := e.newElector(Shard{index, e.Shards})
		if err != nil {
			return err
		}
		bidding, cancel := context.WithCancel(renewing)
		withdraw[index] = cancel
		electors.Go(func() { elector.Run(bidding) })
	}
	var won *lock
	select {
	case won = <-e.winner:
	case <-ctx.Done():
		return nil
	}
	for index, cancel := range withdraw {
		if index != won.shard.Index {
			cancel()
		}
	}

	term, end := context.WithCancel(context.WithValue(ctx, fenceKey{}, e.Fence))
	defer end()
	defer context.AfterFunc(e.Fence.closed, end)()
	var err error
	if e.awaitRivals(term) {
		err = work(term, won.shard)
	}
	if ctx.Err() == nil && e.Fence.Check() != nil {
		return fmt.Errorf("lost the Lease %s", won.Describe())
	}
	return err
}

func (e *Election) newElector(shard Shard) (*leaderelection.LeaderElector, error) {
	name := e.Name
	if !shard.IsFirst() {
		name += "-" + shard.String()
	}
	return leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
		Lock: &lock{election: e, shard: shard, LeaseLock: resourcelock.LeaseLock{
			LeaseMeta: metav1.ObjectMeta{Namespace: e.Namespace, Name: name}, Client: e.leases,
			LockConfig: resourcelock.ResourceLockConfig{Identity: e.identity},
		}},
		LeaseDuration: e.LeaseDuration, RenewDeadline: e.renewDeadline(), RetryPeriod: e.retryPeriod(), ReleaseOnCancel: true,
		// The lock knows sooner than these do.
		Callbacks: leaderelection.LeaderCallbacks{OnStartedLeading: func(context.Context) {}, OnStoppedLeading: func() {}},
	})
}

// awaitRivals waits until no replica works that divides the cluster otherwise, as during a change
// of the number of shards. Each side takes its Lease before it looks, so one sees the other.
func (e *Election) awaitRivals(ctx context.Context) (alone bool) {
	log := logr.FromContextOrDiscard(ctx)
	return wait.PollUntilContextCancel(ctx, e.retryPeriod(), true, func(ctx context.Context) (bool, error) {
		list, err := e.leases.Leases(e.Namespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			if !errors.Is(err, context.Canceled) {
				log.Error(err, "Cannot list the Leases")
			}
			return false, nil
		}
		for _, lease := range list.Items {
			if holder := Holder(&lease, e.Name); holder != "" && !strings.HasSuffix(holder, identitySuffix(e.Shards)) {
				log.Info("Waiting for a controller with other shards to stop", "lease", lease.Name, "holder", holder)
				return false, nil
			}
		}
		return true, nil
	}) == nil
}
