package network

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"strings"
	"syscall"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/lateen-dev/lateen/internal/sandbox/node"
)

var serviceName = regexp.MustCompile(`^(?:(.+)\.)?([^.]+)\.svc(?:\.cluster\.local)?\.?$`)

// Resolve answers for <service>.<namespace>.svc, with or without .cluster.local. It leaves any
// other name to the system's resolver.
func (n *Network) Resolve(ctx context.Context, network, host string) (addresses []netip.Addr, err error) {
	parts := serviceName.FindStringSubmatch(strings.ToLower(host))
	if parts == nil {
		return net.DefaultResolver.LookupNetIP(ctx, network, host)
	}
	if object, exists, _ := n.services.GetByKey(parts[2] + "/" + parts[1]); exists {
		for _, ip := range n.addressesOf(object.(*corev1.Service)) {
			if address, err := netip.ParseAddr(ip); err == nil {
				addresses = append(addresses, address)
			}
		}
	}
	if len(addresses) == 0 {
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	return addresses, nil
}

func (n *Network) addressesOf(service *corev1.Service) (ips []string) {
	if service.Spec.ClusterIP != corev1.ClusterIPNone {
		return service.Spec.ClusterIPs
	}
	var portName string
	if len(service.Spec.Ports) > 0 {
		portName = service.Spec.Ports[0].Name
	}
	for _, member := range n.ready(service, portName) {
		ips = append(ips, member.ip)
	}
	return ips
}

// Dial connects through memory to a Service, by name or cluster IP, or to a pod's IP. Any address
// outside the cluster's two ranges is left to the system's network.
func (n *Network) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	if host, port, err := net.SplitHostPort(address); err == nil && serviceName.MatchString(strings.ToLower(host)) {
		addresses, err := n.Resolve(ctx, "ip", host)
		if err != nil {
			return nil, err
		}
		address = net.JoinHostPort(addresses[0].String(), port)
	}
	target, err := netip.ParseAddrPort(address)
	if err != nil || !isSimulated(target.Addr()) {
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	to, err := n.route(target)
	if err == nil {
		_, err = n.pods.answer(to)
	}
	if err != nil {
		return nil, fmt.Errorf("dial %s %s: %w", network, address, err)
	}
	return n.connect(ctx, to)
}

func isSimulated(ip netip.Addr) bool {
	return netip.MustParsePrefix(ServiceRange).Contains(ip) || netip.MustParsePrefix(node.PodRange).Contains(ip)
}

// route does what kube-proxy would.
func (n *Network) route(target netip.AddrPort) (endpoint, error) {
	ip, port := target.Addr().String(), int32(target.Port())
	if netip.MustParsePrefix(node.PodRange).Contains(target.Addr()) {
		return endpoint{ip, port}, nil
	}
	if found, _ := n.services.ByIndex(byClusterIP, ip); len(found) > 0 {
		service := found[0].(*corev1.Service)
		if backend := (Backend{Namespace: service.Namespace, Service: service.Name, Port: intstr.FromInt32(port)}); n.Has(backend) {
			return n.pick(backend)
		}
	}
	return endpoint{}, fmt.Errorf("%w: %w", syscall.ECONNREFUSED, ErrNoService)
}
