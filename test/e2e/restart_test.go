package e2e_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/operate"
)

// sentAbout returns the controller's requests since the last call that hold any of the texts.
func sentAbout(texts ...string) string {
	return strings.Join(slices.DeleteFunc(running.wire.TakeLines(), func(line string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(line, text) })
	}), ", ")
}

func TestAFinishedApplicationCostsNoRequestAfterARestart(t *testing.T) {
	w := alone(t)
	hook := w.serve(counting)
	w.deploy("components: [%s], workflow: {steps: [%s, %s]}", web("quiet", "api:1"), applyStep("quiet"), postStep("tell", hook))
	w.awaitRunning("shop-v1")
	w.settle()
	before := w.app().ResourceVersion
	restart(t)
	w.eventually(func() error {
		if !strings.Contains(running.log.String(), w.key(appName).String()) {
			return errors.New("no pass yet")
		}
		return nil
	})
	equal(w, "requests", sentAbout("quiet", "applicationrevisions/", "resourcetrackers/"), "")
	equal(w, "version and calls", fmt.Sprint(w.app().ResourceVersion, " ", hook.calls()), before+" 1")
}

func TestARevisionWithAnotherEnginesHashIsKept(t *testing.T) {
	w := alone(t)
	hook := w.serve(counting)
	w.deploy("components: [%s], workflow: {steps: [%s, %s]}", configMap("box", "1"), applyStep("box"), postStep("tell", hook))
	app := w.awaitRunning("shop-v1")
	crash(t)
	w.patch(get[v1beta1.ApplicationRevision](w, "shop-v1"), fmt.Sprintf(`{"metadata":{"annotations":null,"labels":{%q:"5ad1c0de"}}}`, oam.LabelAppRevisionHash))
	app.Status.LatestRevision.RevisionHash, app.Status.Workflow.AppRevision = "5ad1c0de", "shop-v1:0123456789abcdef"
	w.must(cluster.Status().Update(w.Context(), app))
	running = start(controller.Options{Version: "next"})
	w.settle()
	equal(w, "phase, revisions and calls", fmt.Sprint(w.app().Status.Phase, w.revisions(), hook.calls()), "running[v1] 1")
}

func TestAnEditThatIsUndoneUnseenDeletesNothing(t *testing.T) {
	w := alone(t)
	const spec = `components: [{name: db, type: worker, properties: {image: "db:1"}, traits: [{type: storage, properties: {pvc: [{name: data, mountPath: /data}]}}]}]`
	w.deploy(spec)
	w.awaitRunning("shop-v1")
	uids := func() string {
		return fmt.Sprint(get[appsv1.Deployment](w, "db").UID, get[corev1.PersistentVolumeClaim](w, "data").UID)
	}
	before := uids()
	crash(t)
	w.deploy("components: [%s]", configMap("other", "1"))
	w.deploy(spec)
	running = start(controller.Options{})
	w.awaitRunning("shop-v1")
	w.settle()
	equal(w, "deletes", sentAbout("DELETE"), "")
	equal(w, "UIDs", uids(), before)
	trackers := w.trackers()
	equal(w, "tracker", fmt.Sprint(len(trackers), trackers[0].Spec.ApplicationGeneration, len(trackers[0].Spec.ManagedResources)), "1 3 2")

	w.must(cluster.Delete(w.Context(), w.app()))
	awaitGone[v1beta1.Application](w, appName)
	equal(w, "the claim after deletion", get[corev1.PersistentVolumeClaim](w, "data").DeletionTimestamp, nil)
}

func TestAPostBeforeAGateIsSentOnce(t *testing.T) {
	w := alone(t)
	hook := w.serve(counting)
	w.define(`import ("vela/builtin", "vela/http")
		ask: type: "workflow-step"
		template: {
			post: http.#HTTPPost & {$params: url: parameter.url}
			if post.$returns.statusCode == 200 {hold: builtin.#Suspend}
		}`)
	w.deploy("components: [], workflow: {steps: [{name: ask, type: ask, properties: {url: %q}}]}", hook.URL)
	w.awaitPhase(v1beta1.PhaseWorkflowSuspending)
	w.settle()
	restart(t)
	w.settle()
	w.edit(w.app(), operate.Resume(""))
	w.awaitRunning("shop-v1")
	equal(w, "calls", hook.calls(), 1)
}

// Whichever write the controller dies at, the next one finishes the update: nothing is left over,
// and a POST is repeated only under its first key.
func TestACrashAtAnyWriteLosesAndRepeatsNothing(t *testing.T) {
	writes := 1
	for !crashAfter(alone(t), writes) {
		writes++
	}
	if writes < 8 {
		t.Errorf("the update was done in %d writes, which cannot be", writes)
	}
}

