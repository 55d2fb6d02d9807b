package rollouts_test

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/rollout"
	"github.com/lateen-dev/lateen/internal/sandbox/router"
)

func blueGreen(properties string) string {
	return "{name: cutover, type: blue-green, properties: {" + quick + ", " + properties + "}}"
}

func TestBlueGreenSwitchesEveryCallerAtOnce(t *testing.T) {
	s := shop{replicas: 2, steps: blueGreen("approval: true, overlap: 100ms, hold: 1h, " + strings.Replace(answers, "analysis", "preview", 1) + ", " + verdict + "}]")}
	w := installed(t, s)
	w.judge("good")
	w.underLoad(w.front(s))
	w.deploy(s, "shop:2")
	w.awaitGate("waits for approval")
	w.awaitShare(w.front(s), "shop:1", 100)
	w.awaitShare(router.Request{Service: "shop-canary"}, "shop:2", 100)
	w.resume()
	w.awaitShare(w.front(s), "shop:2", 100)
	w.must(expect(w.look().ready(false) == 2, "blue at full size during the hold"))
	w.judge("bad")
	w.awaitRollback(s, `probe "verdict" failed`)
}

func TestRollbackAppliesTheLastGoodRevision(t *testing.T) {
	s := shop{replicas: 1, setting: "old", steps: `{name: apply, type: deploy},
		{name: verify, type: probe, properties: {http: {service: shop}, interval: 50ms}}, {name: undo, type: rollback, if: status.verify.failed}`}
	w := installed(t, s)
	next := s
	next.setting = "new"
	w.deploy(next, "shop:2-http-500")
	w.awaitRollback(s, "rolled back to shop-v1")
	if app := w.app(); !strings.Contains(string(app.Spec.Components[0].Properties.Raw), "shop:2") {
		t.Errorf("the spec was edited: %s", app.Spec.Components[0].Properties.Raw)
	}
	w.meddle(&appsv1.Deployment{}, `{"spec":{"replicas":2}}`)
	w.awaitPlain(s, "shop:1")
}

func TestRollbackAbortsAnOpenRelease(t *testing.T) {
	s := shop{replicas: 1, steps: canary("promote: false, stages: [{weight: 50}]") + ", {name: undo, type: rollback}"}
	w := installed(t, s)
	w.deploy(s, "shop:2")
	w.awaitRollback(s, `step "undo" asked for it`)
}

func TestAnOpenReleaseOutlivesItsRun(t *testing.T) {
	s := shop{replicas: 1, route: "httpRoute", steps: "{name: note, type: apply-object, properties: {value: {apiVersion: v1, kind: ConfigMap, metadata: {name: note}}}}, " +
		canary("promote: false, stages: [{weight: 25}], "+verdict+"}]")}
	w := installed(t, s)
	w.judge("good")
	w.underLoad(w.front(s))
	w.deploy(s, "shop:2")
	w.awaitEnd(v1alpha1.RunSucceeded)
	w.awaitShare(w.front(s), "shop:2", 25)
	// The stable objects are only an earlier run's, and must not be collected either now or afterwards.
	w.judge("bad")
	w.awaitPlain(s, "shop:1")
	w.eventually(func() error {
		return expect(len(w.app().Status.AppliedResources) == 5, "the run to have taken on the stable objects")
	})
}

func TestTheAddOnsStepsContinueOneRelease(t *testing.T) {
	for name, last := range map[string]string{"weight 100": "type: canary-deploy, properties: {weight: 100}", "a plain deploy": "type: deploy"} {
		t.Run(name, func(t *testing.T) {
			// The last of these sets the times that the promotion takes.
			s := shop{replicas: 2, steps: "{name: first, type: canary-deploy, properties: {weight: 20}}, {name: look, type: suspend, properties: {message: look}}, " +
				canary("promote: false, stages: [{weight: 50}]") + ", {name: last, " + last + "}"}
			w := installed(t, s)
			w.deploy(s, "shop:2")
			w.awaitGate("look")
			first := w.look().canaries[0].UID
			w.resume()
			w.awaitRecord("continued", func(r *rollout.Record) bool { return r.Claim.Step != "first" })
			w.quietly(func() {
				w.must(expect(len(w.last.canaries) == 0 || w.last.canaries[0].UID == first, "the same canary"))
			})
			w.awaitPromotion(s, "shop:2")
		})
	}
}

func TestTheAddOnsTraitReleasesInsideAnyStep(t *testing.T) {
	s := shop{replicas: 1, route: "ingress", traits: `{type: kruise-rollout, properties: {canary: {steps: [{weight: 10, duration: 0}, {weight: 30}],
		trafficRoutings: [{type: nginx, gracePeriodSeconds: 0}]}}}`}
	w := installed(t, s)
	w.deploy(s, "shop:2")
	w.awaitGate("stage 2 of 2")
	w.awaitShare(w.front(s), "shop:2", 30)
	w.resume()
	// The trait has no way to shorten the drain.
	w.awaitRecord("draining", func(r *rollout.Record) bool { return r.Phase == rollout.Draining && !r.Confirmed.IsZero() })
	w.awaitShare(w.front(s), "shop:2", 100)
}

func TestAnApplicationWithoutAReleasePaysNothing(t *testing.T) {
	t.Parallel()
	own := start("plain", nil)
	defer own.kill()
	w, s := newWorld(t, "plain"), shop{replicas: 1}
	w.install(s)
	w.deploy(s, "shop:2")
	w.awaitEnd(v1alpha1.RunSucceeded)
	for _, line := range own.wire.TakeLines() {
		if slices.ContainsFunc([]string{"release", "httproutes", "autoscalers", "replicasets", "endpointslices"}, func(word string) bool { return strings.Contains(line, word) }) {
			t.Errorf("it sent %s", line)
		}
	}
}

// BenchmarkAbort times a failed release, from the API server's answer to the sample that decides
// it until the router sends every request to the stable pods.
func BenchmarkAbort(b *testing.B) {
	own := start("timed", nil)
	defer own.kill()
	w := newWorld(b, "timed")
	s := shop{replicas: 2, route: "httpRoute", steps: canary("stages: [{weight: 50, pause: 1h}], " + verdict + "}]")}
	w.install(s)
	w.quietly(func() { w.over = true }) // checking the invariants would be timed too
	var sampledAt atomic.Pointer[time.Time]
	own.wire.Intercept(func(line string, send func() (*http.Response, error)) (*http.Response, error) {
		if line == "GET configmaps/verdict" {
			defer func() { sampledAt.Store(new(time.Now())) }()
		}
		return send()
	})
	var took []time.Duration
	for b.Loop() {
		image := "shop:" + time.Now().Format("150405.000")
		w.judge("good")
		w.deploy(s, image)
		w.awaitShare(w.front(s), image, 50)
		w.judge("bad")
		for w.router.Measure(w.front(s), 20).Share("shop:1") < 100 {
			time.Sleep(time.Millisecond)
		}
		took = append(took, time.Since(*sampledAt.Load()))
		w.awaitRollback(s, "")
	}
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(took[len(took)-1].Seconds()*1000, "worst-ms")
	b.ReportMetric(0, "ns/op")
}
