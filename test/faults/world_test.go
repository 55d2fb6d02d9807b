package faults_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/operate"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

// world is a namespace, with a user in it and an outside system that the user's steps call.
type world struct {
	*testing.T
	namespace string
	outside   *httptest.Server
	// hanging hears of a call that the outside system will never answer.
	hanging chan struct{}

	mu sync.Mutex
	// calls counts by idempotency key.
	calls map[string]int
}

func newWorld(t *testing.T) *world {
	w := &world{T: t, namespace: sandboxtest.Namespace(t, box.Config()), calls: map[string]int{}, hanging: make(chan struct{}, 1)}
	w.outside = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		if in.URL.Path == "/hang" {
			w.hanging <- struct{}{}
			<-in.Context().Done()
			return
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.calls[in.Header.Get("Idempotency-Key")]++; in.URL.Path == "/fail" {
			out.WriteHeader(http.StatusTeapot)
		}
		_, _ = io.WriteString(out, `{"ticket": "T-1"}`)
	}))
	t.Cleanup(w.outside.Close)
	return w
}

// effects returns the number of distinct calls, and of those that repeated one with its key.
func (w *world) effects() (distinct, repeated int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, calls := range w.calls {
		repeated += calls - 1
	}
	return len(w.calls), repeated
}

func (w *world) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

// insist repeats a user's request for as long as the API server is away, or someone else writes first.
func (w *world) insist(do func(ctx context.Context) error) {
	w.Helper()
	eventually(w.T, func() error {
		err := do(w.Context())
		if apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
			w.Fatal(err)
		}
		return err
	})
}

// owner is an Application or a WorkflowRun.
type owner struct {
	*world
	name, kind, apiVersion string
	blank                  func() client.Object
	// written is the resource version of the user's last write, which the cache must reach.
	written int
}

func (w *world) application(name string) *owner {
	return &owner{world: w, name: name, kind: "Application", apiVersion: v1beta1.GroupVersion.String(), blank: func() client.Object { return &v1beta1.Application{} }}
}

func (w *world) workflowRun(name string) *owner {
	return &owner{world: w, name: name, kind: "WorkflowRun", apiVersion: v1alpha1.GroupVersion.String(), blank: func() client.Object { return &v1alpha1.WorkflowRun{} }}
}

func versionOf(object client.Object) int {
	version, _ := strconv.Atoi(object.GetResourceVersion()) // etcd's are numbers
	return version
}

func (o *owner) read(from client.Reader) (client.Object, error) {
	object := o.blank()
	return object, from.Get(o.Context(), types.NamespacedName{Namespace: o.namespace, Name: o.name}, object)
}

// submit applies the owner, with a spec made of YAML fields.
func (o *owner) submit(fields ...string) {
	o.Helper()
	o.written = o.apply(fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {%s}}", o.apiVersion, o.kind, o.name, strings.Join(fields, ", ")))
}

func (w *world) apply(document string) (version int) {
	w.Helper()
	object := &unstructured.Unstructured{}
	w.must(yaml.Unmarshal([]byte(strings.ReplaceAll(document, "OUTSIDE", w.outside.URL)), object))
	object.SetNamespace(w.namespace)
	w.insist(func(ctx context.Context) error {
		return cluster.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("user"), client.ForceOwnership)
	})
	return versionOf(object)
}

// change reads the owner, and has write change it.
func (o *owner) change(write func(ctx context.Context, object client.Object) error) {
	o.Helper()
	o.insist(func(ctx context.Context) error {
		object, err := o.read(cluster)
		if err == nil {
			err = write(ctx, object)
			o.written = versionOf(object)
		}
		return err
	})
}

// command edits the run's status as the CLI does.
func (o *owner) command(edit operate.Edit) {
	o.Helper()
	o.change(func(ctx context.Context, object client.Object) error {
		_, err := operate.Apply(ctx, cluster, object, edit)
		return err
	})
}

func (o *owner) restart() {
	o.Helper()
	o.change(func(ctx context.Context, object client.Object) error { return operate.Restart(ctx, cluster, object) })
}

func (o *owner) annotate(key, value string) {
	o.Helper()
	o.change(func(ctx context.Context, object client.Object) error {
		return cluster.Patch(ctx, object, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, key, value)))
	})
}

func (o *owner) delete(policy metav1.DeletionPropagation) {
	o.Helper()
	o.insist(func(ctx context.Context) error {
		object, err := o.read(cluster)
		if err == nil {
			err = cluster.Delete(ctx, object, client.PropagationPolicy(policy))
		}
		return client.IgnoreNotFound(err)
	})
}

func (o *owner) awaitGone() {
	o.Helper()
	for _, from := range []client.Reader{cached, cluster} { // the cache may not have seen it come
		eventually(o.T, func() error {
			if object, err := o.read(from); !apierrors.IsNotFound(err) {
				return errors.Join(err, unmet{"nothing", object})
			}
			return nil
		})
	}
}

// await waits for a run that is about the present spec, and passes check.
func (o *owner) await(what string, check func(run *v1alpha1.Progress) bool) *v1alpha1.Progress {
	o.Helper()
	var object client.Object
	eventually(o.T, func() (err error) {
		if object, err = o.read(cached); err != nil {
			return err
		}
		app, isApp := object.(*v1beta1.Application)
		isAboutSpec := !isApp || app.Status.ObservedGeneration == app.Generation && app.Status.Phase != v1beta1.PhaseRendering
		if run := operate.ProgressOf(object); versionOf(object) < o.written || !isAboutSpec || run == nil || !check(run) {
			return unmet{what, object}
		}
		return nil
	})
	return operate.ProgressOf(object)
}

// unmet puts off printing an object until a wait has failed for good.
type unmet struct {
	what   string
	object client.Object
}

func (u unmet) Error() string { return "want " + u.what + ", got\n" + show(u.object) }

func (o *owner) awaitPhase(phase v1alpha1.RunPhase) {
	o.Helper()
	o.await(string(phase), func(run *v1alpha1.Progress) bool { return run.Phase == phase })
}

// deliver submits a spec, and waits for its run to succeed.
func (o *owner) deliver(fields ...string) {
	o.Helper()
	o.submit(fields...)
	o.awaitPhase(v1alpha1.RunSucceeded)
}

func (o *owner) awaitGate() {
	o.Helper()
	o.await("the gate", isAtGate)
}

func isAtGate(run *v1alpha1.Progress) bool {
	step := engine.Statuses(*run)["gate"]
	return step.Phase == v1alpha1.StepSuspending && step.Reason == v1alpha1.ReasonSuspend
}

// settle returns once the controller has had a whole pass over an Application. It damages a field
// that every such pass restores.
func (o *owner) settle() {
	o.Helper()
	o.change(func(ctx context.Context, object client.Object) error {
		return cluster.Status().Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(`{"status":{"observedGeneration":null}}`)))
	})
	o.await("a pass", func(*v1alpha1.Progress) bool { return true })
}

func show(value any) string {
	text, _ := yaml.Marshal(value)
	return string(text)
}