func crashAfter(w *world, writes int) (survived bool) {
	hook := w.serve(counting)
	w.deploy("components: [%s]", configMap("old", "1"))
	w.awaitRunning("shop-v1")
	w.settle()

	var left atomic.Int32
	left.Store(int32(writes))
	running.wire.Intercept(func(line string, send func() (*http.Response, error)) (*http.Response, error) {
		if strings.HasPrefix(line, "GET") || strings.Contains(line, "events") {
			return send()
		}
		if left.Add(-1) < 0 {
			return nil, errCrashed
		}
		return send()
	})
	w.deploy("components: [%s], workflow: {steps: [%s, %s]}", configMap("new", "1"), applyStep("new"), postStep("tell", hook))
	done := func() bool { return !exists[corev1.ConfigMap](w, "old") && len(w.trackers()) == 1 }
	w.eventually(func() error {
		if survived = done(); !survived && left.Load() >= 0 {
			return errors.New("neither done nor crashed")
		}
		return nil
	})
	restart(w.T)
	w.awaitRunning("shop-v2")
	w.settle()
	what := fmt.Sprint("after ", writes, " writes: ")
	equal(w, what+"collected", done(), true)
	equal(w, what+"distinct calls", len(slices.Compact(hook.idempotencyKeys())), 1)
	equal(w, what+"revisions", w.revisions(), []string{"v1", "v2"})
	return survived
}

func TestAFinishedJobIsNotRunAgain(t *testing.T) {
	w := alone(t)
	const job = `{name: job, type: k8s-objects, properties: {objects: [{apiVersion: batch/v1, kind: Job, spec: {ttlSecondsAfterFinished: 600,
		template: {spec: {restartPolicy: Never, containers: [{name: main, image: %q}]}}}}]}}`
	finished := func(job *batchv1.Job) error {
		if job.Status.CompletionTime == nil {
			return errors.New("not finished")
		}
		return nil
	}
	w.deploy("components: ["+job+"]", "migrate:1")
	first := await(w, "job", finished)
	w.awaitRunning("shop-v1")
	w.settle()
	w.must(cluster.Delete(w.Context(), first, client.PropagationPolicy(metav1.DeletePropagationBackground))) // as its TTL would
	restart(t)
	w.settle()
	w.deploy("components: ["+job+", %s]", "migrate:1", configMap("other", "1"))
	w.awaitRunning("shop-v2")
	equal(w, "the unchanged Job", exists[batchv1.Job](w, "job"), false)

	w.deploy("components: ["+job+"]", "migrate:2")
	second := await(w, "job", finished)
	w.deploy("components: ["+job+"]", "migrate:3")
	w.awaitRunning("shop-v4")
	equal(w, "the changed Job is new", get[batchv1.Job](w, "job").UID != second.UID, true)
}

func TestAnOrphanDeletionWhileNoControllerRunsStillOrphans(t *testing.T) {
	w := alone(t)
	w.deploy("components: [%s]", configMap("box", "1"))
	w.awaitRunning("shop-v1")
	crash(t)
	w.must(cluster.Delete(w.Context(), w.app(), client.PropagationPolicy(metav1.DeletePropagationOrphan)))
	await(w, appName, func(app *v1beta1.Application) error {
		if slices.Contains(app.Finalizers, metav1.FinalizerOrphanDependents) {
			return errors.New("the garbage collector has not finished")
		}
		return nil
	})
	running = start(controller.Options{})
	awaitGone[v1beta1.Application](w, appName)
	equal(w, "owner", get[corev1.ConfigMap](w, "box").Labels[oam.LabelAppName], "")
}

func TestADeletedContextIsMadeAgain(t *testing.T) {
	w := alone(t)
	hook := w.serve(counting)
	w.deploy("components: [], workflow: {steps: [%s, {name: hold, type: suspend}]}", postStep("tell", hook))
	app := w.awaitStep("hold", v1alpha1.StepSuspending)
	w.must(cluster.Delete(w.Context(), get[corev1.ConfigMap](w, app.Status.Workflow.ContextBackend.Name)))
	restart(t)
	w.edit(app, operate.Resume(""))
	app = w.awaitRunning("shop-v1")
	equal(w, "context and calls", fmt.Sprint(exists[corev1.ConfigMap](w, app.Status.Workflow.ContextBackend.Name), hook.calls()), "true 1")
}

func TestAStaleWatchRestartsNothing(t *testing.T) {
	w := alone(t)
	release := make(chan struct{})
	slow, hook := w.serve(func(int, *http.Request) string { <-release; return "{}" }), w.serve(counting)
	w.deploy("components: [], workflow: {steps: [%s, %s]}", postStep("first", slow), postStep("second", hook))
	w.awaitCalls(slow, 1)
	logged := len(running.log.String())
	thaw := running.wire.Freeze()
	defer thaw()
	w.patch(w.app(), `{"metadata":{"labels":{"touched":"yes"}}}`) // so that the next status write conflicts
	close(release)
	w.awaitRunning("shop-v1")
	thaw()
	w.settle()
	equal(w, "calls", []int{slow.calls(), hook.calls()}, []int{1, 1})
	equal(w, "errors logged", strings.Contains(running.log.String()[logged:], `"level":"error"`), false)
}
