// Package rollout is `vela/rollout`: canary and blue-green releases of an Application's components, and rollback.
package rollout

import (
	"context"
	_ "embed" // for the schema

	"github.com/lateen-dev/lateen/internal/rollout"
	"github.com/lateen-dev/lateen/providers"
)

//go:embed schema.cue
var source string

var schema = providers.NewSchema(source)

// Strategy is how a release proceeds.
type Strategy = rollout.Strategy

// Scope is the components that a call is about.
type Scope struct {
	// Components is empty for all of them.
	Components []string `json:"components"`
	// Policies place and override them, as in `#Deploy`.
	Policies []string `json:"policies"`
}

// LastSucceeded stands for the revision whose run was the last to succeed.
const LastSucceeded = "lastSucceeded"

// Releaser releases the components of the Application whose workflow is running. Until it is done,
// its errors are waits and suspensions.
type Releaser interface {
	// Release with no stages applies the components plainly, which promotes an open release of them.
	Release(ctx context.Context, call providers.Call, scope Scope, strategy Strategy) error
	// RollBack ends by failing the step, with the reason RolledBack.
	RollBack(ctx context.Context, call providers.Call, components []string, revision string) error
}

type canaryArgs struct {
	Scope
	Strategy
	Promote bool `json:"promote"`
}

func (a canaryArgs) release() (Scope, Strategy, error) {
	a.StayOpen = !a.Promote
	return a.Scope, a.Strategy, a.Validate()
}

type blueGreenArgs struct {
	Scope
	Strategy
	rollout.Cutover
}

func (a blueGreenArgs) release() (_ Scope, strategy Strategy, err error) {
	strategy = a.Strategy
	strategy.BlueGreen = true
	if strategy.Stages, err = a.Cutover.Stages(); err != nil {
		return a.Scope, strategy, err
	}
	return a.Scope, strategy, strategy.Validate()
}

type rollbackArgs struct {
	Components []string `json:"components"`
	To         string   `json:"to"`
}

// New returns the provider. Its functions need a step; with a nil releaser they refuse every call.
func New(releaser Releaser) providers.Provider {
	provider := providers.Provider{Name: "rollout", Path: "vela/rollout", Schema: schema, Functions: map[string]providers.Function{
		"canary":     releasing[canaryArgs](releaser),
		"blue-green": releasing[blueGreenArgs](releaser),
		"promote": providers.Func(func(ctx context.Context, call providers.Call, scope Scope) (providers.Nothing, error) {
			return providers.Nothing{}, releaser.Release(ctx, call, scope, Strategy{})
		}),
		"rollback": providers.Func(func(ctx context.Context, call providers.Call, args rollbackArgs) (providers.Nothing, error) {
			return providers.Nothing{}, releaser.RollBack(ctx, call, args.Components, args.To)
		}),
	}}
	if releaser == nil {
		return provider.Refusing(providers.ErrNoApplication)
	}
	return provider
}

type releaseArgs interface {
	release() (Scope, Strategy, error)
}

func releasing[Args releaseArgs](releaser Releaser) providers.Function {
	function := providers.Func(func(ctx context.Context, call providers.Call, args Args) (none providers.Nothing, err error) {
		scope, strategy, err := args.release()
		if err != nil {
			return none, providers.Permanent(err)
		}
		return none, releaser.Release(ctx, call, scope, strategy)
	})
	return providers.Checked(function, func(args Args) error {
		_, _, err := args.release()
		return err
	})
}
