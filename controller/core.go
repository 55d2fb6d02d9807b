package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/delivery"
	"github.com/lateen-dev/lateen/internal/identity"
	"github.com/lateen-dev/lateen/internal/library"
	"github.com/lateen-dev/lateen/internal/live"
	"github.com/lateen-dev/lateen/internal/outbound"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/internal/revision"
	"github.com/lateen-dev/lateen/internal/rollout"
	"github.com/lateen-dev/lateen/internal/shard"
	"github.com/lateen-dev/lateen/internal/telemetry"
	"github.com/lateen-dev/lateen/internal/toolchain"
)

var (
	applicationKind = v1beta1.GroupVersion.WithKind("Application")
	workflowRunKind = v1alpha1.GroupVersion.WithKind("WorkflowRun")
	workflowKind    = v1alpha1.GroupVersion.WithKind("Workflow")
	policyKind      = v1alpha1.GroupVersion.WithKind("Policy")
)

// core is what all sessions share.
type core struct {
	Options
	client     *clusters.Client
	mapper     meta.RESTMapper
	metrics    *telemetry.Metrics
	events     events.EventRecorder
	deliveries delivery.Options
	runaways   *runaways
	// releaseMetrics is for the Keepers of all Applications.
	releaseMetrics *rollout.Metrics
	// authority is nil without admission. It can be used once hasKey is closed.
	authority *identity.Authority
	hasKey    <-chan struct{}

	// election and tracer are nil unless they are asked for.
	election *shard.Election
	tracer   *telemetry.Tracer

	applications *loop[*application]
	workflowRuns *loop[*workflowRun]

	// These are set by start.
	shard          shard.Shard
	sources        *live.Sources
	revisions      *revision.Store
	clusterVersion render.ClusterVersion
	ready          atomic.Bool
	// packagesChanged asks the next pass to take in the library's Packages.
	packagesChanged atomic.Bool
	packagesMu      sync.Mutex
}

func newCore(mgr manager.Manager, options Options) (*core, error) {
	c := &core{Options: options, mapper: mgr.GetRESTMapper(), events: mgr.GetEventRecorder("lateen")}
	var err error
	if c.runaways, err = newRunaways(mgr, options); err != nil {
		return nil, err
	}
	httpClient, network := *mgr.GetHTTPClient(), outbound.Options{
		AllowLoopback: options.AllowLoopback, DenyNetworks: options.DenyNetworks, DenyHosts: options.DenyHosts,
		MaxTimeout: options.MaxOutboundTimeout, MaxResponseBytes: options.MaxResponseBytes, Resolve: options.Resolve, Dial: options.Dial,
	}
	if options.Election != nil {
		election := *options.Election
		election.Namespace = cmp.Or(election.Namespace, options.SystemNamespace)
		if c.election, err = shard.NewElection(mgr.GetConfig(), election); err != nil {
			return nil, fmt.Errorf("leader election: %w", err)
		}
		httpClient.Transport, network.Permit = c.election.Fence.Guard(cmp.Or(httpClient.Transport, http.DefaultTransport)), c.election.Fence.Check
	}
	var errs [4]error
	if options.Traces != nil {
		c.tracer, errs[3] = telemetry.NewTracer(options.Traces, options.Version)
	}
	c.client, errs[0] = clusters.NewClient(mgr.GetConfig(), &httpClient, mgr.GetRESTMapper())
	c.metrics, errs[1] = telemetry.NewMetrics(options.Registry)
	c.deliveries.Tools, errs[2] = toolchain.NewWatched(options.Providers, c.runaways.watchdog)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	c.deliveries.Network = outbound.New(network)
	c.deliveries.ObserveProbe = func(kind, outcome string) { c.metrics.ProbeSamples.WithLabelValues(kind, outcome).Inc() }
	c.deliveries.ComponentRevisions, c.deliveries.Durations = options.ComponentRevisions, c.metrics.ApplyComponent
	c.applications = newLoop(c, "application", c.metrics.ApplicationPass, c.newApplication)
	c.workflowRuns = newLoop(c, "workflowrun", c.metrics.WorkflowRunPass, c.newWorkflowRun)
	return c, errors.Join(c.registerCensus(), c.registerReleases())
}

// checkReady passes a replica that stands by, or a rolling update would wait for it to lead.
func (c *core) checkReady(*http.Request) error {
	if c.election == nil && !c.ready.Load() {
		return errors.New("still reading the cluster")
	}
	return nil
}

