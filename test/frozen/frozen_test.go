// Package frozen_test holds samples of all that Lateen stores in a cluster, as earlier builds wrote
// it, and checks that this build carries on from each. A sample is never changed. To add one:
//
//	go test ./test/frozen -freeze NAME
package frozen_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/operate"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

func TestTheControllerCarriesOnFromEverySample(t *testing.T) {
	if *freeze != "" && !t.Run("freeze", func(t *testing.T) { writeSample(t, *freeze) }) {
		return
	}
	files, err := filepath.Glob(filepath.Join(samples, "*.yaml"))
	if len(files) == 0 {
		t.Fatalf("there is no sample: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			dir, err := thaw(t, file)
			if err != nil {
				t.Fatal(err)
			}
			w := newWorld(t, dir)
			w.checkNothingChanges()
			w.checkRunsResume()
			w.checkUpdate()
			w.checkDeletion()
			if calls := w.calls.Load(); calls > 0 {
				t.Errorf("%d calls were sent again", calls)
			}
		})
	}
}

// awaitRest waits for the state in which a sample is taken, and returns the Applications.
func (w *world) awaitRest() []*v1beta1.Application {
	w.Helper()
	w.awaitRun("ended", v1alpha1.RunSucceeded)
	w.awaitRun("gated-run", v1alpha1.RunSuspending)
	return []*v1beta1.Application{
		w.awaitApp("shop", "v2", v1beta1.PhaseRunning),
		w.awaitApp("canary", "v2", v1beta1.PhaseWorkflowSuspending),
		w.awaitApp("gated-app", "v1", v1beta1.PhaseWorkflowSuspending),
		w.awaitApp("halfway", "v1", v1beta1.PhaseWorkflowSuspending),
	}
}

func (w *world) awaitRun(name string, phase v1alpha1.RunPhase) *v1alpha1.WorkflowRun {
	w.Helper()
	return await(w, name, &v1alpha1.WorkflowRun{}, string(phase), func(run *v1alpha1.WorkflowRun) bool { return run.Status.Phase == phase })
}

func (w *world) checkNothingChanges() {
	var deployments appsv1.DeploymentList
	w.must(w.List(w.Context(), &deployments, client.InNamespace(namespace)))
	for _, deployment := range deployments.Items { // a sample has no pods
		await(w, deployment.Name, &appsv1.Deployment{}, "ready", func(d *appsv1.Deployment) bool {
			return d.Status.ObservedGeneration == d.Generation && d.Status.AvailableReplicas == *d.Spec.Replicas
		})
	}
	before := w.contents()
	w.startController()
	// Every pass restores this field, so after two rounds a whole pass has ended.
	for range 2 {
		for _, app := range w.awaitRest() {
			w.must(w.Status().Patch(w.Context(), app, client.RawPatch(types.MergePatchType, []byte(`{"status":{"observedGeneration":null}}`))))
		}
	}
	w.awaitRest()
	if after := w.contents(); !reflect.DeepEqual(before, after) {
		w.Errorf("the controller has changed the sample:\n%s", cmp.Diff(before, after))
	}
}

// contents is stored by title, without the record of who last wrote what.
func (w *world) contents() map[string]map[string]any {
	contents := map[string]map[string]any{}
	for _, object := range w.stored() {
		object.SetManagedFields(nil)
		contents[titleOf(object)] = object.Object
	}
	return contents
}

func (w *world) checkRunsResume() {
	apps := w.awaitRest()
	for _, owner := range []client.Object{apps[1], apps[2], apps[3], w.awaitRun("gated-run", v1alpha1.RunSuspending)} {
		_, err := operate.Apply(w.Context(), w, owner, operate.Resume(""))
		w.must(err)
	}
	w.awaitApp("gated-app", "v1", v1beta1.PhaseRunning)
	w.awaitRun("gated-run", v1alpha1.RunSucceeded)
	variables := map[string][]byte{"greeting": []byte("hello"), "password": []byte("correcthorse"), "ticket": []byte(reply)}
	for _, name := range []string{"gated-app", "gated-run"} {
		await(w, name, &corev1.Secret{}, "made of the run's variables", func(kept *corev1.Secret) bool { return reflect.DeepEqual(kept.Data, variables) })
	}
	w.awaitApp("halfway", "v1", v1beta1.PhaseRunning)
	await(w, "intended", &corev1.ConfigMap{}, "there", func(*corev1.ConfigMap) bool { return true })
	w.awaitApp("canary", "v2", v1beta1.PhaseRunning)
	w.awaitImage("front", "front:2")
}

func (w *world) awaitImage(name, image string) {
	w.Helper()
	await(w, name, &appsv1.Deployment{}, "at "+image, func(d *appsv1.Deployment) bool { return d.Spec.Template.Spec.Containers[0].Image == image })
}

func (w *world) checkUpdate() {
	w.apply(3)
	w.awaitApp("shop", "v3", v1beta1.PhaseRunning)
	w.awaitImage("web", "shop:3")
	await(w, "note", &corev1.ConfigMap{}, "of the second definition", func(note *corev1.ConfigMap) bool { return note.Data["text"] == "second" })
	w.awaitNo(func(object unstructured.Unstructured) bool { return titleOf(object) == "Secret key" })
}

func (w *world) checkDeletion() {
	for _, kind := range []client.Object{&v1beta1.Application{}, &v1alpha1.WorkflowRun{}} {
		w.must(w.DeleteAllOf(w.Context(), kind, client.InNamespace(namespace)))
	}
	w.awaitNo(func(object unstructured.Unstructured) bool {
		// What the user made stays, and so does what a WorkflowRun has applied.
		stays := []string{"Namespace", "Workflow", "ComponentDefinition", "WorkflowStepDefinition", "DefinitionRevision", "Secret login", "Secret gated-run"}
		return !slices.Contains(stays, object.GetKind()) && !slices.Contains(stays, titleOf(object)) && object.GetLabels()["definition.oam.dev"] != "schema"
	})
}

func (w *world) awaitNo(unwanted func(unstructured.Unstructured) bool) {
	w.Helper()
	sandboxtest.Eventually(w.T, func() error {
		objects := w.stored()
		if i := slices.IndexFunc(objects, unwanted); i >= 0 {
			return fmt.Errorf("%s is still there", titleOf(objects[i]))
		}
		return nil
	})
}
