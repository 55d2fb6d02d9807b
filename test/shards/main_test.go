// Package shards_test runs several replicas of the controller against one sandbox.
package shards_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/install/installtest"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

var (
	config  *rest.Config
	cluster client.Client
)

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(box *sandbox.Sandbox) (err error) {
		config = box.Config()
		cluster, err = installtest.NoController(context.Background(), box)
		return err
	})
}

// link is one replica's way to the API server.
type link struct {
	// dead fails every request, and deposed only those for Leases.
	dead, deposed atomic.Bool

	mu sync.Mutex
	// written holds when each path but a Lease's or an Event's was last written to.
	written map[string]time.Time
}

var errCut = errors.New("the link is cut")

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func (l *link) config() *rest.Config {
	l.written = map[string]time.Time{}
	linked := rest.CopyConfig(config)
	linked.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			isLease := strings.Contains(request.URL.Path, "/leases")
			if l.dead.Load() || isLease && l.deposed.Load() {
				return nil, errCut
			}
			if request.Method != http.MethodGet && !isLease && !strings.Contains(request.URL.Path, "/events") {
				l.mu.Lock()
				l.written[request.URL.Path] = time.Now()
				l.mu.Unlock()
			}
			return next.RoundTrip(request)
		})
	})
	return linked
}

// lastWrite returns when a path that holds the text was last written to.
func (l *link) lastWrite(text string) (last time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for path, when := range l.written {
		if strings.Contains(path, text) && when.After(last) {
			last = when
		}
	}
	return last
}

// replica is one process of the controller.
type replica struct {
	link
	metrics *prometheus.Registry
	cancel  context.CancelFunc
	// ended waits for the replica's end, and returns its error.
	ended func() error
}

func start(t *testing.T, election controller.Election) *replica {
	ctx, cancel := context.WithCancel(context.Background())
	r, ended := &replica{metrics: prometheus.NewRegistry(), cancel: cancel}, make(chan error, 1)
	r.ended = sync.OnceValue(func() error { return <-ended })
	linked := r.config()
	go func() {
		ended <- controller.Run(ctx, linked, controller.Options{Election: &election, Registry: r.metrics, AllowLoopback: true, DefinitionRevisionLimit: new(1)})
	}()
	t.Cleanup(func() {
		cancel()
		if err := r.ended(); err != nil && !r.deposed.Load() {
			t.Errorf("a replica ended with: %v", err)
		}
	})
	return r
}

// gauge returns the values of a gauge with one label.
func (r *replica) gauge(t *testing.T, name string) map[string]int {
	families, err := r.metrics.Gather()
	must(t, err)
	values := map[string]int{}
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			if family.GetName() == name {
				values[metric.GetLabel()[0].GetValue()] = int(metric.GetGauge().GetValue())
			}
		}
	}
	return values
}

// leaders waits until each of two shards is run by one of the replicas, and returns those in order.
func leaders(t *testing.T, replicas ...*replica) (found [2]*replica) {
	t.Helper()
	sandboxtest.Eventually(t, func() error {
		for index := range found {
			for _, r := range replicas {
				if r.gauge(t, "lateen_shard_held")[fmt.Sprint("shard-", index)] == 1 {
					found[index] = r
				}
			}
			if found[index] == nil {
				return fmt.Errorf("no replica runs shard %d", index)
			}
		}
		return nil
	})
	return found
}

func must(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

// apply applies a YAML document, which may be indented with tabs.
func apply(t *testing.T, namespace, format string, args ...any) {
	t.Helper()
	must(t, sandboxtest.Apply(t.Context(), cluster, namespace, sandboxtest.Parse(t, fmt.Sprintf(format, args...))))
}

// awaitApps waits until a namespace has so many Applications, all in one phase, and returns them.
func awaitApps(t *testing.T, namespace string, count int, phase v1beta1.Phase) []v1beta1.Application {
	t.Helper()
	var list v1beta1.ApplicationList
	sandboxtest.Eventually(t, func() error {
		must(t, cluster.List(t.Context(), &list, client.InNamespace(namespace)))
		for _, app := range list.Items {
			if app.Status.Phase != phase || app.Status.ObservedGeneration != app.Generation {
				time.Sleep(time.Duration(count) * time.Millisecond) // listing many takes the controllers' time
				return fmt.Errorf("%s, labelled %v, is not %s: %+v", app.Name, app.Labels, phase, app.Status)
			}
		}
		if len(list.Items) != count {
			return fmt.Errorf("there are %d Applications, want %d", len(list.Items), count)
		}
		return nil
	})
	return list.Items
}
