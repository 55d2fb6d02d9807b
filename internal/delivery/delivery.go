// Package delivery is what the providers of a run act through. It renders components, applies
// them stage by stage, and judges their health.
package delivery

import (
	"context"
	"fmt"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/internal/secrets"
	"github.com/lateen-dev/lateen/internal/toolchain"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/standard"
)

// Options is what all deliveries share.
type Options struct {
	Cluster Cluster
	Tools   *toolchain.Toolchain
	Network providers.Network
	// ComponentRevisions makes a ControllerRevision of every component, and not only of those
	// with an externalRevision.
	ComponentRevisions bool
	// Impersonating says that owners act as their authors, and not as the controller.
	Impersonating bool
	// Durations is by the label `stage`.
	Durations *prometheus.HistogramVec
	// ObserveProbe counts a probe's sample.
	ObserveProbe func(kind, outcome string)
}

// Delivery is one run of one Application, during the workflow and after it. It is safe for concurrent use.
type Delivery struct {
	Options
	release  *plan.Release
	ledger   *apply.Ledger
	renderer *render.Renderer
	warn     func(string)
	// readInRendering has the Secrets that templates have read, which their errors may quote.
	readInRendering secrets.Masker

	releases Releases
	// isRollback marks the delivery of an earlier revision, and earlier holds those by what they were asked for as.
	isRollback bool
	earlier    sync.Map

	mu         sync.Mutex
	renderings map[place]*rendering
	hashes     map[string]string
	verdicts   map[place]*verdict
	waits      map[place]*wait

	naming sync.Mutex
	// revisionNames holds the ControllerRevisions that are settled, by namespace and hash.
	revisionNames map[string]string
}

// New returns the delivery of a release, which writes through ledger.
func New(options Options, release *plan.Release, ledger *apply.Ledger, warn func(string)) *Delivery {
	d := &Delivery{
		Options: options, release: release, ledger: ledger, warn: warn,
		renderings: map[place]*rendering{}, hashes: map[string]string{}, verdicts: map[place]*verdict{}, waits: map[place]*wait{},
		revisionNames: map[string]string{},
	}
	d.renderer = options.Tools.Renderer(d.Deps())
	return d
}

// Deps returns what the run's providers act through.
func (d *Delivery) Deps() standard.Deps {
	objects := Objects{cluster: d.Cluster, writer: d.ledger, readInRendering: &d.readInRendering}
	return standard.Deps{Namespace: d.release.App.Namespace, Objects: objects, Logs: objects, Application: d, Deployer: d, Releaser: d, Outbound: d.Network, Impersonating: d.Impersonating, ObserveProbe: d.ObserveProbe}
}

// Expect takes over what a preflight has rendered, so that nothing is rendered twice and one
// tracker write covers it all.
func (d *Delivery) Expect(report *preflight.Report) error {
	d.ledger.Intend(report.Foreseen)
	for _, component := range report.Components {
		// The preflight knows only the local cluster's version.
		if !component.Exact || clusters.Normal(component.Cluster) != "" || d.namesRevision(component.Component) {
			continue
		}
		request, err := d.release.Request(component.Instance)
		if err != nil {
			return err
		}
		inputs, err := d.inputsOf(request)
		if err != nil {
			return err
		}
		rendered := d.remember(component.Instance, inputs, component.Result)
		if component.Certain {
			d.ledger.Forecast(d.record(component.Instance, rendered), rendered.manifests(stages...))
		}
	}
	return nil
}

// ApplyPolicies applies what the custom policies render.
func (d *Delivery) ApplyPolicies(ctx context.Context) error {
	for _, custom := range d.release.CustomPolicies() {
		result, err := d.renderer.Policy(ctx, d.release.View, custom)
		if err != nil {
			return d.maskError(err)
		}
		if _, err := d.ledger.Apply(ctx, v1beta1.CreatorPolicy, newRendering(result).manifests(stages...)); err != nil {
			return fmt.Errorf("policy %q: %w", custom.Name, err)
		}
	}
	return nil
}

// Rest lets go of what only a running workflow needs.
func (d *Delivery) Rest() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.renderings, d.waits = map[place]*rendering{}, map[place]*wait{} // a cleared map keeps its memory
}

// Components implements oam.Application.
func (d *Delivery) Components(ctx context.Context, name string) ([]v1beta1.Component, error) {
	if name == "" || name == d.release.App.Name {
		return d.release.App.Spec.Components, nil
	}
	object, err := d.Cluster.Client.Get(ctx, clusters.Ref{Kind: v1beta1.GroupVersion.WithKind("Application"), Namespace: d.release.App.Namespace, Name: name})
	if err != nil {
		return nil, err
	}
	var other v1beta1.Application
	err = object.Decode(&other)
	return other.Spec.Components, err
}

// Policies implements oam.Application.
func (d *Delivery) Policies() []v1beta1.AppPolicy { return d.release.Policies }
