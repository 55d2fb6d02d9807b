package apply_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/clusters/clusterstest"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

// world is a namespace, and the process of a controller that works in it.
type world struct {
	t         testing.TB
	namespace string
	applier   *apply.Applier
	wire      *clusterstest.Wire
	stop      context.CancelFunc

	mu       sync.Mutex
	warnings []string
	// heard holds "application: Kind/name" for each call of OnChange.
	heard []string
	// onChange, if set, is also called.
	onChange func(*clusters.Object)
}

func newWorld(t testing.TB) *world {
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	w := &world{t: t, namespace: sandboxtest.Namespace(t, server.Config), stop: func() {}}
	w.restart()
	return w
}

// restart replaces the controller's process with one that remembers nothing.
func (w *world) restart() {
	w.stop()
	ctx, stop := context.WithCancel(w.t.Context())
	c, wire := server.Connect(w.t)
	w.wire, w.stop = wire, stop
	w.applier = apply.New(ctx, apply.Options{
		Client:  c,
		Objects: prometheus.NewCounterVec(prometheus.CounterOpts{Name: "objects"}, []string{"action"}),
		OnChange: func(app types.NamespacedName, object *clusters.Object) {
			w.mu.Lock()
			defer w.mu.Unlock()
			if app.Namespace != w.namespace {
				return
			}
			if w.heard = append(w.heard, app.Name+": "+object.Kind+"/"+object.Name); w.onChange != nil {
				w.onChange(object)
			}
		},
	})
	<-w.applier.Synced()
}

// twin returns a second controller's process, with a namespace to work in.
func (w *world) twin(namespace string) *world {
	twin := &world{t: w.t, namespace: namespace, stop: func() {}}
	twin.restart()
	return twin
}

func (w *world) warn(message string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.warnings = append(w.warnings, message)
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) eventually(check func() error) {
	w.t.Helper()
	sandboxtest.Eventually(w.t, check)
}

var errCut = errors.New("the connection is cut")

// cut fails the requests whose line has the prefix, until Intercept is called again.
func (w *world) cut(prefix string) {
	w.wire.Intercept(func(line string, send func() (*http.Response, error)) (*http.Response, error) {
		if strings.HasPrefix(line, prefix) {
			return nil, errCut
		}
		return send()
	})
}

// before calls act once, just before the first request whose line has the prefix.
func (w *world) before(prefix string, act func()) {
	var once sync.Once
	w.wire.Intercept(func(line string, send func() (*http.Response, error)) (*http.Response, error) {
		if strings.HasPrefix(line, prefix) {
			once.Do(act)
		}
		return send()
	})
}

// freeze makes the mirrors stale for the rest of the test.
func (w *world) freeze() { w.t.Cleanup(w.wire.Freeze()) }

func (w *world) ref(id string) clusters.Ref {
	kind, namespace, name := split(id)
	return clusters.Ref{Kind: kind, Namespace: cmp.Or(namespace, w.namespace), Name: name}
}

// The methods from here to the checks act as someone other than the controller.

func (w *world) handle(id string) *unstructured.Unstructured {
	ref, object := w.ref(id), &unstructured.Unstructured{}
	object.SetGroupVersionKind(ref.Kind)
	object.SetNamespace(ref.Namespace)
	object.SetName(ref.Name)
	return object
}

// get returns nil if there is no such object.
func (w *world) get(id string) *unstructured.Unstructured {
	w.t.Helper()
	object := w.handle(id)
	err := server.Other.Get(w.t.Context(), client.ObjectKeyFromObject(object), object)
	if apierrors.IsNotFound(err) {
		return nil
	}
	w.must(err)
	return object
}

func (w *world) create(manifest string) *unstructured.Unstructured {
	w.t.Helper()
	object := parse(manifest)
	object.SetNamespace(cmp.Or(object.GetNamespace(), w.namespace))
	w.must(server.Other.Create(w.t.Context(), object))
	return object
}

