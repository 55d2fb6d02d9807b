// Package rollouts_test runs releases against a sandbox's real Deployment, StatefulSet and
// EndpointSlice controllers. Every write of the controller passes through its test's world, which
// then checks the invariants in invariants_test.go.
package rollouts_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/clusters/clusterstest"
	"github.com/lateen-dev/lateen/internal/install/installtest"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/router"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

var (
	box     *sandbox.Sandbox
	cluster client.Client
	// steady is the controller of the tests that do not stop theirs.
	steady *process
	// worlds holds a *world by namespace.
	worlds sync.Map
)

func TestMain(m *testing.M) {
	sandboxtest.Parallel(8)
	sandboxtest.Main(m, func(started *sandbox.Sandbox) (err error) {
		box = started
		ctx := context.Background()
		if cluster, err = installtest.NoController(ctx, box); err != nil {
			return err
		}
		if err := errors.Join(gatewayv1.Install(cluster.Scheme()), router.InstallCRDs(ctx, box.Config())); err != nil {
			return err
		}
		steady = start("steady", nil)
		return nil
	})
}

// process is one life of a controller, which handles the Applications that require its version.
type process struct {
	wire    *clusterstest.Wire
	metrics *prometheus.Registry
	// after, if set, is called once a write that changes something has landed, and before its reply.
	after  func(*process, *world)
	dead   atomic.Bool
	killed chan struct{}
	cancel context.CancelFunc
	ended  chan error
}

var errKilled = errors.New("the controller was killed")

func start(version string, after func(*process, *world)) *process {
	p := &process{metrics: prometheus.NewRegistry(), after: after, killed: make(chan struct{}), ended: make(chan error, 1)}
	var config *rest.Config
	config, p.wire = clusterstest.Tap(box.Config())
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return tap{p, next} })
	ctx, cancel := context.WithCancel(context.Background())
	p.cancel = cancel
	go func() {
		p.ended <- controller.Run(ctx, config, controller.Options{
			Logger: logr.Discard(), Registry: p.metrics, Version: version, Resolve: box.Network().Resolve, Dial: box.Network().Dial,
		})
	}()
	return p
}

// kill ends a controller with no chance to write anything more.
func (p *process) kill() {
	if !p.dead.Swap(true) {
		close(p.killed)
		p.cancel()
		if err := <-p.ended; err != nil {
			log.Printf("a killed controller ended with: %v", err)
		}
	}
}

// namespaceIn finds a test's namespace in a path, or in the name of a tracker.
var namespaceIn = regexp.MustCompile(`test-[a-z0-9]{5}\b`)

type tap struct {
	*process
	next http.RoundTripper
}

func (t tap) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodGet {
		return t.next.RoundTrip(request)
	}
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.Body = io.NopCloser(bytes.NewReader(body))
	found, known := worlds.Load(namespaceIn.FindString(request.URL.Path + " " + string(body)))
	if !known {
		if t.dead.Load() {
			return nil, errKilled
		}
		return t.next.RoundTrip(request)
	}
	w := found.(*world)
	w.writing.Lock()
	defer w.writing.Unlock()
	if t.dead.Load() {
		return nil, errKilled
	}
	response, err := t.next.RoundTrip(request)
	if err == nil && w.wrote(request, body, response.StatusCode) && t.after != nil {
		if t.after(t.process, w); t.dead.Load() {
			return nil, errors.Join(errKilled, response.Body.Close())
		}
	}
	return response, err
}
