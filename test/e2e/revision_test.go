package e2e_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/operate"
)

const boxComponent = `box: type: "component"
	template: output: {apiVersion: "v1", kind: "ConfigMap", data: v: %q}`

func (w *world) awaitRevisions(want ...string) {
	w.Helper()
	w.eventually(func() error {
		if got := w.revisions(); !slices.Equal(got, want) {
			return fmt.Errorf("revisions: got %v, want %v", got, want)
		}
		return nil
	})
}

func TestARevisionIsReusedAndNumbersOnlyRise(t *testing.T) {
	w := parallel(t)
	for _, step := range []struct{ value, revision string }{{"a", "v1"}, {"b", "v2"}, {"a", "v1"}, {"c", "v3"}, {"b", "v2"}} {
		w.deploy("components: [%s]", configMap("box", step.value))
		w.awaitRunning("shop-" + step.revision)
		equal(w, "value", w.data("box", "v"), step.value)
	}
	w.awaitRevisions("v1", "v2", "v3")
}

func TestAPublishVersionPinsTheSpec(t *testing.T) {
	w := parallel(t)
	w.deployAs(oam.AnnotationPublishVersion+": one", "components: [%s]", configMap("box", "1"))
	w.awaitRunning("one")
	for _, components := range []string{configMap("box", "2"), "{name: box, type: nonsense}", "{name: a, type: b}, {name: a, type: b}"} {
		w.deployAs(oam.AnnotationPublishVersion+": one", "components: [%s]", components)
		if w.denied("component") {
			continue
		}
		w.must(operate.Restart(w.Context(), cluster, w.awaitRunning("one")))
		w.awaitRunning("one")
		equal(w, "pinned value", w.data("box", "v"), "1")
	}
	w.deployAs(oam.AnnotationPublishVersion+": two/2", "components: [%s]", configMap("box", "2"))
	w.awaitRunning("two/2")
	equal(w, "new value", w.data("box", "v"), "2")
	w.awaitRevisions("v1", "v2")
}

func TestAnEditedDefinitionReachesOnlyAutoUpdate(t *testing.T) {
	w := parallel(t)
	w.define(boxComponent, "1")
	w.deployAs(oam.AnnotationAutoUpdate+": 'false'", "components: [{name: box, type: box}]")
	w.awaitRunning("shop-v1")
	w.define(boxComponent, "2")
	await(w, "box-v2", func(*v1beta1.DefinitionRevision) error { return nil })
	w.patch(w.app(), `{"metadata":{"labels":{"touched":"yes"}}}`)
	w.must(operate.Restart(w.Context(), cluster, w.app()))
	w.awaitRunning("shop-v1")
	equal(w, "frozen value", w.data("box", "v"), "1")

	w.deployAs(oam.AnnotationAutoUpdate+": 'true'", "components: [{name: box, type: box}]")
	w.awaitRunning("shop-v2")
	w.define(boxComponent, "3")
	w.awaitRunning("shop-v3")
	equal(w, "updated value", w.data("box", "v"), "3")
}

func TestAPinnedDefinitionRevisionIsKept(t *testing.T) {
	w := parallel(t)
	for i := 1; i <= 6; i++ {
		w.define(boxComponent, fmt.Sprint(i))
		await(w, fmt.Sprint("box-v", i), func(*v1beta1.DefinitionRevision) error { return nil })
		if i == 1 {
			w.deploy("components: [{name: old, type: box@v1}]")
			w.awaitRunning("shop-v1")
		}
	}
	awaitGone[v1beta1.DefinitionRevision](w, "box-v2")
	w.deploy("components: [{name: old, type: box@v1}, {name: new, type: box@v6}]")
	w.awaitRunning("shop-v2")
	equal(w, "values", w.data("old", "v")+w.data("new", "v"), "16")
}

func TestATraitThatSkipsRevisionsIsStillRolledOut(t *testing.T) {
	w := parallel(t)
	w.apply(`{apiVersion: core.oam.dev/v1beta1, kind: TraitDefinition, metadata: {name: mark}, spec: {skipRevisionAffect: true, schematic: {cue: {template: "patch: data: mark: parameter.mark"}}}}`)
	w.define(boxComponent, "1")
	for _, mark := range []string{"", "a", "b", ""} {
		trait := fmt.Sprintf("{type: mark, properties: {mark: %s}}", mark)
		if mark == "" {
			trait = ""
		}
		w.deploy("components: [{name: box, type: box, traits: [%s]}]", trait)
		w.awaitPhase(v1beta1.PhaseRunning)
		equal(w, "mark", w.data("box", "mark"), mark)
	}
	w.awaitRevisions("v1")
}

