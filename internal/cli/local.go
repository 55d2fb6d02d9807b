package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/install"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/telemetry"
)

const simulated = "Pods are simulated: the Kubernetes API and controllers are real, but no container runs."

// local is all of Lateen in this process: a sandbox, with the CRDs, the built-in definitions and
// the controller.
type local struct {
	sandbox    sandbox.Options
	controller controller.Options
	logFile    string
	logFormat  choice
	verbosity  int
}

func (l *local) addFlags(cmd *cobra.Command, logFileUsage string) {
	cmd.Flags().StringVar(&l.logFile, "log-file", "", logFileUsage)
	l.logFormat.value = "json"
	l.logFormat.add(cmd, "log-format", "", "format of the controller's log", "json", "text")
	cmd.Flags().IntVarP(&l.verbosity, "verbosity", "v", 0, "detail of the controller's log")
}

// run starts everything, calls use, and stops everything. The context that use gets also ends
// if the controller does.
func (l *local) run(ctx context.Context, use func(context.Context, *sandbox.Sandbox) error) (err error) {
	// A closed pipe would otherwise end the process before it has cleaned up.
	signal.Ignore(syscall.SIGPIPE)
	box, err := sandbox.Start(ctx, l.sandbox)
	if err != nil {
		return causeOr(ctx, err)
	}
	defer func() { err = errors.Join(err, box.Stop()) }()

	log := io.Discard
	if l.logFile != "" {
		// It stays open, as standard error does: the logger is the process's, and Kubernetes' client
		// libraries still write to it after the controller has stopped.
		if log, err = os.OpenFile(l.logFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
			return fmt.Errorf("--log-file: %w", err)
		}
	}
	options := l.controller
	if options.Logger, err = telemetry.NewLogger(log, l.logFormat.value, l.verbosity); err != nil {
		return err
	}
	// controller-runtime complains on standard error unless its process-wide logger is set.
	ctrllog.SetLogger(options.Logger)
	// What a sandbox's steps call usually runs on the same machine.
	options.AllowLoopback = true
	options.Resolve, options.Dial = box.Network().Resolve, box.Network().Dial

	if err := (install.Options{SingleServer: true}).Install(ctx, box.Config()); err != nil {
		return causeOr(ctx, err)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		cancel(fmt.Errorf("the controller stopped: %w", controller.Run(ctx, box.Config(), options)))
	}()
	defer func() {
		cancel(nil)
		<-stopped
	}()
	return use(ctx, box)
}
