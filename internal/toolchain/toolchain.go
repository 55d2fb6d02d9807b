// Package toolchain joins the compiler, the providers and the step types that no definition can
// replace, so that the controller and the CLI evaluate templates alike.
package toolchain

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/internal/watchdog"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/external"
	"github.com/lateen-dev/lateen/providers/kube"
	"github.com/lateen-dev/lateen/providers/multicluster"
	"github.com/lateen-dev/lateen/providers/oam"
	"github.com/lateen-dev/lateen/providers/query"
	"github.com/lateen-dev/lateen/providers/rollout"
	"github.com/lateen-dev/lateen/providers/standard"
	"github.com/lateen-dev/lateen/steps"
)

// Toolchain makes renderers and step runners. It is safe for concurrent use.
type Toolchain struct {
	Compiler *definitions.Compiler
	// Offline renders without a cluster or a network. A template that needs one fails in a way
	// that [NeedsConnection] recognises.
	Offline *render.Renderer

	watchdog   *watchdog.Watchdog
	fixedSteps map[string]*definitions.Definition
	custom     providers.Set
	// connected and disconnected are the providers of Package resources, with and without a network.
	connected, disconnected atomic.Pointer[providers.Set]
}

// New returns a Toolchain with the built-in providers and the given ones. It is for commands:
// a template that runs away ends the process, with a message.
func New(custom providers.Set) (*Toolchain, error) {
	return NewWatched(custom, watchdog.New(watchdog.Options{}))
}

// NewWatched is New with the given watchdog.
func NewWatched(custom providers.Set, watcher *watchdog.Watchdog) (*Toolchain, error) {
	t := &Toolchain{
		Compiler:   definitions.NewCompiler(append(standard.PackagesOf(custom), standard.Packages()...)),
		fixedSteps: map[string]*definitions.Definition{},
		custom:     custom,
		watchdog:   watcher,
	}
	t.Compiler.SetWatchdog(watcher)
	for _, builtin := range steps.BuiltinDeferred() {
		if IsFixedStep(builtin.Name) {
			definition, err := builtin.Load()
			if err != nil {
				return nil, err
			}
			t.fixedSteps[builtin.Name] = definition
		}
	}
	t.connected.Store(&providers.Set{})
	t.disconnected.Store(&providers.Set{})
	t.Offline = render.New(t.Compiler, nil)
	t.Offline = t.Renderer(standard.Deps{})
	return t, nil
}

// IsFixedStep reports whether a type of step beats any definition of its name.
func IsFixedStep(stepType string) bool {
	return stepType == v1alpha1.StepGroup || stepType == v1alpha1.StepSuspend || stepType == v1alpha1.StepApplyComponent
}

// NeedsConnection reports whether err comes only of there being no cluster or network.
func NeedsConnection(err error) bool {
	return errors.Is(err, providers.ErrNoCluster) || errors.Is(err, providers.ErrNoNetwork)
}

// SetPackages replaces the providers that come from Package resources, and returns those that are
// sound. The compiler is told of them separately.
func (t *Toolchain) SetPackages(resources []*cuev1alpha1.Package, network providers.Network) (providers.Set, error) {
	var connected, disconnected providers.Set
	var errs []error
	for _, resource := range resources {
		provider, err := external.New(resource, network)
		offline, offlineErr := external.New(resource, nil)
		if errs = append(errs, err); err == nil && offlineErr == nil {
			connected, disconnected = append(connected, provider), append(disconnected, offline)
		}
	}
	t.connected.Store(&connected)
	t.disconnected.Store(&disconnected)
	return connected, errors.Join(errs...)
}

// Renderer returns a renderer whose templates act through deps. Custom providers may reach
// anything, so like Packages they are refused where there is no network.
func (t *Toolchain) Renderer(deps standard.Deps) *render.Renderer {
	return t.Offline.With(func(ctx context.Context, value cue.Value, file *ast.File) (cue.Value, error) {
		if deps.Outbound != nil {
			return slices.Concat(standard.ForRender(deps), t.custom, *t.connected.Load()).Resolve(ctx, value, file)
		}
		set := standard.ForRender(deps)
		for _, provider := range t.custom {
			set = append(set, provider.Refusing(providers.ErrNoNetwork))
		}
		return append(set, *t.disconnected.Load()...).Resolve(ctx, value, file)
	})
}

// Runner returns a step runner whose templates act through deps, and come from find.
func (t *Toolchain) Runner(deps standard.Deps, options steps.Options, find func(stepType string) (*definitions.Definition, error)) *steps.Runner {
	options.Watchdog = t.watchdog
	options.Providers = slices.Concat(standard.ForSteps(deps), t.custom, *t.connected.Load())
	options.Template = func(stepType string) (_ *definitions.Template, err error) {
		definition := t.fixedSteps[stepType]
		if definition == nil {
			if definition, err = find(stepType); err != nil {
				return nil, err
			}
		}
		return t.Compiler.CompileDefinition(definition)
	}
	return steps.NewRunner(options)
}

// Checker returns a Runner that is good only for Check, which makes no call but does refuse one
// that has nothing to act through.
func (t *Toolchain) Checker(forApplication bool, options steps.Options, find func(stepType string) (*definitions.Definition, error)) *steps.Runner {
	deps := standard.Deps{Objects: struct{ kube.Objects }{}, Logs: struct{ query.Logs }{}, Outbound: struct{ providers.Network }{}}
	if forApplication {
		deps.Application, deps.Deployer = struct{ oam.Application }{}, struct{ multicluster.Deployer }{}
		deps.Releaser = struct{ rollout.Releaser }{}
	}
	return t.Runner(deps, options, find)
}
