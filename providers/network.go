package providers

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"time"
)

// Network is how functions reach systems outside the cluster's API. It decides which addresses
// may be reached, and bounds each exchange.
type Network interface {
	// Transport returns a round tripper that uses config, or with nil the system's roots.
	Transport(config *tls.Config) http.RoundTripper
	// DialContext connects for a protocol other than HTTP.
	DialContext(ctx context.Context, network, address string) (net.Conn, error)
	// MaxTimeout is the longest that an exchange may take.
	MaxTimeout() time.Duration
	// Allow takes a token from the named bucket, which holds burst and gains one each period.
	Allow(bucket string, burst int, period time.Duration) bool
}
