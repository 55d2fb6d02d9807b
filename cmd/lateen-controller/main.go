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

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/engine"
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
	addFlags(&options)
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

func addFlags(o *controller.Options) {
	flag.StringVar(&o.MetricsAddress, "metrics-bind-address", ":8080", "where to serve /metrics, or 0 for nowhere")
	flag.StringVar(&o.HealthAddress, "health-probe-bind-address", ":8081", "where to serve /healthz and /readyz, or 0 for nowhere")
	flag.StringVar(&o.SystemNamespace, "system-definition-namespace", oam.SystemNamespace, "namespace of the definitions that every namespace may use")
	flag.BoolVar(&o.AllowLoopback, "allow-loopback", false, "let steps call the host that the controller runs on")
	flag.BoolVar(&o.ComponentRevisions, "component-revisions", false, "make a ControllerRevision of every component")
	flag.IntVar(&o.RevisionLimit, "application-revision-limit", controller.DefaultRevisionLimit, "revisions of an Application to keep besides the latest")
	flag.IntVar(&o.DefinitionRevisionLimit, "definition-revision-limit", controller.DefaultDefinitionRevisionLimit, "revisions of a definition to keep besides the latest and those in use")
	flag.IntVar(&o.Workers, "concurrent-reconciles", controller.DefaultWorkers, "passes to run at once")
	flag.DurationVar(&o.Resync, "application-re-sync-period", controller.DefaultResync, "longest time between passes over an Application")
	flag.IntVar(&o.Limits.Retries, "max-workflow-step-error-retry-times", engine.DefaultRetries, "retries of a step that has no retry field")
	flag.IntVar(&o.Limits.Concurrency, "max-concurrent-steps", engine.DefaultConcurrency, "steps of one run to attempt at once")
	flag.IntVar(&o.Limits.MaxItems, "max-for-each-items", engine.DefaultMaxItems, "longest list of a forEach")
	flag.BoolVar(&o.Limits.SuspendOnFailure, "suspend-on-failure", false, "suspend a run when a step has used up its retries")
}
