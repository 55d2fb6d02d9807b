package shards_test

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

// define installs a component type that renders a ConfigMap with a mark.
func define(t *testing.T, namespace string, mark int) {
	apply(t, namespace, `{apiVersion: core.oam.dev/v1beta1, kind: ComponentDefinition, metadata: {name: box}, spec: {workload: {type: autodetects.core.oam.dev},
		schematic: {cue: {template: 'output: {apiVersion: "v1", kind: "ConfigMap", data: mark: "%d"}'}}}}`, mark)
}

// deploy applies an Application of one component. shard may be empty.
func deploy(t *testing.T, namespace, name, shard, component, componentType string) {
	if shard != "" {
		shard = oam.LabelShard + ": " + shard
	}
	apply(t, namespace, `{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: %s, labels: {%s}}, spec: {components: [{name: %s, type: %s}]}}`,
		name, shard, component, componentType)
}

func awaitExists(t *testing.T, namespace, name string, object client.Object, want bool) {
	t.Helper()
	sandboxtest.Eventually(t, func() error {
		if err := cluster.Get(t.Context(), types.NamespacedName{Namespace: namespace, Name: name}, object); want {
			return err
		} else if !apierrors.IsNotFound(err) {
			return fmt.Errorf("%s is still there (%w)", name, err)
		}
		return nil
	})
}

// recordsOf counts the trackers and revisions of a namespace's Applications, by shard.
func recordsOf(t *testing.T, namespace string) map[string]int {
	var trackers v1beta1.ResourceTrackerList
	var revisions v1beta1.ApplicationRevisionList
	must(t, cluster.List(t.Context(), &trackers, client.MatchingLabels{oam.LabelAppNamespace: namespace}))
	must(t, cluster.List(t.Context(), &revisions, client.InNamespace(namespace)))
	counts := map[string]int{}
	for _, tracker := range trackers.Items {
		counts[tracker.Labels[oam.LabelShard]]++
	}
	for _, revision := range revisions.Items {
		counts[revision.Labels[oam.LabelShard]]++
	}
	return counts
}

func TestShards(t *testing.T) {
	// A cluster that began without shards.
	old := sandboxtest.Namespace(t, config)
	single := start(t, controller.Election{Name: "split", LeaseDuration: time.Minute})
	define(t, old, 1)
	const veterans = 8
	for i := range veterans {
		deploy(t, old, fmt.Sprint("old-", i), "", fmt.Sprint("old-", i), "box")
	}
	awaitApps(t, old, veterans, v1beta1.PhaseRunning)
	single.cancel()
	must(t, single.ended())

	// The Lease is released, so its length delays nobody, and no load can cost it.
	election := controller.Election{Name: "split", Shards: 2, LeaseDuration: time.Minute}
	shards := leaders(t, start(t, election), start(t, election))

	t.Run("records follow an Application to its first shard", func(t *testing.T) {
		sandboxtest.Eventually(t, func() error {
			if running := shards[0].gauge(t, "application_phase_number")["running"] + shards[1].gauge(t, "application_phase_number")["running"]; running != veterans {
				return fmt.Errorf("the shards have %d Applications", running)
			}
			return nil
		})
		must(t, cluster.DeleteAllOf(t.Context(), &v1beta1.Application{}, client.InNamespace(old)))
		awaitApps(t, old, 0, "")
		for i := range veterans {
			awaitExists(t, old, fmt.Sprint("old-", i), &corev1.ConfigMap{}, false)
		}
	})
	t.Run("two split 200 Applications", func(t *testing.T) { testSplit(t, shards) })
	t.Run("an Application moves with its label", func(t *testing.T) { testMove(t, shards) })
	t.Run("a revision that another shard pins is not pruned", func(t *testing.T) { testPins(t, shards) })
}

func testSplit(t *testing.T, shards [2]*replica) {
	const total = 200
	namespace := sandboxtest.Namespace(t, config)
	define(t, namespace, 1)
	for i := range total {
		deploy(t, namespace, fmt.Sprint("app-", i), "", fmt.Sprint("box-", i), "box")
	}
	shares := map[string]int{}
	for _, app := range awaitApps(t, namespace, total, v1beta1.PhaseRunning) {
		shares[app.Labels[oam.LabelShard]]++
		for index, r := range shards {
			wrote := !r.lastWrite(namespace + "/applications/" + app.Name + "/status").IsZero()
			if own := app.Labels[oam.LabelShard] == fmt.Sprint("shard-", index); wrote != own {
				t.Errorf("%s is labelled %v; shard %d has written its status: %t", app.Name, app.Labels, index, wrote)
			}
		}
	}
	records := recordsOf(t, namespace)
	for index, r := range shards {
		name := fmt.Sprint("shard-", index)
		if shares[name] < total/4 || records[name] != 2*shares[name] {
			t.Errorf("%s has %d Applications, with %d trackers and revisions", name, shares[name], records[name])
		}
		sandboxtest.Eventually(t, func() error {
			if held := r.gauge(t, "application_phase_number"); len(held) != 1 || held["running"] != shares[name] {
				return fmt.Errorf("%s holds %v, want %d running", name, held, shares[name])
			}
			return nil
		})
	}
}

func testMove(t *testing.T, shards [2]*replica) {
	namespace := sandboxtest.Namespace(t, config)
	define(t, namespace, 1)
	deploy(t, namespace, "mover", "shard-1", "first", "box")
	awaitApps(t, namespace, 1, v1beta1.PhaseRunning)

	// The new shard can collect the old object only if it has the old tracker.
	deploy(t, namespace, "mover", "shard-0", "second", "box")
	if app := awaitApps(t, namespace, 1, v1beta1.PhaseRunning)[0]; app.Status.LatestRevision.Name != "mover-v2" {
		t.Errorf("it is at %s", app.Status.LatestRevision.Name)
	}
	awaitExists(t, namespace, "first", &corev1.ConfigMap{}, false)
	if records := recordsOf(t, namespace); len(records) != 1 || records["shard-0"] == 0 || !shards[1].lastWrite(namespace+"/configmaps/second").IsZero() {
		t.Errorf("its records are in %v, or its old shard has delivered it", records)
	}
}

func testPins(t *testing.T, shards [2]*replica) {
	namespace := sandboxtest.Namespace(t, config)
	for mark := 1; mark <= 4; mark++ {
		define(t, namespace, mark)
		awaitExists(t, namespace, fmt.Sprint("box-v", mark), &v1beta1.DefinitionRevision{}, true)
		if mark == 1 {
			deploy(t, namespace, "pinned", "shard-1", "pinned", "box@v1")
		}
	}
	awaitExists(t, namespace, "box-v2", &v1beta1.DefinitionRevision{}, false)
	must(t, cluster.Get(t.Context(), types.NamespacedName{Namespace: namespace, Name: "box-v1"}, &metav1.PartialObjectMetadata{
		TypeMeta: metav1.TypeMeta{APIVersion: v1beta1.GroupVersion.String(), Kind: "DefinitionRevision"},
	}))
	if !shards[1].lastWrite("definition").IsZero() {
		t.Error("the second shard has maintained definitions")
	}
	awaitApps(t, namespace, 1, v1beta1.PhaseRunning)
}
