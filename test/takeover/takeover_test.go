package takeover_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/operate"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

// inventory returns the identity and content of each object of the Applications, their records included.
func inventory(t *testing.T) map[string]string {
	all := map[string]string{}
	for _, kind := range []string{
		"Deployment.v1.apps", "Job.v1.batch", "Service.v1.", "ConfigMap.v1.", "Secret.v1.", "PersistentVolumeClaim.v1.",
		"ApplicationRevision.v1beta1.core.oam.dev", "ResourceTracker.v1beta1.core.oam.dev",
	} {
		list := &unstructured.UnstructuredList{}
		parsed, _ := schema.ParseKindArg(kind)
		list.SetGroupVersionKind(*parsed)
		must(t, cluster.List(t.Context(), list, client.HasLabels{oam.LabelAppName}))
		for _, object := range list.Items {
			content := fmt.Sprint(object.GetUID(), object.GetLabels(), object.Object["data"])
			if parsed.Kind != "ResourceTracker" { // which learn how their components were deployed
				content += fmt.Sprint(object.GetGeneration())
			}
			all[parsed.Kind+"/"+object.GetName()] = content
		}
	}
	return all
}

func awaitGone(t *testing.T, names ...string) {
	t.Helper()
	sandboxtest.Eventually(t, func() error {
		if left := inventory(t); slices.ContainsFunc(names, func(name string) bool { return left[name] != "" }) {
			return fmt.Errorf("want %q gone; there are %q", names, slices.Sorted(maps.Keys(left)))
		}
		return nil
	})
}

// runs returns what identifies each Application's revision and run.
func runs(t *testing.T) (all []string) {
	var list v1beta1.ApplicationList
	must(t, cluster.List(t.Context(), &list))
	for _, app := range list.Items {
		run := app.Status.Workflow
		text := fmt.Sprint(app.Name, app.Status.Phase, *app.Status.LatestRevision, run.AppRevision, run.StartTime, run.EndTime, len(app.Status.AppliedResources))
		for _, step := range run.Steps {
			text += fmt.Sprint(step.ID, step.Phase, step.LastExecuteTime)
		}
		all = append(all, text)
	}
	return all
}

func startController(t *testing.T) {
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- controller.Run(ctx, config, controller.Options{AllowLoopback: true}) }()
	t.Cleanup(func() {
		stop()
		must(t, <-ended)
	})
}

func TestTakeover(t *testing.T) {
	sandboxtest.Eventually(t, func() error {
		if get(t, "seed", &batchv1.Job{}).Status.CompletionTime == nil {
			return errors.New("the Job has not ended")
		}
		return nil
	})
	before, runsBefore := inventory(t), runs(t)
	// Whatever comes back has been judged by the controller, and shows that it has had its pass.
	var apps v1beta1.ApplicationList
	must(t, cluster.List(t.Context(), &apps))
	for _, app := range apps.Items {
		must(t, cluster.Status().Patch(t.Context(), &app, client.RawPatch(types.MergePatchType, []byte(`{"status":{"services":null,"observedGeneration":null}}`))))
	}
	startController(t)

	await(t, "approval", v1beta1.PhaseWorkflowSuspending, "approval-v1", "early")
	await(t, "batch", v1beta1.PhaseRunning, "batch-v1", "seed data")
	await(t, "broken", v1beta1.PhaseWorkflowFailed, "broken-v1", "broken")
	await(t, "left", v1beta1.PhaseRunning, "left-v1", "common")
	await(t, "right", v1beta1.PhaseRunning, "right-v1", "common")
	await(t, "pinned", v1beta1.PhaseRunning, "r1", "pinned")
	await(t, "shop", v1beta1.PhaseRunning, "shop-v1", "web steady password dropped")
	await(t, "spread", v1beta1.PhaseRunning, "spread-v1", "spread")
	equal(t, "objects", inventory(t), before)
	equal(t, "runs", runs(t), runsBefore)
	equal(t, "requests", posts, "map[]")
	spread := get(t, "spread", &v1beta1.Application{}).Status.Services[0]
	equal(t, "an override's trait", spread.Namespace+" "+spread.Message, east+" port 80")

	t.Run("then", func(t *testing.T) {
		for name, test := range map[string]func(*testing.T){
			"health and drift are followed": testHealth, "an update drops what it drops": testUpdate, "a suspended run resumes": testResume,
			"a Job does not run again": testJob, "a shared object outlives its owner": testSharing, "a failed run is mended": testFailed,
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t)
			})
		}
	})

	must(t, cluster.DeleteAllOf(t.Context(), &v1beta1.Application{}, client.InNamespace(home)))
	sandboxtest.Eventually(t, func() error {
		if left := inventory(t); len(left)+len(runs(t)) > 0 {
			return fmt.Errorf("deleting the Applications has left %q", slices.Sorted(maps.Keys(left)))
		}
		return nil
	})
	equal(t, "the claim's deletion", get(t, "data", &corev1.PersistentVolumeClaim{}).DeletionTimestamp, (*metav1.Time)(nil))
}

