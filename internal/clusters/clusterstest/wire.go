// Package clusterstest lets a test watch and disturb what passes between a clusters.Client and a
// real API server.
package clusterstest

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Request is a request that a client has sent.
type Request struct {
	// Line is the verb and the end of the path, as in "PATCH configmaps/settings". A dry run has
	// the verb TRY.
	Line string
	// Size is the length of the body.
	Size int64
}

// Interceptor stands between a client and the server. It may call send, or fail without.
type Interceptor func(line string, send func() (*http.Response, error)) (*http.Response, error)

// Wire is the transport of one client. It passes over the lists and watches of mirrors, whose
// number does not depend on what the client does.
type Wire struct {
	next http.RoundTripper

	mu        sync.Mutex
	sent      []Request
	intercept Interceptor
	// thawed is nil unless watches are frozen.
	thawed chan struct{}
}

// RoundTrip implements http.RoundTripper.
func (w *Wire) RoundTrip(request *http.Request) (*http.Response, error) {
	send := func() (*http.Response, error) { return w.next.RoundTrip(request) }
	if request.URL.Query().Has("watch") {
		response, err := send()
		if err == nil {
			response.Body = watchBody{response.Body, w}
		}
		return response, err
	}
	line, isClusterWideList := describe(request)
	if isClusterWideList {
		return send()
	}
	w.mu.Lock()
	w.sent = append(w.sent, Request{line, request.ContentLength})
	intercept := w.intercept
	w.mu.Unlock()
	if intercept != nil {
		return intercept(line, send)
	}
	return send()
}

func describe(request *http.Request) (line string, isClusterWideList bool) {
	parts := strings.Split(strings.Trim(request.URL.Path, "/"), "/")
	prefix := 2
	if parts[0] == "apis" {
		prefix = 3
	}
	parts = parts[min(prefix, len(parts)):]
	isClusterWideList = request.Method == http.MethodGet && len(parts) == 1
	if len(parts) > 2 && parts[0] == "namespaces" {
		parts = parts[2:]
	}
	verb := request.Method
	if request.URL.Query().Has("dryRun") {
		verb = "TRY"
	}
	return verb + " " + strings.Join(parts, "/"), isClusterWideList
}

// Take returns the requests sent since the last call.
func (w *Wire) Take() []Request {
	w.mu.Lock()
	defer w.mu.Unlock()
	sent := w.sent
	w.sent = nil
	return sent
}

// TakeLines is Take for the lines alone, sorted.
func (w *Wire) TakeLines() []string {
	var lines []string
	for _, request := range w.Take() {
		lines = append(lines, request.Line)
	}
	slices.Sort(lines)
	return lines
}

// Intercept passes later requests through intercept, or through nothing if that is nil.
func (w *Wire) Intercept(intercept Interceptor) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.intercept = intercept
}

// Freeze holds back what watches bring until thaw is called, so that mirrors go stale.
func (w *Wire) Freeze() (thaw func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	thawed := make(chan struct{})
	w.thawed = thawed
	return sync.OnceFunc(func() { close(thawed) })
}

type watchBody struct {
	io.ReadCloser
	wire *Wire
}

func (b watchBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	b.wire.mu.Lock()
	thawed := b.wire.thawed
	b.wire.mu.Unlock()
	if thawed != nil {
		<-thawed
	}
	return n, err
}
