package apply_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/policy"
)

// run is one version of an Application, driven as the controller drives it.
type run struct {
	*apply.Ledger
	w     *world
	owner apply.Owner
}

// app creates an Application, and returns its first version.
func (w *world) app(name string, policies ...string) *run {
	w.t.Helper()
	created := w.create(object("Application/"+name, "spec: {components: []}"))
	owner := apply.Owner{NamespacedName: types.NamespacedName{Namespace: w.namespace, Name: name}, UID: created.GetUID(), Warn: w.warn}
	return (&run{w: w, owner: owner}).next(policies...)
}

// next returns the version that follows.
func (r *run) next(policies ...string) *run {
	r.w.t.Helper()
	owner := r.owner
	owner.Generation++
	owner.Revision = fmt.Sprintf("%s-v%d", owner.Name, owner.Generation)
	owner.RunKey = owner.Revision
	var app v1beta1.Application
	err := yaml.Unmarshal([]byte("["+strings.Join(policies, ",")+"]"), &app.Spec.Policies)
	r.w.must(err)
	owner.Policies, err = policy.ResourcesOf(&app)
	r.w.must(err)
	return r.w.open(owner, nil)
}

func (w *world) open(owner apply.Owner, applied []v1beta1.AppliedResource) *run {
	return &run{Ledger: w.applier.Open(owner, applied), w: w, owner: owner}
}

// restarted returns the run as a new process finds it, given the status that this one would have stored.
func (r *run) restarted() *run {
	r.w.restart()
	return r.w.open(r.owner, r.Applied())
}

// manifests labels objects with the revision, as rendering does.
func (r *run) manifests(texts ...string) []*apply.Manifest {
	manifests := make([]*apply.Manifest, len(texts))
	for i, text := range texts {
		object := parse(text)
		r.w.must(unstructured.SetNestedField(object.Object, r.owner.Revision, "metadata", "labels", oam.LabelAppRevision))
		manifests[i] = apply.NewManifest(object)
	}
	return manifests
}

func (r *run) try(texts ...string) error {
	_, err := r.Apply(r.w.t.Context(), v1beta1.CreatorWorkflow, r.manifests(texts...))
	return err
}

// apply goes on through waits, and flushes.
func (r *run) apply(texts ...string) *run {
	r.w.t.Helper()
	var err error
	r.w.eventually(func() error {
		if err = r.try(texts...); errors.As(err, &apply.NotYetError{}) {
			return err
		}
		return nil
	})
	r.w.must(err)
	r.w.must(r.Flush(r.w.t.Context()))
	return r
}

// deploy is a run that succeeds.
func (r *run) deploy(texts ...string) *run {
	r.w.t.Helper()
	r.apply(texts...).collect()
	return r
}

func (r *run) collect() {
	r.w.t.Helper()
	r.finish(func() (string, error) { return r.Collect(r.w.t.Context()) })
}

// dismantle deletes the Application, and checks that its trackers are gone.
func (r *run) dismantle(orphan bool) {
	r.w.t.Helper()
	r.finish(func() (string, error) { return r.Dismantle(r.w.t.Context(), orphan) })
	r.expectTrackers()
}

func (r *run) finish(pass func() (pending string, err error)) {
	r.w.t.Helper()
	r.w.eventually(func() error {
		r.w.t.Helper()
		pending, err := pass()
		if r.w.must(err); pending != "" {
			return fmt.Errorf("%s is still going", pending)
		}
		return nil
	})
}

// sees waits until the controller's view of an object is the server's.
func (r *run) sees(id string) {
	r.w.t.Helper()
	r.w.eventually(func() error {
		live, actual := r.live(id), r.w.get(id)
		if actual == nil && (live == nil || live.ResourceVersion == "") || actual != nil && live != nil && live.ResourceVersion == actual.GetResourceVersion() {
			return nil
		}
		return fmt.Errorf("the mirror of %s is behind", id)
	})
}

func (r *run) live(id string) *clusters.Object {
	r.w.t.Helper()
	live, err := r.Live(r.w.t.Context(), r.w.ref(id))
	r.w.must(err)
	return live
}

// keep repairs drift, once the changes to the given objects have arrived.
func (r *run) keep(changed ...string) {
	r.w.t.Helper()
	for _, id := range changed {
		r.sees(id)
	}
	_, err := r.KeepState(r.w.t.Context())
	r.w.must(err)
}

// stored returns the Application's trackers as the server holds them.
func (r *run) stored() []unstructured.Unstructured {
	r.w.t.Helper()
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kindOf("ResourceTracker"))
	r.w.must(server.Other.List(r.w.t.Context(), list, client.MatchingLabels{oam.LabelAppName: r.owner.Name, oam.LabelAppNamespace: r.owner.Namespace}))
	return list.Items
}

func (r *run) trackers() []v1beta1.ResourceTracker {
	r.w.t.Helper()
	stored := r.stored()
	trackers := make([]v1beta1.ResourceTracker, len(stored))
	for i, object := range stored {
		r.w.must(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &trackers[i]))
	}
	return trackers
}

// expectTrackers takes a line for each tracker: its generation or "root", and its objects' names, sorted.
func (r *run) expectTrackers(want ...string) {
	r.w.t.Helper()
	var got []string
	for _, tracker := range r.trackers() {
		var names []string
		for _, entry := range tracker.Spec.ManagedResources {
			names = append(names, " "+entry.Name)
		}
		title := fmt.Sprint(tracker.Spec.ApplicationGeneration)
		if tracker.Spec.Type == v1beta1.TrackerRoot {
			title = "root"
		}
		got = append(got, title+":"+strings.Join(slices.Sorted(slices.Values(names)), ""))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		r.w.t.Errorf("got the trackers %q, want %q", got, want)
	}
}

// tracker is the request line's end for the run's tracker.
func (r *run) tracker() string {
	return fmt.Sprintf("resourcetrackers/%s-v%d-%s", r.owner.Name, r.owner.Generation, r.owner.Namespace)
}
