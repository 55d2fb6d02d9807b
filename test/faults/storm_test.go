package faults_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/internal/sandbox"
)

// watched are the resources whose watches the controller acts on.
var watched = []string{"applications", "applicationrevisions", "resourcetrackers", "configmaps", "secrets", "jobs"}

// weather is a seeded source of faults, which it counts.
type weather struct {
	mu     sync.Mutex
	random *rand.Rand
	counts map[fault]int
}

func newWeather() *weather {
	return &weather{random: rand.New(rand.NewPCG(*seed, 0)), counts: map[fault]int{}}
}

func (w *weather) count(f fault, times int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.counts[f] += times
}

// spoiling returns a choice of faults for one in every so many of the requests about worlds.
func (w *weather) spoiling(oneIn int) func(request) fault {
	return func(r request) fault {
		faults := []fault{throttled, broken, refused, timedOut, timedOut, cutShort}
		if r.method != http.MethodGet && r.method != http.MethodPost {
			faults = append(faults, conflict)
		}
		if r.namespace == "" || w.random.IntN(oneIn) > 0 {
			return none
		}
		chosen := faults[w.random.IntN(len(faults))]
		w.count(chosen, 1)
		return chosen
	}
}

// disturb has the watches of a resource lag in fits until ctx ends. Some fits end in a drop, after
// which client-go waits ever longer, up to a minute, to list again; so there are few.
func (w *weather) disturb(ctx context.Context, p *proxy, resource string, random *rand.Rand) {
	pause := func() {
		select {
		case <-time.After(time.Duration(random.Int64N(int64(800 * time.Millisecond)))):
		case <-ctx.Done():
		}
	}
	for drops := sized(1, 2); ctx.Err() == nil; pause() {
		catchUp := p.lag(resource)
		w.count("lagging watch", 1)
		if pause(); drops > 0 && random.IntN(sized(3, 20)) == 0 {
			drops--
			w.count("dropped watch", p.drop(resource))
		}
		catchUp()
	}
}

func TestEverythingConvergesAfterAStorm(t *testing.T) {
	p, storm := start(t), newWeather()
	p.inject(storm.spoiling(8))
	ctx, endStorm := context.WithCancel(t.Context())
	var watches, moving, users sync.WaitGroup
	for i, resource := range watched {
		watches.Go(func() { storm.disturb(ctx, p.proxy, resource, rand.New(rand.NewPCG(*seed, uint64(i)))) })
	}
	count, moves := sized(8, 40), sized(6, 40)
	for i := range count {
		moving.Add(1)
		hasMoved := sync.OnceFunc(moving.Done)
		users.Go(func() {
			defer hasMoved()
			t.Run(fmt.Sprint("user ", i), func(t *testing.T) {
				u := newUser(newWorld(t), rand.New(rand.NewPCG(*seed, uint64(len(watched)+i))))
				for range moves {
					u.move()
				}
				hasMoved()
				<-ctx.Done()
				u.finish()
				_, repeated := u.effects()
				storm.count("calls sent again with their key", repeated)
			})
		})
	}
	moving.Wait()
	endStorm()
	watches.Wait()
	p.calm()
	users.Wait()
	t.Logf("%d moves by %d users, through %v", count*moves, count, storm.counts)
}

// Every scenario is under way when the API server stops. It comes last, since each client then
// takes its time to watch again.
func TestEverythingConvergesAfterTheServerRestarts(t *testing.T) {
	p := start(t)
	var trials, underWay sync.WaitGroup
	var stalled sync.Map // of func() fault, by namespace
	p.inject(func(r request) fault {
		if stall, found := stalled.Load(r.namespace); found && r.isWrite() {
			return stall.(func() fault)()
		}
		return none
	})
	restarted := make(chan struct{})
	for i, s := range scenarios {
		underWay.Add(1)
		isUnderWay := sync.OnceFunc(underWay.Done)
		trials.Go(func() {
			defer isUnderWay()
			t.Run(s.name, func(t *testing.T) {
				shop := newWorld(t).application("shop")
				if s.given != nil {
					shop.deliver(s.given...)
				}
				allowed := 1 + (i+int(*seed))%4
				stalled.Store(shop.namespace, func() fault {
					if allowed--; allowed >= 0 {
						return none
					}
					isUnderWay()
					return refused
				})
				s.play(shop)
				<-restarted
				shop.awaitState(cluster, s.want, "made:") // the count of births has missed events too
			})
		})
	}
	defer trials.Wait()
	defer close(restarted)
	underWay.Wait()
	if err := box.Stop(); err != nil {
		t.Fatal(err)
	}
	p.calm()
	again, err := sandbox.Start(t.Context(), sandbox.Options{Dir: stateDir})
	if err != nil {
		t.Fatal(err)
	}
	box = again
}
