package external_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/outbound"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/external"
	"github.com/lateen-dev/lateen/steps/steptest"
)

func ticketsAt(endpoint string) *cuev1alpha1.Package {
	resource := &cuev1alpha1.Package{}
	resource.Name, resource.Spec.Path = "tickets", "ext/tickets"
	resource.Spec.Templates = map[string]string{
		"open.cue":  `package tickets, #Open: {#do: "open", #provider: "tickets", $params: title: #Title, $returns: {...}}`,
		"types.cue": `package tickets, #Title: *"untitled" | string`,
	}
	resource.Spec.Provider = &cuev1alpha1.Provider{Protocol: "http", Endpoint: endpoint, Header: map[string]string{"X-Team": "red"}}
	return resource
}

func loopback() providers.Network { return outbound.New(outbound.Options{AllowLoopback: true}) }

func opening(t *testing.T, resource *cuev1alpha1.Package, network providers.Network, more string) *steptest.Run {
	t.Helper()
	provider, err := external.New(resource, network)
	if err != nil {
		t.Fatal(err)
	}
	run := steptest.Template(t, "import \"ext/tickets\"\n"+more+"\nticket: tickets.#Open @step(1)", "")
	run.Step.Outputs = append(run.Step.Outputs, v1alpha1.Output{Name: "ticket", ValueFrom: "ticket.$returns"})
	run.Extra = providers.Set{provider}
	return run
}

func TestACallIsPostedOnce(t *testing.T) {
	server := steptest.Serve(t, `{"id": 9007199254740993}`)
	run := opening(t, ticketsAt(server.URL+"/v1"), loopback(), "")
	run.Succeed("ticket: {id: 9007199254740993}")
	run.Succeed("ticket: {id: 9007199254740993}")
	got := server.Requests()[0]
	steptest.Equal(t, []any{server.Lines(), got.Body, got.Header.Get("X-Team"), got.Header.Get("Idempotency-Key") != ""}, `[[POST /v1/open], '{"title":"untitled"}', red, true]`)
}

func TestACallThatAWaitReadsIsPolled(t *testing.T) {
	server := steptest.Serve(t, `{"approved": false}`, `{"approved": true}`)
	run := opening(t, ticketsAt(server.URL), loopback(), "import \"vela/op\"\nwait: op.#ConditionalWait & {continue: ticket.$returns.approved}")
	run.Expect(engine.Waiting, "")
	run.Succeed("ticket: {approved: true}")
}

func TestTheStatusTheShapeAndTheBoundsOfAReplyAreChecked(t *testing.T) {
	server := steptest.ServeFunc(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		switch strings.TrimSuffix(r.URL.Path, "/open") {
		case "/broken":
			http.Error(w, "{}", http.StatusInternalServerError)
		case "/moved":
			http.Redirect(w, r, "/", http.StatusTemporaryRedirect)
		case "/list":
			_, _ = io.WriteString(w, "[]")
		case "/large":
			_, _ = io.WriteString(w, strings.Repeat(" ", outbound.DefaultMaxResponseBytes)+"{}")
		case "/slow":
			<-r.Context().Done()
		}
	})
	for path, want := range map[string]string{"/broken": "answered 500", "/moved": "answered 307", "/list": "not a JSON object", "/empty": "not a JSON object"} {
		opening(t, ticketsAt(server.URL+path), loopback(), "").Expect(engine.Errored, want)
	}
	opening(t, ticketsAt(server.URL+"/large"), loopback(), "").Expect(engine.Failed, "larger than the limit")
	hasty := outbound.New(outbound.Options{AllowLoopback: true, MaxTimeout: 20 * time.Millisecond})
	opening(t, ticketsAt(server.URL+"/slow"), hasty, "").Expect(engine.Errored, "no reply within 20ms")
}

func TestCancellationReachesTheCall(t *testing.T) {
	steptest.ExpectCancellation(t, func(url string) *steptest.Run { return opening(t, ticketsAt(url), loopback(), "") })
}

func TestTLSIsVerified(t *testing.T) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	opening(t, ticketsAt(server.URL), loopback(), "").Expect(engine.Errored, "unknown authority")
}

func TestTheGuardApplies(t *testing.T) {
	opening(t, ticketsAt("http://tickets.example.test"), steptest.Refusing(t), "").Expect(engine.Failed, "outbound calls may not reach it")
}

func TestGRPCIsRefusedBeforeTheRun(t *testing.T) {
	resource := ticketsAt("http://tickets.example.test")
	resource.Spec.Provider.Protocol = "grpc"
	if err := opening(t, resource, steptest.Refusing(t), "").Check(); err == nil || !strings.Contains(err.Error(), "only http and https") {
		t.Errorf("got %v", err)
	}
}

func TestBuiltInNamesAndPathsAreReserved(t *testing.T) {
	named, placed := ticketsAt(""), ticketsAt("")
	named.Name, placed.Spec.Path = "kube", "vela/op"
	for _, resource := range []*cuev1alpha1.Package{named, placed} {
		if _, err := external.New(resource, nil); err == nil || !strings.Contains(err.Error(), "the built-in vela/") {
			t.Errorf("got %v", err)
		}
	}
}
