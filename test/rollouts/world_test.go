package rollouts_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/operate"
	"github.com/lateen-dev/lateen/internal/rollout"
	"github.com/lateen-dev/lateen/internal/sandbox/router"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

const (
	drain = 150 * time.Millisecond
	// quick is the timing of every release, and answers the probe of most.
	quick   = "settle: 50ms, drain: 150ms"
	answers = "analysis: [{name: answers, http: {service: $(canary.service)}, interval: 100ms, successThreshold: 2, failureThreshold: 2}]"
	// patience is generous, since only a failing test waits it out.
	patience = 5 * time.Minute
)

// shop is an Application whose workload, Service and route are all named shop.
type shop struct {
	kind     string
	replicas int
	// route is "httpRoute" or "ingress", if the Application renders one.
	route string
	// setting, if set, is the content of a ConfigMap and a Secret that the pods use.
	setting       string
	traits, steps string
	// more is further components.
	more, policies string
}

func canary(properties string) string {
	return fmt.Sprintf("{name: release, type: canary, properties: {%s, %s}}", quick, properties)
}

// The route gives a fifth of its traffic to another Service of the same pods, which no release is to disturb.
const httpRoute = `{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: shop}, spec: {parentRefs: [{name: edge}],
  rules: [{backendRefs: [{name: shop, port: 8080}]}, {matches: [{path: {value: /mixed}}], backendRefs: [{name: shop, port: 8080, weight: 4}, {name: other, port: 80}]}]}}`

const otherService = `{apiVersion: v1, kind: Service, metadata: {name: other}, spec: {ports: [{port: 80}]}}`

func (s shop) spec(image string) string {
	properties, traits, more := "", s.traits, s.more
	if s.replicas > 0 {
		traits = fmt.Sprintf("{type: scaler, properties: {replicas: %d}}, %s", s.replicas, traits)
	}
	switch s.route {
	case "httpRoute":
		more = fmt.Sprintf("{name: route, type: k8s-objects, properties: {objects: [%s, %s]}}, %s", httpRoute, otherService, more)
	case "ingress":
		traits = "{type: gateway, properties: {domain: shop.example, existingServiceName: shop, http: {/: 8080}}}, " + traits
	}
	if s.setting != "" {
		properties = "env: [{name: A, valueFrom: {configMapKeyRef: {name: settings, key: a}}}, {name: B, valueFrom: {secretKeyRef: {name: settings, key: b}}}]"
		more = fmt.Sprintf(`{name: settings, type: k8s-objects, properties: {objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: %[1]s}},
			{apiVersion: v1, kind: Secret, metadata: {name: settings}, stringData: {b: hush-%[1]s}}]}}, %s`, s.setting, more)
	}
	return fmt.Sprintf("components: [{name: shop, type: %s, properties: {image: %q, ports: [{port: 8080, expose: true}], %s}, traits: [%s]}, %s], policies: [%s], workflow: {steps: [%s]}",
		cmp.Or(s.kind, "webservice"), image, properties, traits, more, s.policies, s.steps)
}

// world is a test's own namespace.
type world struct {
	testing.TB
	namespace, version string
	router             *router.Router

	// writing is held from before a write until the invariants are checked, and guards what follows.
	writing sync.Mutex
	checker
	// landed holds what matters of the last write to each path, and writes counts those that changed that.
	landed    map[string]string
	writes    []string
	conflicts atomic.Int32
	over      bool
}

func newWorld(t testing.TB, version string) *world {
	w := &world{TB: t, namespace: sandboxtest.Namespace(t, box.Config()), version: version, landed: map[string]string{}}
	w.router = router.Start(t, box, w.namespace)
	worlds.Store(w.namespace, w)
	t.Cleanup(func() { w.quietly(func() { w.over = true }) })
	return w
}

// installed returns the world of a parallel test, with version 1 of a shop running.
func installed(t *testing.T, s shop) *world {
	t.Parallel()
	w := newWorld(t, "steady")
	w.install(s)
	return w
}

func (w *world) install(s shop) {
	w.Helper()
	s.steps = "{name: install, type: deploy}"
	if strings.Contains(s.traits, "kruise") {
		s.traits = ""
	}
	w.deploy(s, "shop:1")
	w.awaitEnd(v1alpha1.RunSucceeded)
	w.awaitShare(w.front(s), "shop:1", 100)
}

func (w *world) front(s shop) router.Request {
	if s.route == "" {
		return router.Request{Service: "shop"}
	}
	return router.Request{Host: "shop.example", Path: "/"}
}

// chatter is what of a status or a record is only for people: messages, times and reports.
var chatter = regexp.MustCompile(`"(message|resourceVersion|\w+Time)":"(\\.|[^"\\])*"|,\\"report\\":.*|"services":\[.*?\],"`)

// wrote checks the invariants after a write, and reports whether that has changed anything but chatter.
func (w *world) wrote(request *http.Request, body []byte, status int) bool {
	if status == http.StatusConflict {
		w.conflicts.Add(1)
	}
	path := request.URL.Path
	gist := request.Method + chatter.ReplaceAllString(string(body), "")
	isChatty := strings.HasSuffix(path, "/status") || strings.Contains(path, "-release-") || strings.Contains(path, "-tracked-")
	if w.over || status >= http.StatusBadRequest || strings.Contains(path, "/events") || isChatty && w.landed[path] == gist {
		return false
	}
	_, short, _ := strings.Cut(path, w.namespace+"/")
	line := request.Method + " " + cmp.Or(short, "resourcetrackers")
	w.landed[path], w.writes = gist, append(w.writes, line)
	for _, violation := range w.check(w.look(), line) {
		w.Errorf("%s, after write %d: %s %.300s", violation, len(w.writes), line, body)
	}
	return true
}

