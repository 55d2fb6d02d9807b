package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/sandbox"
)

type sandboxCommand struct {
	streams
	local    local
	ui       uiFlags
	clusters int
}

func newSandbox(s streams) *cobra.Command {
	c := &sandboxCommand{streams: s}
	cmd := &cobra.Command{
		Use:   "sandbox",
		Short: "Run a local cluster with the controller in it, until Ctrl-C",
		Long: `Run a local cluster with the controller in it, for kubectl, vela and lateen to use.
Its objects outlive a restart. Your own kubeconfig is not touched.
` + simulated,
		Args: expect(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	cmd.Flags().StringVar(&c.local.sandbox.Dir, "dir", "", "state folder (default lateen/sandbox in $XDG_STATE_HOME or ~/.local/state)")
	cmd.Flags().IntVar(&c.local.sandbox.Port, "port", 0, "port of the API server on 127.0.0.1 (default the last one used, or any)")
	cmd.Flags().IntVar(&c.clusters, "clusters", 1, "how many clusters to run; all but the first join it as member-1, member-2 and so on")
	c.local.addFlags(cmd, "append the controller's log to this file (default controller.log in the state folder)")
	c.ui.add(cmd, "serve a dashboard of the sandbox")
	utilruntime.Must(cmd.MarkFlagDirname("dir"))
	return cmd
}

func (c *sandboxCommand) run(ctx context.Context) error {
	if c.clusters < 1 || c.clusters > maxSandboxClusters {
		return fmt.Errorf("--clusters: expected 1 to %d, got %d", maxSandboxClusters, c.clusters)
	}
	dir, err := stateDir(c.local.sandbox.Dir)
	if err != nil {
		return fmt.Errorf("find a state folder, or name one with --dir: %w", err)
	}
	c.local.sandbox.Dir, c.local.logFile = dir, cmp.Or(c.local.logFile, filepath.Join(dir, "controller.log"))

	ctx, cancel := interruptible(ctx, 0)
	defer cancel(nil)
	c.out.Line(display.Faint, "Starting the sandbox. %s", simulated)
	return c.local.run(ctx, func(ctx context.Context, box *sandbox.Sandbox) error {
		return c.withMembers(ctx, box, func() error { return c.ui.around(c.streams, c.serve)(ctx, box) })
	})
}

func (c *sandboxCommand) serve(ctx context.Context, box *sandbox.Sandbox) error {
	c.out.Line(display.Good, "The sandbox is ready at %s", box.Config().Host)
	c.out.Printf("\nIn another terminal:\n\n  export KUBECONFIG=%s\n  lateen up -f app.yaml --wait\n  kubectl get applications,pods\n\n",
		shellWord(box.Kubeconfig()))
	c.out.Printf("The controller logs to %s\nCtrl-C stops the sandbox and keeps its state. To start afresh, delete %s\n", c.local.logFile, c.local.sandbox.Dir)
	<-ctx.Done()
	if cause := context.Cause(ctx); !errors.Is(cause, errInterrupted) {
		return cause
	}
	return nil
}

func stateDir(given string) (string, error) {
	if given != "" {
		return filepath.Abs(given)
	}
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, "lateen", "sandbox"), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state", "lateen", "sandbox"), err
}

var plainWord = regexp.MustCompile(`^[\w./@:+-]+$`)

// shellWord quotes text for a POSIX shell if it needs that.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
