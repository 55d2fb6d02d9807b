package query_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/steps/steptest"
)

// asking returns a run of a query about an Application that has applied the given objects, and
// one that has since gone. Its output has the given expression for each item, which is `it`.
func asking(t *testing.T, operation, app, each string, applied ...string) *steptest.Run {
	t.Helper()
	run := steptest.Call(t, "query", operation, `app: {name: "shop", namespace: "prod", `+app+"}", "[for it in call.$returns.list {"+each+"}]")
	run.Cluster.Put(t, applied...)
	references := []string{"{apiVersion: v1, kind: Service, namespace: prod, name: gone}"}
	for _, key := range run.Cluster.Keys() {
		object := run.Cluster.Objects[key]
		references = append(references, fmt.Sprintf("{apiVersion: %s, kind: %s, namespace: prod, name: %s}", object.GetAPIVersion(), object.GetKind(), object.GetName()))
	}
	run.Cluster.Put(t, "{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: shop, namespace: prod}, status: {appliedResources: ["+strings.Join(references, ", ")+"]}}")
	return run
}

const (
	deployment = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: prod, uid: d, labels: {app.oam.dev/component: web, app.oam.dev/appRevision: shop-v2}}}"
	service    = "{apiVersion: v1, kind: Service, metadata: {name: db, namespace: prod, labels: {app.oam.dev/component: db, trait.oam.dev/type: expose}}, spec: {ports: [{name: sql, port: 3306}]}}"
)

func withPods(t *testing.T, run *steptest.Run) *steptest.Run {
	t.Helper()
	run.Cluster.Put(t,
		"{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web-1, namespace: prod, uid: r, ownerReferences: [{uid: d, controller: true}]}}",
		"{apiVersion: v1, kind: Pod, metadata: {name: web-1-a, namespace: prod, ownerReferences: [{uid: r, controller: true}]}}",
		"{apiVersion: v1, kind: Pod, metadata: {name: stranger, namespace: prod}}")
	return run
}

func TestListResourcesInApp(t *testing.T) {
	const web, db = "[local, web, shop-v2, Deployment]", "[local, db, '', Service]"
	for filter, want := range map[string]string{
		"":                        web + ", " + db,
		`components: ["db"]`:      db,
		`apiVersion: "apps/v1"`:   web,
		`kind: "Service"`:         db,
		`cluster: "east"`:         "",
		`clusterNamespace: "dev"`: "",
	} {
		asking(t, "#ListResourcesInApp", "filter: {"+filter+"}", "[it.cluster, it.component, it.revision, it.object.kind]", deployment, service).Succeed("out: [" + want + "]")
	}
	steptest.Call(t, "query", "#ListResourcesInApp", `app: {name: "none", namespace: "prod"}`, "").Expect(engine.Errored, `"none" not found`)
}

func TestListAppliedResources(t *testing.T) {
	asking(t, "#ListAppliedResources", "", "[it.name, it.trait, it.latest, it.resourceTree != _|_]", deployment, service).
		Succeed("out: [[web, '', true, false], [db, expose, true, false]]")
}

func TestGetApplicationTreeTakesItsParameters(t *testing.T) {
	withPods(t, asking(t, "#GetApplicationTree", "", "[for pod in it.resourceTree.leafNodes[0].leafNodes {pod.name}]", deployment)).Succeed("out: [[web-1-a]]")
}

func TestCollectPodsAndServices(t *testing.T) {
	const each = "[it.component, it.workload.kind, it.object.metadata.name]"
	withPods(t, asking(t, "#CollectPods", "", each, deployment, service)).Succeed("out: [[web, ReplicaSet, web-1-a]]")
	withPods(t, asking(t, "#CollectServices", "", each, deployment, service)).Succeed("out: [[db, Service, db]]")
}

