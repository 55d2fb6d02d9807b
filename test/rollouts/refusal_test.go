package rollouts_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

const half = "stages: [{weight: 50}]"

// refusal is a release of a new image that must not begin.
type refusal struct {
	// These replace what is installed, if they are set. The steps are one canary by default.
	steps, traits, more, setting, policies string
	// beside lists objects that are not the Application's.
	beside []string
	want   string
}

func patched(spec string) string { return "{type: json-merge-patch, properties: {spec: " + spec + "}}" }

func extra(object string) string {
	return "{name: extra, type: k8s-objects, properties: {objects: [" + object + "]}}"
}

func service(name, selector string, targetPort int) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {selector: {%s}, ports: [{port: 80, targetPort: %d}]}}", name, selector, targetPort)
}

func routeTo(backend string) string {
	return "{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: named}, spec: {rules: [{backendRefs: [" + backend + "]}]}}"
}

func ingress(name, annotations, backend string) string {
	return fmt.Sprintf(`{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: %s, annotations: {%s}},
		spec: {rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: %s, port: {number: 8080}}}}]}}]}}`, name, annotations, backend)
}

const (
	shopsPods     = "app.oam.dev/component: shop"
	kruiseRollout = "{apiVersion: rollouts.kruise.io/v1alpha1, kind: Rollout, metadata: {name: old}, spec: {objectRef: {workloadRef: {kind: Deployment, name: shop}}}}"
	kruiseCRD     = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: rollouts.rollouts.kruise.io},
		spec: {group: rollouts.kruise.io, scope: Namespaced, names: {kind: Rollout, plural: rollouts},
		versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`
)

func TestWhatIsRefusedBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	east, err := clusters.SecretOf(oam.SystemNamespace, "east", box.Config(), nil)
	if err == nil {
		err = client.IgnoreAlreadyExists(cluster.Create(t.Context(), east))
	}
	if err != nil {
		t.Fatal(err)
	}
	byRoute, byIngress := canary(half+", traffic: {httpRoute: named}"), canary(half+", traffic: {ingress: named}")
	for name, group := range map[string]struct {
		installed shop
		refusals  []refusal
	}{
		"steps": {shop{replicas: 1}, []refusal{
			{steps: canary("stages: [{weight: 50}, {weight: 20}]"), want: "weights may not fall"},
			{steps: canary("stages: [{weight: 5, headers: {a: b}}]"), want: "only an HTTPRoute or an Ingress can route by header"},
			{steps: canary("stages: [{weight: 0}]"), want: "every pod takes traffic"},
			{steps: canary(half + ", analysis: [{http: {service: $(canary.name)}}]"), want: "$(canary.name) is not a variable"},
			{steps: canary(half + ", components: [nope]"), want: `there is no component "nope"`},
			{steps: "{name: undo, type: rollback, properties: {to: shop-v99}}", want: `has no revision "shop-v99"`},
			{steps: canary(half + ", policies: [far]"), policies: "{name: far, type: topology, properties: {clusters: [east]}}", want: "only in the local cluster"},
			{
				more: `{name: gives, type: worker, properties: {image: a}, outputs: [{name: image, valueFrom: output.kind}]},
					{name: takes, type: worker, properties: {image: a}, inputs: [{from: image, parameterKey: image}]}`,
				want: `component "takes" takes an input from component "gives"`,
			},
		}},
		"workloads": {shop{replicas: 1}, []refusal{
			{traits: patched("{strategy: {type: Recreate}}"), want: "its strategy is Recreate"},
			{traits: patched("{paused: true}"), want: "it is paused or partitioned"},
			{traits: patched("{selector: {matchLabels: {a: b}}}"), want: "its selector changes"},
			{more: extra("{apiVersion: apps.kruise.io/v1alpha1, kind: CloneSet}"), want: "only Deployments and StatefulSets"},
			{more: extra("{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease}"), want: "that Flux renders"},
			{more: extra("{apiVersion: argoproj.io/v1alpha1, kind: Rollout}"), want: "another controller would release"},
			{beside: []string{kruiseCRD, kruiseRollout}, want: "still the target of the Kruise Rollout old"},
		}},
		"Services": {shop{replicas: 1, route: "httpRoute", traits: "{type: labels, properties: {tier: old}}", more: extra(service("side", shopsPods, 8080))}, []refusal{
			{steps: canary(half + ", traffic: {services: [nope]}"), want: "traffic.services: there is no Service"},
			{steps: canary(half + ", traffic: {ignoreServices: [shop, side]}, " + answers), want: "no Service selects the pods of shop"},
			{steps: blueGreen("traffic: {ignoreServices: [shop, side]}"), want: "there is nothing to switch"},
			{beside: []string{service("shop-canary", "", 80)}, want: "which is taken"},
			{beside: []string{service("stranger", shopsPods, 80)}, want: "the Service stranger would select the canary pods"},
			{more: extra(service("side", shopsPods, 9090)), want: "the targetPort of its port 80 changes"},
			{
				more: extra("{apiVersion: apps/v1, kind: Deployment, metadata: {name: twin}, spec: {template: {metadata: {labels: {" + shopsPods + "}}}}}"),
				want: "it also selects the pods of twin",
			},
			{
				steps: canary(half + ", traffic: {services: [tier]}"), traits: "{type: labels, properties: {tier: new}}", beside: []string{service("tier", "tier: old", 80)},
				want: "its selector does not match the new pods",
			},
		}},
		"routes": {shop{replicas: 1}, []refusal{
			{steps: byRoute, want: "traffic.httpRoute: there is no HTTPRoute"},
			{steps: byRoute, beside: []string{routeTo("{name: other, port: 80}")}, want: "leads to no Service of a Deployment that changes"},
			{steps: byRoute, beside: []string{routeTo("{name: shop, port: 8080, weight: 10001}")}, want: "a weight of 10001 cannot be split"},
			{steps: byIngress, want: "traffic.ingress: there is no Ingress"},
			{steps: byIngress, beside: []string{ingress("named", "kubernetes.io/ingress.class: traefik", "shop")}, want: `has the class "traefik"`},
			{steps: byIngress, beside: []string{ingress("named", "", "shop"), ingress("rival", `nginx.ingress.kubernetes.io/canary: "true"`, "other")}, want: "has a canary already"},
			{steps: byIngress, beside: []string{ingress("named", "", "shop"), ingress("early", "", "shop-canary")}, want: "a Service whose name the release needs"},
			{more: extra("{apiVersion: gateway.networking.k8s.io/v1alpha2, kind: TCPRoute}"), want: "cannot split the traffic of a tcp-route"},
		}},
		"a StatefulSet": {shop{kind: "statefulset", replicas: 1, setting: "old"}, []refusal{
			{steps: blueGreen("hold: 1s"), want: "no second set of pods"},
			{steps: byRoute, beside: []string{routeTo("{name: shop, port: 8080}")}, want: "no route can split it"},
			{setting: "new", want: "its ConfigMap or Secret changes"},
			{traits: patched("{updateStrategy: {type: OnDelete}}"), want: "its strategy is OnDelete"},
			{traits: patched("{updateStrategy: {rollingUpdate: {partition: 1}}}"), want: "it is paused or partitioned"},
			{traits: patched("{ordinals: {start: 1}}"), want: "ordinals do not start at 0"},
		}},
		"a DaemonSet": {shop{kind: "daemon"}, []refusal{{want: `leave component "shop" out of this step`}}},
	} {
		t.Run(name, func(t *testing.T) {
			w := installed(t, group.installed)
			for i, r := range group.refusals {
				w.checkRefusal(group.installed, fmt.Sprint("shop:", i+2), r)
			}
		})
	}
}

func (w *world) checkRefusal(s shop, image string, r refusal) {
	for _, text := range r.beside {
		object := sandboxtest.Parse(w, text)
		// Its kind may be only just defined.
		w.eventually(func() error { return sandboxtest.Apply(w.Context(), cluster, w.namespace, object) })
		if object.GetKind() != "CustomResourceDefinition" { // other tests are listing its objects
			defer func() { w.must(cluster.Delete(w.Context(), object)) }()
		}
	}
	w.quietly(func() { w.writes = nil })
	s.steps, s.policies = cmp.Or(r.steps, canary(half)), r.policies
	s.traits, s.more, s.setting = cmp.Or(r.traits, s.traits), cmp.Or(r.more, s.more), cmp.Or(r.setting, s.setting)
	w.deploy(s, image)
	if said := w.awaitFailure(); !strings.Contains(said, r.want) {
		w.Errorf("got %q, want %q", said, r.want)
	}
	w.quietly(func() {
		for _, line := range w.writes {
			if !strings.Contains(line, "application") && !strings.Contains(line, "configmaps") || strings.Contains(line, "-release-") {
				w.Errorf("%s: wrote first: %s", r.want, line)
			}
		}
	})
}

// awaitFailure returns what is said of a spec that is refused, or whose run has failed.
func (w *world) awaitFailure() (said string) {
	w.Helper()
	w.eventually(func() error {
		app := w.app()
		said = app.Status.GetCondition(v1beta1.ConditionRender).Message
		for _, step := range app.Status.Workflow.Steps {
			said += step.Message
		}
		return expect(app.Status.ObservedGeneration == app.Generation && app.Status.Phase == v1beta1.PhaseWorkflowFailed, "a failure, and not "+said)
	})
	return said
}

func TestWhatALaterStepMayNotAskOfAnOpenRelease(t *testing.T) {
	for want, properties := range map[string]string{
		`20 is below the 50 at which step "release" left the release`: "components: [shop], traffic: {httpRoute: shop}, stages: [{weight: 20}]",
		"holds some of the same objects; promote it first":            "components: [route], " + half,
	} {
		t.Run(want, func(t *testing.T) {
			s := shop{replicas: 1, route: "httpRoute", steps: canary("promote: false, components: [shop], traffic: {httpRoute: shop}, "+half) +
				", {name: later, type: canary, properties: {" + properties + "}}"}
			w := installed(t, s)
			w.deploy(s, "shop:2")
			w.awaitEnd(v1alpha1.RunFailed)
			if later := w.app().Status.Workflow.Steps[1]; !strings.Contains(later.Message, want) {
				t.Errorf("the later step came to %+v", later)
			}
			w.awaitPlain(s, "shop:1")
		})
	}
}
