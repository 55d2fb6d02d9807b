package shards_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
	"github.com/lateen-dev/lateen/internal/shard"
)

// shortLease leaves a loaded machine four seconds to renew it.
const shortLease = 6 * time.Second

// receiver counts POSTs by path, and answers GETs with whether runs may go on.
type receiver struct {
	mu    sync.Mutex
	posts map[string]int
	// polled holds the paths of the runs that have come to their wait.
	polled map[string]bool
	open   bool
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if request.Method == http.MethodPost {
		r.posts[request.URL.Path]++
	} else {
		r.polled[request.URL.Path] = true
	}
	_, _ = fmt.Fprint(w, r.open)
}

func (r *receiver) with(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

func leaseOf(t *testing.T, name string) *coordinationv1.Lease {
	lease := &coordinationv1.Lease{}
	must(t, cluster.Get(t.Context(), types.NamespacedName{Namespace: oam.SystemNamespace, Name: name}, lease))
	return lease
}

// One leader is killed, and the other can reach everything but its Lease.
func TestLosingLeadersLosesNoRunAndRepeatsNoPost(t *testing.T) {
	t.Parallel()
	const each = 8
	outside := &receiver{posts: map[string]int{}, polled: map[string]bool{}}
	server := httptest.NewServer(outside)
	t.Cleanup(server.Close)
	election := controller.Election{Name: "failover", Shards: 2, LeaseDuration: shortLease}
	old := leaders(t, start(t, election), start(t, election))
	standbys := []*replica{start(t, election), start(t, election)}

	namespace := sandboxtest.Namespace(t, config)
	apply(t, namespace, `{apiVersion: core.oam.dev/v1beta1, kind: WorkflowStepDefinition, metadata: {name: announce}, spec: {schematic: {cue: {template: %q}}}}`, `
		import ("vela/builtin", "vela/http")
		url: "`+server.URL+`/\(context.name)/\(context.stepName)"
		post: http.#HTTPDo & {$params: {method: "POST", "url": url}} @step(1)
		poll: http.#HTTPDo & {$params: {method: "GET", "url": url}} @step(2)
		wait: builtin.#ConditionalWait & {$params: continue: poll.$returns.body == "true"} @step(3)`)
	const steps = `{steps: [{name: before, type: announce}, {name: after, type: announce}]}`
	want := map[string]int{}
	for i := range each {
		labels := fmt.Sprintf("{%s: shard-%d}", oam.LabelShard, i%2)
		apply(t, namespace, `{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: app-%d, labels: %s}, spec: {components: [], workflow: %s}}`, i, labels, steps)
		apply(t, namespace, `{apiVersion: core.oam.dev/v1alpha1, kind: WorkflowRun, metadata: {name: run-%d}, spec: {workflowSpec: %s}}`, i, steps)
		for _, path := range []string{"/app-%d/before", "/app-%d/after", "/run-%d/before", "/run-%d/after"} {
			want[fmt.Sprintf(path, i)] = 1
		}
	}
	sandboxtest.Eventually(t, func() (err error) {
		outside.with(func() {
			if len(outside.polled) != 2*each {
				err = fmt.Errorf("only these are waiting: %v", outside.polled)
			}
		})
		return err
	})

	old[0].dead.Store(true)
	old[0].cancel()
	old[1].deposed.Store(true)
	must(t, old[0].ended())
	if err := old[1].ended(); err == nil || !strings.Contains(err.Error(), "lost the Lease") {
		t.Errorf("the deposed leader ended with %v", err)
	}
	outside.with(func() { outside.open = true })
	leaders(t, standbys...)

	awaitApps(t, namespace, each, v1beta1.PhaseRunning)
	sandboxtest.Eventually(t, func() error {
		var runs v1alpha1.WorkflowRunList
		must(t, cluster.List(t.Context(), &runs, client.InNamespace(namespace)))
		for _, run := range runs.Items {
			if run.Status.Phase != v1alpha1.RunSucceeded || run.Labels[oam.LabelShard] == "" {
				return fmt.Errorf("%s, labelled %v: %+v", run.Name, run.Labels, run.Status)
			}
		}
		return nil
	})
	outside.with(func() {
		if !maps.Equal(outside.posts, want) {
			t.Errorf("POSTs: got %v, want one each", outside.posts)
		}
	})
	if last, succeeded := old[1].lastWrite(""), leaseOf(t, "failover-shard-1").Spec.AcquireTime; last.After(succeeded.Time) {
		t.Errorf("the deposed leader wrote at %s, and its successor began at %s", last, succeeded)
	}
}

// bid is a replica that runs an election and no controller.
type bid struct {
	link
	began chan time.Time
	ended chan error
	stop  context.CancelFunc
}

func startBid(t *testing.T, options shard.Options, work func(context.Context, *http.Client) error) *bid {
	ctx, stop := context.WithCancel(context.Background())
	b := &bid{began: make(chan time.Time, 1), ended: make(chan error, 1), stop: stop}
	linked := b.config()
	election, err := shard.NewElection(linked, options)
	must(t, err)
	fenced, err := rest.HTTPClientFor(linked)
	must(t, err)
	fenced.Transport = election.Fence.Guard(fenced.Transport)
	go func() {
		b.ended <- election.Run(ctx, func(ctx context.Context, _ shard.Shard) error {
			b.began <- time.Now()
			return work(ctx, fenced)
		})
	}()
	t.Cleanup(stop)
	return b
}

func idle(ctx context.Context, _ *http.Client) error {
	<-ctx.Done()
	return nil
}

func receive[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(time.Minute):
		t.Fatal("still waiting after a minute")
	}
	return value
}

