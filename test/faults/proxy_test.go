package faults_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

// fault is what becomes of a request.
type fault string

const (
	none fault = ""
	// These never reach the API server.
	conflict  fault = "conflict"
	throttled fault = "429"
	broken    fault = "500"
	refused   fault = "hang-up"
	// These are carried out, but the controller does not learn so.
	timedOut fault = "timeout that lands"
	cutShort fault = "half a reply"
)

// request is one that is not a watch.
type request struct {
	method, path string
	// namespace is the world that it is about, if any.
	namespace string
}

func (r request) String() string { return r.method + " " + r.path }

// isWrite leaves out Events, on which nothing depends.
func (r request) isWrite() bool {
	return r.method != http.MethodGet && !strings.Contains(r.path, "/events")
}

// A tracker is in no namespace, but its name has one.
var worldName = regexp.MustCompile(`\btest-[a-z0-9]{5}\b`)

// address is how to reach a proxy.
type address struct {
	URL, Token string
	CA         []byte
}

func (a address) config() *rest.Config {
	return &rest.Config{Host: a.URL, BearerToken: a.Token, TLSClientConfig: rest.TLSClientConfig{CAData: a.CA}}
}

// proxy stands on loopback before the sandbox's API server, and makes a faulty one of it.
type proxy struct {
	address address
	forward *httputil.ReverseProxy
	close   func()

	mu     sync.Mutex
	decide func(request) fault
	// held has, for each resource whose watches lag, a channel that is closed when they catch up.
	held    map[string]chan struct{}
	watches map[*http.Request]context.CancelFunc
}

func newProxy(t *testing.T) *proxy {
	target, err := url.Parse(box.Config().Host)
	if err != nil {
		t.Fatal(err)
	}
	transport, err := rest.TransportFor(box.Config())
	if err != nil {
		t.Fatal(err)
	}
	p := &proxy{held: map[string]chan struct{}{}, watches: map[*http.Request]context.CancelFunc{}, decide: func(request) fault { return none }}
	quiet := log.New(io.Discard, "", 0)
	p.forward = &httputil.ReverseProxy{
		Transport: transport, ErrorLog: quiet,
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header.Del("Authorization")
			r.Out.Header.Del("Accept-Encoding")
		},
	}
	server := httptest.NewUnstartedServer(p)
	server.EnableHTTP2, server.Config.ErrorLog = true, quiet
	p.address.Token = rand.Text()
	server.StartTLS()
	p.address.URL, p.address.CA = server.URL, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	p.close = sync.OnceFunc(func() {
		server.CloseClientConnections()
		server.Close()
	})
	t.Cleanup(p.close)
	return p
}

// inject has decide choose the fault of each later request. It is called for one at a time.
func (p *proxy) inject(decide func(request) fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.decide = decide
}

func (p *proxy) calm() { p.inject(func(request) fault { return none }) }

func (p *proxy) ServeHTTP(out http.ResponseWriter, in *http.Request) {
	if in.Header.Get("Authorization") != "Bearer "+p.address.Token {
		reject(out, http.StatusUnauthorized, metav1.StatusReasonUnauthorized)
		return
	}
	if in.URL.Query().Has("watch") {
		p.serveWatch(out, in)
		return
	}
	body, err := io.ReadAll(in.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	in.Body = io.NopCloser(bytes.NewReader(body))
	r := request{method: in.Method, path: in.URL.Path, namespace: worldName.FindString(in.URL.Path)}
	if r.namespace == "" {
		r.namespace = string(worldName.Find(body))
	}
	if in.URL.Query().Has("dryRun") {
		r.method = http.MethodGet
	}
	p.mu.Lock()
	chosen := p.decide(r)
	p.mu.Unlock()
	p.serve(out, in, chosen)
}

func (p *proxy) serve(out http.ResponseWriter, in *http.Request, chosen fault) {
	switch chosen {
	case none:
		p.forward.ServeHTTP(out, in)
	case conflict:
		reject(out, http.StatusConflict, metav1.StatusReasonConflict)
	case throttled:
		reject(out, http.StatusTooManyRequests, metav1.StatusReasonTooManyRequests)
	case broken:
		reject(out, http.StatusInternalServerError, metav1.StatusReasonInternalError)
	case refused:
		panic(http.ErrAbortHandler)
	case timedOut:
		p.forward.ServeHTTP(httptest.NewRecorder(), in)
		reject(out, http.StatusGatewayTimeout, metav1.StatusReasonTimeout)
	case cutShort:
		reply := httptest.NewRecorder()
		p.forward.ServeHTTP(reply, in)
		out.Header().Set("Content-Type", reply.Header().Get("Content-Type"))
		out.WriteHeader(reply.Code)
		_, _ = out.Write(reply.Body.Next(reply.Body.Len() / 2))
		_ = http.NewResponseController(out).Flush()
		panic(http.ErrAbortHandler)
	}
}

func reject(out http.ResponseWriter, code int32, reason metav1.StatusReason) {
	out.Header().Set("Content-Type", "application/json")
	out.WriteHeader(int(code))
	_ = json.NewEncoder(out).Encode(metav1.Status{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}, Status: metav1.StatusFailure, Code: code, Reason: reason, Message: "injected: " + string(reason),
	})
}

func (p *proxy) serveWatch(out http.ResponseWriter, in *http.Request) {
	ctx, cancel := context.WithCancel(in.Context())
	p.mu.Lock()
	p.watches[in] = cancel
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.watches, in)
		cancel()
	}()
	p.forward.ServeHTTP(laggingWriter{out, p, path.Base(in.URL.Path), ctx.Done()}, in.WithContext(ctx))
}

// lag holds back what the watches of a resource bring, until catchUp is called.
func (p *proxy) lag(resource string) (catchUp func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lagLocked(resource)
}

// lagLocked is lag for a function that inject was given.
func (p *proxy) lagLocked(resource string) (catchUp func()) {
	caughtUp := make(chan struct{})
	p.held[resource] = caughtUp
	return sync.OnceFunc(func() { close(caughtUp) })
}

// drop cuts off the watches of a resource, with whatever they hold back, and returns their number.
func (p *proxy) drop(resource string) (dropped int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for watch, cancel := range p.watches {
		if path.Base(watch.URL.Path) == resource {
			cancel()
			dropped++
		}
	}
	return dropped
}

type laggingWriter struct {
	http.ResponseWriter
	proxy    *proxy
	resource string
	ended    <-chan struct{}
}

func (w laggingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w laggingWriter) Write(data []byte) (int, error) {
	w.proxy.mu.Lock()
	caughtUp := w.proxy.held[w.resource]
	w.proxy.mu.Unlock()
	if caughtUp != nil {
		select {
		case <-caughtUp:
		case <-w.ended:
			return 0, context.Canceled
		}
	}
	return w.ResponseWriter.Write(data)
}
