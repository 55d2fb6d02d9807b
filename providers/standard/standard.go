// Package standard assembles the built-in `vela/*` providers.
package standard

import (
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/base64"
	"github.com/lateen-dev/lateen/providers/builtin"
	"github.com/lateen-dev/lateen/providers/cue"
	"github.com/lateen-dev/lateen/providers/email"
	"github.com/lateen-dev/lateen/providers/http"
	"github.com/lateen-dev/lateen/providers/kube"
	"github.com/lateen-dev/lateen/providers/metrics"
	"github.com/lateen-dev/lateen/providers/multicluster"
	"github.com/lateen-dev/lateen/providers/oam"
	"github.com/lateen-dev/lateen/providers/op"
	"github.com/lateen-dev/lateen/providers/probe"
	"github.com/lateen-dev/lateen/providers/query"
	"github.com/lateen-dev/lateen/providers/rollout"
	"github.com/lateen-dev/lateen/providers/time"
	"github.com/lateen-dev/lateen/providers/util"
)

// Deps is what the providers act through, for one run or one rendering.
type Deps struct {
	// Namespace is the owner's real one, whatever `context.namespace` says. Secrets for HTTP calls
	// are read there.
	Namespace string
	// Impersonating says that Objects acts as a user, not as the controller. Only then may a TLS
	// Secret come from another namespace.
	Impersonating bool
	// Objects is nil where there is no cluster.
	Objects kube.Objects
	// Logs is nil where the logs of pods cannot be read.
	Logs query.Logs
	// Application, Deployer and Releaser are nil for a WorkflowRun.
	Application oam.Application
	Deployer    multicluster.Deployer
	Releaser    rollout.Releaser
	// Outbound is nil where no call may leave the process.
	Outbound providers.Network
	// ObserveProbe, if set, is told the kind of probe and the outcome of each sample.
	ObserveProbe func(kind, outcome string)
}

func (d Deps) http() providers.Provider {
	return http.New(http.Options{Network: d.Outbound, Objects: d.Objects, Namespace: d.Namespace, Impersonating: d.Impersonating})
}

// ForSteps returns the providers of workflow steps. Append your own.
func ForSteps(deps Deps) providers.Set {
	objects, queries := kube.New(deps.Objects), query.New(deps.Objects, deps.Logs)
	set := providers.Set{
		builtin.New(), objects, deps.http(), util.New(), time.New(), email.New(deps.Outbound), metrics.New(deps.Outbound),
		oam.New(deps.Application), multicluster.New(deps.Deployer), rollout.New(deps.Releaser),
		probe.New(probe.Options{Objects: deps.Objects, Network: deps.Outbound, Namespace: deps.Namespace, Observe: deps.ObserveProbe}),
	}
	return append(set, op.New(set), queries, op.NewQL(providers.Set{objects, queries}), base64.New(), cue.New())
}

// ForRender returns the providers of components, traits and policies. Append your own.
func ForRender(deps Deps) providers.Set {
	return providers.Set{base64.New(), cue.New(), deps.http(), kube.NewForRender(deps.Objects)}
}

// Packages returns the CUE side of all built-in providers, for a [definitions.Compiler].
func Packages() []definitions.Package { return PackagesOf(ForSteps(Deps{})) }

// PackagesOf returns the CUE side of the given providers.
func PackagesOf(set providers.Set) []definitions.Package {
	var packages []definitions.Package
	for _, provider := range set {
		if provider.Schema != nil {
			packages = append(packages, definitions.Package{Path: provider.Path, Files: provider.Schema.Files()})
		}
	}
	return packages
}
