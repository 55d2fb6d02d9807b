// Command custom-provider is Lateen's controller with one more provider, which tells steps whether
// releases are frozen. It runs against the cluster that $KUBECONFIG names.
package main

import (
	"log"
	"log/slog"
	"time"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/providers"
)

func main() {
	ctrllog.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	cluster, err := config.GetConfig()
	if err != nil {
		log.Fatal(err)
	}
	options := controller.Options{Providers: providers.Set{newCalendar(time.Saturday, time.Sunday)}}
	if err := controller.Run(signals.SetupSignalHandler(), cluster, options); err != nil {
		log.Fatal(err)
	}
}
