package render_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/outbound"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/providers/standard"
)

var fetching = define("trait", "token", "", `
	parameter: {url: string, count: *1 | int}
	processing: {
		output: token?: string
		http: {method: "POST", url: parameter.url, request: {body: context.name, header: "X-Who": "me"}}
	}
	errs: [if processing.output.token != _|_ if processing.output.token == "" {"the token is empty"}]
	patch: spec: {token: processing.output.token, serial: processing.output.serial}`)

func connected() *render.Renderer {
	deps := standard.Deps{Outbound: outbound.New(outbound.Options{AllowLoopback: true})}
	return render.New(definitions.NewCompiler(standard.Packages()), standard.ForRender(deps).Resolve)
}

func TestProcessingHTTP(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		body, _ := io.ReadAll(r.Body)
		switch r.URL.Path {
		case "/broken":
			http.Error(w, "oops", http.StatusBadGateway)
		case "/empty":
			_, _ = io.WriteString(w, `{"token": ""}`)
		default:
			_, _ = fmt.Fprintf(w, `{"token": %q, "serial": 9007199254740993}`, r.Method+" "+string(body)+" "+r.Header.Get("X-Who"))
		}
	}))
	defer server.Close()
	app, _ := newApp(t, thing, fetching)
	ask := func(path, more string) (*render.Result, error) {
		entry := component(t, fmt.Sprintf("{type: thing, traits: [{type: token, properties: {url: %q, %s}}]}", server.URL+path, more))
		return connected().Component(t.Context(), app, render.Request{Component: entry})
	}

	if _, err := ask("/", "count: many"); err == nil || requests.Load() != 0 {
		t.Errorf("wrong input gave %v after %d requests", err, requests.Load())
	}
	result, err := ask("/", "")
	if err != nil || requests.Load() != 1 {
		t.Fatalf("got %v after %d requests", err, requests.Load())
	}
	expect(t, "the spec", result.Objects[0].Object["spec"], "{size: 1, token: POST api me, serial: 9007199254740993}")
	for path, want := range map[string]string{
		"/broken": `trait "token": processing.http: the reply, with status 502, is not a JSON object`,
		"/empty":  `trait "token": the token is empty`,
	} {
		if _, err := ask(path, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestCallsInATemplate(t *testing.T) {
	app, _ := newApp(t, "import \"vela/base64\"\n"+define("component", "x", "", `
		_encoded: base64.#Encode & {$params: context.name}
		output: {apiVersion: "v1", kind: "X", spec: _encoded.$returns}`))
	request := render.Request{Component: component(t, "{type: x}")}
	result, err := connected().Component(t.Context(), app, request)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "the spec", last(result)["spec"], "YXBp")

	_, err = render.New(definitions.NewCompiler(standard.Packages()), nil).Component(t.Context(), app, request)
	if want := `component "api": the template makes calls, which cannot be run here`; fmt.Sprint(err) != want {
		t.Errorf("without a resolver: %v", err)
	}
}
