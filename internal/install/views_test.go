package install_test

import (
	"regexp"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"
	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
)

// velaPackages stands in for the packages that the vela CLI gives a view.
const velaPackages = `let call = {...}
ql: {#CollectPods: call, #CollectServices: call, #CollectServiceEndpoints: call, #ListAppliedResources: call, #GetApplicationTree: call}
op: #Read: call`

func TestViewsAnswerAsTheVelaCLIExpects(t *testing.T) {
	const app = `parameter: {appName: "shop", appNs: "team", name: "web", clusterNs: "east"}, `
	const pod = `{cluster: "", component: "web", workload: kind: "Deployment", deployVersion: "shop-v1", object: {
		metadata: {name: "web-1", namespace: "team", creationTimestamp: "then"}, spec: {}, status: {phase: "Running", podIP: "10.0.0.2"}}}`
	for _, c := range []struct{ view, given, path, want string }{
		{"component-service-view", app + `query: list: [1]`, "status", `{services: [1]}`},
		{"service-endpoints-view", app + `query: list: [1]`, "status", `{endpoints: [1]}`},
		{"service-endpoints-view", app + `query: err: "denied"`, "status", `{error: "denied"}`},
		{"service-applied-resources-view", app + `query: list: [1]`, "status", `{resources: [1]}`},
		{"application-resource-tree-view", app + `query: list: [1]`, "status", `{resources: [1]}`},
		{"component-pod-view", app, "query.app", `{name: "shop", namespace: "team", filter: {clusterNamespace: "east", components: ["web"]}}`},
		{"component-pod-view", app + `query: list: [{}, ` + pod + `]`, "status.podList", `[{cluster: "", component: "web", workload: kind: "Deployment",
			metadata: {name: "web-1", namespace: "team", creationTime: "then", version: deployVersion: "shop-v1"}, status: {phase: "Running", podIP: "10.0.0.2"}}]`},
		{"application-revision-view", `parameter: name: "shop-v1"`, "status.metadata", `{name: "shop-v1", namespace: "default"}`},
	} {
		var view corev1.ConfigMap
		if err := cluster.Get(t.Context(), client.ObjectKey{Namespace: oam.SystemNamespace, Name: c.view}, &view); err != nil {
			t.Fatal(err)
		}
		source := regexp.MustCompile(`^import .*`).ReplaceAllLiteralString(view.Data["template"], velaPackages)
		evaluator := cuecontext.New()
		got, err := evaluator.CompileString(source + c.given).LookupPath(cue.ParsePath(c.path)).MarshalJSON()
		want, _ := evaluator.CompileString(c.want).MarshalJSON()
		if err != nil || !jsonpatch.Equal(got, want) {
			t.Errorf("%s: %s is %s (%v), want %s", c.view, c.path, got, err, want)
		}
	}
}
