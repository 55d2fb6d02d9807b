package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/sandbox"
)

// bench is a cluster with the controller under test.
type bench struct {
	settings
	ctx          context.Context
	cancel       context.CancelFunc
	box          *sandbox.Sandbox
	client       dynamic.Interface
	seen         *observer
	applications cache.Store
	members      []*sandbox.Sandbox
	// process is nil while no controller runs.
	process          *process
	requests, writes atomic.Int64
}

func startBench(ctx context.Context, s settings) (_ *bench, err error) {
	b := &bench{settings: s}
	b.ctx, b.cancel = context.WithCancel(ctx)
	if b.box, err = sandbox.Start(ctx, sandbox.Options{Bare: true, OnRequest: b.count}); err != nil {
		return nil, err
	}
	if err := b.prepare(); err != nil {
		return nil, errors.Join(err, b.stop())
	}
	return b, nil
}

func (b *bench) prepare() (err error) {
	if b.client, err = dynamic.NewForConfig(b.box.Config()); err != nil {
		return err
	}
	if err := b.createNamespace(oam.SystemNamespace); err != nil {
		return err
	}
	if err := b.run(b.setup); err != nil {
		return fmt.Errorf("-setup: %w", err)
	}
	if b.admission {
		if err := b.installWebhooks(); err != nil {
			return fmt.Errorf("-admission: %w", err)
		}
	}
	if b.seen, err = observe(b.ctx, b.client); err != nil {
		return err
	}
	b.applications = b.seen.follow(applications)
	if err := b.startController(); err != nil {
		return err
	}
	return b.deploy(shop("default", "warm-up", "v1"))
}

func (b *bench) shell(line string) *exec.Cmd {
	cmd := exec.CommandContext(b.ctx, "sh", "-c", line)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+b.box.Kubeconfig())
	return cmd
}

func (b *bench) run(line string) error {
	cmd := b.shell(line)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	return cmd.Run()
}

func (b *bench) startController() (err error) {
	if b.process, err = start(b.shell("exec " + b.controller)); err != nil || !b.admission {
		return err
	}
	return b.awaitWebhooks()
}

func (b *bench) stop() error {
	b.cancel()
	b.process.kill()
	var errs []error
	for _, box := range append(b.members, b.box) {
		errs = append(errs, box.Stop())
	}
	return errors.Join(errs...)
}

// count leaves out watches, leases, and the requests of this process, which the API server's own are among.
func (b *bench) count(request *http.Request) {
	if request.UserAgent() == rest.DefaultKubernetesUserAgent() || request.URL.Query().Has("watch") || strings.Contains(request.URL.Path, "/leases") {
		return
	}
	if b.requests.Add(1); request.Method != http.MethodGet {
		b.writes.Add(1)
	}
}

// scenario is timed work on a number of units. What is before and after it is not timed.
type scenario struct {
	units               int
	before, work, after func() error
	// waited is the part of the work's time that is not the controller's doing.
	waited time.Duration
}

type result struct {
	units                                     int
	seconds, cpuMs, requests, writes, peakMiB float64
}

// measure counts CPU time and requests until the controller is quiet, also after the clock has stopped.
func (b *bench) measure(s scenario) (result, error) {
	if s.before != nil {
		if err := s.before(); err != nil {
			return result{}, err
		}
	}
	b.awaitQuiet()
	cpu, requests, writes, began := b.process.cpu(), b.requests.Load(), b.writes.Load(), time.Now()
	if err := s.work(); err != nil {
		return result{}, err
	}
	took := time.Since(began) - s.waited
	b.awaitQuiet()
	measured := result{
		units: s.units, seconds: took.Seconds(), cpuMs: float64((b.process.cpu() - cpu).Milliseconds()), peakMiB: b.process.peakMiB(),
		requests: float64(b.requests.Load() - requests), writes: float64(b.writes.Load() - writes),
	}
	if s.after != nil {
		return measured, s.after()
	}
	return measured, nil
}

// awaitQuiet returns after a second with no request and under 5% of a core, or after two minutes.
func (b *bench) awaitQuiet() {
	for range 120 {
		cpu, requests := b.process.cpu(), b.requests.Load()
		time.Sleep(time.Second)
		if b.ctx.Err() != nil || b.process.cpu()-cpu < 50*time.Millisecond && b.requests.Load() == requests {
			return
		}
	}
}

// await asks often, so done should read memory and not the API server.
func (b *bench) await(what string, done func() bool) error {
	deadline := time.After(30 * time.Minute)
	for !done() {
		select {
		case <-time.After(2 * time.Millisecond):
		case <-b.process.ended:
			return fmt.Errorf("the controller has ended; its last words:\n%s", b.process.lastWords())
		case <-b.ctx.Done():
			return b.ctx.Err()
		case <-deadline:
			return fmt.Errorf("still waiting for %s", what)
		}
	}
	return nil
}
