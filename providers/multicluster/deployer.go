// Package multicluster is `vela/multicluster`: it deploys components where policies place them.
package multicluster

import (
	"context"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/providers"
)

// DeployArgs is the arguments of `#Deploy`.
type DeployArgs struct {
	// Policies names the policies that place and override the components.
	Policies []string `json:"policies"`
	// Parallelism is how many components are applied at once; at least 1.
	Parallelism              int  `json:"parallelism"`
	IgnoreTerraformComponent bool `json:"ignoreTerraformComponent"`
	// InlinePolicies apply after the named ones.
	InlinePolicies []v1beta1.AppPolicy `json:"inlinePolicies"`
}

// Placement is somewhere that components go.
type Placement struct {
	Cluster   string `json:"cluster"`
	Namespace string `json:"namespace"`
}

// Deployer delivers the components of the Application whose workflow is running.
type Deployer interface {
	// Deploy applies whatever is ready to be applied. waitingFor is empty once all is healthy,
	// and otherwise the step's message; the step must then be watching what it names.
	Deploy(ctx context.Context, step providers.Step, args DeployArgs) (waitingFor string, err error)
	// Placements resolves the named topology policies.
	Placements(ctx context.Context, policies []string) ([]Placement, error)
	// Clusters names the known clusters.
	Clusters(ctx context.Context) ([]string, error)
}
