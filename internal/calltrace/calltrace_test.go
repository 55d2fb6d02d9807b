package calltrace_test

import (
	"context"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/calltrace"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/steps/steptest"
)

func TestCallsAreReportedWithoutTheirSecrets(t *testing.T) {
	server := steptest.Serve(t, "you sent sesame-1")
	run := steptest.Template(t, `
		import ("encoding/base64", "vela/builtin", "vela/http", "vela/kube")
		read: kube.#Read & {$params: value: {apiVersion: "v1", kind: "Secret", metadata: name: "keys"}}
		post: http.#HTTPPost & {$params: {
			url: parameter.url
			request: {timeout: "30s", body: "key=\(base64.Decode(null, read.$returns.value.data.key))", header: Authorization: "Bearer inline"}
		}}
		wait: builtin.#ConditionalWait & {$params: {continue: parameter.never, message: "not yet"}}`, "properties: {url: '"+server.URL+"'}")
	run.Cluster.Put(t, "{apiVersion: v1, kind: Secret, metadata: {name: keys, namespace: default}, data: {key: c2VzYW1lLTE=, pin: Nw==}}")

	var trace strings.Builder
	ctx := providers.WithObserver(t.Context(), calltrace.Observer(func(call calltrace.Record) {
		trace.WriteString(call.Owner + " " + call.Step + " " + call.Path + " " + call.Function + "\n" + strings.Join(call.Lines(), "\n") + "\n")
	}))
	for range 2 {
		if result := run.Attempt(ctx); result.Outcome != engine.Waiting {
			t.Fatalf("got %+v", result)
		}
	}
	got := trace.String()
	for text, times := range map[string]int{
		"prod/shop step post http.do": 2, `"data":{"key":"[redacted]","pin":"[redacted]"}`: 2, `"body":"key=[redacted]"`: 2,
		`result {"body":"you sent [redacted]"`: 1, `stored {"body":"you sent [redacted]"`: 1, "wait   not yet": 2, `"continue":"<unknown>"`: 2,
		"sesame": 0, "c2VzYW1l": 0, "inline": 0,
	} {
		if strings.Count(got, text) != times {
			t.Errorf("want %s %d times in:\n%s", text, times, got)
		}
	}
	if sent := server.Requests(); len(sent) != 1 || sent[0].Body != "key=sesame-1" {
		t.Errorf("the server got %+v", sent)
	}
}

func TestObserversNestAndPassOnTheirContext(t *testing.T) {
	type key struct{}
	run := steptest.Template(t, `call: {#provider: "echo", #do: "say"}`, "outputs: [{name: seen, valueFrom: call.$returns}]")
	run.Extra = providers.Set{{Name: "echo", Functions: map[string]providers.Function{
		"say": {Run: func(ctx context.Context, _ providers.Call) (any, error) { return ctx.Value(key{}), nil }},
	}}}
	ctx := context.WithValue(t.Context(), key{}, "")
	for _, name := range []string{" earlier", "later"} {
		ctx = providers.WithObserver(ctx, func(ctx context.Context, call providers.Call, invoke providers.Invoker) (any, error) {
			return invoke(context.WithValue(ctx, key{}, ctx.Value(key{}).(string)+name), call)
		})
	}
	steptest.Equal(t, run.Attempt(ctx).Outputs["seen"].JSON, "later earlier")
}