// A process that thaws has not yet heard that its context has ended.
func TestTheFenceStopsWorkThatIgnoresItsContext(t *testing.T) {
	t.Parallel()
	options, refused := shard.Options{Name: "fence", LeaseDuration: shortLease}, make(chan error, 1)
	first := startBid(t, options, func(_ context.Context, fenced *http.Client) error {
		for range time.Tick(10 * time.Millisecond) {
			response, err := fenced.Post(config.Host+"/apis/none", "application/json", http.NoBody)
			if err == nil {
				err = response.Body.Close()
			}
			if errors.Is(err, shard.ErrNotLeader) {
				refused <- err
				break
			}
		}
		return nil
	})
	receive(t, first.began)
	second := startBid(t, options, idle)
	first.deposed.Store(true)
	began := receive(t, second.began)
	if last := first.lastWrite("/apis/none"); last.IsZero() || last.After(began) || len(refused) == 0 {
		t.Errorf("the last request was at %s, and the successor began at %s", last, began)
	}
}

func TestAnotherNumberOfShardsWaitsForTheOldToStop(t *testing.T) {
	t.Parallel()
	old := startBid(t, shard.Options{Name: "resize", LeaseDuration: shortLease}, idle)
	receive(t, old.began)
	resized := startBid(t, shard.Options{Name: "resize", Shards: 2, LeaseDuration: shortLease}, idle)
	sandboxtest.Eventually(t, func() error { // it has a Lease, and has had time to use it
		var lease coordinationv1.Lease
		err := cluster.Get(t.Context(), types.NamespacedName{Namespace: oam.SystemNamespace, Name: "resize-shard-1"}, &lease)
		if err == nil && lease.Spec.RenewTime.Sub(lease.Spec.AcquireTime.Time) < time.Second {
			err = errors.New("it has not been renewed")
		}
		return err
	})
	stopped := time.Now()
	old.stop()
	must(t, receive(t, old.ended))
	if began := receive(t, resized.began); began.Before(stopped) {
		t.Errorf("the new division began at %s, and the old stopped at %s", began, stopped)
	}
}