func (c *core) run(ctx context.Context) error {
	defer c.applications.shutDown()
	defer c.workflowRuns.shutDown()
	defer func() {
		if err := c.tracer.Close(); err != nil {
			c.Logger.Error(err, "Some spans were not sent")
		}
	}()
	if c.election == nil {
		return c.work(ctx, shard.Shard{})
	}
	return c.election.Run(logr.NewContext(ctx, c.Logger), c.work)
}

// work runs a shard until ctx ends.
func (c *core) work(ctx context.Context, own shard.Shard) error {
	return c.runaways.around(ctx, func() error { return c.workOn(ctx, own) })
}

func (c *core) workOn(ctx context.Context, own shard.Shard) error {
	c.shard = own
	if err := c.start(ctx); ctx.Err() != nil {
		return nil
	} else if err != nil {
		return err
	}
	c.Logger.Info("Started", "shard", own.String())
	var all sync.WaitGroup
	defer all.Wait()
	all.Go(func() { c.applications.run(ctx) })
	all.Go(func() { c.workflowRuns.run(ctx) })
	if !own.IsFirst() {
		return nil
	}
	return c.sources.Library.Maintain(ctx)
}

// start returns once the mirrors have caught up. Until then, changes only fill the queues.
func (c *core) start(ctx context.Context) error {
	for _, kind := range []schema.GroupVersionKind{applicationKind, workflowRunKind, workflowKind, policyKind} {
		if _, err := c.client.Namespaced(kind); err != nil {
			return fmt.Errorf("find the kind %s, which `lateen install` adds: %w", kind.Kind, err)
		}
	}
	if err := c.awaitKey(ctx); err != nil {
		return err
	}
	var elsewhere map[types.NamespacedName]bool
	if !c.shard.IsWhole() {
		var err error
		c.applications.handover = &handover{core: c}
		if elsewhere, err = c.applications.handover.survey(ctx); err != nil {
			return err
		}
	}
	members := c.client.Join(ctx, c.SystemNamespace, c.onClustersChange)
	applier := apply.New(ctx, apply.Options{Client: c.client, Shard: c.shard, Objects: c.metrics.Objects, OnChange: c.onObjectChange})
	c.deliveries.Cluster = delivery.Cluster{Applier: applier, Members: members}
	c.revisions = revision.NewStore(ctx, c.client, c.shard, c.metrics.Revisions, c.onRevisionChange)
	c.sources = &live.Sources{
		Client: c.client, Mapper: c.mapper, Network: c.deliveries.Network,
		Workflows: c.mirror(ctx, workflowKind, nil, c.onReferenceChange), Policies: c.mirror(ctx, policyKind, nil, c.onReferenceChange),
	}
	c.applications.mirror = c.mirror(ctx, applicationKind, c.shard.Selector(), c.onApplicationChange)
	c.workflowRuns.mirror = c.mirror(ctx, workflowRunKind, c.shard.Selector(), c.workflowRuns.onChange)

	info, err := c.client.Version(ctx)
	if err != nil {
		return fmt.Errorf("read the cluster's version: %w", err)
	}
	c.clusterVersion = render.VersionOf(&info)
	c.sources.Library, err = library.New(ctx, library.Options{
		Client: c.client, Compiler: c.deliveries.Tools.Compiler, SystemNamespace: c.SystemNamespace, Version: c.Version, Log: c.Logger,
		SystemPackagesOnly: c.authority != nil,
		RevisionLimit:      *c.DefinitionRevisionLimit, OnChange: c.onLibraryChange, Observe: applier.Observe, Pins: c.pins,
	})
	if err != nil {
		return err
	}
	for _, synced := range []<-chan struct{}{
		members.Tried(), applier.Synced(), c.revisions.Synced(), c.sources.Workflows.Synced(), c.sources.Policies.Synced(),
		c.applications.mirror.Synced(), c.workflowRuns.mirror.Synced(),
	} {
		select {
		case <-synced:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if c.ready.Store(true); c.applications.handover != nil {
		c.applications.handover.begin(ctx, elsewhere)
	}
	return nil
}

// mirror follows one of our own kinds, of which an Application may also manage objects.
func (c *core) mirror(ctx context.Context, kind schema.GroupVersionKind, selector labels.Selector, onChange func(old, current *clusters.Object)) *clusters.Mirror {
	return c.client.Mirror(ctx, clusters.MirrorOptions{Kind: kind, Labels: selector, OnChange: func(old, current *clusters.Object) {
		onChange(old, current)
		c.deliveries.Cluster.Observe(old, current)
	}})
}

func nameOf(old, current *clusters.Object) types.NamespacedName {
	object := cmp.Or(current, old)
	return types.NamespacedName{Namespace: object.Namespace, Name: object.Name}
}
