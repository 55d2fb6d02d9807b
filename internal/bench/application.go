package bench

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	apioam "github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/multicluster"
	"github.com/lateen-dev/lateen/providers/oam"
	"github.com/lateen-dev/lateen/providers/rollout"
)

// application owns the workflow of a step under test. It renders, applies and judges its
// components for real, and leaves releases and what policies decide to the script.
type application struct {
	trial    *trial
	app      *render.App
	renderer *render.Renderer
}

func (a application) render(ctx context.Context, target oam.Target) (*render.Result, error) {
	result, err := a.renderer.Component(ctx, a.app, render.Request{Component: target.Component, Cluster: target.Cluster, Namespace: target.Namespace, Patch: target.Patch})
	return result, providers.Permanent(err)
}

func outputsOf(objects []render.Object) oam.Outputs {
	outputs := oam.Outputs{Outputs: map[string]map[string]any{}}
	for _, object := range objects {
		if object.IsWorkload() {
			outputs.Output = object.Object
		} else {
			outputs.Outputs[object.Output] = object.Object
		}
	}
	return outputs
}

func (a application) RenderComponent(ctx context.Context, target oam.Target) (oam.Outputs, error) {
	result, err := a.render(ctx, target)
	if err != nil {
		return oam.Outputs{}, err
	}
	return outputsOf(result.Objects), nil
}

func (a application) ApplyComponent(ctx context.Context, _ providers.Step, target oam.Target) (_ oam.Outputs, waitingFor string, _ error) {
	result, err := a.render(ctx, target)
	if err != nil {
		return oam.Outputs{}, "", err
	}
	live, err := a.trial.deliver(ctx, target.Cluster, result)
	if err != nil {
		return oam.Outputs{}, "", err
	}
	if status := a.renderer.Health(a.app, target.Component, live, false); !status.Healthy {
		waitingFor = fmt.Sprintf("component %q is not healthy: %s", status.Name, cmp.Or(status.Message, "no message"))
	}
	return outputsOf(live), waitingFor, nil
}

func (a application) Components(ctx context.Context, app string) ([]v1beta1.Component, error) {
	if app != "" && app != a.app.Name {
		return nil, unanswered(ctx, "loads another Application", "{returns: {value: {}}}")
	}
	return a.app.Components, nil
}

func (a application) Policies() []v1beta1.AppPolicy {
	if a.trial.Application == nil {
		return nil
	}
	return a.trial.Application.Policies
}

func (application) Deploy(ctx context.Context, _ providers.Step, _ multicluster.DeployArgs) (string, error) {
	return "", unanswered(ctx, "deploys", "{}")
}

func (application) Placements(ctx context.Context, policies []string) ([]multicluster.Placement, error) {
	if len(policies) > 0 {
		return nil, unanswered(ctx, "resolves policies", "{returns: {placements: []}}")
	}
	return []multicluster.Placement{{Cluster: apioam.LocalCluster}}, nil
}

func (application) Clusters(context.Context) ([]string, error) {
	return []string{apioam.LocalCluster}, nil
}

func (application) Release(ctx context.Context, _ providers.Call, _ rollout.Scope, _ rollout.Strategy) error {
	return unanswered(ctx, "releases", "{}")
}

func (application) RollBack(ctx context.Context, _ providers.Call, _ []string, _ string) error {
	return unanswered(ctx, "rolls back", "{}")
}

// noLogs is the logs of a cluster that has no pods.
type noLogs struct{}

func (noLogs) PodLogs(ctx context.Context, _, _, _ string, _ *corev1.PodLogOptions) ([]byte, error) {
	return nil, unanswered(ctx, "reads a log", "{returns: {outputs: {}}}")
}
