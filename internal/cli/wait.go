package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/operate"
)

const defaultTimeout = 5 * time.Minute

// waitFlags are --wait and its --timeout.
type waitFlags struct {
	enabled bool
	timeout time.Duration
}

func (w *waitFlags) add(cmd *cobra.Command, usage string) {
	cmd.Flags().BoolVarP(&w.enabled, "wait", "w", false, usage)
	cmd.Flags().DurationVar(&w.timeout, "timeout", defaultTimeout, "how long --wait waits; 0 for no limit")
}

// follow shows the owners' progress and then their results, if --wait is set. As with
// `vela up --wait`, a run that waits for a resume has got as far as it can, which is no failure.
func (w *waitFlags) follow(ctx context.Context, c *cluster, p *display.Printer, owners []client.Object) error {
	if !w.enabled {
		return nil
	}
	ctx, cancel := interruptible(ctx, w.timeout)
	defer cancel(nil)
	err := followStored(ctx, p, owners, deploy.Follower{
		Client: c,
		AtGate: func(_ context.Context, _ client.Object, gate operate.Gate) (bool, error) { return !gate.TimesOut, nil },
	})
	for _, owner := range owners {
		p.Printf("\n")
		printStatus(p, owner)
	}
	return err
}

// followStored shows the progress that the owners' statuses hold, until follower is done.
func followStored(ctx context.Context, p *display.Printer, owners []client.Object, follower deploy.Follower) error {
	monitor := p.NewMonitor()
	defer monitor.Close()
	views := make([]*display.View, len(owners))
	for i, owner := range owners {
		views[i] = monitor.Add(owner.GetName())
	}
	follower.Changed = func(i int, owner client.Object, state deploy.State) {
		if run := operate.ProgressOf(owner); run != nil && state.Outcome != deploy.Unseen && state.Outcome != deploy.Refused {
			views[i].SetProgress(*run)
		}
		views[i].SetNote(noteOn(state))
	}
	return follower.Follow(ctx, owners)
}

// noteOn leaves the problems that end a run to the final error.
func noteOn(state deploy.State) string {
	if state.Outcome == deploy.Underway {
		return state.Problem
	}
	return ""
}
