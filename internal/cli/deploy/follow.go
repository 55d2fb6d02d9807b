package deploy

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/internal/operate"
)

// Follower follows Applications and WorkflowRuns to their end.
type Follower struct {
	Client client.WithWatch
	// Changed is shown each state of an owner, by its index.
	Changed func(i int, owner client.Object, state State)
	// Refresh, if set, adds what is known but not yet stored to an owner that was followed in vain.
	Refresh func(owner client.Object)
	// AtGate, if set, decides about a step that waits for a resume. It may end the following.
	AtGate func(ctx context.Context, owner client.Object, gate operate.Gate) (stop bool, err error)
}

// Follow returns once each owner has ended, with an error for each that did not succeed. It
// leaves their last states in owners.
func (f Follower) Follow(ctx context.Context, owners []client.Object) error {
	errs := make([]error, len(owners))
	var all sync.WaitGroup
	for i := range owners {
		all.Go(func() {
			err := Watch(ctx, f.Client, owners[i], func(owner client.Object, settled bool) (bool, error) {
				owners[i] = owner
				return f.observe(ctx, i, owner, settled)
			})
			if err != nil && ctx.Err() != nil {
				if f.Refresh != nil {
					f.Refresh(owners[i])
				}
				err = fmt.Errorf("%w; %s", err, holdUp(owners[i]))
			}
			if err != nil {
				errs[i] = fmt.Errorf("%s: %w", Title(owners[i]), err)
			}
		})
	}
	all.Wait()
	return errors.Join(errs...)
}

// observe believes a refusal or a gate only once it has settled: the controller may not yet
// have seen a definition that was applied a moment ago, or stored the end of a timed suspension.
func (f Follower) observe(ctx context.Context, i int, owner client.Object, settled bool) (done bool, err error) {
	state := StateOf(owner)
	if !settled {
		f.Changed(i, owner, state)
	}
	switch {
	case state.Outcome == Succeeded:
		return true, nil
	case state.Outcome == Failed, state.Outcome == Refused && settled:
		return true, errors.New(state.Problem)
	case state.Outcome != Underway || !settled || f.AtGate == nil:
		return false, nil
	}
	gates, err := operate.Gates(ctx, f.Client, owner)
	for i := 0; i < len(gates) && !done && err == nil; i++ {
		done, err = f.AtGate(ctx, owner, gates[i])
	}
	return done, err
}
