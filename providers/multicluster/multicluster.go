package multicluster

import (
	"context"
	_ "embed" // for the schema
	"fmt"

	"github.com/lateen-dev/lateen/providers"
)

//go:embed schema.cue
var source string

var schema = providers.NewSchema(source)

type multicluster struct{ deployer Deployer }

// New returns the provider. Its functions need a step; with a nil deployer they refuse every call.
func New(deployer Deployer) providers.Provider {
	m := multicluster{deployer}
	provider := providers.Provider{Name: "multicluster", Path: "vela/multicluster", Schema: schema, Functions: map[string]providers.Function{
		"deploy":                                providers.Func(m.deploy),
		"list-clusters":                         providers.Func(m.clusters),
		"get-placements-from-topology-policies": providers.Func(m.placements),
	}}
	if deployer == nil {
		return provider.Refusing(providers.ErrNoApplication)
	}
	return provider
}

func (m multicluster) deploy(ctx context.Context, call providers.Call, args DeployArgs) (none providers.Nothing, err error) {
	if args.Parallelism < 1 {
		return none, providers.Permanent(fmt.Errorf("parallelism is %d, and must be at least 1", args.Parallelism))
	}
	waitingFor, err := m.deployer.Deploy(ctx, call.Step, args)
	if err == nil && waitingFor != "" {
		call.Step.Hold(waitingFor)
	}
	return none, err
}

type clustersResult struct {
	Outputs struct {
		Clusters []string `json:"clusters"`
	} `json:"outputs"`
}

func (m multicluster) clusters(ctx context.Context, _ providers.Call, _ providers.Nothing) (result clustersResult, err error) {
	names, err := m.deployer.Clusters(ctx)
	result.Outputs.Clusters = append([]string{}, names...)
	return result, err
}

type placementArgs struct {
	Policies []string `json:"policies"`
}

type placementResult struct {
	Placements []Placement `json:"placements"`
}

func (m multicluster) placements(ctx context.Context, _ providers.Call, args placementArgs) (placementResult, error) {
	placements, err := m.deployer.Placements(ctx, args.Policies)
	return placementResult{Placements: append([]Placement{}, placements...)}, err
}
