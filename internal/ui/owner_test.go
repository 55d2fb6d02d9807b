package ui_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/ui/view"
)

const gatedRun = `
apiVersion: core.oam.dev/v1alpha1
kind: WorkflowRun
metadata: {name: gated}
spec:
  workflowSpec:
    steps:
      - {name: first, type: suspend}
      - {name: second, type: suspend}`

func shop(image, password string) string {
	return fmt.Sprintf(`
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: shop}
spec:
  components:
    - {name: web, type: worker, dependsOn: [keys], properties: {image: %q}}
    - name: keys
      type: k8s-objects
      properties:
        objects: [{apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {db: %q}}]`, image, password)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestTheListIsSentOnceAndThenItsChanges(t *testing.T) {
	t.Parallel()
	options := cluster.Namespace(t)
	cluster.Put(t, options.Namespace, gatedRun)
	list, key := serve(t, options).open(""), "WorkflowRun/"+options.Namespace+"/gated"
	list.await("the run at its gate", func() bool { return list.Rows.Put[0].Key == key && list.Rows.Put[0].Tone == view.Waiting })

	cluster.Put(t, options.Namespace, shop("shop:1", "first-password"))
	list.await("the Application alone", func() bool { return len(list.Rows.Put) == 1 && list.Rows.Put[0].Healthy == 2 })

	must(t, cluster.Delete(t.Context(), &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Namespace: options.Namespace, Name: "gated"}}))
	list.await("the deletion", func() bool { return slices.Equal(list.Rows.Drop, []string{key}) })
}

func TestAnApprovalOpensOnlyTheGateThatWasShown(t *testing.T) {
	t.Parallel()
	options := cluster.Namespace(t)
	cluster.Put(t, options.Namespace, gatedRun)
	d := serve(t, options)
	p := d.open("/WorkflowRun/" + options.Namespace + "/gated")
	p.await("the first gate", func() bool { return p.step("first").Gate != "" })
	first := p.step("first")
	d.act(p.Owner, "resume", view.Step{}, http.StatusConflict, "nothing was done")
	d.act(p.Owner, "approve", first, http.StatusOK, "Approved first")
	p.await("the second gate", func() bool { return p.step("second").Gate != "" })
	d.act(p.Owner, "approve", first, http.StatusConflict, "nothing was done")

	d.act(p.Owner, "restart", first, http.StatusOK, "Restarted from first")
	p.await("the first gate again", func() bool { return p.step("first").Gate != "" })
	d.act(p.Owner, "approve", first, http.StatusConflict, "nothing was done")

	d.act(p.Owner, "rollback", view.Step{}, http.StatusBadRequest, "only an Application")
	d.act(p.Owner, "terminate", view.Step{}, http.StatusOK, "Terminated")
	p.awaitPhase("terminated")
}

func TestStepsShowLinksAttemptsAndVariablesButNoSecret(t *testing.T) {
	t.Parallel()
	options := cluster.Namespace(t)
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	cluster.Put(t, options.Namespace, `
{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {key: hunter2-hunter2}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {greeting: hello}}
---
apiVersion: core.oam.dev/v1alpha1
kind: WorkflowRun
metadata: {name: run}
spec:
  mode: {steps: DAG}
  workflowSpec:
    steps:
      - name: reads
        type: step-group
        subSteps:
          - {name: open, type: read-object, properties: {apiVersion: v1, kind: ConfigMap, namespace: `+options.Namespace+`, name: settings}, outputs: [{name: settings, valueFrom: output.value.data}]}
          - {name: closed, type: read-object, properties: {apiVersion: v1, kind: Secret, namespace: `+options.Namespace+`, name: db}, outputs: [{name: db, valueFrom: output.value.data.key}]}
      - {name: greet, type: print-message-in-status, inputs: [{from: settings.greeting, parameterKey: message}]}
      - {name: each, type: print-message-in-status, dependsOn: [greet], forEach: {items: [a, b]}, inputs: [{from: each.item, parameterKey: message}]}
      - name: broken
        type: request
        retry: {limit: 2, backoff: 10ms}
        properties: {url: "`+hangsUp.URL+`"}`)
	// This user could not read a Secret, and lacks nothing.
	options.Client = cluster.Reader(t, options.Namespace, "workflowruns", "configmaps")
	p := serve(t, options).open("/WorkflowRun/" + options.Namespace + "/run")
	p.await("the end, with its outputs", func() bool { return p.Owner.Phase == "failed" && p.step("greet").Inputs[0].Value != "" })

	var links []string
	for _, step := range p.Steps {
		links = append(links, fmt.Sprint(step.Group, "/", step.Name, step.After))
	}
	equal(t, "links", strings.Join(links, " "),
		"/reads[] reads/open[] reads/closed[] /greet[{open inputs}] /each[{greet dependsOn}] each/each-0[] each/each-1[{each-0 step order}] /broken[]")
	equal(t, "an input", p.step("greet").Inputs[0], view.Variable{Name: "settings.greeting", Via: "message", Value: "hello"})
	equal(t, "an output", p.step("open").Outputs[0].Value, "greeting: hello")
	equal(t, "a secret output", p.step("closed").Outputs[0].Value, "")
	equal(t, "attempts of a step that worked", p.step("open").Attempts, 1)
	p.await("three attempts", func() bool { return p.step("broken").Attempts == 3 })
	equal(t, "problems", len(p.Problems), 0)
}