// quietly does something between two writes of the controller.
func (w *world) quietly(do func()) {
	w.writing.Lock()
	defer w.writing.Unlock()
	do()
}

// meddle makes a change that is not the controller's, and that no invariant is to be blamed for.
func (w *world) meddle(object client.Object, patch string) {
	w.Helper()
	object.SetNamespace(w.namespace)
	object.SetName("shop")
	w.quietly(func() {
		w.must(cluster.Patch(w.Context(), object, client.RawPatch(types.MergePatchType, []byte(patch)), client.FieldOwner("meddler")))
		w.last = w.look()
	})
}

func (w *world) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func (w *world) eventually(check func() error) {
	w.Helper()
	deadline := time.Now().Add(patience)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) || w.Failed() {
			w.quietly(func() { w.Logf("the last writes: %q", w.writes[max(len(w.writes)-8, 0):]) })
			w.Fatal(err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (w *world) apply(text string) {
	w.Helper()
	w.must(sandboxtest.Apply(w.Context(), cluster, w.namespace, sandboxtest.Parse(w, text)))
}

func (w *world) deploy(s shop, image string) {
	w.Helper()
	w.apply(fmt.Sprintf("{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: shop, annotations: {%s: %s}}, spec: {%s}}",
		oam.AnnotationRequireVersion, w.version, s.spec(image)))
}

func (w *world) app() *v1beta1.Application {
	w.Helper()
	app := &v1beta1.Application{}
	w.must(cluster.Get(w.Context(), types.NamespacedName{Namespace: w.namespace, Name: "shop"}, app))
	return app
}

// awaitRun fails at once if the run of the present spec ends without passing check.
func (w *world) awaitRun(what string, check func(*v1beta1.WorkflowStatus) bool) {
	w.Helper()
	w.eventually(func() error {
		app := w.app()
		run := app.Status.Workflow
		if run == nil || app.Status.ObservedGeneration != app.Generation {
			return errors.New("the spec is not taken up")
		}
		if check(run) {
			return nil
		}
		err := fmt.Errorf("want %s; the run is %s, with the steps %+v", what, run.Phase, run.Steps)
		if run.Finished {
			w.Fatal(err)
		}
		return err
	})
}

func (w *world) awaitEnd(phase v1alpha1.RunPhase) {
	w.Helper()
	w.awaitRun(string(phase), func(run *v1beta1.WorkflowStatus) bool { return run.Finished && run.Phase == phase })
}

// awaitStep waits until a step has a reason, and a message with a text.
func (w *world) awaitStep(reason, text string) {
	w.Helper()
	w.awaitRun(reason+": "+text, func(run *v1beta1.WorkflowStatus) bool {
		for step := range operate.Steps(&run.Progress) {
			if step.Reason == reason && strings.Contains(step.Message, text) {
				return true
			}
		}
		return false
	})
}

func (w *world) awaitGate(text string) {
	w.Helper()
	w.awaitStep(v1alpha1.ReasonSuspend, text)
}

func (w *world) awaitRecord(what string, check func(*rollout.Record) bool) (record *rollout.Record) {
	w.Helper()
	w.eventually(func() error {
		if record = w.record(); record == nil || !check(record) {
			return fmt.Errorf("want a release that is %s, and have %+v", what, record)
		}
		return nil
	})
	return record
}

func (w *world) command(edit operate.Edit) {
	w.Helper()
	_, err := operate.Apply(w.Context(), cluster, w.app(), edit)
	w.must(err)
}

func (w *world) resume() {
	w.Helper()
	w.quietly(func() { w.resumes++ })
	w.command(operate.Resume(""))
}

// awaitShare waits until an image has a percentage of the requests, within 2 points, and returns what it has.
func (w *world) awaitShare(request router.Request, image string, want float64) (share float64) {
	w.Helper()
	w.eventually(func() error {
		report := w.router.Measure(request, 300)
		if share = report.Share(image); math.Abs(share-want) > 2 || len(report.Lost) > 0 {
			return fmt.Errorf("want %v%% on %s, and have %+v", want, image, report)
		}
		return nil
	})
	return share
}

// underLoad sends requests until the test ends, and fails it if one is lost (I16).
func (w *world) underLoad(request router.Request) {
	load := w.router.Load(w.TB, request)
	w.Cleanup(func() {
		report := load.Stop()
		if w.Logf("%d requests, lost: %v", report.Total, report.Lost); len(report.Lost) > 0 || report.Total == 0 {
			w.Errorf("I16: requests were lost: %+v", report)
		}
	})
}

// awaitPromotion and awaitRollback also check that nothing is left of the release.
func (w *world) awaitPromotion(s shop, image string) {
	w.Helper()
	w.awaitEnd(v1alpha1.RunSucceeded)
	w.awaitPlain(s, image)
}

func (w *world) awaitRollback(s shop, cause string) {
	w.Helper()
	w.awaitStep(v1alpha1.ReasonRolledBack, cause)
	w.awaitEnd(v1alpha1.RunFailed)
	w.awaitPlain(s, "shop:1")
}

func (w *world) awaitPlain(s shop, image string) {
	w.Helper()
	w.eventually(func() error { return expect(w.record() == nil, "I15: no record") })
	w.eventually(func() error { return w.look().residue(s, image) })
	w.awaitShare(w.front(s), image, 100)
}

// list outlives the test's context, since the controller does.
func (w *world) list(into client.ObjectList, options ...client.ListOption) {
	if err := cluster.List(context.Background(), into, append(options, client.InNamespace(w.namespace))...); err != nil {
		w.Error(err)
	}
}

func expect(holds bool, what string) error {
	if !holds {
		return errors.New("want " + what)
	}
	return nil
}
