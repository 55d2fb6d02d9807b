package rollouts_test

import (
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/operate"
	"github.com/lateen-dev/lateen/internal/rollout"
	"github.com/lateen-dev/lateen/internal/sandbox/router"
)

func TestARouteGivesEachStageItsShare(t *testing.T) {
	for _, route := range []string{"httpRoute", "ingress"} {
		t.Run(route, func(t *testing.T) {
			s := shop{replicas: 3, route: route, steps: canary(`stages: [{weight: 0, replicas: 1, headers: {x-tester: "yes"}, approval: true},
				{weight: 7, approval: true}, {weight: 50, approval: true}]`)}
			w := installed(t, s)
			tester := w.front(s)
			tester.Headers = map[string]string{"x-tester": "yes"}
			w.underLoad(w.front(s))
			w.deploy(s, "shop:2")
			w.awaitGate("stage 1 of 3")
			w.awaitShare(tester, "shop:2", 100)
			w.awaitShare(w.front(s), "shop:2", 0)
			for i, weight := range []float64{7, 50} {
				w.resume()
				w.awaitGate([]string{"stage 2 of 3", "stage 3 of 3"}[i])
				t.Logf("asked for %v%%, and measured %.2f%%", weight, w.awaitShare(w.front(s), "shop:2", weight))
				w.awaitShare(router.Request{Service: "shop"}, "shop:1", 100)
			}
			w.resume()
			w.awaitPromotion(s, "shop:2")
		})
	}
}

func TestWithoutARouteTheShareFollowsThePods(t *testing.T) {
	s := shop{replicas: 4, steps: canary("stages: [{weight: 10, approval: true}, {weight: 75, approval: true}], " + answers)}
	w := installed(t, s)
	w.underLoad(w.front(s))
	w.deploy(s, "shop:2")
	w.awaitGate("stage 1 of 2")
	w.awaitShare(w.front(s), "shop:2", 25)
	w.awaitRecord("asking for 10% and giving 25%", func(r *rollout.Record) bool {
		return r.Asked() == 10 && r.Report.Shares[0] == rollout.Share{StablePods: 3, CanaryPods: 1, Real: 25}
	})
	w.resume()
	w.awaitGate("stage 2 of 2")
	w.awaitShare(w.front(s), "shop:2", 75)
	w.command(operate.Terminate)
	w.awaitPlain(s, "shop:1")
}

func TestAFailedProbeRollsBackAndTheStableRevisionIsKept(t *testing.T) {
	s := shop{replicas: 2, route: "httpRoute", steps: canary("stages: [{weight: 30}], "+answers) + ", {name: anyway, type: deploy, if: always}"}
	w := installed(t, s)
	w.underLoad(w.front(s))
	w.deploy(s, "shop:2-http-500")
	w.awaitRollback(s, `rolled shop back to shop-v1: probe "answers" failed 2 of its last 2 samples`)
	if anyway := w.app().Status.Workflow.Steps[1]; anyway.Reason != v1alpha1.ReasonRolledBack {
		t.Errorf("I10: a later step came to %+v", anyway)
	}
	w.meddle(&appsv1.Deployment{}, `{"spec":{"replicas":3}}`)
	w.awaitPlain(s, "shop:1")

	families, err := steady.metrics.Gather()
	w.must(err)
	for _, name := range []string{"lateen_release_stages_total", "lateen_releases_total"} {
		counted := false
		for _, family := range families {
			counted = counted || family.GetName() == name && family.GetMetric()[0].GetCounter().GetValue() > 0
		}
		w.must(expect(counted, "the metric "+name))
	}
}

func TestANewRevisionMidway(t *testing.T) {
	s := shop{replicas: 2, route: "httpRoute", steps: canary("stages: [{weight: 10, approval: true}, {weight: 40, approval: true}]")}
	w := installed(t, s)
	w.underLoad(w.front(s))
	w.deploy(s, "shop:2")
	w.awaitGate("stage 1 of 2")
	w.resume()
	w.awaitGate("stage 2 of 2")
	first := w.look().canaries[0].UID

	// I11: the same pods continue where they are.
	s.more = "{name: extra, type: k8s-objects, properties: {objects: [{apiVersion: v1, kind: ConfigMap}]}}"
	w.deploy(s, "shop:2")
	w.awaitGate("stage 2 of 2")
	w.must(expect(w.look().canaries[0].UID == first, "the same canary"))

	// I9, I11: other pods start again, and need their own approval.
	w.deploy(s, "shop:3")
	w.awaitGate("stage 1 of 2")
	w.awaitShare(w.front(s), "shop:3", 10)

	// I11: the stable pods only abort.
	w.deploy(s, "shop:1")
	w.awaitPromotion(s, "shop:1")
}

