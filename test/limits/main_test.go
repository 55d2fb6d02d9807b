// Package limits_test takes the controller past its limits, and checks that only the culprit suffers.
package limits_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/install/installtest"
	"github.com/lateen-dev/lateen/internal/preview/previewtest"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

// childVariable names a crash file, and makes the test binary a controller with that file.
const childVariable = "LATEEN_LIMITS_CHILD"

var (
	kubeconfig string
	config     *rest.Config
	cluster    client.Client
)

func TestMain(m *testing.M) {
	ctrllog.SetLogger(logr.Discard())
	if crashFile := os.Getenv(childVariable); crashFile != "" {
		log.Fatal(runCapped(crashFile))
	}
	sandboxtest.Main(m, func(box *sandbox.Sandbox) (err error) {
		config, kubeconfig = box.Config(), box.Kubeconfig()
		cluster, err = installtest.NoController(context.Background(), box)
		return err
	})
}

// world is a test's own namespace, and its controller.
type world struct {
	*testing.T
	namespace string
	options   controller.Options
	// ended yields what the controller ended with, and then nil.
	ended chan error
}

func newWorld(t *testing.T, options controller.Options) *world {
	w := &world{T: t, namespace: sandboxtest.Namespace(t, config), options: options}
	w.start()
	t.Cleanup(func() {
		if err := w.awaitEnd(); err != nil {
			t.Errorf("the controller ended with: %v", err)
		}
	})
	return w
}

func (w *world) start() {
	ended := make(chan error, 1)
	w.ended = ended
	go func() {
		defer close(ended)
		ended <- controller.Run(w.Context(), config, w.options)
	}()
}

func (w *world) awaitEnd() error {
	select {
	case err := <-w.ended:
		return err
	case <-time.After(2 * time.Minute):
		return errors.New("it goes on running")
	}
}

// apply applies a document, in place of any of its name.
func (w *world) apply(format string, args ...any) {
	w.Helper()
	object := previewtest.Object(w, fmt.Sprintf(format, args...)).(client.Object)
	object.SetNamespace(w.namespace)
	sandboxtest.Eventually(w, func() error {
		stored := object.DeepCopyObject().(client.Object)
		if cluster.Get(w.Context(), client.ObjectKeyFromObject(object), stored) != nil {
			return cluster.Create(w.Context(), object)
		}
		object.SetResourceVersion(stored.GetResourceVersion())
		object.SetFinalizers(stored.GetFinalizers())
		return cluster.Update(w.Context(), object)
	})
}

// define installs a definition of a kind such as "Component". rest is more of its spec.
func (w *world) define(kind, name, template, rest string) {
	w.Helper()
	w.apply("{apiVersion: core.oam.dev/v1beta1, kind: %sDefinition, metadata: {name: %s}, spec: {schematic: {cue: {template: %q}}, %s}}", kind, name, template, rest)
}

func (w *world) deploy(name, spec string) {
	w.Helper()
	w.apply("{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: %s}, spec: {%s}}", name, spec)
}

func steps(list string) string { return "components: [], workflow: {steps: [" + list + "]}" }

// await waits for an Application to be in a phase, with the given texts somewhere in its status.
func (w *world) await(name string, phase v1beta1.Phase, texts ...string) *v1beta1.Application {
	w.Helper()
	var app *v1beta1.Application
	sandboxtest.Eventually(w, func() error {
		app = &v1beta1.Application{}
		if err := cluster.Get(w.Context(), client.ObjectKey{Namespace: w.namespace, Name: name}, app); err != nil {
			return err
		}
		status := fmt.Sprintf("%+v %+v", app.Status, app.Status.Workflow)
		reached := app.Status.Phase == phase && app.Status.ObservedGeneration == app.Generation
		for _, text := range texts {
			reached = reached && strings.Contains(status, text)
		}
		if !reached {
			return fmt.Errorf("want %s %s with %q; the status is %.2000s", name, phase, texts, status)
		}
		return nil
	})
	return app
}