func TestCollectServiceEndpoints(t *testing.T) {
	const metadata = "metadata: {name: web, namespace: prod}"
	for object, want := range map[string]string{
		service: "{protocol: TCP, appProtocol: mysql, host: db.prod, port: 3306, portName: sql, inner: true}",

		"{apiVersion: v1, kind: Service, " + metadata + ", spec: {type: NodePort, ports: [{port: 80, nodePort: 30080}]}}": "{protocol: TCP, appProtocol: http, host: 192.0.2.2, port: 30080}",
		"{apiVersion: v1, kind: Service, " + metadata + ", spec: {type: LoadBalancer, ports: [{port: 80}]}}":              "",

		"{apiVersion: networking.k8s.io/v1, kind: Ingress, " + metadata + `, spec: {tls: [{hosts: [a.test]}], rules: [
			{host: a.test, http: {paths: [{path: /x}]}}, {host: b.test, http: {paths: [{path: /y}]}}]}}`: `
			{protocol: TCP, appProtocol: https, host: a.test, port: 443, path: /x}, {protocol: TCP, appProtocol: http, host: b.test, port: 80, path: /y}`,

		"{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, " + metadata + `, spec: {
			hostnames: [a.test], parentRefs: [{name: edge, sectionName: tls}], rules: [{matches: [{path: {value: /x}}]}]}}`: "{protocol: TCP, appProtocol: https, host: a.test, port: 8443, path: /x}",
	} {
		run := asking(t, "#CollectServiceEndpoints", "", "it.endpoint", object)
		run.Cluster.Put(t,
			"{apiVersion: v1, kind: Node, metadata: {name: a}, status: {addresses: [{type: ExternalIP, address: 192.0.2.1}]}}",
			"{apiVersion: v1, kind: Node, metadata: {name: b, labels: {node-role.kubernetes.io/gateway: ''}}, status: {addresses: [{type: InternalIP, address: 192.0.2.2}]}}",
			`{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge, namespace: prod},
			spec: {listeners: [{name: plain, protocol: HTTP, port: 8080}, {name: tls, protocol: HTTPS, port: 8443}]}}`)
		run.Succeed("out: [" + want + "]")
	}
}

func TestSearchEvents(t *testing.T) {
	run := steptest.Call(t, "query", "#SearchEvents", `value: {kind: "Pod", metadata: {name: "web", namespace: "prod"}}`, "[for event in call.$returns.list {event.reason}]")
	run.Cluster.Put(t,
		"{apiVersion: v1, kind: Event, metadata: {name: a, namespace: prod}, involvedObject: {kind: Pod, name: web}, reason: Pulled}",
		"{apiVersion: v1, kind: Event, metadata: {name: b, namespace: prod}, involvedObject: {kind: Service, name: web}, reason: Other}")
	run.Succeed("out: [Pulled]")
}

// optionsAsLog answers with what it was asked for.
type optionsAsLog struct{}

func (optionsAsLog) PodLogs(_ context.Context, _, namespace, pod string, options *corev1.PodLogOptions) ([]byte, error) {
	return fmt.Appendf(nil, "%s/%s/%s %d %d", namespace, pod, options.Container, *options.TailLines, *options.LimitBytes), nil
}

func TestCollectLogsInPod(t *testing.T) {
	const params = `namespace: "prod", pod: "web", options: {container: "main", tailLines: 5, sinceSeconds: 60}`
	steptest.Call(t, "query", "#CollectLogsInPod", params, "").Expect(engine.Failed, "cannot be read here")

	run := steptest.Call(t, "query", "#CollectLogsInPod", params, "$returns.outputs")
	run.Deps.Logs = optionsAsLog{}
	run.Succeed(`out: {err: 'pods "web" not found'}`)
	run.Cluster.Put(t, "{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: prod}}")
	// The log is "prod/web/main 5 1048576".
	run.Succeed("out: {logs: cHJvZC93ZWIvbWFpbiA1IDEwNDg1NzY=, info: {fromDate: '2030-01-02T03:03:05Z', toDate: '2030-01-02T03:04:05Z'}}")
}