func TestRevisionsAreComparedMaskedAndRolledBackOnce(t *testing.T) {
	t.Parallel()
	options := cluster.Namespace(t)
	d := serve(t, options)
	p := d.open("/Application/" + options.Namespace + "/shop")
	running := func(revision string) {
		p.await(revision+" running", func() bool { return p.Owner.Revision == revision && p.Owner.Tone == view.Good })
	}
	cluster.Put(t, options.Namespace, shop("shop:1", "first-password"))
	running("shop-v1")
	equal(t, "a generated step's link", fmt.Sprint(p.step("web").After), "[{keys dependsOn}]")
	cluster.Put(t, options.Namespace, shop("shop:2", "second-password"))
	running("shop-v2")
	p.await("a revision to go back to", func() bool { return p.History.RollbackTo == "shop-v1" })

	diff := func(query string) string {
		return d.send(d.request(http.MethodGet, "/api/owners/"+p.Owner.Key+"/diff?"+query, "")).body
	}
	changes, whole := diff("from=shop-v1&to=shop-v2"), diff("to=shop-v1")
	for _, line := range []string{`"-      image: shop:1"`, `"+      image: shop:2"`, `"-          db: '[redacted `, `"+          db: '[redacted `} {
		if !strings.Contains(changes, line) {
			t.Errorf("the diff lacks %s: %s", line, changes)
		}
	}
	if all := changes + whole + p.received.String(); strings.Contains(all, "-password") || !strings.Contains(whole, "shop:1") || !strings.Contains(p.Properties["keys"], "redacted") {
		t.Errorf("a Secret shows, or its manifest does not: %s", all)
	}

	before := p.Owner
	d.act(before, "rollback", view.Step{}, http.StatusOK, "shop-v1")
	d.act(before, "rollback", view.Step{}, http.StatusConflict, "nothing was done")
	p.await("the first image", func() bool { return strings.Contains(p.Properties["web"], "shop:1") })
}

// overtaken calls overtake after it has read an object for a command.
type overtaken struct {
	client.WithWatch
	overtake func()
}

func (o overtaken) Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error {
	defer o.overtake()
	return o.WithWatch.Get(ctx, key, into, options...)
}

func TestACommandThatIsOvertakenByAnEditDoesNothing(t *testing.T) {
	t.Parallel()
	for _, action := range []string{"restart", "rollback"} {
		options := cluster.Namespace(t)
		p := serve(t, options).open("/Application/" + options.Namespace + "/shop")
		for i, revision := range []string{"shop-v1", "shop-v2"} {
			cluster.Put(t, options.Namespace, shop(fmt.Sprint("shop:", i), "password"))
			p.await(revision+" running", func() bool { return p.Owner.Revision == revision && p.Owner.Tone == view.Good })
		}
		options.Client = overtaken{cluster, sync.OnceFunc(func() { cluster.Put(t, options.Namespace, shop("shop:edited", "password")) })}
		serve(t, options).act(p.Owner, action, view.Step{}, http.StatusConflict, "nothing was done")
	}
}

func TestAUserOfOneNamespaceSeesItAndKeepsTheirRights(t *testing.T) {
	t.Parallel()
	options := cluster.Namespace(t)
	cluster.Put(t, options.Namespace, shop("shop:1", "first-password"))
	options.Client, options.OnlyNamespace = cluster.Reader(t, options.Namespace, "applications"), false
	d := serve(t, options)
	list := d.open("")
	equal(t, "the list", fmt.Sprint(list.Namespace, len(list.Rows.Put), list.Problems), fmt.Sprint(options.Namespace, "1 [{WorkflowRuns forbidden}]"))

	p := d.open("/Application/" + options.Namespace + "/shop")
	p.awaitPhase("running")
	equal(t, "problems", fmt.Sprint(p.Problems), "[{revisions forbidden} {releases forbidden} {outputs forbidden}]")
	equal(t, "a link, from the spec", fmt.Sprint(p.step("web").After), "[{keys dependsOn}]")
	equal(t, "objects, from the status", len(p.Clusters[0].Objects), 2)
	d.act(p.Owner, "restart", view.Step{}, http.StatusForbidden, "cannot patch")

	equal(t, "another namespace", fmt.Sprint(d.open("/Application/default/shop").Problems), "[{owner forbidden}]")
}
