// Package faults_test breaks the controller as production would: it crashes it, and puts a faulty
// API server behind it. The tests have quick forms, and long ones under -soak.
//
// Each test starts a controller of its own, so none is parallel.
package faults_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/install/installtest"
	"github.com/lateen-dev/lateen/internal/sandbox"
)

var (
	soak     = flag.Duration("soak", 0, "run the long forms, and churn for this long")
	seed     = flag.Uint64("seed", 1, "chooses the faults, the users' moves and the quick form's crash points")
	patience = flag.Duration("patience", 2*time.Minute, "how long a wait may take")
)

// sized returns a test's size in its present form.
func sized(quick, long int) int {
	if *soak > 0 {
		return long
	}
	return quick
}

var (
	// box is a lasting sandbox, in stateDir.
	box      *sandbox.Sandbox
	stateDir string
	cluster  client.Client
	// cached is what waits read, since hundreds of them polling would be most of the server's load.
	cached cache.Cache
)

func TestMain(m *testing.M) {
	ctrllog.SetLogger(logr.Discard())
	run := runTests
	if os.Getenv(childVariable) != "" {
		run = runChild
	}
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) (err error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if stateDir, err = os.MkdirTemp("", "lateen-faults-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stateDir)) }()
	if box, err = sandbox.Start(ctx, sandbox.Options{Dir: stateDir}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, box.Stop()) }()
	if cluster, err = installtest.NoController(ctx, box); err != nil {
		return err
	}
	if cached, err = cache.New(box.Config(), cache.Options{Scheme: cluster.Scheme(), DefaultTransform: cache.TransformStripManagedFields()}); err != nil {
		return err
	}
	if err := countBirths(ctx); err != nil {
		return err
	}
	go func() { _ = cached.Start(ctx) }() // it fails only if started twice
	cached.WaitForCacheSync(ctx)
	m.Run()
	return nil
}

// process is one life of the controller, with its way to the API server.
type process struct {
	*proxy
	// crash ends it with no chance to write anything more.
	crash func()
}

func start(t *testing.T) *process {
	p := &process{proxy: newProxy(t)}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := controller.Run(ctx, p.address.config(), controller.Options{AllowLoopback: true}); err != nil && ctx.Err() == nil {
			t.Errorf("the controller ended with: %v", err)
		}
	}()
	p.crash = func() {
		p.inject(func(request) fault { return refused })
		cancel()
		<-ended
		p.close()
	}
	t.Cleanup(p.crash)
	return p
}

// eventually fails the test with check's last error if that takes too long to go. It polls less
// and less often.
func eventually(t *testing.T, check func() error) {
	t.Helper()
	began := time.Now()
	for err := check(); err != nil; err = check() {
		waited := time.Since(began)
		if waited > *patience {
			t.Fatalf("still failing after %s: %v", *patience, err)
		}
		time.Sleep(min(5*time.Millisecond+waited/10, 300*time.Millisecond))
	}
}
