// Command lateen-controller runs Applications and WorkflowRuns in the cluster that $KUBECONFIG
// names, or that it runs in.
package main

import (
	"flag"
	"fmt"
	"os"

	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/telemetry"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "lateen-controller:", err)
		os.Exit(1)
	}
}

func run() error {
	options := controller.Options{Registry: metrics.Registry}
	options.AddFlags(flag.CommandLine)
	logFormat := flag.String("log-format", "json", "json, or text, which `vela workflow logs` reads")
	verbosity := flag.Int("v", 0, "detail of the log")
	if flag.Parse(); flag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q", flag.Arg(0))
	}

	var err error
	if options.Logger, err = telemetry.NewLogger(os.Stderr, *logFormat, *verbosity); err != nil {
		return err
	}
	ctrllog.SetLogger(options.Logger)
	klog.SetLogger(options.Logger)
	cluster, err := config.GetConfig()
	if err != nil {
		return fmt.Errorf("find the cluster: %w", err)
	}
	return controller.Run(signals.SetupSignalHandler(), cluster, options)
}
