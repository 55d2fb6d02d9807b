package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

// endpoint is an outside system that counts its calls.
type endpoint struct {
	*httptest.Server
	mu   sync.Mutex
	keys []string
}

// serve answers each call with the JSON that reply gives for its number, from 1.
func (w *world) serve(reply func(call int, request *http.Request) string) *endpoint {
	e := &endpoint{}
	e.Server = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
		e.mu.Lock()
		e.keys = append(e.keys, request.Header.Get("Idempotency-Key"))
		call := len(e.keys)
		e.mu.Unlock()
		_, _ = io.Copy(io.Discard, request.Body) // or the server would not notice a hang-up
		_, _ = io.WriteString(out, reply(call, request))
	}))
	w.Cleanup(func() {
		e.CloseClientConnections()
		e.Close()
	})
	return e
}

// counting replies with the number of the call.
func counting(call int, _ *http.Request) string { return fmt.Sprintf(`{"n": "%d"}`, call) }

// idempotencyKeys returns the key of each call so far.
func (e *endpoint) idempotencyKeys() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.keys)
}

func (e *endpoint) calls() int { return len(e.idempotencyKeys()) }

func (w *world) awaitCalls(e *endpoint, calls int) {
	w.Helper()
	w.eventually(func() error {
		if got := e.calls(); got < calls {
			return fmt.Errorf("the endpoint has had %d calls, want %d", got, calls)
		}
		return nil
	})
}

func postStep(name string, e *endpoint) string {
	return fmt.Sprintf("{name: %s, type: request, properties: {url: %q, method: POST, timeout: 50s}}", name, e.URL)
}
