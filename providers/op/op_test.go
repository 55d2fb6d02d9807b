package op_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/steps/steptest"
)

// flat returns a run of a call such as op.#Read, whose output `out` is the given expression.
func flat(t *testing.T, call, out string) *steptest.Run {
	t.Helper()
	pkg, _, _ := strings.Cut(call, ".")
	run := steptest.Template(t, fmt.Sprintf("import \"vela/%s\"\nx: %s", pkg, call), "")
	run.Step.Outputs = append(run.Step.Outputs, v1alpha1.Output{Name: "out", ValueFrom: out})
	run.App.Spec = v1beta1.ApplicationSpec{
		Components: []v1beta1.Component{{Name: "web", Type: "webservice"}}, Policies: []v1beta1.AppPolicy{{Name: "far", Type: "topology"}},
	}
	run.App.Remote = []string{"east"}
	run.Cluster.Put(t,
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: flags, namespace: default}, data: {a: b}}",
		"{apiVersion: v1, kind: Service, metadata: {name: web, namespace: prod}, spec: {ports: [{port: 80}]}}",
		`{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: shop, namespace: prod},
		status: {appliedResources: [{apiVersion: v1, kind: Service, namespace: prod, name: web}]}}`)
	return run
}

func TestArgumentsAndResultsAreFieldsOfTheCall(t *testing.T) {
	const (
		flags = `{apiVersion: "v1", kind: "ConfigMap", metadata: name: "flags"}`
		maps  = `{resource: {apiVersion: "v1", kind: "ConfigMap"}}`
		web   = `{value: {name: "web", type: "webservice"}}`
		shop  = `{app: {name: "shop", namespace: "prod"}}`
	)
	prometheus := steptest.Serve(t, `{"status": "success", "data": {"resultType": "scalar", "result": [1, "1"]}}`)
	for _, test := range []struct{ call, out, want string }{
		{"op.#Apply & {value: " + flags + "}", "x.value.metadata.namespace", "default"},
		{"op.#ApplyInParallel & {value: [" + flags + "]}", "x.value[0].metadata.namespace", "default"},
		{"op.#Read & {value: " + flags + "}", "x.value.data", "{a: b}"},
		{`op.#Read & {cluster: "east", value: ` + flags + "}", "x.err", `'configmaps "flags" not found'`},
		{"op.#List & " + maps, "x.list.items[0].data", "{a: b}"},
		{"op.#Patch & {value: " + flags + `, patch: data: c: "d"}`, "x.result.data", "{a: b, c: d}"},
		{"op.#Delete & {value: " + flags + "}", "x.err == _|_", "true"},
		{"op.#PatchK8sObject & {value: a: 1, patch: b: 2}", "x.result", "{a: 1, b: 2}"},
		{"op.#ConvertString & {bt: 'hi'}", "x.str", "hi"},
		{`op.#DateToTimestamp & {date: "1970-01-01T00:01:00Z"}`, "x.timestamp", "60"},
		{`op.#TimestampToDate & {timestamp: 0, layout: "2006"}`, "x.date", "'1970'"},
		{`op.#Steps & {put: op.#DoVar & {method: "Put", path: "a", value: 1}, get: op.#DoVar & {path: "a"}}`, "x.get.value", "1"},
		{`op.#Log & {data: "hi"}`, "x.level", "3"},
		{`op.#PromCheck & {query: "up", condition: "==1", duration: "0s", metricEndpoint: "` + prometheus.URL + `"}`, "[x.result, x.failed]", "[true, false]"},
		{"op.#ApplyComponent & " + web, "[x.output.kind, x.outputs.service.kind]", "[Deployment, Service]"},
		{"op.#RenderComponent & " + web, "x.output.kind", "Deployment"},
		{"op.#Load", "x.value.web.type", "webservice"},
		{"op.#LoadInOrder", "x.value[0].name", "web"},
		{"op.#LoadPolicies", "x.value.far.type", "topology"},
		{"op.#Deploy & {parallelism: 2, ignoreTerraformComponent: true}", "x.policies", "[]"},
		{"op.#ListClusters", "x.outputs.clusters", "[east]"},
		{"op.#GetPlacementsFromTopologyPolicies", "x.placements[0].cluster", "local"},
		{"ql.#Read & {value: " + flags + "}", "x.value.data", "{a: b}"},
		{"ql.#List & " + maps, "len(x.list.items)", "1"},
		{"ql.#ListResourcesInApp & " + shop, "x.list[0].object.kind", "Service"},
		{"ql.#GetApplicationTree & " + shop, "x.list[0].resourceTree.name", "web"},
		{"ql.#CollectServices & " + shop, "len(x.list)", "1"},
		{"ql.#CollectPods & " + shop, "x.list", "[]"},
		{"ql.#CollectServiceEndpoints & " + shop, "x.list[0].endpoint.host", "web.prod"},
	} {
		t.Run(strings.Fields(test.call)[0], func(t *testing.T) { flat(t, test.call, test.out).Succeed("out: " + test.want) })
	}
}

func TestHTTPFillsBothResponseAndTheFlatFields(t *testing.T) {
	server := steptest.Serve(t, "hello")
	for _, operation := range []string{"Do", "Get", "Post", "Put", "Delete"} {
		call := fmt.Sprintf(`op.#HTTP%s & {url: %q, request: timeout: "30s"}`, operation, server.URL)
		flat(t, call, "[x.body, x.statusCode, x.response.body, x.response.statusCode]").Succeed("out: [hello, 200, hello, 200]")
	}
	steptest.Equal(t, server.Lines(), "[GET /, GET /, POST /, PUT /, DELETE /]")
}

func TestSendEmail(t *testing.T) {
	server := steptest.ServeMail(t, steptest.MailOptions{})
	flat(t, fmt.Sprintf(`op.#SendEmail & {
		from: {address: "a@example.test", password: "", host: %q, port: %d}, to: ["b@example.test"], content: {subject: "s", body: "b"}
	}`, server.Host, server.Port), "1").Succeed("out: 1")
	steptest.Equal(t, len(server.Mails()), "1")
}

func TestWhatTheServerRewritesIsNoConflict(t *testing.T) {
	run := flat(t, `op.#Apply & {value: {apiVersion: "v1", kind: "Pod", metadata: name: "web", spec: {cpu: "0.5", port: 80, volumes: [{name: "own"}]}}}`, "x.value.spec")
	run.Cluster.Admit = func(pod *unstructured.Unstructured) {
		pod.Object["spec"] = steptest.Tree(t, "{cpu: 500m, port: 80, volumes: [{name: own}, {name: token}], nodeName: one}")
	}
	run.Succeed("out: {cpu: '0.5', port: 80, volumes: [{name: own}], nodeName: one}")
}

func TestApplyComponentRemaining(t *testing.T) {
	for exceptions, want := range map[string]string{
		"[]":          "[apply Deployment prod/web, apply Service prod/web]",
		`["service"]`: "[apply Deployment prod/web]",
	} {
		run := flat(t, `op.#ApplyComponentRemaining & {component: "web", exceptions: `+exceptions+"}", "1")
		run.Succeed("out: 1")
		steptest.Equal(t, run.Cluster.Requests, want)
	}
}

func TestUnsupportedOperationsAreRefusedByNameBeforeTheRun(t *testing.T) {
	run := flat(t, `op.#ApplyEnvBindApp & {env: "prod"}`, "1")
	const want = "op.#ApplyEnvBindApp is not supported yet; use #Deploy"
	if err := run.Check(); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v", err)
	}
	run.Expect(engine.Failed, want)
}
