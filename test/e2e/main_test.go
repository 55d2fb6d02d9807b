// Package e2e_test runs the controller against a sandbox, and does to it what users and accidents do.
//
// Tests that restart the controller or count its requests do not call t.Parallel, so they have it to themselves.
package e2e_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/clusters/clusterstest"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
	"github.com/lateen-dev/lateen/internal/telemetry"
)

var (
	config  *rest.Config
	cluster client.Client
	// running is the controller. Only tests that are not parallel replace it.
	running *process
)

func TestMain(m *testing.M) {
	sandboxtest.Parallel(16)
	sandboxtest.Main(m, func(box *sandbox.Sandbox) error {
		config = box.Config()
		if err := installIn(box); err != nil {
			return err
		}
		running = start(controller.Options{})
		return nil
	})
}

// process is one life of the controller.
type process struct {
	wire    *clusterstest.Wire
	metrics *prometheus.Registry
	log     *lockedBuffer
	cancel  context.CancelFunc
	ended   chan error
}

func start(options controller.Options) *process {
	account, options := asInstalled(options)
	tapped, wire := clusterstest.Tap(account)
	p := &process{wire: wire, metrics: prometheus.NewRegistry(), log: &lockedBuffer{}, ended: make(chan error, 1)}
	options.Logger, _ = telemetry.NewLogger(p.log, "json", 0) // the format is known
	options.Registry, options.AllowLoopback, options.DefinitionRevisionLimit = p.metrics, true, new(2)
	ctx, cancel := context.WithCancel(context.Background())
	p.cancel = cancel
	go func() { p.ended <- controller.Run(ctx, tapped, options) }()
	return p
}

var errCrashed = errors.New("the controller has crashed")

// crash ends the controller with no chance to write anything more.
func crash(t *testing.T) {
	t.Helper()
	running.wire.Intercept(func(string, func() (*http.Response, error)) (*http.Response, error) { return nil, errCrashed })
	running.cancel()
	select {
	case err := <-running.ended:
		if err != nil {
			t.Fatalf("the controller ended with: %v", err)
		}
	case <-time.After(time.Minute):
		t.Fatal("the controller does not stop")
	}
	running = nil
	t.Cleanup(func() {
		if running == nil {
			running = start(controller.Options{})
		}
	})
}

func restart(t *testing.T) {
	t.Helper()
	crash(t)
	running = start(controller.Options{})
}

// restartWith has the controller run with other options until the test ends.
func restartWith(t *testing.T, options controller.Options) {
	t.Helper()
	crash(t)
	running = start(options)
	t.Cleanup(func() { restart(t) })
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
