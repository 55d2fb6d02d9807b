package outbound

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/lateen-dev/lateen/providers"
)

// ErrRefused marks a destination that templates may not reach.
var ErrRefused = errors.New("outbound calls may not reach it")

// Metadata services that are outside the link-local ranges.
const (
	awsMetadata     = "fd00:ec2::254"
	alibabaMetadata = "100.100.100.200"
	googleMetadata  = "metadata.google.internal"
)

// patience is how long one address gets while there are others to try.
const patience = time.Second

// DialContext implements [providers.Network]. It connects to the very addresses that it has
// checked, so that a name cannot change its meaning in between.
func (c *Client) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err := errors.Join(err, c.options.Permit()); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.options.MaxTimeout)
	defer cancel()
	addresses, err := c.addresses(ctx, host)
	if err != nil {
		return nil, err
	}
	last := len(addresses) - 1
	for _, ip := range addresses[:last] {
		briefly, cancel := context.WithTimeout(ctx, patience)
		conn, err := c.options.Dial(briefly, network, net.JoinHostPort(ip.String(), port))
		cancel()
		if err == nil {
			return conn, nil
		}
	}
	return c.options.Dial(ctx, network, net.JoinHostPort(addresses[last].String(), port))
}

// addresses resolves a host to at least one address, and refuses it if any of them is refused.
func (c *Client) addresses(ctx context.Context, host string) (addresses []netip.Addr, err error) {
	if c.deniesHost(host) {
		return nil, refuse(host, "a denied host")
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		addresses = []netip.Addr{ip}
	} else if addresses, err = c.options.Resolve(ctx, "ip", host); err != nil {
		return nil, err
	}
	if len(addresses) == 0 {
		return nil, fmt.Errorf("%s has no address", host)
	}
	checked := make([]netip.Addr, len(addresses))
	for i, ip := range addresses {
		checked[i] = ip.Unmap()
		for _, meaning := range meanings(checked[i].WithZone("")) {
			if what := c.objection(meaning); what != "" {
				return nil, refuse(host, what)
			}
		}
	}
	return checked, nil
}

func refuse(host, what string) error {
	return providers.Permanent(fmt.Errorf("%s is %s: %w", host, what, ErrRefused))
}

func (c *Client) deniesHost(host string) bool {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	return host == googleMetadata || slices.ContainsFunc(c.options.DenyHosts, func(rule string) bool {
		rule = strings.ToLower(rule)
		suffix, wildcard := strings.CutPrefix(rule, "*")
		return host == rule || wildcard && strings.HasSuffix(host, suffix)
	})
}

// meanings returns an address, and the IPv4 address that a NAT64 gateway would make of it.
func meanings(ip netip.Addr) []netip.Addr {
	bytes := ip.As16()
	if ip.Is6() && [4]byte(bytes[:4]) == [4]byte{0x00, 0x64, 0xff, 0x9b} {
		return []netip.Addr{ip, netip.AddrFrom4([4]byte(bytes[12:]))}
	}
	return []netip.Addr{ip}
}

// objection says what is wrong with an address, or returns "".
func (c *Client) objection(ip netip.Addr) string {
	switch {
	case ip.IsLinkLocalUnicast(), ip.IsMulticast():
		return "a link-local or multicast address"
	case ip.String() == awsMetadata, ip.String() == alibabaMetadata:
		return "a metadata service"
	case (ip.IsLoopback() || ip.IsUnspecified()) && !c.options.AllowLoopback:
		return "a loopback address, and --allow-loopback is not set"
	case slices.ContainsFunc(c.options.DenyNetworks, func(network netip.Prefix) bool { return network.Contains(ip) }):
		return "in a denied network"
	}
	return ""
}
