// Package controller runs Applications and WorkflowRuns. Add it to a manager of your own with
// [Setup], or let [Run] make one.
//
// Each Application or WorkflowRun has a session in memory, and a pass over a session never waits
// for a step: attempts run on goroutines of their own, and they, watches and timers ask for the
// next pass.
package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/lateen-dev/lateen/api"
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/version"
	"github.com/lateen-dev/lateen/providers"
)

// Defaults for Options.
const (
	DefaultWorkers                 = 16
	DefaultResync                  = 5 * time.Minute
	DefaultRevisionLimit           = 10
	DefaultDefinitionRevisionLimit = 20
)

// Options configures the controller. The zero value is right for most clusters.
type Options struct {
	// Logger defaults to the manager's.
	Logger logr.Logger
	// Registry receives the metrics. By default they are kept nowhere.
	Registry prometheus.Registerer
	// MetricsAddress and HealthAddress are where [Run] listens. Empty or "0" is nowhere.
	MetricsAddress, HealthAddress string
	// Traces, if set, is sent a trace of each run, and is shut down with the controller.
	Traces sdktrace.SpanExporter
	// Election, if set, has the controller work only while it holds the Lease of a shard. It stops
	// with an error if it loses that.
	Election *Election

	// Providers are offered to templates besides the built-in ones.
	Providers providers.Set
	// SystemNamespace holds the definitions that every namespace may use.
	SystemNamespace string
	// Version is what a `controller-version-require` annotation must say for its object to be
	// handled. By default it is the version of the build.
	Version string

	// Workers is how many passes of each kind of owner run at once.
	Workers int
	// Resync is the longest time between passes over an Application. Watches do the work; this is the backstop.
	Resync time.Duration
	// Limits tunes retries, back-off, loops and concurrency within a run.
	Limits engine.Limits
	// RevisionLimit and DefinitionRevisionLimit are how many revisions are kept besides the latest.
	RevisionLimit, DefinitionRevisionLimit *int
	// ComponentRevisions makes a ControllerRevision of every component, and not only of those
	// with an externalRevision.
	ComponentRevisions bool
	// Admission turns on the webhooks, and with them least privilege.
	Admission Admission
	// AllowLoopback lets steps call the host that the controller runs on.
	AllowLoopback bool
	// DenyNetworks and DenyHosts are what else steps may not call. "*.example.com" covers subdomains.
	DenyNetworks []netip.Prefix
	DenyHosts    []string
	// MaxOutboundTimeout and MaxResponseBytes bound each call of a step.
	MaxOutboundTimeout time.Duration
	MaxResponseBytes   int64
	// MaxEvaluationTime, of CPU, and MaxEvaluationMemory, in bytes, are where a template counts as
	// having run away. The controller then stops with [ErrRunaway].
	MaxEvaluationTime   time.Duration
	MaxEvaluationMemory int64
	// CrashFile, if set, is where the controller notes what it evaluates, so that a template that
	// kills the process outright is refused too. It must outlive the process, and be no other's.
	CrashFile string
	// Resolve and Dial, if set, replace the system's resolver and network for the calls of steps.
	// Dial is given only IP addresses that steps are allowed to reach.
	Resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)

	// Observer, if set, surrounds each provider call of a step.
	Observer providers.Observer
	// OnProgress, if set, sees each change of a run before it is stored, with exact times. It must not block.
	OnProgress func(owner types.NamespacedName, progress v1alpha1.Progress)
}

func (o Options) withDefaults(mgr manager.Manager) Options {
	if o.Logger.GetSink() == nil {
		o.Logger = mgr.GetLogger()
	}
	if o.Registry == nil {
		o.Registry = prometheus.NewRegistry()
	}
	o.SystemNamespace = cmp.Or(o.SystemNamespace, oam.SystemNamespace)
	o.Version = cmp.Or(o.Version, version.Get().Version)
	o.Workers = cmp.Or(o.Workers, DefaultWorkers)
	o.Resync = cmp.Or(o.Resync, DefaultResync)
	o.RevisionLimit = cmp.Or(o.RevisionLimit, new(DefaultRevisionLimit))
	o.DefinitionRevisionLimit = cmp.Or(o.DefinitionRevisionLimit, new(DefaultDefinitionRevisionLimit))
	o.Limits.Retries = cmp.Or(o.Limits.Retries, new(engine.DefaultRetries))
	return o
}

// Setup adds the controller to a manager. Use the manager's leader election or Options.Election, not both.
func Setup(mgr manager.Manager, options Options) error {
	options = options.withDefaults(mgr)
	if min(options.Workers, *options.RevisionLimit, *options.DefinitionRevisionLimit, *options.Limits.Retries, options.Limits.Concurrency, options.Limits.MaxItems) < 0 ||
		min(options.Resync, options.MaxOutboundTimeout, options.MaxEvaluationTime) < 0 || min(options.MaxResponseBytes, options.MaxEvaluationMemory) < 0 {
		return errors.New("no limit, period or number of workers may be negative")
	}
	c, err := newCore(mgr, options)
	if err != nil {
		return err
	}
	if options.Admission.Enabled {
		if err := c.addAdmission(mgr); err != nil {
			return err
		}
	}
	if err := mgr.AddReadyzCheck("lateen", c.checkReady); err != nil {
		return err
	}
	return errors.Join(mgr.Add(c.runaways), mgr.Add(manager.RunnableFunc(c.run)))
}

// Run runs the controller against a cluster until ctx ends. Without an Election, only one may run.
func Run(ctx context.Context, config *rest.Config, options Options) error {
	config = rest.CopyConfig(config)
	config.QPS = -1 // requests in flight are bounded instead
	mgr, err := manager.New(config, manager.Options{
		Scheme: api.NewScheme(), Logger: options.Logger, HealthProbeBindAddress: options.HealthAddress,
		Metrics: metricsserver.Options{BindAddress: cmp.Or(options.MetricsAddress, "0")},
	})
	if err != nil {
		return fmt.Errorf("connect to the cluster: %w", err)
	}
	if err := mgr.AddHealthzCheck("ping", healthz.Ping); err != nil {
		return err
	}
	if err := Setup(mgr, options); err != nil {
		return err
	}
	return mgr.Start(ctx)
}
