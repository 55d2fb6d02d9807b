package steptest

import (
	"context"
	"fmt"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/multicluster"
	"github.com/lateen-dev/lateen/providers/oam"
)

// Application is an oam.Application and a multicluster.Deployer. Each of its components renders
// to a Deployment, and to a Service in the output "service".
type Application struct {
	Spec v1beta1.ApplicationSpec
	// Unhealthy gives, by component, what applying it waits for. Deploy looks up "".
	Unhealthy map[string]string
	// Topologies gives the placements of each policy.
	Topologies map[string][]multicluster.Placement
	// Remote names the clusters.
	Remote []string

	// Applied and Deployed record the calls.
	Applied  []oam.Target
	Deployed []multicluster.DeployArgs
}

// ApplyComponent implements oam.Application.
func (a *Application) ApplyComponent(ctx context.Context, _ providers.Step, target oam.Target) (oam.Outputs, string, error) {
	a.Applied = append(a.Applied, target)
	if waitingFor := a.Unhealthy[target.Component.Name]; waitingFor != "" {
		return oam.Outputs{}, waitingFor, nil
	}
	live, err := a.RenderComponent(ctx, target)
	return live, "", err
}

// RenderComponent implements oam.Application.
func (a *Application) RenderComponent(_ context.Context, target oam.Target) (oam.Outputs, error) {
	object := func(apiVersion, kind string) map[string]any {
		return map[string]any{"apiVersion": apiVersion, "kind": kind, "metadata": map[string]any{"name": target.Component.Name, "namespace": Namespace}}
	}
	return oam.Outputs{Output: object("apps/v1", "Deployment"), Outputs: map[string]map[string]any{"service": object("v1", "Service")}}, nil
}

// Components implements oam.Application.
func (a *Application) Components(_ context.Context, app string) ([]v1beta1.Component, error) {
	if app != "" && app != Name {
		return nil, fmt.Errorf("there is no Application %q", app)
	}
	return a.Spec.Components, nil
}

// Policies implements oam.Application.
func (a *Application) Policies() []v1beta1.AppPolicy { return a.Spec.Policies }

// Deploy implements multicluster.Deployer.
func (a *Application) Deploy(_ context.Context, _ providers.Step, args multicluster.DeployArgs) (string, error) {
	a.Deployed = append(a.Deployed, args)
	return a.Unhealthy[""], nil
}

// Placements implements multicluster.Deployer.
func (a *Application) Placements(_ context.Context, policies []string) (placements []multicluster.Placement, err error) {
	if len(policies) == 0 {
		return []multicluster.Placement{{Cluster: "local"}}, nil
	}
	for _, policy := range policies {
		placements = append(placements, a.Topologies[policy]...)
	}
	return placements, nil
}

// Clusters implements multicluster.Deployer.
func (a *Application) Clusters(context.Context) ([]string, error) { return a.Remote, nil }
