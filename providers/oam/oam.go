package oam

import (
	"context"
	_ "embed" // for the schema
	"maps"
	"slices"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/providers"
)

//go:embed schema.cue
var source string

var schema = providers.NewSchema(source)

type oam struct{ app Application }

// New returns the provider. Its functions need a step; with a nil app they refuse every call.
func New(app Application) providers.Provider {
	o := oam{app}
	provider := providers.Provider{Name: "oam", Path: "vela/oam", Schema: schema, Functions: map[string]providers.Function{
		"component-apply":     providers.Func(o.apply),
		"component-render":    providers.Func(o.render),
		"load":                providers.Func(o.load),
		"load-comps-in-order": providers.Func(o.loadInOrder),
		"load-policies":       providers.Func(o.policies),
	}}
	if app == nil {
		return provider.Refusing(providers.ErrNoApplication)
	}
	return provider
}

type componentArgs struct {
	Value       v1beta1.Component `json:"value"`
	Patch       cue.Value         `json:"patch"`
	Cluster     string            `json:"cluster"`
	Namespace   string            `json:"namespace"`
	WaitHealthy *bool             `json:"waitHealthy"`
}

func (a componentArgs) target() Target {
	return Target{Component: a.Value, Cluster: a.Cluster, Namespace: a.Namespace, Patch: a.Patch}
}

func (o Outputs) conceal(call providers.Call) {
	call.ConcealSecrets(append(slices.Collect(maps.Values(o.Outputs)), o.Output)...)
}

func (o oam) apply(ctx context.Context, call providers.Call, args componentArgs) (Outputs, error) {
	live, waitingFor, err := o.app.ApplyComponent(ctx, call.Step, args.target())
	live.conceal(call)
	if err == nil && waitingFor != "" && (args.WaitHealthy == nil || *args.WaitHealthy) {
		call.Step.Hold(waitingFor)
	}
	return live, err
}

func (o oam) render(ctx context.Context, call providers.Call, args componentArgs) (Outputs, error) {
	rendered, err := o.app.RenderComponent(ctx, args.target())
	rendered.conceal(call)
	return rendered, err
}

type loadArgs struct {
	App string `json:"app"`
}

type loaded[T any] struct {
	Value T `json:"value"`
}

func (o oam) loadInOrder(ctx context.Context, _ providers.Call, args loadArgs) (loaded[[]v1beta1.Component], error) {
	components, err := o.app.Components(ctx, args.App)
	plain := make([]v1beta1.Component, len(components))
	for i, component := range components {
		component.Inputs, component.Outputs = nil, nil
		plain[i] = component
	}
	return loaded[[]v1beta1.Component]{plain}, err
}

func (o oam) load(ctx context.Context, call providers.Call, args loadArgs) (loaded[map[string]v1beta1.Component], error) {
	inOrder, err := o.loadInOrder(ctx, call, args)
	byName := map[string]v1beta1.Component{}
	for _, component := range inOrder.Value {
		byName[component.Name] = component
	}
	return loaded[map[string]v1beta1.Component]{byName}, err
}

func (o oam) policies(context.Context, providers.Call, providers.Nothing) (loaded[map[string]v1beta1.AppPolicy], error) {
	byName := map[string]v1beta1.AppPolicy{}
	for _, policy := range o.app.Policies() {
		byName[policy.Name] = policy
	}
	return loaded[map[string]v1beta1.AppPolicy]{byName}, nil
}
