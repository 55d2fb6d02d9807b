package clusterstest

import (
	"net/http"

	"k8s.io/client-go/rest"
)

// Tap returns a copy of config whose requests pass along the returned wire. Make one HTTP client of it.
func Tap(config *rest.Config) (*rest.Config, *Wire) {
	tapped, wire := rest.CopyConfig(config), &Wire{}
	tapped.Wrap(func(next http.RoundTripper) http.RoundTripper {
		wire.next = next
		return wire
	})
	return tapped, wire
}
