package frozen_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/install/installtest"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/operate"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

const (
	namespace = "frozen"
	// reply is what every call of a step gets.
	reply = `{"id":7}`
)

// world is a sandbox of a test's own, with Lateen installed.
type world struct {
	*testing.T
	client.Client
	config *rest.Config
	// calls counts those that steps have made.
	calls atomic.Int32
}

func newWorld(t *testing.T, dir string) *world {
	ctrllog.SetLogger(logr.Discard())
	w := &world{T: t}
	box, err := sandbox.Start(t.Context(), sandbox.Options{Dir: dir})
	w.must(err)
	t.Cleanup(func() { w.must(box.Stop()) })
	w.config = box.Config()
	w.Client, err = installtest.NoController(t.Context(), box)
	w.must(err)
	return w
}

func (w *world) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

// startController sends whatever steps call to the test's own server, so that no port is in a sample.
func (w *world) startController() {
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		w.calls.Add(1)
		_, _ = out.Write([]byte(reply))
	}))
	w.Cleanup(server.Close)
	ended := make(chan error, 1)
	go func() {
		ended <- controller.Run(w.Context(), w.config, controller.Options{AllowLoopback: true, Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
		}})
	}()
	w.Cleanup(func() { w.must(<-ended) })
}

// apply applies a chapter of the story.
func (w *world) apply(chapter int) {
	w.Helper()
	documents, err := manifest.Read([]string{fmt.Sprintf("testdata/story/%d.yaml", chapter)}, nil)
	w.must(err)
	for _, document := range documents {
		w.must(sandboxtest.Apply(w.Context(), w, namespace, document.Content))
	}
}

// await reads an object until it is as described.
func await[O client.Object](w *world, name string, object O, what string, is func(O) bool) O {
	w.Helper()
	empty := object
	sandboxtest.Eventually(w.T, func() error {
		object = empty.DeepCopyObject().(O)
		if err := w.Get(w.Context(), client.ObjectKey{Namespace: namespace, Name: name}, object); err != nil || is(object) {
			return err
		}
		return fmt.Errorf("%T %s is not %s: %+v", object, name, what, operate.ProgressOf(object))
	})
	return object
}

func (w *world) awaitApp(name, revision string, phase v1beta1.Phase) *v1beta1.Application {
	w.Helper()
	return await(w, name, &v1beta1.Application{}, fmt.Sprint(phase, " at ", revision), func(app *v1beta1.Application) bool {
		status := app.Status
		return status.ObservedGeneration == app.Generation && status.Phase == phase && status.Workflow != nil && status.Workflow.AppRevision == name+"-"+revision
	})
}
