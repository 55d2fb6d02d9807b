// Package outbound guards the connections that templates make. It refuses the controller's own
// host and cloud metadata services, and bounds each HTTP exchange in time and size.
package outbound

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"

	"github.com/lateen-dev/lateen/providers"
)

// The default limits.
const (
	DefaultMaxTimeout       = time.Minute
	DefaultMaxResponseBytes = 1 << 20
)

const (
	maxHeaderBytes = 64 << 10
	maxBuckets     = 1024
)

// Options configures a Client. The zero value is safe.
type Options struct {
	// AllowLoopback lets calls reach the host that the process runs on.
	AllowLoopback bool
	// DenyNetworks and DenyHosts add to what is always refused. "*.example.com" covers subdomains.
	DenyNetworks []netip.Prefix
	DenyHosts    []string

	MaxTimeout       time.Duration
	MaxResponseBytes int64
	// Permit, if set, can refuse each request and each connection.
	Permit func() error

	// Resolve, Dial and Proxy default to the system's resolver, its network, and the proxy that
	// the environment names. Dial is given only addresses that have been checked.
	Resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
	Proxy   func(*http.Request) (*url.URL, error)
}

// Client is a [providers.Network]. Share one, since it holds connections and rate limits.
type Client struct {
	options Options
	shared  *http.Transport

	mu      sync.Mutex
	buckets *simplelru.LRU[string, *rate.Limiter]
}

var _ providers.Network = (*Client)(nil)

// New returns a Client.
func New(options Options) *Client {
	options.MaxTimeout = cmp.Or(options.MaxTimeout, DefaultMaxTimeout)
	options.MaxResponseBytes = cmp.Or(options.MaxResponseBytes, DefaultMaxResponseBytes)
	if options.Resolve == nil {
		options.Resolve = net.DefaultResolver.LookupNetIP
	}
	if options.Dial == nil {
		options.Dial = (&net.Dialer{}).DialContext
	}
	if options.Permit == nil {
		options.Permit = func() error { return nil }
	}
	if options.Proxy == nil {
		options.Proxy = http.ProxyFromEnvironment
	}
	c := &Client{options: options}
	c.buckets, _ = simplelru.NewLRU[string, *rate.Limiter](maxBuckets, nil) // Fails only for a size below 1.
	c.shared = &http.Transport{
		Proxy:                  c.proxy,
		DialContext:            c.DialContext,
		ForceAttemptHTTP2:      true,
		MaxIdleConns:           100,
		IdleConnTimeout:        30 * time.Second,
		TLSHandshakeTimeout:    options.MaxTimeout,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
	return c
}

// MaxTimeout implements [providers.Network].
func (c *Client) MaxTimeout() time.Duration { return c.options.MaxTimeout }

// Allow implements [providers.Network].
func (c *Client) Allow(bucket string, burst int, period time.Duration) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	limiter, ok := c.buckets.Get(bucket)
	if !ok || limiter.Burst() != burst || limiter.Limit() != rate.Every(period) {
		limiter = rate.NewLimiter(rate.Every(period), burst)
		c.buckets.Add(bucket, limiter)
	}
	return limiter.Allow()
}

// Transport implements [providers.Network]. Every redirect passes through it again.
func (c *Client) Transport(config *tls.Config) http.RoundTripper {
	transport := c.shared
	if config != nil {
		transport = transport.Clone()
		transport.TLSClientConfig, transport.DisableKeepAlives = config, true
	}
	return bounded{transport: transport, options: &c.options}
}

// proxy checks a destination that a proxy will connect to in the guard's place. A name that only
// the proxy can resolve is left to it.
func (c *Client) proxy(request *http.Request) (*url.URL, error) {
	proxy, err := c.options.Proxy(request)
	if proxy != nil {
		if _, err := c.addresses(request.Context(), request.URL.Hostname()); errors.Is(err, ErrRefused) {
			return nil, err
		}
	}
	return proxy, err
}

type bounded struct {
	transport http.RoundTripper
	options   *Options
}

func (b bounded) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := b.options.Permit(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(request.Context(), b.options.MaxTimeout)
	response, err := b.transport.RoundTrip(request.WithContext(ctx))
	if err != nil {
		cancel()
		return nil, err
	}
	response.Body = &boundedBody{ReadCloser: http.MaxBytesReader(nil, response.Body, b.options.MaxResponseBytes), cancel: cancel}
	return response, nil
}

type boundedBody struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (b *boundedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = providers.Permanent(fmt.Errorf("the response is larger than the limit of %d bytes", tooLarge.Limit))
	}
	return n, err
}

func (b *boundedBody) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}