func TestHistoryIsBoundedAndKeepsTheLastGoodRevision(t *testing.T) {
	w := parallel(t)
	const limit = "policies: [{type: garbage-collect, properties: {applicationRevisionLimit: 2}}]"
	w.deploy("components: [%s], %s", web("api", "api:1"), limit)
	w.awaitRunning("shop-v1")
	for i := 2; i <= 7; i++ {
		w.deploy("components: [%s], %s", web("api", fmt.Sprint("api:", i, "-never-ready")), limit)
		w.awaitStep("api", v1alpha1.StepRunning)
	}
	w.awaitRevisions("v1", "v6", "v7")
	equal(w, "how v6 ended", get[v1beta1.ApplicationRevision](w, "shop-v6").Status.Workflow.Phase, v1alpha1.RunTerminated)
	w.eventually(func() error {
		if trackers := len(w.trackers()); trackers > 4 {
			return fmt.Errorf("there are %d trackers", trackers)
		}
		return nil
	})
	_, err := operate.Rollback(w.Context(), cluster, w.app())
	w.must(err)
	w.awaitRunning("shop-v1")
}

func TestADeletedRevisionIsRebuiltWithoutARun(t *testing.T) {
	w := parallel(t)
	w.deploy("components: [%s]", configMap("box", "1"))
	id := stepOf(w.awaitRunning("shop-v1"), "box").ID
	w.must(cluster.Delete(w.Context(), get[v1beta1.ApplicationRevision](w, "shop-v1")))
	w.awaitRevisions("v1")
	w.settle()
	equal(w, "step id", stepOf(w.app(), "box").ID, id)
}

func TestALargeApplicationIsStoredCompressed(t *testing.T) {
	w := parallel(t)
	for i, letter := range []string{"a", "b"} {
		value := strings.Repeat(letter, 500<<10)
		w.deploy("components: [%s]", configMap("box", value))
		revision := get[v1beta1.ApplicationRevision](w, w.awaitRunning(fmt.Sprint("shop-v", i+1)).Status.LatestRevision.Name)
		equal(w, "compression", revision.Spec.Compression.Type, v1beta1.Zstd)
		equal(w, "whole", w.data("box", "v") == value && strings.Contains(string(revision.Spec.Application.Spec.Components[0].Properties.Raw), value), true)
	}
}

func (w *world) controllerRevisions(component string) (names []string) {
	w.Helper()
	var list appsv1.ControllerRevisionList
	w.must(cluster.List(w.Context(), &list, client.InNamespace(w.namespace), client.MatchingLabels{"controller.oam.dev/component": component}))
	for _, revision := range list.Items {
		names = append(names, revision.Name)
	}
	return names
}

func TestAnExternalRevisionIsSettledBeforeRendering(t *testing.T) {
	w := parallel(t)
	const database = `{name: db, type: statefulset, externalRevision: db-blue-v7, properties: {image: "db:1", addRevisionLabel: true}}`
	w.deploy("components: [%s]", database)
	w.must(operate.Restart(w.Context(), cluster, w.awaitRunning("shop-v1")))
	w.awaitRunning("shop-v1")
	w.deploy("components: [%s, %s]", database, configMap("other", "1"))
	w.awaitRunning("shop-v2")
	set := get[appsv1.StatefulSet](w, "db")
	equal(w, "labels", []string{set.Labels[oam.LabelRevision], set.Spec.Template.Labels[oam.LabelRevision]}, []string{"db-blue-v7", "db-blue-v7"})
	equal(w, "writes of the template", set.Generation, 1)
	equal(w, "number", get[appsv1.ControllerRevision](w, "db-blue-v7").Revision, 7)

	w.deploy("components: [%s]", configMap("other", "1"))
	awaitGone[appsv1.ControllerRevision](w, "db-blue-v7")
}

func TestAWorkloadDoesNotAdoptItsComponentsRevision(t *testing.T) {
	w := parallel(t)
	for i, image := range []string{"db:1", "db:2"} {
		w.deploy(`components: [{name: db, type: statefulset, externalRevision: db-blue, properties: {image: %q}}]`, image)
		w.awaitRunning(fmt.Sprintf("shop-v%d", i+1))
		equal(w, "the pod's image", get[corev1.Pod](w, "db-0").Spec.Containers[0].Image, image)
	}
	equal(w, "owners of the revision", len(get[appsv1.ControllerRevision](w, "db-blue").OwnerReferences), 0)
}

func TestComponentRevisionsAreNumberedReusedAndPruned(t *testing.T) {
	w := alone(t)
	restartWith(t, controller.Options{ComponentRevisions: true, RevisionLimit: new(1)})
	w.define(`box: type: "component"
		template: output: {apiVersion: "v1", kind: "ConfigMap", data: {v: parameter.v, revision: context.revision}}`)
	for _, step := range []struct{ value, revision string }{{"a", "box-v1"}, {"b", "box-v2"}, {"a", "box-v1"}, {"c", "box-v3"}} {
		w.deploy("components: [{name: box, type: box, properties: {v: %s}}]", step.value)
		w.awaitPhase(v1beta1.PhaseRunning)
		w.settle()
		equal(w, "context.revision", w.data("box", "revision"), step.revision)
	}
	equal(w, "kept", w.controllerRevisions("box"), []string{"box-v2", "box-v3"})
}
