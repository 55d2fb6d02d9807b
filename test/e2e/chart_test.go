package e2e_test

import (
	"cmp"
	"context"
	"flag"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api"
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/install/installtest"
	"github.com/lateen-dev/lateen/internal/sandbox"
)

var (
	helm = flag.String("helm", "", "install the chart with this Helm, and run the controller with its ServiceAccount, flags and webhooks")
	// pod is nil for the bare controller.
	pod *installtest.Pod
)

func installIn(box *sandbox.Sandbox) (err error) {
	ctx := context.Background()
	if flag.Parse(); *helm == "" {
		cluster, err = installtest.NoController(ctx, box)
		return err
	}
	if cluster, err = client.New(config, client.Options{Scheme: api.NewScheme()}); err != nil {
		return err
	}
	if _, err := installtest.Helm(ctx, *helm, box, "install", "lateen", "../../charts/lateen", "--create-namespace", "--wait"); err != nil {
		return err
	}
	if pod, err = installtest.ReadPod(ctx, box); err != nil {
		return err
	}
	return pod.ServeWebhooks(ctx)
}

// asInstalled returns whom the controller runs as, and a test's options laid over the chart's.
func asInstalled(own controller.Options) (*rest.Config, controller.Options) {
	if pod == nil {
		return config, own
	}
	// It spares the wait for the Lease of a replica that has crashed.
	if err := cluster.DeleteAllOf(context.Background(), &coordinationv1.Lease{}, client.InNamespace(oam.SystemNamespace)); err != nil {
		panic(err)
	}
	options := pod.Options
	options.Version, options.ComponentRevisions = own.Version, own.ComponentRevisions
	options.RevisionLimit = cmp.Or(own.RevisionLimit, options.RevisionLimit)
	return pod.Config, options
}

func isDenial(err error) bool {
	return err != nil && strings.Contains(err.Error(), "denied the request")
}

// denied reports whether admission has refused the last apply, which must then be for the given
// texts. Without admission the same words go into the status.
func (w *world) denied(texts ...string) bool {
	w.Helper()
	denial := w.denial
	if w.denial = nil; denial != nil && !holdsAll(denial.Error(), texts...) {
		w.Errorf("want a refusal with %q, got: %v", texts, denial)
	}
	return denial != nil
}
