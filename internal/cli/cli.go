// Package cli is the lateen command. Each command has a file, and keeps its flags in a value of
// its own.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/version"
)

// streams is where commands read and write.
type streams struct {
	in       io.Reader
	out, err *display.Printer
}

// Main runs the command that args name, and returns its exit code.
func Main(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) int {
	s := streams{in: in, out: display.NewPrinter(out), err: display.NewPrinter(errOut)}
	root := newRoot(s)
	root.SetArgs(withGoFlags(args))
	root.SetOut(out)
	root.SetErr(errOut)
	return s.exit(errors.Join(root.ExecuteContext(ctx), s.out.Err()))
}

// Commands returns the tree of commands, to be described and not run.
func Commands() *cobra.Command {
	nowhere := display.NewPrinter(io.Discard)
	return newRoot(streams{out: nowhere, err: nowhere})
}

func newRoot(s streams) *cobra.Command {
	// Cobra would adopt the flags that the sandbox's Kubernetes packages have registered.
	pflag.CommandLine = pflag.NewFlagSet("", pflag.ContinueOnError)
	root := &cobra.Command{
		Use:           "lateen",
		Short:         "Lateen delivers Applications and runs workflows on Kubernetes.",
		Version:       version.Get().Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(usageError)
	addGroup := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	addGroup("With no cluster:", newRun(s), newRender(s), newLint(s), newGraph(s), newSandbox(s))
	addGroup("On a cluster:", newInstall(s), newUninstall(s), newUp(s), newDiff(s), newLs(s), newStatus(s), newUI(s), newDelete(s), newWorkflow(s), newRevision(s), newMembers(s), newMigrate(s))
	addGroup("For authors of definitions:", newDef(s))
	root.AddCommand(newVersion(s))
	return root
}

// newParent returns a command that only holds others. Cobra's default would answer a misspelt
// subcommand with help, and exit 0.
func newParent(name, short string, children ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{
		Use:   name,
		Short: short,
		Args:  expect(cobra.NoArgs),
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	parent.AddCommand(children...)
	return parent
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nUsage: %s", err, cmd.UseLine())
}

// expect adds the command's usage to a complaint about its arguments.
func expect(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return usageError(cmd, err)
		}
		return nil
	}
}

// interruptible returns a context that ends at Ctrl-C, or after a timeout unless that is 0.
// Commands that have nothing to clean up do without, and a second Ctrl-C ends any at once.
func interruptible(ctx context.Context, timeout time.Duration) (context.Context, context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	var expired <-chan time.Time
	if timeout != 0 {
		expired = time.After(timeout)
	}
	go func() {
		defer signal.Stop(signals)
		select {
		case <-signals:
			cancel(errInterrupted)
		case <-expired:
			cancel(fmt.Errorf("gave up after %s (--timeout)", timeout))
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// causeOr puts the reason why ctx ended in place of the error that this led to.
func causeOr(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (s streams) warn(format string, args ...any) {
	s.err.Line(display.Alert, "warning: "+format, args...)
}
