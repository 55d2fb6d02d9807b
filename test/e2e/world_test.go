package e2e_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/operate"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

// appName is the name of a test's Application or WorkflowRun.
const appName = "shop"

// world is a test's own namespace.
type world struct {
	*testing.T
	namespace string
	// denial is admission's answer to the last apply, if it refused.
	denial error
}

// alone returns the world of a test that has the controller to itself.
func alone(t *testing.T) *world { return &world{T: t, namespace: sandboxtest.Namespace(t, config)} }

func parallel(t *testing.T) *world {
	t.Parallel()
	return alone(t)
}

func (w *world) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func (w *world) eventually(check func() error) {
	w.Helper()
	w.must(w.denial)
	sandboxtest.Eventually(w.T, check)
}

// apply applies a YAML document, which may be indented with tabs, in the world's namespace.
func (w *world) apply(format string, args ...any) {
	w.Helper()
	w.must(w.denial) // a test that expects one has taken it
	err := sandboxtest.Apply(w.Context(), cluster, w.namespace, sandboxtest.Parse(w, fmt.Sprintf(format, args...)))
	if isDenial(err) {
		w.denial, err = err, nil
	}
	w.must(err)
}

// deploy applies the Application with the given spec, and deployAs also with annotations.
func (w *world) deploy(format string, args ...any) {
	w.Helper()
	w.deployAs("", format, args...)
}

func (w *world) deployAs(annotations, format string, args ...any) {
	w.Helper()
	w.apply("{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: %s, annotations: {%s}}, spec: {%s}}", appName, annotations, fmt.Sprintf(format, args...))
}

// define installs a definition from its .cue form.
func (w *world) define(format string, args ...any) {
	w.Helper()
	definition, err := definitions.ParseCUE("test.cue", fmt.Appendf(nil, format, args...))
	w.must(err)
	text, err := yaml.Marshal(definition.Object)
	w.must(err)
	object := &unstructured.Unstructured{}
	w.must(yaml.Unmarshal(text, object))
	delete(object.Object, "status")
	w.must(sandboxtest.Apply(w.Context(), cluster, w.namespace, object))
}

func (w *world) key(name string) types.NamespacedName {
	return types.NamespacedName{Namespace: w.namespace, Name: name}
}

// pointer is a pointer to a typed object.
type pointer[T any] interface {
	*T
	client.Object
}

func get[T any, P pointer[T]](w *world, name string) P {
	w.Helper()
	object := P(new(T))
	w.must(cluster.Get(w.Context(), w.key(name), object))
	return object
}

func exists[T any, P pointer[T]](w *world, name string) bool {
	w.Helper()
	err := cluster.Get(w.Context(), w.key(name), P(new(T)))
	w.must(client.IgnoreNotFound(err))
	return err == nil
}

// await returns an object once check has nothing to say against it.
func await[T any, P pointer[T]](w *world, name string, check func(P) error) (object P) {
	w.Helper()
	w.eventually(func() error {
		object = new(T)
		if err := cluster.Get(w.Context(), w.key(name), object); err != nil {
			return err
		}
		return check(object)
	})
	return object
}

func awaitGone[T any, P pointer[T]](w *world, name string) {
	w.Helper()
	w.eventually(func() error {
		object := P(new(T))
		if err := cluster.Get(w.Context(), w.key(name), object); !apierrors.IsNotFound(err) {
			return fmt.Errorf("%T %s is still there (%w): %s", object, name, err, show(object))
		}
		return nil
	})
}

func show(value any) string {
	text, _ := yaml.Marshal(value)
	return string(text)
}

// awaitApp waits for a status that is about the present spec, and passes check.
func (w *world) awaitApp(what string, check func(*v1beta1.Application) bool) *v1beta1.Application {
	w.Helper()
	return await(w, appName, func(app *v1beta1.Application) error {
		if app.Status.ObservedGeneration != app.Generation || !check(app) {
			return fmt.Errorf("want %s at generation %d; the status is\n%s", what, app.Generation, show(app.Status))
		}
		return nil
	})
}

func (w *world) awaitPhase(phase v1beta1.Phase) *v1beta1.Application {
	w.Helper()
	return w.awaitApp(string(phase), func(app *v1beta1.Application) bool { return app.Status.Phase == phase })
}

