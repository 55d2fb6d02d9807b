package ui_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/internal/ui"
)

func TestGuards(t *testing.T) {
	options := cluster.Namespace(t)
	d, other := serve(t, options), serve(t, options)
	host := strings.TrimPrefix(d.origin, "http://")
	port, onLoopback := strings.CutPrefix(host, "127.0.0.1:")
	if !onLoopback {
		t.Fatalf("it listens at %s", host)
	}
	// There is no such owner, so a request that passes the guards gets a 404 from the cluster.
	owner := "/api/owners/Application/" + options.Namespace + "/absent"
	for _, test := range []struct {
		reason, host, origin, authorization string
		want                                int
	}{
		{"its own page", host, d.origin, "Bearer " + d.token, http.StatusNotFound},
		{"by way of localhost", "localhost:" + port, "http://localhost:" + port, "Bearer " + d.token, http.StatusNotFound},
		{"no origin, as with curl", host, "", "Bearer " + d.token, http.StatusNotFound},
		{"no token", host, d.origin, "", http.StatusUnauthorized},
		{"half a token", host, d.origin, "Bearer " + d.token[:13], http.StatusUnauthorized},
		{"the token of another start", host, d.origin, "Bearer " + other.token, http.StatusUnauthorized},
		{"a foreign host", "example.com:" + port, "", "Bearer " + d.token, http.StatusForbidden},
		{"a foreign host that is its own origin", "localhost.example.com:" + port, "http://localhost.example.com:" + port, "Bearer " + d.token, http.StatusForbidden},
		{"a foreign origin", host, "https://example.com", "Bearer " + d.token, http.StatusForbidden},
		{"another port's origin", host, other.origin, "Bearer " + d.token, http.StatusForbidden},
		{"an opaque origin", host, "null", "Bearer " + d.token, http.StatusForbidden},
	} {
		requests := []*http.Request{d.request(http.MethodGet, owner+"/diff", ""), d.request(http.MethodPost, owner+"/terminate", "{}")}
		if test.want != http.StatusNotFound {
			requests = append(requests, d.request(http.MethodGet, "/api/owners", ""), d.request(http.MethodGet, owner+"?token="+d.token, ""))
		}
		if test.want == http.StatusForbidden {
			requests = append(requests, d.request(http.MethodGet, "/", ""))
		}
		for _, request := range requests {
			request.Host = test.host
			request.Header.Set("Origin", test.origin)
			request.Header.Set("Authorization", test.authorization)
			if got := d.send(request); got.status != test.want {
				t.Errorf("%s, %s %s: got %d %s, want %d", test.reason, request.Method, request.URL.Path, got.status, got.body, test.want)
			}
		}
	}
}

func TestFilesHoldNoTokenAndComeWithAStrictPolicy(t *testing.T) {
	d := serve(t, ui.Options{Client: cluster})
	for path, mediaType := range map[string]string{"/": "text/html", "/js/main.js": "text/javascript", "/lib/htm/LICENSE": "text/plain"} {
		got := d.send(d.request(http.MethodGet, path, ""))
		policy := got.header.Get("Content-Security-Policy")
		if got.status != http.StatusOK || !strings.HasPrefix(got.header.Get("Content-Type"), mediaType) || strings.Contains(got.body, d.token) {
			t.Errorf("%s: got %d, %s", path, got.status, got.header.Get("Content-Type"))
		}
		if !strings.HasPrefix(policy, "default-src 'none';") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", path, policy)
		}
	}
}

func TestBadRequests(t *testing.T) {
	options := cluster.Namespace(t)
	cluster.Put(t, options.Namespace, gatedRun)
	d, run := serve(t, options), "/api/owners/WorkflowRun/"+options.Namespace+"/gated"
	for _, test := range []struct {
		method, path, body string
		want               int
	}{
		{http.MethodGet, "/js/", "", http.StatusNotFound},
		{http.MethodGet, "/api/owners/Secret/default/x", "", http.StatusBadRequest},
		{http.MethodGet, "/api/owners/Application/default/a,b=c", "", http.StatusBadRequest},
		{http.MethodGet, run + "/terminate", "", http.StatusMethodNotAllowed},
		{http.MethodGet, run + "/diff", "", http.StatusBadRequest},
		{http.MethodPost, run + "/terminate", "yes", http.StatusBadRequest},
		{http.MethodPost, run + "/terminate", `{"step": "` + strings.Repeat("x", 100<<10) + `"}`, http.StatusBadRequest},
		{http.MethodPost, run + "/terminate", "{}", http.StatusConflict},
	} {
		if got := d.send(d.request(test.method, test.path, test.body)); got.status != test.want {
			t.Errorf("%s %s: got %d %s, want %d", test.method, test.path, got.status, got.body, test.want)
		}
	}
}
