package steps_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/steps/steptest"
)

// posting returns a run of a template in which #Post sends to the server.
func posting(t *testing.T, server *steptest.Server, body string) *steptest.Run {
	t.Helper()
	source := `import "vela/op"
		parameter: {url: string}
		#Post: op.#HTTPPost & {path: *"" | string, url: parameter.url + path, request: timeout: "30s"}
		` + body
	return steptest.Template(t, source, fmt.Sprintf("properties: {url: %q}", server.URL))
}

func keysOf(server *steptest.Server) (keys []string) {
	for _, request := range server.Requests() {
		keys = append(keys, request.Header.Get("Idempotency-Key"))
	}
	return keys
}

// restarted returns the run as a new process would find it.
func restarted(t *testing.T, server *steptest.Server, body string, stored *engine.Memory) *steptest.Run {
	t.Helper()
	run := posting(t, server, body)
	run.Memory = stored
	return run
}

func copyOf(memory *engine.Memory) *engine.Memory {
	public, secret, _ := memory.Snapshot()
	return engine.NewMemory(public, secret)
}

func TestAPostBeforeASuspensionIsSentOnce(t *testing.T) {
	server := steptest.Serve(t, "ticket-1", "ticket-2")
	const body = `ask: #Post
		if ask.body != "" {gate: op.#Suspend & {message: "Approve \(ask.body)"}}`
	run := posting(t, server, body)
	run.Expect(engine.Suspended, "Approve ticket-1")
	gate := run.Expect(engine.Suspended, "Approve ticket-1").Gate

	run = restarted(t, server, body, copyOf(run.Memory))
	run.Released[gate] = true
	run.Succeed("")
	steptest.Equal(t, server.Lines(), "[POST /]")
}

func TestOnlyAPostThatAnUnmetWaitReadsIsRepeated(t *testing.T) {
	const start = "start: #Post & {path: \"/start\"}\n"
	const poll = start + "poll: #Post & {path: \"/poll\", request: body: start.body}\n"
	const repeated = "[POST /start, POST /poll, POST /poll]"
	for name, test := range map[string]struct{ body, want string }{
		"read by nothing":    {start + "wait: op.#ConditionalWait", "[POST /start]"},
		"read by a message":  {start + "wait: op.#ConditionalWait & {message: start.body}", "[POST /start]"},
		"read by a met wait": {start + `met: op.#ConditionalWait & {continue: start.statusCode == 200}, wait: op.#ConditionalWait`, "[POST /start]"},
		"polled by GET": {
			start + `poll: op.#HTTPGet & {url: parameter.url + "/" + start.body}, wait: op.#ConditionalWait & {continue: poll.body == "done"}`,
			"[POST /start, GET /busy, GET /busy]",
		},
		"polled by POST":       {poll + `wait: op.#ConditionalWait & {continue: poll.response.body == "done"}`, repeated},
		"through other fields": {poll + `let state = poll.body, _done: {a: state + "!", b: a == "done!"}.b, wait: op.#ConditionalWait & {continue: _done}`, repeated},
		"through a guard":      {poll + `if poll.body != "done" {wait: op.#ConditionalWait}`, repeated},
		"a guard in the wait":  {poll + `wait: op.#ConditionalWait & {if poll.body == "done" {continue: true}}`, repeated},
		"inside a guard":       {poll + `if start.statusCode == 200 {wait: op.#ConditionalWait & {continue: poll.body == "done"}}`, repeated},
		"through an alias":     {poll + `state: S={text: poll.body, done: S.text == "done"}, wait: op.#ConditionalWait & {continue: state.done}`, repeated},
	} {
		t.Run(name, func(t *testing.T) {
			server := steptest.Serve(t, "busy")
			run := posting(t, server, test.body)
			run.Expect(engine.Waiting, "")
			run.Expect(engine.Waiting, "")
			steptest.Equal(t, server.Lines(), test.want)
		})
	}
}

func TestEachPollHasANewKeyAndTheLastReplyIsKept(t *testing.T) {
	server := steptest.Serve(t, "busy", "done", "too late")
	run := posting(t, server, `poll: #Post, wait: op.#ConditionalWait & {continue: poll.body == "done"}, gate: op.#Suspend & {message: poll.body}`)
	run.Expect(engine.Waiting, "")
	run.Expect(engine.Suspended, "done")
	run.Expect(engine.Suspended, "done")
	if keys := keysOf(server); len(keys) != 2 || keys[0] == "" || keys[0] == keys[1] {
		t.Errorf("got keys %q, want two that differ", keys)
	}
}

