package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/lateen-dev/lateen/internal/install"
)

type uninstallCommand struct {
	clusterFlags
	timeout time.Duration
}

func newUninstall(s streams) *cobra.Command {
	c := &uninstallCommand{clusterFlags: clusterFlags{streams: s}}
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the controller, and leave all workloads running",
		Long: `Remove the controller, its webhooks and its finalizers. Applications, their workloads, the CRDs and
the definitions stay. To remove an Application's workloads, delete it first.`,
		Args: expect(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.addConnection(cmd)
	cmd.Flags().DurationVar(&c.timeout, "timeout", defaultTimeout, "how long to wait for the controller to end; 0 for no limit")
	return cmd
}

func (c *uninstallCommand) run(ctx context.Context) error {
	cluster, err := c.connect()
	if err != nil {
		return err
	}
	ctx, cancel := interruptible(ctx, c.timeout)
	defer cancel(nil)
	controller, err := install.Connect(ctx, cluster.config)
	if err != nil {
		return err
	}
	if err := controller.Uninstall(ctx); err != nil {
		return err
	}
	c.out.Printf("Removed the controller from %s. Applications, their workloads, the CRDs and the definitions stay.\n", cluster.config.Host)
	return nil
}