// verdict is a probe that follows the ConfigMap of that name, and has no data without it.
const verdict = `analysis: [{name: verdict, kube: {apiVersion: v1, kind: ConfigMap, name: verdict, expect: 'object.data.is == "good"'},
	interval: 50ms, successThreshold: 2, failureThreshold: 1`

func (w *world) judge(is string) {
	w.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: verdict}, data: {is: " + is + "}}")
}

func TestNoDataEndsNoStage(t *testing.T) {
	s := shop{replicas: 1, steps: canary("stages: [{weight: 50}], " + verdict + ", deadline: 400ms}]")}
	w := installed(t, s)
	w.deploy(s, "shop:2")
	w.awaitRollback(s, "is inconclusive after 400ms: no data")
}

func TestAProbeAbortsAReleaseThatWaitsForApproval(t *testing.T) {
	s := shop{replicas: 1, route: "httpRoute", steps: canary("stages: [{weight: 50, approval: true}], " + verdict + "}]")}
	w := installed(t, s)
	w.judge("good")
	w.deploy(s, "shop:2")
	w.awaitGate("waits for approval")
	w.judge("bad")
	w.awaitRollback(s, `probe "verdict" failed`)
}

func TestAResumeTriesAFailedStageAgain(t *testing.T) {
	s := shop{replicas: 1, steps: canary("onFailure: suspend, stages: [{weight: 50}], " + verdict + "}]")}
	w := installed(t, s)
	w.judge("bad")
	w.deploy(s, "shop:2")
	w.awaitGate(`gate 1: probe "verdict" failed`)
	w.resume()
	w.awaitGate(`gate 2: probe "verdict" failed`) // I9
	w.judge("good")
	w.resume()
	w.awaitPromotion(s, "shop:2")
}

func TestAFailureDuringPromotionIsUndone(t *testing.T) {
	// An annotation that only the Deployment itself has keeps its new pods from turning ready.
	s := shop{replicas: 1, route: "httpRoute", setting: "old", steps: canary("stages: [{weight: 50, approval: true}], " + verdict + "}]")}
	w := installed(t, s)
	w.judge("good")
	next := s
	next.setting = "new"
	w.underLoad(w.front(s))
	w.deploy(next, "shop:2")
	w.awaitGate("waits for approval")
	w.meddle(&appsv1.Deployment{}, `{"spec":{"template":{"metadata":{"annotations":{"lateen.dev/simulate":"never-ready"}}}}}`)
	w.quietly(func() { w.base = w.last })
	w.resume()
	w.awaitStep(v1alpha1.ReasonWait, "promoting: Deployment")
	w.judge("bad")
	w.awaitRecord("aborting", func(r *rollout.Record) bool { return r.Failure != "" })
	w.meddle(&appsv1.Deployment{}, `{"spec":{"template":{"metadata":{"annotations":null}}}}`)
	w.awaitRollback(s, `probe "verdict" failed`)
}

func TestPodsThatNeverStartAreRolledBack(t *testing.T) {
	for _, kind := range []string{"webservice", "statefulset"} {
		t.Run(kind, func(t *testing.T) {
			s := shop{kind: kind, replicas: 2, steps: canary("stages: [{weight: 50}], progressDeadline: 4s")}
			w := installed(t, s)
			w.deploy(s, "shop:2-crash")
			w.awaitRollback(s, "stage 1 made no progress within 4s")
		})
	}
}

func TestChangedConfigAloneIsCanaried(t *testing.T) {
	s := shop{replicas: 2, setting: "old", steps: canary("stages: [{weight: 50, approval: true}]")}
	w := installed(t, s)
	old := w.look().pods
	s.setting = "new"
	w.deploy(s, "shop:1")
	w.awaitGate("waits for approval")
	now := w.look()
	copied := now.configMaps[now.canaries[0].Spec.Template.Spec.Containers[0].Env[0].ValueFrom.ConfigMapKeyRef.Name]
	if copied.Data["a"] != "new" || !*copied.Immutable {
		t.Errorf("the canary uses %+v", copied)
	}
	w.resume()
	w.awaitPromotion(s, "shop:1")
	for _, pod := range w.look().pods {
		w.must(expect(!slices.ContainsFunc(old, func(was corev1.Pod) bool { return was.UID == pod.UID }), "every pod to have started with the new config"))
	}
}