// patch sends a merge patch, given as YAML.
func (w *world) patch(id, patch string) {
	w.t.Helper()
	text, err := parse(patch).MarshalJSON()
	w.must(err)
	w.must(server.Other.Patch(w.t.Context(), w.handle(id), client.RawPatch(types.MergePatchType, text)))
}

func (w *world) remove(id string) {
	w.t.Helper()
	w.must(server.Other.Delete(w.t.Context(), w.handle(id), client.PropagationPolicy("Background")))
}

// field prints the value at a path whose parts are separated by spaces, and "" if it is absent.
func (w *world) field(id, path string) string {
	w.t.Helper()
	object := w.get(id)
	if object == nil {
		return "no such object"
	}
	var value any = object.Object
	for part := range strings.FieldsSeq(path) {
		if items, isList := value.([]any); isList {
			i, _ := strconv.Atoi(part)
			value = items[i]
		} else {
			fields, _ := value.(map[string]any)
			value = fields[part]
		}
	}
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

// Paths for field.
const (
	pathOwner    = "metadata labels app.oam.dev/name"
	pathSharedBy = "metadata annotations app.oam.dev/shared-by"
	pathUID      = "metadata uid"
	pathVersion  = "metadata resourceVersion"
	pathImage    = "spec template spec containers 0 image"
)

func (w *world) has(id, path, want string) error {
	if got := w.field(id, path); got != want {
		return fmt.Errorf("%s: %s is %q, want %q", id, path, got, want)
	}
	return nil
}

func (w *world) expect(id, path, want string) {
	w.t.Helper()
	if err := w.has(id, path, want); err != nil {
		w.t.Error(err)
	}
}

// expectKept checks that objects exist, and that nobody has asked for their deletion.
func (w *world) expectKept(ids ...string) {
	w.t.Helper()
	for _, id := range ids {
		w.expect(id, "metadata deletionTimestamp", "")
	}
}

func (w *world) expectReleased(ids ...string) {
	w.t.Helper()
	for _, id := range ids {
		w.expectKept(id)
		w.expect(id, pathOwner, "")
	}
}

func (w *world) expectGone(ids ...string) {
	w.t.Helper()
	for _, id := range ids {
		if w.get(id) != nil {
			w.t.Errorf("%s still exists", id)
		}
	}
}

func (w *world) await(id, path, want string) {
	w.t.Helper()
	w.eventually(func() error { return w.has(id, path, want) })
}

func (w *world) awaitExists(id string) { w.await(id, "metadata deletionTimestamp", "") }
func (w *world) awaitGone(id string)   { w.await(id, pathUID, "no such object") }

// expectRequests checks the requests since the last check, in any order.
func (w *world) expectRequests(want ...string) {
	w.t.Helper()
	if got := w.wire.TakeLines(); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		w.t.Errorf("got the requests %q, want %q", got, want)
	}
}

func (w *world) expectNoRequest(prefix string) {
	w.t.Helper()
	for _, line := range w.wire.TakeLines() {
		if strings.HasPrefix(line, prefix) {
			w.t.Errorf("got the request %q", line)
		}
	}
}

func (w *world) expectError(err error, parts ...string) {
	w.t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			w.t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func (w *world) expectRefusal(err error, parts ...string) {
	w.t.Helper()
	if w.expectError(err, parts...); !errors.As(err, &apply.RefusedError{}) {
		w.t.Errorf("the error %v is not final", err)
	}
}

func (w *world) expectWarning(part string) {
	w.t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.ContainsFunc(w.warnings, func(warning string) bool { return strings.Contains(warning, part) }) {
		w.t.Errorf("got the warnings %q, want one with %q", w.warnings, part)
	}
}

func (w *world) awaitHeard(change string) {
	w.t.Helper()
	w.eventually(func() error {
		w.mu.Lock()
		defer w.mu.Unlock()
		if !slices.Contains(w.heard, change) {
			return fmt.Errorf("heard of %q, not of %q", w.heard, change)
		}
		return nil
	})
}
