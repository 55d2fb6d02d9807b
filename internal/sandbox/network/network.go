// Package network simulates what lets a caller reach a pod: cluster DNS, kube-proxy and the pod's
// own server. It follows the real Services and EndpointSlices, and opens no socket.
package network

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"syscall"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/informers"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
)

// ServiceRange holds the cluster IPs.
const ServiceRange = "10.96.0.0/16"

// Why a call to a Service reaches no pod.
var (
	ErrNoService  = errors.New("there is no such Service and port")
	ErrNoEndpoint = fmt.Errorf("%w: the Service has no ready endpoint", syscall.ECONNREFUSED)
	ErrNoPod      = fmt.Errorf("%w: the pod has gone, or is not running", syscall.ECONNREFUSED)
)

const byClusterIP, byService = "clusterIP", "service"

// Network is safe for concurrent use.
type Network struct {
	serviceEvents    cache.SharedInformer
	services, slices cache.Indexer
	pods             *podTable
	server           *http.Server

	mu sync.Mutex
	// turn gives each Service's endpoints their turns.
	turn map[types.UID]int
}

// New returns a Network that follows the informers of factory, which the caller starts.
func New(factory informers.SharedInformerFactory) (*Network, error) {
	services := factory.Core().V1().Services().Informer()
	n := &Network{
		serviceEvents: services, services: services.GetIndexer(),
		slices: factory.Discovery().V1().EndpointSlices().Informer().GetIndexer(), turn: map[types.UID]int{},
	}
	var podsErr error
	n.pods, podsErr = newPodTable(factory.Core().V1().Pods().Informer())
	n.server = n.newServer()
	return n, errors.Join(podsErr,
		n.services.AddIndexers(cache.Indexers{byClusterIP: func(service any) ([]string, error) {
			return service.(*corev1.Service).Spec.ClusterIPs, nil
		}}),
		n.slices.AddIndexers(cache.Indexers{byService: func(object any) ([]string, error) {
			slice := object.(*discoveryv1.EndpointSlice)
			return []string{cache.NewObjectName(slice.Namespace, slice.Labels[discoveryv1.LabelServiceName]).String()}, nil
		}}),
	)
}

// Services returns the informer that the Network itself goes by.
func (n *Network) Services() cache.SharedInformer { return n.serviceEvents }

// Close ends all connections to pods.
func (n *Network) Close() error { return n.server.Close() }

// Backend is a port of a Service. A zero Port stands for the first.
type Backend struct {
	Namespace, Service string
	Port               intstr.IntOrString
}

// Has reports whether the Service and its port exist.
func (n *Network) Has(backend Backend) bool {
	_, _, err := n.lookUp(backend)
	return err == nil
}

// Call puts a request to the next ready endpoint of a Service, without a connection.
func (n *Network) Call(backend Backend) (Answer, error) {
	to, err := n.pick(backend)
	if err != nil {
		return Answer{}, err
	}
	return n.pods.answer(to)
}

func (n *Network) lookUp(backend Backend) (*corev1.Service, corev1.ServicePort, error) {
	if service, err := corelisters.NewServiceLister(n.services).Services(backend.Namespace).Get(backend.Service); err == nil {
		for _, port := range service.Spec.Ports {
			if backend.Port == (intstr.IntOrString{}) || backend.Port == intstr.FromInt32(port.Port) || backend.Port == intstr.FromString(port.Name) {
				return service, port, nil
			}
		}
	}
	return nil, corev1.ServicePort{}, ErrNoService
}

// endpoint is a port of a pod.
type endpoint struct {
	ip   string
	port int32
}

func (n *Network) pick(backend Backend) (endpoint, error) {
	service, port, err := n.lookUp(backend)
	if err != nil {
		return endpoint{}, err
	}
	ready := n.ready(service, port.Name)
	if len(ready) == 0 {
		return endpoint{}, ErrNoEndpoint
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.turn[service.UID]++
	return ready[n.turn[service.UID]%len(ready)], nil
}

// ready lists a Service's ready endpoints, in a lasting order.
func (n *Network) ready(service *corev1.Service, portName string) (ready []endpoint) {
	found, _ := n.slices.ByIndex(byService, cache.MetaObjectToName(service).String()) // fails only for an unknown index
	for _, object := range found {
		slice := object.(*discoveryv1.EndpointSlice)
		var port int32
		if i := slices.IndexFunc(slice.Ports, func(p discoveryv1.EndpointPort) bool { return ptr.Deref(p.Name, "") == portName }); i >= 0 {
			port = ptr.Deref(slice.Ports[i].Port, 0)
		} else if len(service.Spec.Ports) > 0 {
			continue
		}
		for _, member := range slice.Endpoints {
			if ptr.Deref(member.Conditions.Ready, true) {
				ready = append(ready, endpoint{member.Addresses[0], port})
			}
		}
	}
	slices.SortFunc(ready, func(a, b endpoint) int { return cmp.Compare(a.ip, b.ip) })
	return slices.Compact(ready)
}
