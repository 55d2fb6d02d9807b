package probe_test

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/internal/probe"
	"github.com/lateen-dev/lateen/steps/steptest"
)

// answering starts a server, and returns a probe's url field for it.
func answering(t *testing.T, status int, body string) string {
	return "url: " + strconv.Quote(steptest.ServeFunc(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
		w.Header().Set("X-Version", "2")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}).URL)
}

// serveTLS starts a server, and returns its certificate as a Secret's ca.crt field.
func serveTLS(t *testing.T, handler http.Handler) (*httptest.Server, string) {
	server := httptest.NewUnstartedServer(handler)
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server, fmt.Sprintf("ca.crt: %q", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
}

func TestHTTPAnswersAreJudged(t *testing.T) {
	b := newBench(t)
	const up, both = `{"db": "up", "status": "ok", "n": 3, "items": [], "nothing": null}`, `status == 200 && json.db == "up"`
	for _, test := range []struct {
		status       int
		body, expect string
		outcome      probe.Outcome
		detail       string
	}{
		{204, "", "", probe.Pass, "gives 204"},
		{503, "no\n\x1b[2J  database", "", probe.Fail, "gives 503; body: no [2J database"},
		{200, up, both, probe.Pass, "gives 200"},
		{200, `{"db": "down"}`, both, probe.Fail, "does not hold: json.db is \"down\", status is 200"},
		{502, "<html>", both, probe.Fail, "json.db is missing, status is 502; body: <html>"},
		{502, "<html>", `json.db == "up" && (status == 200)`, probe.Fail, "does not hold"},
		{200, "<html>", both, probe.NoData, "cannot be decided: json.db is missing"},
		{200, "<html>", `json.db == "up" || status == 200`, probe.Pass, ""},
		{200, "{}", `json.db != "down"`, probe.NoData, "json.db is missing"},
		{200, "{}", `!(json.db == "down")`, probe.NoData, "json.db is missing"},
		{200, up, `json.items[0].id == 1`, probe.NoData, "json.items[0].id is missing"},
		{200, up, `json.nothing.id == 1`, probe.NoData, "json.nothing.id is missing"},
		{200, up, `json.db > 1`, probe.Fail, `json.db is "up"`},
		{200, up, `json.n`, probe.Fail, `json.n is 3`},
		{200, up, `json.n < 3.5 && len(json.items) == 0 && json.error == _|_`, probe.Pass, ""},
		{500, up, `json.status == "ok"`, probe.Fail, "gives 500; body:"},
		{404, "", `status == 404`, probe.Pass, "gives 404"},
		{200, "all well", `strings.Contains(body, "well") && header["x-version"] == "2"`, probe.Pass, ""},
		{200, `\(1) "`, `body =~ "^ok"`, probe.Fail, `body is "\(1) ""`},
		{200, strings.Repeat("x", 2<<20), "", probe.Pass, ""},
		{200, strings.Repeat("x", 2<<20), `body != ""`, probe.Error, "more than the 1048576 bytes"},
		{500, strings.Repeat("é", 2000), "", probe.Fail, "éé..."},
	} {
		sample := b.expect(fmt.Sprintf("http: {%s, expect: %q}", answering(t, test.status, test.body), test.expect), test.outcome, test.detail)
		if test.outcome != probe.Error && (sample.Value == nil || int(*sample.Value) != test.status) || len(sample.Detail) > 300 {
			t.Errorf("%s: got %+v", test.expect, sample)
		}
	}
}

func TestASilentOrClosedServerFailsButBeingStoppedDoesNot(t *testing.T) {
	b := newBench(t)
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer silent.Close()
	b.expect(fmt.Sprintf("http: {url: %q}, sampleTimeout: 50ms", silent.URL), probe.Fail, "no answer within 50ms")
	hangingUp := steptest.ServeFunc(t, func(http.ResponseWriter, *http.Request, int) { panic(http.ErrAbortHandler) })
	if sample := b.expect(fmt.Sprintf("http: {url: %q}", hangingUp.URL+"/hook?key=hunter2"), probe.Fail, "EOF"); strings.Contains(sample.Detail, "hunter2") {
		t.Errorf("the URL shows in %q", sample.Detail)
	}

	ctx, stop := context.WithCancel(t.Context())
	stopping := steptest.ServeFunc(t, func(_ http.ResponseWriter, r *http.Request, _ int) {
		stop()
		<-r.Context().Done()
	})
	tally := probe.NewTally(start())
	if verdict := probe.New(b.deps).Advance(ctx, specOf(t, fmt.Sprintf("http: {url: %q}, failureThreshold: 1", stopping.URL)), &tally); verdict != probe.Undecided || tally.Count > 0 {
		t.Errorf("got %s with %+v", verdict, tally)
	}
}

func TestCredentialsAreSentAndNeverShown(t *testing.T) {
	b := newBench(t)
	elsewhere := steptest.Serve(t)
	server, authority := serveTLS(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/away":
			http.Redirect(w, r, elsewhere.URL, http.StatusFound)
		case "/moved":
			http.Redirect(w, r, "/", http.StatusFound)
		default:
			_, _ = fmt.Fprint(w, r.URL.Query().Get("pad"), r.Header.Get("Authorization"), " ", r.Host)
		}
	}))
	b.secret("token", authority+`, token: "hunter2-hunter2\n"`)
	b.secret("basic", authority+`, username: alice, password: hunter2`)
	b.secret("other", `key: value`)
	b.secret("broken", `ca.crt: "?"`)
	ask := func(path, secret, expect string) string {
		return fmt.Sprintf("http: {url: %q, headers: {host: shop.example}, secretRef: {name: %s}, expect: %q}", server.URL+path, secret, expect)
	}
	b.expect(fmt.Sprintf("http: {url: %q}", server.URL), probe.Fail, "certificate")
	b.expect(ask("/moved", "token", `body == "Bearer hunter2-hunter2 shop.example"`), probe.Pass, "")
	b.expect(ask("/", "basic", `body == "Basic YWxpY2U6aHVudGVyMg== shop.example"`), probe.Pass, "")
	b.expect(ask("/", "absent", ""), probe.Error, `secrets "absent" not found`)
	b.expect(ask("/", "other", ""), probe.Error, "there is no token, username, ca.crt or client.crt in Secret other")
	b.expect(ask("/", "broken", ""), probe.Error, "ca.crt holds no certificate")

	// The padding moves the echoed secret across the places where a text is cut.
	for pad := 0; pad < 160; pad += 9 {
		for secret, expect := range map[string]string{"token": `body == ""`, "basic": `status == 500`} {
			sample := b.expect(ask("/?pad="+strings.Repeat("x", pad), secret, expect), probe.Fail, "")
			if strings.Contains(sample.Detail, "hunt") || strings.Contains(sample.Detail, "YWxp") {
				t.Errorf("a secret shows in %q", sample.Detail)
			}
		}
	}

	b.expect(ask("/away", "token", ""), probe.Pass, "")
	if got := elsewhere.Requests(); len(got) != 1 || got[0].Header.Get("Authorization") != "" {
		t.Errorf("the other server got %+v", got)
	}
}

func TestTheGuardsRefusalIsAPermanentError(t *testing.T) {
	b := newBench(t)
	b.deps.Network = steptest.Refusing(t)
	b.apply(`{apiVersion: v1, kind: Service, metadata: {name: alias}, spec: {type: ExternalName, externalName: target.example}}`)
	for _, fields := range []string{
		`http: {url: "http://target.example"}`, `http: {service: alias, port: 80}`, `tcp: {address: "target.example:1"}`, `grpc: {address: "target.example:1"}`,
		`prometheus: {address: "http://target.example", query: up, expect: "value == 1"}`,
	} {
		if sample := b.expect(fields, probe.Error, "outbound calls may not reach it"); !sample.Permanent {
			t.Errorf("%s would be tried again", fields)
		}
	}
}
