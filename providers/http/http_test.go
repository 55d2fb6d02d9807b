package http_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/outbound"
	"github.com/lateen-dev/lateen/steps/steptest"
)

// send returns a run of #HTTPDo, with a timeout that a loaded machine does not reach.
func send(t *testing.T, url, params, out string) *steptest.Run {
	t.Helper()
	return steptest.Call(t, "http", "#HTTPDo", fmt.Sprintf("url: %q, request: timeout: *\"30s\" | string\n%s", url, params), out)
}

func TestEachOperationSendsItsMethodAndOnlyGetRepeats(t *testing.T) {
	server := steptest.Serve(t)
	for _, operation := range []string{"#HTTPGet", "#HTTPPost", "#HTTPPut", "#HTTPDelete"} {
		run := steptest.Call(t, "http", operation, fmt.Sprintf(`url: %q, request: timeout: "30s"`, server.URL), "")
		run.Succeed("")
		run.Succeed("")
	}
	steptest.Equal(t, server.Lines(), "[GET /, GET /, POST /, PUT /, DELETE /]")
}

func TestRequestAndReply(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header()["X-Many"], w.Header()["Trailer"] = []string{"a", "b"}, []string{"X-Sum"}
		w.WriteHeader(http.StatusTeapot)
		_, _ = fmt.Fprintf(w, "%s|%s|%s|%s", body, r.Header.Get("Content-Type"), r.Header.Get("Idempotency-Key"), r.Trailer.Get("X-End"))
		w.Header().Set("X-Sum", "3")
	}))
	defer server.Close()
	const reply = `[call.$returns.statusCode, call.$returns.body, call.$returns.header["X-Many"], call.$returns.trailer["X-Sum"]]`
	send(t, server.URL, "", reply).Succeed("out: [418, '|application/json||', [a, b], ['3']]")
	send(t, server.URL, `method: "POST", request: {body: "hi", header: "Idempotency-Key": "own", trailer: "X-End": "bye"}`, "$returns.body").Succeed("out: hi||own|bye")
}

func TestBadArgumentsFailAtOnceAndSendNothing(t *testing.T) {
	server := steptest.Serve(t)
	for _, test := range []struct{ url, params, want string }{
		{"file:///token-in-path", "", "the URL is not of the form"},
		{server.URL, `request: timeout: "soon"`, `"soon" is not a positive duration`},
		{server.URL, `request: ratelimiter: {limit: 1, period: "x"}`, "request.ratelimiter.period"},
		{server.URL, `request: header: "X-A": "a\r\nX-B: b"`, `header "X-A"`},
	} {
		if result := send(t, test.url, test.params, "").Expect(engine.Failed, test.want); strings.Contains(result.Message, "token-in-path") {
			t.Errorf("got %q", result.Message)
		}
	}
	steptest.Equal(t, server.Lines(), "[]")
}

func TestAnExchangeIsBoundedInTimeAndSize(t *testing.T) {
	server := steptest.ServeFunc(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		switch r.URL.Path {
		case "/slow":
			<-r.Context().Done()
		case "/large":
			_, _ = io.WriteString(w, strings.Repeat("x", outbound.DefaultMaxResponseBytes+1))
		case "/cut":
			w.Header().Set("Content-Length", "100")
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		}
	})
	if result := send(t, server.URL+"/slow?token=abc", `request: timeout: "20ms"`, "").Expect(engine.Errored, "no reply within 20ms"); strings.Contains(result.Message, "abc") {
		t.Errorf("the URL's query shows in %q", result.Message)
	}
	send(t, server.URL+"/large", "", "").Expect(engine.Failed, "larger than the limit of 1048576 bytes")
	send(t, server.URL+"/cut", "", "").Expect(engine.Errored, "unexpected EOF")
	send(t, server.URL+"/loop", "", "").Expect(engine.Errored, "more than 10 redirects")

	run := send(t, server.URL+"/slow", "", "")
	run.Deps.Outbound = outbound.New(outbound.Options{AllowLoopback: true, MaxTimeout: 20 * time.Millisecond})
	steptest.Equal(t, run.Expect(engine.Errored, "no reply within 20ms").Warnings, "['call: the timeout of 30s is cut to the limit of 20ms']")
}

func TestTheGuardApplies(t *testing.T) {
	run := send(t, "http://service.example.test", "", "")
	run.Deps.Outbound = steptest.Refusing(t)
	run.Expect(engine.Failed, "outbound calls may not reach it")
}

func TestTheRateLimitIsPerMethodAndURLLessQuery(t *testing.T) {
	server := steptest.Serve(t)
	network := outbound.New(outbound.Options{AllowLoopback: true})
	for i, path := range []string{"/a?n=1", "/b", "/a?n=2", "/a?n=3"} {
		run := send(t, server.URL+path, `request: ratelimiter: {limit: 2, period: "1h"}`, "")
		run.Deps.Outbound = network
		if i < 3 {
			run.Succeed("")
		} else {
			run.Expect(engine.Errored, "exceeds its rate limit")
		}
	}
	steptest.Equal(t, server.Lines(), "[GET /a, GET /b, GET /a]")
}
