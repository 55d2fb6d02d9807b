package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/operate"
)

type deleteCommand struct {
	clusterFlags
	output outputFlag
	wait   waitFlags
	orphan bool
}

func newDelete(s streams) *cobra.Command {
	c := &deleteCommand{clusterFlags: clusterFlags{streams: s}}
	cmd := &cobra.Command{
		Use:   "delete NAME...",
		Short: "Delete Applications, with their objects, or WorkflowRuns",
		Args:  expect(cobra.MinimumNArgs(1)),
		RunE:  func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	c.addForOwner(cmd)
	cmd.ValidArgsFunction = c.completeOwners
	c.output.add(cmd)
	c.wait.add(cmd, "wait until they are gone")
	cmd.Flags().BoolVar(&c.orphan, "orphan", false, "leave an Application's objects in the cluster")
	return cmd
}

func (c *deleteCommand) run(ctx context.Context, names []string) error {
	cluster, err := c.connect()
	if err != nil {
		return err
	}
	// Every name is looked up first, so that a misspelt one deletes nothing.
	owners := make([]client.Object, len(names))
	for i, name := range names {
		if owners[i], err = cluster.owner(ctx, name, c.kind.value); err != nil {
			return err
		}
	}
	for _, owner := range owners {
		if err := c.delete(ctx, cluster, owner); err != nil {
			return fmt.Errorf("%s: %w", deploy.Title(owner), err)
		}
	}

	ctx, cancel := interruptible(ctx, c.wait.timeout)
	defer cancel(nil)
	for _, owner := range owners {
		result := "is being deleted"
		if c.wait.enabled {
			if err := awaitDeletion(ctx, cluster, owner); err != nil {
				return fmt.Errorf("%s: %w", deploy.Title(owner), err)
			}
			result = "deleted"
		}
		c.output.messages(c.streams).Printf("%s %s\n", deploy.Title(owner), result)
	}
	return c.output.printObjects(c.out, cluster, true, owners...)
}

func (c *deleteCommand) delete(ctx context.Context, cluster *cluster, owner client.Object) error {
	uid := owner.GetUID()
	// What a WorkflowRun applies is always left behind.
	if app, ok := owner.(*v1beta1.Application); ok && c.orphan {
		if err := operate.Orphan(ctx, cluster, app); err != nil {
			return err
		}
	}
	return client.IgnoreNotFound(cluster.Delete(ctx, owner, client.Preconditions{UID: &uid}))
}

func awaitDeletion(ctx context.Context, c *cluster, owner client.Object) error {
	var holdUp string
	err := deploy.Watch(ctx, c, owner, func(owner client.Object, _ bool) (bool, error) {
		if app, ok := owner.(*v1beta1.Application); ok {
			holdUp = app.Status.GetCondition(v1beta1.ConditionReady).Message
		}
		return false, nil
	})
	switch {
	case errors.Is(err, deploy.ErrDeleted):
		return nil
	case holdUp != "":
		return fmt.Errorf("%w; %s", err, holdUp)
	default:
		return err
	}
}
