package node

import (
	"fmt"
	"net/netip"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/cache"
)

// PodRange holds the IPs of pods.
const PodRange = "10.244.0.0/16"

const byPodIP = "podIP"

// addressPool hands out pod IPs in rotation, so that one given to a pod that
// the cache does not show yet is the last to come up again.
type addressPool struct {
	pods   cache.Indexer
	prefix netip.Prefix

	mu   sync.Mutex
	last netip.Addr
}

func newAddressPool(pods cache.Indexer) (*addressPool, error) {
	prefix := netip.MustParsePrefix(PodRange)
	return &addressPool{pods: pods, prefix: prefix, last: prefix.Addr()}, pods.AddIndexers(cache.Indexers{
		byPodIP: func(pod any) ([]string, error) { return []string{pod.(*corev1.Pod).Status.PodIP}, nil },
	})
}

func (p *addressPool) take(pod *corev1.Pod) (string, error) {
	if pod.Spec.HostNetwork {
		return Address, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for range 1 << (32 - p.prefix.Bits()) {
		if p.last = p.last.Next(); !p.prefix.Contains(p.last) {
			p.last = p.prefix.Addr().Next()
		}
		if users, err := p.pods.IndexKeys(byPodIP, p.last.String()); err != nil || len(users) == 0 {
			return p.last.String(), err
		}
	}
	return "", fmt.Errorf("no free address in %s", PodRange)
}