func TestAnAutoscalerKeepsItsTarget(t *testing.T) {
	s := shop{replicas: 2, traits: "{type: hpa, properties: {min: 2, max: 9}}", steps: canary("stages: [{weight: 50, approval: true}]")}
	w := installed(t, s)
	w.deploy(s, "shop:2")
	w.awaitGate("waits for approval")
	w.awaitShare(w.front(s), "shop:2", 50)
	w.meddle(&appsv1.Deployment{}, `{"spec":{"replicas":3}}`)
	w.eventually(func() error { return expect(w.look().ready(true) == 3, "the canary to follow") })
	w.resume()
	s.replicas = 3
	w.awaitPromotion(s, "shop:2")
}

func TestAnotherWriterIsUndoneTwiceAndThenWins(t *testing.T) {
	s := shop{replicas: 1, route: "httpRoute", steps: "{name: route, type: apply-component, properties: {component: route}}, " +
		canary("components: [shop], traffic: {httpRoute: shop}, stages: [{weight: 50, approval: true}]")}
	w := installed(t, s)
	w.deploy(s, "shop:2")
	// The run has applied the route, and repairs drift while it is suspended.
	w.awaitGate("waits for approval")
	const reset = `{"spec":{"rules":[{"backendRefs":[{"name":"shop","port":8080}]},
		{"matches":[{"path":{"value":"/mixed"}}],"backendRefs":[{"name":"shop","port":8080,"weight":4},{"name":"other","port":80}]}]}}`
	for times := range 3 {
		w.awaitRecord("settled", func(r *rollout.Record) bool { return r.Interferences == times && !r.Confirmed.IsZero() })
		w.awaitShare(w.front(s), "shop:2", 50)
		w.meddle(&gatewayv1.HTTPRoute{}, reset)
	}
	w.awaitRollback(s, `the field manager "meddler" changed the weights of HTTPRoute`)
}

func TestSuspendingHoldsTheWeight(t *testing.T) {
	s := shop{replicas: 1, route: "httpRoute", steps: canary("stages: [{weight: 20}, {weight: 60}], " + verdict + "}]")}
	w := installed(t, s)
	w.deploy(s, "shop:2")
	w.awaitShare(w.front(s), "shop:2", 20)
	w.command(operate.Suspend(""))
	w.judge("good")
	w.awaitRecord("held in its first stage", func(r *rollout.Record) bool { return r.Stage == 0 && r.Report.Waiting == "suspended" })
	w.resume()
	w.awaitPromotion(s, "shop:2")
}

func TestDeletingLeavesNothingOnARouteOfSomeoneElses(t *testing.T) {
	s := shop{replicas: 1, steps: canary("traffic: {httpRoute: shop}, stages: [{weight: 50, approval: true}]")}
	w := installed(t, s)
	w.apply(otherService)
	w.apply(httpRoute)
	w.deploy(s, "shop:2")
	w.awaitGate("waits for approval")
	w.quietly(func() { w.broken = true })
	w.must(cluster.Delete(w.Context(), w.app()))
	w.eventually(func() error {
		now := w.look()
		return expect(now.stable == nil && len(now.leftovers()) == 0, "I15: nothing but the route, and not "+strings.Join(now.leftovers(), ", "))
	})
}

func TestABrokenReleaseDoesNotBlockItsFix(t *testing.T) {
	t.Parallel()
	w, s := newWorld(t, "steady"), shop{replicas: 1, steps: canary("stages: [{weight: 50}]")}
	w.quietly(func() { w.broken = true })
	w.deploy(s, "shop:1-crash")
	w.awaitStep(v1alpha1.ReasonWait, "is not healthy")
	w.deploy(s, "shop:2")
	w.awaitGate("has no available pod; resume to apply the new version directly")
	w.resume()
	w.awaitPromotion(s, "shop:2")
}

func TestOneFailureAbortsAllComponents(t *testing.T) {
	cart := func(image string) string {
		return "{name: cart, type: webservice, properties: {image: " + image + ", ports: [{port: 80, expose: true}]}}"
	}
	s := shop{replicas: 1, more: cart("cart:1"), steps: canary("stages: [{weight: 50}], " + answers)}
	w := installed(t, s)
	s.more = cart("cart:2-http-500")
	w.deploy(s, "shop:2")
	w.awaitRollback(s, `rolled shop, cart back to shop-v1: probe "answers/cart" failed`)
	var deployments appsv1.DeploymentList
	w.list(&deployments, client.HasLabels{rollout.LabelCanary})
	w.must(expect(len(deployments.Items) == 0, "no canary of either"))
}
