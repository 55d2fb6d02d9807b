package steptest

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/outbound"
	"github.com/lateen-dev/lateen/providers"
)

// Refusing returns a network in which every name stands for an address that the guard refuses.
// It connects to nothing, and fails the test if it is asked to.
func Refusing(t testing.TB) providers.Network {
	return outbound.New(outbound.Options{
		Resolve: func(context.Context, string, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.IPv6LinkLocalAllNodes()}, nil
		},
		Dial: func(_ context.Context, _, address string) (net.Conn, error) {
			t.Errorf("the guard let a call through to %s", address)
			return nil, errors.ErrUnsupported
		},
		Proxy: func(*http.Request) (*url.URL, error) { return nil, nil },
	})
}

// ExpectCancellation fails the test unless the step's call to a server is cut off when its
// attempt is cancelled. calling makes the step from the URL of that server, which never answers.
func ExpectCancellation(t testing.TB, calling func(url string) *Run) *Server {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	server := ServeFunc(t, func(_ http.ResponseWriter, r *http.Request, _ int) {
		cancel()
		<-r.Context().Done()
	})
	if result := calling(server.URL).Attempt(ctx); result.Outcome != engine.Errored || !strings.Contains(result.Message, "context canceled") {
		t.Errorf("got %+v, want a cancelled call", result)
	}
	return server
}
