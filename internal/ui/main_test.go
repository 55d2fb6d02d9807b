package ui_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
	"github.com/lateen-dev/lateen/internal/ui"
	"github.com/lateen-dev/lateen/internal/ui/uitest"
	"github.com/lateen-dev/lateen/internal/ui/view"
)

// patience is generous, since only a failing test waits it out.
const patience = time.Minute

var cluster *uitest.Cluster

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(box *sandbox.Sandbox) (err error) {
		cluster, err = uitest.Start(box)
		return err
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// dashboard makes the requests that the page does.
type dashboard struct {
	t             *testing.T
	origin, token string
}

func serve(t *testing.T, options ui.Options) dashboard {
	origin, token, _ := strings.Cut(uitest.Serve(t, options).URL(), "/#token=")
	return dashboard{t, origin, token}
}

func (d dashboard) request(method, path, body string) *http.Request {
	ctx, cancel := context.WithTimeout(d.t.Context(), patience)
	d.t.Cleanup(cancel)
	request, err := http.NewRequestWithContext(ctx, method, d.origin+path, strings.NewReader(body))
	must(d.t, err)
	request.Header.Set("Authorization", "Bearer "+d.token)
	return request
}

// answer is a response that has been read.
type answer struct {
	status int
	header http.Header
	body   string
}

func (d dashboard) send(request *http.Request) answer {
	d.t.Helper()
	response, err := http.DefaultClient.Do(request)
	must(d.t, err)
	body, err := io.ReadAll(response.Body)
	must(d.t, errors.Join(err, response.Body.Close()))
	return answer{response.StatusCode, response.Header, string(body)}
}

// act sends a command, and checks the answer's status and that its text has the given part.
func (d dashboard) act(owner view.Owner, action string, step view.Step, status int, text string) {
	d.t.Helper()
	body, err := json.Marshal(map[string]string{"version": owner.Version, "step": step.Name, "gate": step.Gate})
	must(d.t, err)
	got := d.send(d.request(http.MethodPost, "/api/owners/"+owner.Key+"/"+action, string(body)))
	if got.status != status || !strings.Contains(got.body, text) {
		d.t.Fatalf("%s: got %d %s, want %d and %q", action, got.status, got.body, status, text)
	}
}

// page is what the updates of a stream come to.
type page struct {
	t       *testing.T
	decoder *json.Decoder
	parts   map[string]json.RawMessage
	// received is all that has come.
	received strings.Builder
	shown
}

type shown struct {
	Namespace string
	Rows      struct {
		Put  []view.Row
		Drop []string
	}
	Owner      view.Owner
	Steps      []view.Step
	Properties map[string]string
	Clusters   []view.Cluster
	History    view.History
	Problems   []struct{ About, Reason string }
}

func (d dashboard) open(path string) *page {
	response, err := http.DefaultClient.Do(d.request(http.MethodGet, "/api/owners"+path, ""))
	must(d.t, err)
	d.t.Cleanup(func() { _ = response.Body.Close() })
	p := &page{t: d.t, parts: map[string]json.RawMessage{}}
	p.decoder = json.NewDecoder(io.TeeReader(response.Body, &p.received))
	p.next("the first update")
	return p
}

func (p *page) next(what string) {
	p.t.Helper()
	if err := p.decoder.Decode(&p.parts); err != nil {
		p.t.Fatalf("waiting for %s: %v; the page shows %+v", what, err, p.shown)
	}
	merged, err := json.Marshal(p.parts)
	p.shown = shown{}
	must(p.t, errors.Join(err, json.Unmarshal(merged, &p.shown)))
}

func (p *page) await(what string, met func() bool) {
	p.t.Helper()
	for !met() {
		p.next(what)
	}
}

func (p *page) awaitPhase(phase string) {
	p.t.Helper()
	p.await("the phase "+phase, func() bool { return p.Owner.Phase == phase })
}

func (p *page) step(name string) view.Step {
	for _, step := range p.Steps {
		if step.Name == name {
			return step
		}
	}
	return view.Step{}
}
