package outbound_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/internal/outbound"
	"github.com/lateen-dev/lateen/providers"
)

var errUnreachable = errors.New("unreachable")

// world stands in for DNS and the network, so that no test connects to what it names. Every
// connection to public goes to the test's own server, if it has one.
type world struct {
	names  map[string][]string
	server *httptest.Server

	mu      sync.Mutex
	dialled []string
}

const public = "192.0.2.1"

func (w *world) client(options outbound.Options) *outbound.Client {
	options.Resolve = func(_ context.Context, _, host string) (addresses []netip.Addr, _ error) {
		for _, text := range w.names[host] {
			addresses = append(addresses, netip.MustParseAddr(text))
		}
		return addresses, nil
	}
	options.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.dialled = append(w.dialled, address)
		if w.server == nil || !strings.HasPrefix(address, public+":") {
			return nil, errUnreachable
		}
		return new(net.Dialer).DialContext(ctx, network, w.server.Listener.Addr().String())
	}
	if options.Proxy == nil {
		options.Proxy = http.ProxyURL(nil)
	}
	return outbound.New(options)
}

func serving(t *testing.T, handler http.HandlerFunc) *world {
	t.Helper()
	w := &world{server: httptest.NewServer(handler), names: map[string][]string{"api.test": {public}, "inner.test": {"169.254.1.1"}}}
	t.Cleanup(w.server.Close)
	return w
}

func get(ctx context.Context, client *outbound.Client, address string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return "", err
	}
	response, err := (&http.Client{Transport: client.Transport(nil)}).Do(request)
	if err != nil {
		return "", err
	}
	body, err := io.ReadAll(response.Body)
	return string(body), errors.Join(err, response.Body.Close())
}

func TestWhatIsRefusedIsNeverDialled(t *testing.T) {
	loopback := []string{"127.0.0.1", "127.9.9.9", "::1", "::ffff:127.0.0.1", "0.0.0.0", "::", "64:ff9b::7f00:1", "local.test"}
	always := []string{
		"169.254.169.254", "::ffff:169.254.169.254", "64:ff9b::a9fe:a9fe", "fe80::1%eth0", "fd00:ec2::254", "100.100.100.200", "224.0.0.1",
		"metadata.google.internal", "Metadata.Google.Internal.", "mixed.test", "10.9.0.1", "::ffff:10.9.0.1", "denied.test", "a.b.corp.test",
	}
	allowed := []string{public, "10.0.0.1", "2001:db8::1", "64:ff9b::c000:201", "corp.test"}
	for _, allowLoopback := range []bool{false, true} {
		for _, host := range slices.Concat(loopback, always, allowed) {
			w := &world{names: map[string][]string{"local.test": {"127.0.0.1"}, "mixed.test": {public, "169.254.1.1"}, "corp.test": {public}}}
			_, err := w.client(outbound.Options{
				AllowLoopback: allowLoopback, DenyNetworks: []netip.Prefix{netip.MustParsePrefix("10.9.0.0/16")}, DenyHosts: []string{"Denied.test", "*.corp.test"},
			}).DialContext(t.Context(), "tcp", net.JoinHostPort(host, "80"))
			want := slices.Contains(always, host) || slices.Contains(loopback, host) && !allowLoopback
			if errors.Is(err, outbound.ErrRefused) != want || providers.IsPermanent(err) != want || (w.dialled == nil) != want {
				t.Errorf("%s, with loopback allowed %t: got %v after dialling %q", host, allowLoopback, err, w.dialled)
			}
		}
	}
}

func TestTheCheckedAddressesAreDialledInTurn(t *testing.T) {
	w := serving(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Host) })
	w.names["api.test"] = []string{"2001:db8::1", public, "192.0.2.2"}
	body, err := get(t.Context(), w.client(outbound.Options{}), "http://api.test")
	if want := []string{"[2001:db8::1]:80", public + ":80"}; body != "api.test" || err != nil || !slices.Equal(w.dialled, want) {
		t.Errorf("got %q, %v after dialling %q", body, err, w.dialled)
	}
}

func TestARedirectIsCheckedAgain(t *testing.T) {
	w := serving(t, http.RedirectHandler("http://inner.test/", http.StatusFound).ServeHTTP)
	if _, err := get(t.Context(), w.client(outbound.Options{}), "http://api.test"); !errors.Is(err, outbound.ErrRefused) || len(w.dialled) != 1 {
		t.Errorf("got %v after dialling %q", err, w.dialled)
	}
}

func TestAProxyIsNoWayAround(t *testing.T) {
	w := serving(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.RequestURI) })
	client := w.client(outbound.Options{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: public + ":3128"})})
	if _, err := get(t.Context(), client, "http://inner.test/"); !errors.Is(err, outbound.ErrRefused) || w.dialled != nil {
		t.Errorf("got %v after dialling %q", err, w.dialled)
	}
	if body, err := get(t.Context(), client, "http://known-to-the-proxy.test/"); body != "http://known-to-the-proxy.test/" {
		t.Errorf("got %q, %v", body, err)
	}
}

func TestAResponseIsBoundedInSizeAndTime(t *testing.T) {
	w := serving(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.URL.RawQuery)
		if r.URL.Path == "/endless" {
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
	})
	small := w.client(outbound.Options{MaxResponseBytes: 4})
	if body, err := get(t.Context(), small, "http://api.test/?1234"); body != "1234" || err != nil {
		t.Errorf("at the limit: got %q, %v", body, err)
	}
	if _, err := get(t.Context(), small, "http://api.test/?12345"); !providers.IsPermanent(err) {
		t.Errorf("past the limit: got %v", err)
	}
	if _, err := get(t.Context(), w.client(outbound.Options{MaxTimeout: 50 * time.Millisecond}), "http://api.test/endless"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("an endless body: got %v", err)
	}
}

func TestPermitStopsEvenAnOpenConnection(t *testing.T) {
	var refusal error
	client := serving(t, func(http.ResponseWriter, *http.Request) {}).client(outbound.Options{Permit: func() error { return refusal }})
	if _, err := get(t.Context(), client, "http://api.test"); err != nil {
		t.Fatal(err)
	}
	refusal = errors.New("deposed")
	_, err := get(t.Context(), client, "http://api.test")
	_, dialErr := client.DialContext(t.Context(), "tcp", "api.test:25")
	if !errors.Is(err, refusal) || !errors.Is(dialErr, refusal) {
		t.Errorf("got %v and %v", err, dialErr)
	}
}

func TestAllow(t *testing.T) {
	client := new(world).client(outbound.Options{})
	got := []bool{client.Allow("a", 1, time.Hour), client.Allow("a", 1, time.Hour), client.Allow("b", 1, time.Hour), client.Allow("a", 2, time.Hour)}
	if want := []bool{true, false, true, true}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
