package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/operate"
)

// operation is a command to a workflow.
type operation struct {
	name, short string
	// stepUsage describes --step, if the operation has one; completion offers the steps in
	// stepPhase, or all.
	stepUsage string
	stepPhase v1alpha1.StepPhase
	// startsSteps offers --wait.
	startsSteps bool
	// do returns what became of the owner, in a few words.
	do func(ctx context.Context, c client.Client, owner client.Object, step string) (result string, err error)
}

func newWorkflow(s streams) *cobra.Command {
	return newParent("workflow", "Suspend, resume, terminate, restart or roll back a workflow, or read its logs",
		newOperation(s, operation{
			name: "suspend", short: "Pause a workflow", do: suspend,
			stepUsage: "fail unless this step is running; the whole run still pauses", stepPhase: v1alpha1.StepRunning,
		}),
		newOperation(s, operation{
			name: "resume", short: "Let a suspended workflow go on", do: resume, startsSteps: true,
			stepUsage: "resume only this step", stepPhase: v1alpha1.StepSuspending,
		}),
		newOperation(s, operation{name: "terminate", short: "Stop a workflow for good", do: terminate}),
		newOperation(s, operation{
			name: "restart", short: "Run a workflow again", do: restart, startsSteps: true,
			stepUsage: "run only this step again, and the steps that follow from it",
		}),
		newOperation(s, operation{name: "rollback", short: "Return an Application to the spec that last succeeded", do: rollback, startsSteps: true}),
		newLogs(s))
}

func newOperation(s streams, op operation) *cobra.Command {
	flags := clusterFlags{streams: s}
	var output outputFlag
	var wait waitFlags
	var step string
	cmd := &cobra.Command{
		Use:   op.name + " NAME",
		Short: op.short,
		Args:  expect(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			cluster, owner, err := flags.owner(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			title := deploy.Title(owner)
			result, err := op.do(cmd.Context(), cluster, owner, step)
			if err != nil {
				return fmt.Errorf("%s: %w", title, err)
			}
			say, owners := output.messages(s), []client.Object{owner}
			say.Printf("%s %s\n", title, result)
			if err := wait.follow(cmd.Context(), cluster, say, owners); err != nil {
				return err
			}
			return output.printObjects(s.out, cluster, true, owners...)
		},
	}
	flags.addForOwner(cmd)
	output.add(cmd)
	if op.startsSteps {
		wait.add(cmd, "follow the workflow until it ends or waits for a resume")
	}
	if op.stepUsage != "" {
		cmd.Flags().StringVarP(&step, "step", "s", "", op.stepUsage)
		utilruntime.Must(cmd.RegisterFlagCompletionFunc("step", flags.completeSteps(op.stepPhase)))
	}
	return cmd
}

func edit(ctx context.Context, c client.Client, owner client.Object, edit operate.Edit, done, needless string) (string, error) {
	changed, err := operate.Apply(ctx, c, owner, edit)
	if changed {
		return done, err
	}
	return needless, err
}

func suspend(ctx context.Context, c client.Client, owner client.Object, step string) (string, error) {
	return edit(ctx, c, owner, operate.Suspend(step), "suspended", "is already suspended")
}

func resume(ctx context.Context, c client.Client, owner client.Object, step string) (string, error) {
	return edit(ctx, c, owner, operate.Resume(step), "resumed", "is not suspended")
}

func terminate(ctx context.Context, c client.Client, owner client.Object, _ string) (string, error) {
	return edit(ctx, c, owner, operate.Terminate, "terminated", "is already being terminated")
}

func restart(ctx context.Context, c client.Client, owner client.Object, step string) (string, error) {
	if step == "" {
		return "restarted", operate.Restart(ctx, c, owner)
	}
	return "restarted from step " + step, operate.RestartFrom(ctx, c, owner, step)
}

func rollback(ctx context.Context, c client.Client, owner client.Object, _ string) (string, error) {
	app, ok := owner.(*v1beta1.Application)
	if !ok {
		return "", errors.New("only an Application has revisions to roll back to")
	}
	revision, err := operate.Rollback(ctx, c, app)
	return "rolled back to the spec of " + revision, err
}
