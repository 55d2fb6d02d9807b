package steptest

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"testing"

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