// awaitRunning also waits for a run with the given key.
func (w *world) awaitRunning(key string) *v1beta1.Application {
	w.Helper()
	return w.awaitApp("running "+key, func(app *v1beta1.Application) bool {
		return app.Status.Phase == v1beta1.PhaseRunning && app.Status.Workflow != nil && app.Status.Workflow.AppRevision == key
	})
}

// awaitStep waits for a step to be in a phase, with a message that holds the given texts.
func (w *world) awaitStep(name string, phase v1alpha1.StepPhase, texts ...string) *v1beta1.Application {
	w.Helper()
	return w.awaitApp(fmt.Sprintf("step %s %s %q", name, phase, texts), func(app *v1beta1.Application) bool {
		step := stepOf(app, name)
		return step.Phase == phase && holdsAll(step.Message, texts...)
	})
}

func stepOf(owner client.Object, name string) v1alpha1.StepStatus {
	if progress := operate.ProgressOf(owner); progress != nil {
		return engine.Statuses(*progress)[name]
	}
	return v1alpha1.StepStatus{}
}

func holdsAll(text string, parts ...string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

func (w *world) app() *v1beta1.Application { w.Helper(); return get[v1beta1.Application](w, appName) }

// edit changes the run's status as the vela CLI does.
func (w *world) edit(owner client.Object, edit operate.Edit) {
	w.Helper()
	_, err := operate.Apply(w.Context(), cluster, owner, edit)
	w.must(err)
}

func (w *world) patch(object client.Object, mergePatch string) {
	w.Helper()
	w.must(cluster.Patch(w.Context(), object, client.RawPatch(types.MergePatchType, []byte(mergePatch))))
}

// settle returns once the controller has had a pass over the Application as it is now, and has
// nothing more to do. It forces a write, by damaging a field that every finished pass restores.
func (w *world) settle() {
	w.Helper()
	w.must(cluster.Status().Patch(w.Context(), w.app(), client.RawPatch(types.MergePatchType, []byte(`{"status":{"observedGeneration":null}}`))))
	w.awaitApp("a pass", func(*v1beta1.Application) bool { return true })
}

// data returns a value of a ConfigMap.
func (w *world) data(name, key string) string {
	w.Helper()
	return get[corev1.ConfigMap](w, name).Data[key]
}

func (w *world) revisions() (names []string) {
	w.Helper()
	var list v1beta1.ApplicationRevisionList
	w.must(cluster.List(w.Context(), &list, client.InNamespace(w.namespace)))
	for _, revision := range list.Items {
		names = append(names, strings.TrimPrefix(revision.Name, appName+"-"))
	}
	return names
}

func (w *world) trackers() []v1beta1.ResourceTracker {
	w.Helper()
	var list v1beta1.ResourceTrackerList
	w.must(cluster.List(w.Context(), &list, client.MatchingLabels{oam.LabelAppNamespace: w.namespace}))
	return list.Items
}

func (w *world) awaitEvent(texts ...string) {
	w.Helper()
	w.eventually(func() error {
		var list corev1.EventList
		w.must(cluster.List(w.Context(), &list, client.InNamespace(w.namespace)))
		if !slices.ContainsFunc(list.Items, func(event corev1.Event) bool { return holdsAll(event.Message, texts...) }) {
			return fmt.Errorf("no Event holds %q", texts)
		}
		return nil
	})
}

func equal[T any](w *world, what string, got, want T) {
	if w.Helper(); !reflect.DeepEqual(got, want) {
		w.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// configMap is a component that renders a ConfigMap of its own name, with the key v.
func configMap(name, value string) string {
	return fmt.Sprintf("{name: %[1]s, type: k8s-objects, properties: {objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: %[1]s}, data: {v: %[2]q}}]}}", name, value)
}

func web(name, image string) string {
	return fmt.Sprintf("{name: %s, type: webservice, properties: {image: %q}}", name, image)
}

func applyStep(component string) string {
	return fmt.Sprintf("{name: %[1]s, type: apply-component, properties: {component: %[1]s}}", component)
}
