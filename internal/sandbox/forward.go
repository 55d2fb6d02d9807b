package sandbox

import (
	"context"
	"net"
	"strconv"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/lateen-dev/lateen/internal/sandbox/node"
)

// forwards holds a loopback port for each Service address that the API server may reach.
type forwards struct{ ports sync.Map }

// Forward sends the API server's calls to one port of a Service, such as a webhook's, to a port on
// loopback. No pod runs a real server, so it reaches no other Service.
func (s *Sandbox) Forward(service *corev1.Service, port, loopbackPort int) {
	s.forwards.ports.Store(net.JoinHostPort(service.Spec.ClusterIP, strconv.Itoa(port)), strconv.Itoa(loopbackPort))
}

func (f *forwards) dial(ctx context.Context, network, address string) (net.Conn, error) {
	port, forwarded := f.ports.Load(address)
	if !forwarded {
		return nil, node.ErrSimulated
	}
	return new(net.Dialer).DialContext(ctx, network, net.JoinHostPort(loopback().String(), port.(string)))
}
