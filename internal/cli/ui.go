package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/ui"
)

type uiCommand struct {
	clusterFlags
	port int
}

func newUI(s streams) *cobra.Command {
	c := &uiCommand{clusterFlags: clusterFlags{streams: s}}
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Serve a live dashboard of Applications and WorkflowRuns, until Ctrl-C",
		Long: `Serve a live dashboard on 127.0.0.1, with your own kubeconfig and rights.
It lists every namespace; with -n, or if you may not list them all, it lists one.`,
		Args: expect(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.add(cmd)
	cmd.Flags().Lookup("namespace").Usage = "list only this namespace"
	cmd.Flags().IntVar(&c.port, "port", 0, "port on 127.0.0.1 (default any)")
	return cmd
}

func (c *uiCommand) run(ctx context.Context) error {
	cluster, err := c.connect()
	if err != nil {
		return err
	}
	kubeconfig, err := c.loader().RawConfig()
	if err != nil {
		return err
	}
	ctx, cancel := interruptible(ctx, 0)
	defer cancel(nil)
	return c.withDashboard(ui.Options{
		Client: cluster, Cluster: cmp.Or(c.context, kubeconfig.CurrentContext, cluster.config.Host),
		Namespace: cluster.namespace, OnlyNamespace: c.namespace != "", Port: c.port,
	}, func() error {
		c.out.Line(display.Faint, "Whoever has this address acts with your rights. Ctrl-C stops it.")
		<-ctx.Done()
		return nil
	})
}

// withDashboard serves a dashboard while use runs.
func (s streams) withDashboard(options ui.Options, use func() error) error {
	server, err := ui.Start(options)
	if err != nil {
		return err
	}
	s.out.Printf("The dashboard is at %s\n", server.URL())
	return errors.Join(use(), server.Close())
}

// uiFlags add a dashboard to a command that runs a sandbox.
type uiFlags struct {
	enabled bool
	port    int
}

func (f *uiFlags) add(cmd *cobra.Command, usage string) {
	cmd.Flags().BoolVar(&f.enabled, "ui", false, usage)
	cmd.Flags().IntVar(&f.port, "ui-port", 0, "port of the dashboard on 127.0.0.1 (default any); implies --ui")
}

func (f *uiFlags) wanted() bool { return f.enabled || f.port != 0 }

// around returns use, with the sandbox's dashboard served meanwhile if that is wanted.
func (f *uiFlags) around(s streams, use func(context.Context, *sandbox.Sandbox) error) func(context.Context, *sandbox.Sandbox) error {
	if !f.wanted() {
		return use
	}
	return func(ctx context.Context, box *sandbox.Sandbox) error {
		cluster, err := s.newCluster(box.Config(), metav1.NamespaceDefault)
		if err != nil {
			return fmt.Errorf("--ui: %w", err)
		}
		return s.withDashboard(ui.Options{Client: cluster, Cluster: "sandbox", Port: f.port}, func() error { return use(ctx, box) })
	}
}

// linger keeps the sandbox of a run that has ended, however it did, for its dashboard.
func (f *uiFlags) linger(ctx context.Context, s streams) {
	if f.wanted() && ctx.Err() == nil {
		s.out.Printf("\nThe run has ended. The dashboard stays until Ctrl-C.\n")
		<-ctx.Done()
	}
}
