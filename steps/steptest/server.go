package steptest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Request is what a Server has received.
type Request struct {
	Method, Path, Body string
	Header             http.Header
}

// Server is an HTTP server on loopback that records its requests.
type Server struct {
	URL string

	mu       sync.Mutex
	requests []Request
}

// Serve starts a Server for the length of a test. It answers with the given bodies in turn, and
// then goes on with the last.
func Serve(t testing.TB, bodies ...string) *Server {
	return ServeFunc(t, func(w http.ResponseWriter, _ *http.Request, earlier int) {
		if len(bodies) > 0 {
			_, _ = io.WriteString(w, bodies[min(earlier, len(bodies)-1)])
		}
	})
}

// ServeFunc is [Serve] with a handler, which is told how many requests came before.
func ServeFunc(t testing.TB, handle func(w http.ResponseWriter, r *http.Request, earlier int)) *Server {
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // A broken body shows in what is recorded.
		s.mu.Lock()
		earlier := len(s.requests)
		s.requests = append(s.requests, Request{Method: r.Method, Path: r.URL.Path, Body: string(body), Header: r.Header})
		s.mu.Unlock()
		handle(w, r, earlier)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Requests returns the requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Lines returns each request's method and path.
func (s *Server) Lines() []string {
	lines := []string{}
	for _, request := range s.Requests() {
		lines = append(lines, request.Method+" "+request.Path)
	}
	return lines
}
