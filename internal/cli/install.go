package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/lateen-dev/lateen/internal/install"
)

type installCommand struct {
	clusterFlags
	noController bool
}

func newInstall(s streams) *cobra.Command {
	c := &installCommand{clusterFlags: clusterFlags{streams: s}}
	cmd := &cobra.Command{
		Use:   "install --no-controller",
		Short: "Install the CRDs and built-in definitions",
		Long: `Install the CRDs and built-in definitions, and wait until the cluster serves them.
A definition that someone else has installed or changed is kept.`,
		Args: expect(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.addConnection(cmd)
	cmd.Flags().BoolVar(&c.noController, "no-controller", false, "install no controller; run lateen-controller yourself")
	return cmd
}

func (c *installCommand) run(ctx context.Context) error {
	if !c.noController {
		return errors.New("only `lateen install --no-controller` exists so far: " +
			"it installs the CRDs and definitions, and you run lateen-controller yourself")
	}
	cluster, err := c.connect()
	if err != nil {
		return err
	}
	kept := func(kind, name string) { c.warn("kept the cluster's own %s %s", kind, name) }
	if err := (install.Options{Kept: kept}).Install(ctx, cluster.config); err != nil {
		return err
	}
	c.out.Printf("Installed the CRDs and built-in definitions in %s\n", cluster.config.Host)
	return nil
}
