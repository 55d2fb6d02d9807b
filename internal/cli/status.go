package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
)

type statusCommand struct {
	clusterFlags
	output      outputFlag
	watch, tree bool
}

func newStatus(s streams) *cobra.Command {
	c := &statusCommand{clusterFlags: clusterFlags{streams: s}}
	cmd := &cobra.Command{
		Use:   "status NAME",
		Short: "Show the steps and components of an Application or WorkflowRun",
		Args:  expect(cobra.ExactArgs(1)),
		RunE:  func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args[0]) },
	}
	c.addForOwner(cmd)
	c.output.add(cmd)
	cmd.Flags().BoolVarP(&c.watch, "watch", "w", false, "follow the workflow to its end first, and fail if it does")
	cmd.Flags().BoolVarP(&c.tree, "tree", "t", false, "list the objects of each component")
	cmd.MarkFlagsMutuallyExclusive("tree", "output")
	return cmd
}

func (c *statusCommand) run(ctx context.Context, name string) error {
	cluster, owner, err := c.owner(ctx, name)
	if err != nil {
		return err
	}
	if _, isApp := owner.(*v1beta1.Application); c.tree && !isApp {
		return errors.New("--tree: a WorkflowRun does not track the objects that it applies")
	}
	owners := []client.Object{owner}
	var failure error
	if c.watch {
		watchCtx, cancel := interruptible(ctx, 0)
		defer cancel(nil)
		say := c.output.messages(c.streams)
		failure = followStored(watchCtx, say, owners, deploy.Follower{Client: cluster})
		say.Printf("\n")
	}
	if c.output.isSet() {
		return cmp.Or(c.output.printObjects(c.out, cluster, true, owners...), failure)
	}
	printStatus(c.out, owners[0])
	printReleases(ctx, c.out, cluster, owners[0])
	if c.tree {
		err = printTree(ctx, c.out, cluster, owners[0].(*v1beta1.Application))
	}
	return errors.Join(failure, err)
}
