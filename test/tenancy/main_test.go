// Package tenancy_test runs the controller as the chart installs it, for users who are limited to
// one namespace.
package tenancy_test

import (
	"context"
	"os"
	"testing"

	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"k8s.io/client-go/rest"

	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/install"
	"github.com/lateen-dev/lateen/internal/install/installtest"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
	"github.com/lateen-dev/lateen/internal/telemetry"
)

var (
	config *rest.Config
	// asController is the ServiceAccount's, whose writes no webhook sees.
	asController *rest.Config
	// logFile holds all that the replicas log, in full detail.
	logFile string
	spans   = tracetest.NewInMemoryExporter()
)

func TestMain(m *testing.M) {
	if err := os.Setenv("OTEL_BSP_SCHEDULE_DELAY", "50"); err != nil {
		panic(err)
	}
	sandboxtest.Parallel(16)
	sandboxtest.Main(m, func(box *sandbox.Sandbox) error {
		ctx := context.Background()
		if err := installtest.Install(ctx, box, install.Values{"extraArgs": []string{"--allow-loopback"}}); err != nil {
			return err
		}
		pod, err := installtest.ReadPod(ctx, box)
		if err != nil {
			return err
		}
		config, asController, logFile = box.Config(), pod.Config, box.Kubeconfig()+".controller.log"
		log, err := os.Create(logFile)
		if err != nil {
			return err
		}
		if pod.Options.Logger, err = telemetry.NewLogger(log, "json", 2); err != nil {
			return err
		}
		pod.Options.Traces = spans
		// Both replicas start at once, and must agree on the keys.
		go func() { panic(controller.Run(ctx, pod.Config, pod.Options)) }()
		return pod.ServeWebhooks(ctx)
	})
}
