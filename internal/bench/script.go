package bench

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/lateen-dev/lateen/internal/calltrace"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/outbound"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/builtin"
)

// given holds what a case gives by pattern, and notes which of that is used.
type given[T any] struct {
	current map[string]*entry[T]
	all     []*entry[T]
}

type entry[T any] struct {
	value  T
	source manifest.Value
	used   bool
}

func (g *given[T]) set(values map[string]T, source manifest.Value) {
	if g.current == nil {
		g.current = map[string]*entry[T]{}
	}
	for _, pattern := range slices.Sorted(maps.Keys(values)) {
		g.current[pattern] = &entry[T]{value: values[pattern], source: source.Field(pattern)}
		g.all = append(g.all, g.current[pattern])
	}
}

// get returns the value for a name, or else that of the longest pattern that matches it.
func (g *given[T]) get(name string) (value T, ok bool) {
	found, longest := g.current[name], 0
	if found == nil {
		for _, pattern := range slices.Sorted(maps.Keys(g.current)) {
			if len(pattern) > longest && matches(pattern, name) {
				found, longest = g.current[pattern], len(pattern)
			}
		}
	}
	if found == nil {
		return value, false
	}
	found.used = true
	return found.value, true
}

func (g *given[T]) unused(complaint string) error {
	var errs []error
	for _, e := range g.all {
		if !e.used {
			errs = append(errs, e.source.Errorf("%s", complaint))
		}
	}
	return errors.Join(errs...)
}

// script answers a case's calls, and records them. They are made one at a time.
type script struct {
	shelf   *Shelf
	logf    func(format string, args ...any)
	replies given[reply]
	// calls leaves out those that only steer the step, and those answered from a stored reply.
	calls []calltrace.Record
	// faults lists the calls that the script could not answer.
	faults []string
}

func newScript(shelf *Shelf, logf func(string, ...any)) *script {
	return &script{shelf: shelf, logf: logf}
}

// cue is how the network and the Application learn which call they serve.
type cue struct {
	*script
	path string
}

type cueKey struct{}

func (s *script) observe(ctx context.Context, call providers.Call, invoke providers.Invoker) (any, error) {
	record, result, err := calltrace.Invoke(ctx, call, func(ctx context.Context, call providers.Call) (any, error) {
		return cue{s, call.Path}.answer(ctx, call, invoke)
	})
	s.logf("  %s = %s", record.Path, record.Function)
	for _, line := range record.Lines() {
		s.logf("    %s", line)
	}
	if _, steers := builtin.New().Functions[call.Function]; !record.Replayed && (!steers || call.Provider != "builtin" && call.Provider != "op") {
		s.calls = append(s.calls, record)
	}
	return result, err
}

// answer lets a function that sends something run for real, down to the network, so that what
// is sent once in production is sent once here.
func (c cue) answer(ctx context.Context, call providers.Call, invoke providers.Invoker) (any, error) {
	ctx = context.WithValue(ctx, cueKey{}, c)
	isPackage := slices.ContainsFunc(c.shelf.Packages, func(p providers.Provider) bool { return p.Name == call.Provider })
	switch {
	case isPackage || call.Function == "do":
		return invoke(ctx, call)
	case call.Function == "send":
		call.Step = mailbox{Step: call.Step, cue: c}
		return invoke(ctx, call)
	}
	r, scripted := c.replies.get(call.Path)
	switch {
	case r.Error != "":
		return nil, errors.New(r.Error)
	case !scripted || r.isResponse():
		return invoke(ctx, call)
	case r.Wait == "":
	case call.Function == "deploy" || call.Function == "component-apply": // These let later calls go on.
		call.Step.Hold(r.Wait)
	default:
		return nil, providers.Wait("%s", r.Wait)
	}
	return r.Returns, nil
}

// fault fails the case, and ends the step without retries.
func (c cue) fault(format string, args ...any) error {
	err := fmt.Errorf("the call %s %s", c.path, fmt.Sprintf(format, args...))
	c.faults = append(c.faults, err.Error())
	return providers.Permanent(err)
}

// unanswered is the fault of a call that nothing but a reply can answer.
func unanswered(ctx context.Context, does, example string) error {
	c, ok := ctx.Value(cueKey{}).(cue)
	if !ok {
		return providers.ErrNoNetwork
	}
	return c.fault("%s, and has no reply; add one, as in `replies: {%q: %s}`", does, c.path, example)
}

// mailbox takes the place of a mail server.
type mailbox struct {
	providers.Step
	cue cue
}

func (m mailbox) Effect(ctx context.Context, path string, target []byte, _ providers.Sender[json.RawMessage]) (json.RawMessage, error) {
	return m.Step.Effect(ctx, path, target, func(ctx context.Context, _ string) (json.RawMessage, error) {
		switch r, scripted := m.cue.replies.get(path); {
		case !scripted:
			return nil, unanswered(ctx, "sends a mail", "{}")
		case r.isResponse() || r.isResult():
			return nil, m.cue.fault("sends a mail, so its reply is {} or an error")
		case r.Error != "":
			return nil, errors.New(r.Error)
		default:
			return json.RawMessage("{}"), nil
		}
	})
}

// network is a [providers.Network] that connects to nothing.
type network struct{}

func (n network) Transport(*tls.Config) http.RoundTripper { return n }
func (network) MaxTimeout() time.Duration                 { return outbound.DefaultMaxTimeout }
func (network) Allow(string, int, time.Duration) bool     { return true }

func (network) DialContext(ctx context.Context, _, address string) (net.Conn, error) {
	return nil, unanswered(ctx, "connects to "+address, "{returns: {}}")
}

func (network) RoundTrip(request *http.Request) (*http.Response, error) {
	c, ok := request.Context().Value(cueKey{}).(cue)
	if !ok {
		return nil, providers.ErrNoNetwork
	}
	r, scripted := c.replies.get(c.path)
	switch {
	case !scripted:
		return nil, unanswered(request.Context(), "sends "+request.Method+" "+request.URL.Redacted(), "{status: 200, body: ok}")
	case r.isResult():
		return nil, c.fault("is answered by a server, so its reply has status, header and body")
	case r.Error != "":
		return nil, errors.New(r.Error)
	}
	response := &http.Response{StatusCode: cmp.Or(r.Status, http.StatusOK), Header: http.Header{}, Request: request}
	response.Status = fmt.Sprint(response.StatusCode, " ", http.StatusText(response.StatusCode))
	for name, value := range r.Header {
		response.Header.Set(name, value)
	}
	text, isText := r.Body.(string)
	body := []byte(text)
	if !isText && r.Body != nil {
		body, _ = json.Marshal(r.Body) // It was decoded from JSON.
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}