func TestAPostWithAnUnknownOutcomeIsSentAgainWithItsKey(t *testing.T) {
	server := steptest.ServeFunc(t, func(_ http.ResponseWriter, _ *http.Request, earlier int) {
		if earlier == 0 {
			panic(http.ErrAbortHandler)
		}
	})
	run := posting(t, server, "post: #Post")
	var stored []*engine.Memory
	run.Checkpoint = func(context.Context) error { stored = append(stored, copyOf(run.Memory)); return nil }
	run.Expect(engine.Errored, "EOF")
	run.Succeed("")

	// A crash before the reply was stored repeats the request; one after it does not.
	restarted(t, server, "post: #Post", stored[0]).Succeed("")
	restarted(t, server, "post: #Post", stored[len(stored)-1]).Succeed("")
	if keys := keysOf(server); len(keys) != 3 || keys[0] == "" || keys[1] != keys[0] || keys[2] != keys[0] {
		t.Errorf("got keys %q, want the same one three times", keys)
	}
}

func TestNothingIsSentUntilTheRunIsStored(t *testing.T) {
	server := steptest.Serve(t)
	run := posting(t, server, "post: #Post")
	run.Checkpoint = func(context.Context) error { return errors.New("etcd is away") }
	run.Expect(engine.Errored, "etcd is away")
	steptest.Equal(t, server.Lines(), "[]")
}

func TestTheStepIDIsStoredBeforeItNamesAnObject(t *testing.T) {
	run := steptest.Builtin(t, "vela-cli", "properties: {command: [ls]}")
	run.Checkpoint = func(context.Context) error { return errors.New("etcd is away") }
	run.Expect(engine.Errored, "etcd is away")
	run.Expect(engine.Errored, "etcd is away")
	steptest.Equal(t, run.Cluster.Keys(), "[]")
}

func TestAPostToAnotherURLIsAnotherEffect(t *testing.T) {
	server := steptest.Serve(t)
	run := posting(t, server, `post: #Post & {path: parameter.path}, wait: op.#ConditionalWait`)
	run.Step.Inputs = append(run.Step.Inputs, input("path", "path"))
	for _, path := range []string{"/a", "/a", "/b"} {
		run.Values = map[string]engine.Value{"path": {JSON: path}}
		run.Expect(engine.Waiting, "")
	}
	steptest.Equal(t, server.Lines(), "[POST /a, POST /b]")
}

func TestRepliesAreKeptInTheSecretAndWithinALimit(t *testing.T) {
	run := posting(t, steptest.Serve(t, "access-token"), "post: #Post")
	run.Succeed("")
	public, secret, _ := run.Memory.Snapshot()
	if len(public.Notes) > 0 || !strings.Contains(fmt.Sprint(secret.Notes), "access-token") {
		t.Errorf("got public %v and secret %v", public.Notes, secret.Notes)
	}

	server := steptest.Serve(t, strings.Repeat("x", 300<<10))
	run = posting(t, server, "post: #Post, wait: op.#ConditionalWait")
	run.Expect(engine.Waiting, "")
	run.Expect(engine.Failed, "a reply of over 256 KiB is not kept")
	steptest.Equal(t, server.Lines(), "[POST /]")
}

func TestCallsAfterAnUnhealthyComponentRunButOnlyOnce(t *testing.T) {
	server := steptest.Serve(t)
	run := posting(t, server, `apply: op.#ApplyComponent & {value: {name: "web", type: "webservice"}}, post: #Post`)
	run.App.Unhealthy = map[string]string{"web": "web is starting"}
	run.Expect(engine.Waiting, "web is starting")
	steptest.Equal(t, server.Lines(), "[POST /]")
	run.App.Unhealthy = nil
	run.Succeed("")
	steptest.Equal(t, []any{server.Lines(), len(run.App.Applied)}, "[[POST /], 2]")
}

func TestCancellationReachesACallInFlight(t *testing.T) {
	server := steptest.ExpectCancellation(t, func(url string) *steptest.Run {
		return posting(t, &steptest.Server{URL: url}, "slow: #Post, next: #Post")
	})
	steptest.Equal(t, server.Lines(), "[POST /]")
}
