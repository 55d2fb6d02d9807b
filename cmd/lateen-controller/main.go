// Command lateen-controller runs Applications and WorkflowRuns in the cluster that $KUBECONFIG
// names, or that it runs in.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"syscall"

	"go.opentelemetry.io/otel"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	_ "github.com/lateen-dev/lateen/cmd/internal/ballast" // so that a small heap is not collected all the time
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/install"
	"github.com/lateen-dev/lateen/internal/telemetry"
	"github.com/lateen-dev/lateen/internal/telemetry/otlp"
)

// gcPercent suits a heap that is mostly long-lived caches: Go's default would double it.
const gcPercent = 50

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "lateen-controller:", err)
		os.Exit(1)
	}
}

func run() error {
	options := controller.Options{Registry: metrics.Registry}
	options.AddFlags(flag.CommandLine)
	logFormat := flag.String("log-format", "json", "json, or text, which `vela workflow logs` reads")
	collector := flag.String("otlp-endpoint", "", "URL of an OpenTelemetry collector to send traces to (default $OTEL_EXPORTER_OTLP_ENDPOINT, or none)")
	verbosity := flag.Int("v", 0, "detail of the log")
	release := flag.Bool("release-finalizers", false, "wait for the controller's pods to end, remove its finalizers, and exit; the chart does this when it is uninstalled")
	if flag.Parse(); flag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q", flag.Arg(0))
	}
	if options.Election == nil && flag.Lookup("shards").Value.String() != "1" {
		return errors.New("--shards needs --leader-elect")
	}

	var err error
	if options.Logger, err = telemetry.NewLogger(os.Stderr, *logFormat, *verbosity); err != nil {
		return err
	}
	ctrllog.SetLogger(options.Logger)
	klog.SetLogger(options.Logger)
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { options.Logger.Error(err, "Cannot send traces") }))
	ctx := signals.SetupSignalHandler()
	if options.Traces, err = otlp.NewExporter(ctx, *collector); err != nil {
		return err
	}
	cluster, err := config.GetConfig()
	if err != nil {
		return fmt.Errorf("find the cluster: %w", err)
	}
	if *release {
		return install.ReleaseFinalizers(ctx, cluster, options.SystemNamespace)
	}
	if err = controller.Run(ctx, cluster, options); errors.Is(err, controller.ErrRunaway) && ctx.Err() == nil {
		options.Logger.Error(err, "Restarting")
		return restart()
	}
	return err
}

// restart replaces the process with a fresh one. An exit would leave that to a supervisor, which
// backs off if there is one at all.
func restart() error {
	self, err := os.Executable()
	if err == nil {
		err = syscall.Exec(self, os.Args, os.Environ())
	}
	return fmt.Errorf("restart: %w", err)
}
