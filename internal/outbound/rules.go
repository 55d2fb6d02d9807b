package outbound

import (
	"fmt"
	"net/netip"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// ParseNetwork reads an entry of DenyNetworks: a prefix, or one address. It refuses one that could never match.
func ParseNetwork(text string) (netip.Prefix, error) {
	network, err := netip.ParsePrefix(text)
	if ip, ipErr := netip.ParseAddr(text); ipErr == nil {
		network, err = ip.Prefix(ip.BitLen())
	}
	if err != nil || network.Addr().Is4In6() {
		return network, fmt.Errorf("expected a network such as 10.0.0.0/8, got %q", text)
	}
	return network.Masked(), nil
}

// ParseHost reads an entry of DenyHosts. It refuses one that could never match, such as a URL.
func ParseHost(text string) (string, error) {
	host := strings.ToLower(strings.TrimSuffix(text, "."))
	if len(validation.IsDNS1123Subdomain(strings.TrimPrefix(host, "*."))) > 0 {
		return "", fmt.Errorf("expected a host such as example.com or *.example.com, got %q", text)
	}
	return host, nil
}