func testHealth(t *testing.T) {
	// Under apply-once nothing undoes this, and the tracker has no manifest.
	must(t, cluster.Patch(t.Context(), get(t, "pinned", &appsv1.Deployment{}), client.RawPatch(types.MergePatchType, []byte(`{"spec":{"replicas":0}}`))))
	await(t, "pinned", v1beta1.PhaseUnhealthy, "r1", "")

	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: east}}
	for name := range inventory(t) {
		if name, found := strings.CutPrefix(name, "Service/"); found && strings.HasPrefix(name, "spread") {
			service.Name = name
		}
	}
	must(t, cluster.Delete(t.Context(), service))
	sandboxtest.Eventually(t, func() error { return cluster.Get(t.Context(), client.ObjectKeyFromObject(service), service) })
}

func testUpdate(t *testing.T) {
	steady, services := get(t, "steady", &appsv1.Deployment{}).Spec.Template.Labels, servicesAtHome(t)
	edit(t, "shop", `{"op":"remove","path":"/spec/components/3"}, {"op":"remove","path":"/spec/components/2/properties/stringData/dropped"},
		{"op":"remove","path":"/spec/components/0/properties/env"}`)
	await(t, "shop", v1beta1.PhaseRunning, "shop-v2", "web steady password")
	awaitGone(t, "ConfigMap/dropped", "ResourceTracker/shop-v1-legacy")
	equal(t, "env", get(t, "web", &appsv1.Deployment{}).Spec.Template.Spec.Containers[0].Env, "[]")
	equal(t, "keys", slices.Collect(maps.Keys(get(t, "password", &corev1.Secret{}).Data)), "[kept]")
	equal(t, "the Service with a generated name", servicesAtHome(t), services)

	// KubeVela's context.revision is on the pods. It outlasts KubeVela's tracker, but no change of the component.
	edit(t, "shop", `{"op":"remove","path":"/spec/components/2"}`)
	await(t, "shop", v1beta1.PhaseRunning, "shop-v3", "web steady")
	equal(t, "an unchanged component's pods", get(t, "steady", &appsv1.Deployment{}).Spec.Template.Labels, steady)
	edit(t, "shop", `{"op":"add","path":"/spec/components/1/dependsOn","value":["web"]}`)
	await(t, "shop", v1beta1.PhaseRunning, "shop-v4", "web steady")
	if revision := get(t, "steady", &appsv1.Deployment{}).Spec.Template.Labels["revision"]; revision == steady["revision"] {
		t.Errorf("a changed component is still at %s", revision)
	}
}

func servicesAtHome(t *testing.T) (uids []types.UID) {
	var list corev1.ServiceList
	must(t, cluster.List(t.Context(), &list, client.InNamespace(home)))
	for _, service := range list.Items {
		uids = append(uids, service.UID)
	}
	return uids
}

func testResume(t *testing.T) {
	_, err := operate.Apply(t.Context(), cluster, get(t, "approval", &v1beta1.Application{}), operate.Resume(""))
	must(t, err)
	await(t, "approval", v1beta1.PhaseRunning, "approval-v1", "early ticket")
	// KubeVela kept no reply of the suspended step. The last step runs only if it can read an earlier one's output.
	equal(t, "requests", posts, "map[/asked:1 /done:1]")
}

func testJob(t *testing.T) {
	must(t, cluster.Delete(t.Context(), get(t, "seed", &batchv1.Job{}), client.PropagationPolicy(metav1.DeletePropagationBackground)))
	edit(t, "batch", `{"op":"add","path":"/spec/components/1/dependsOn","value":["seed"]}`)
	await(t, "batch", v1beta1.PhaseRunning, "batch-v2", "seed data")
	equal(t, "the Job", inventory(t)["Job/seed"], "")
}

func testSharing(t *testing.T) {
	uid := get(t, "common", &corev1.ConfigMap{}).UID
	must(t, cluster.Delete(t.Context(), appOf("left")))
	awaitGone(t, "ResourceTracker/left-v1-legacy")
	common := get(t, "common", &corev1.ConfigMap{})
	equal(t, "the object and its owner", fmt.Sprint(common.UID, common.Labels[oam.LabelAppName]), fmt.Sprint(uid, "right"))
}

func testFailed(t *testing.T) {
	edit(t, "broken", `{"op":"remove","path":"/spec/workflow"}, {"op":"replace","path":"/spec/components/0/properties/data","value":{"w":"2"}}`)
	await(t, "broken", v1beta1.PhaseRunning, "broken-v2", "broken")
	equal(t, "data", get(t, "broken", &corev1.ConfigMap{}).Data, "map[w:2]")
}
