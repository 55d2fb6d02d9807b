package query

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lateen-dev/lateen/providers"
)

// Annotations by which an Ingress tells where its controller listens.
const (
	ingressHost      = "ingress.controller/host"
	ingressHTTPPort  = "ingress.controller/http-port"
	ingressHTTPSPort = "ingress.controller/https-port"
)

type endpoint struct {
	Protocol    corev1.Protocol `json:"protocol"`
	AppProtocol string          `json:"appProtocol"`
	Host        string          `json:"host"`
	Port        int32           `json:"port"`
	PortName    string          `json:"portName,omitempty"`
	Path        string          `json:"path,omitempty"`
	// Inner is set for what can be reached only from inside the cluster.
	Inner bool `json:"inner,omitempty"`
}

type endpointItem struct {
	Endpoint  endpoint `json:"endpoint"`
	Ref       identity `json:"ref"`
	Cluster   string   `json:"cluster"`
	Component string   `json:"component"`
}

type endpointFinder func(c cluster, ctx context.Context, object *unstructured.Unstructured) ([]endpoint, error)

func finderFor(apiVersion, kind string) endpointFinder {
	switch schema.FromAPIVersionAndKind(apiVersion, kind).GroupKind().String() {
	case "Service":
		return cluster.serviceEndpoints
	case "Ingress.networking.k8s.io":
		return cluster.ingressEndpoints
	case "HTTPRoute.gateway.networking.k8s.io":
		return cluster.routeEndpoints
	}
	return nil
}

func (q query) endpoints(ctx context.Context, call providers.Call, args appArgs) (none listOf[endpointItem], err error) {
	found, err := q.descendants(ctx, call, args, func(apiVersion, kind string) bool { return finderFor(apiVersion, kind) != nil })
	if err != nil {
		return none, err
	}
	var items []endpointItem
	for _, each := range found {
		object := &unstructured.Unstructured{Object: each.Object}
		endpoints, err := finderFor(object.GetAPIVersion(), object.GetKind())(q.in(call, each.Cluster), ctx, object)
		if err != nil {
			return none, err
		}
		for _, at := range endpoints {
			items = append(items, endpointItem{Endpoint: at, Ref: identityOf(object), Cluster: each.Cluster, Component: each.Component})
		}
	}
	return list(items), nil
}

func (c cluster) serviceEndpoints(ctx context.Context, object *unstructured.Unstructured) (endpoints []endpoint, err error) {
	service, err := typed[corev1.Service](object)
	if err != nil {
		return nil, err
	}
	var hosts []string
	inner := false
	switch service.Spec.Type {
	case corev1.ServiceTypeLoadBalancer:
		for _, balancer := range service.Status.LoadBalancer.Ingress {
			hosts = append(hosts, balancer.Hostname, balancer.IP)
		}
		hosts = slices.DeleteFunc(hosts, func(host string) bool { return host == "" })
	case corev1.ServiceTypeNodePort:
		address, err := c.nodeAddress(ctx)
		if err != nil {
			return nil, err
		}
		hosts = []string{address}
	default:
		hosts, inner = []string{service.Name + "." + service.Namespace}, true
	}
	for _, port := range service.Spec.Ports {
		at := endpoint{Protocol: cmp.Or(port.Protocol, corev1.ProtocolTCP), AppProtocol: protocolOf(port.Port), Port: port.Port, PortName: port.Name, Inner: inner}
		if service.Spec.Type == corev1.ServiceTypeNodePort {
			at.Port = port.NodePort
		}
		for _, at.Host = range hosts {
			endpoints = append(endpoints, at)
		}
	}
	return endpoints, nil
}

func protocolOf(port int32) string {
	return map[int32]string{80: "http", 8080: "http", 443: "https", 3306: "mysql", 6379: "redis"}[port]
}

// nodeAddress picks the node by which to reach a node port: one marked as a gateway, else a
// worker, else any. It is empty for an owner who may not list nodes.
func (c cluster) nodeAddress(ctx context.Context) (string, error) {
	nodes, err := c.list(ctx, corev1.SchemeGroupVersion.WithKind("Node"), "", nil)
	if apierrors.IsForbidden(err) {
		return "", nil
	}
	best, bestRank := "", -1
	for i := range nodes {
		node, err := typed[corev1.Node](&nodes[i])
		if err != nil {
			return "", err
		}
		role := slices.IndexFunc([]string{"worker", "gateway"}, func(role string) bool {
			_, ok := node.Labels["node-role.kubernetes.io/"+role]
			return ok
		}) + 1
		kinds := []corev1.NodeAddressType{corev1.NodeInternalIP, corev1.NodeExternalIP}
		for _, address := range node.Status.Addresses {
			if kind := slices.Index(kinds, address.Type); kind >= 0 && role*len(kinds)+kind > bestRank {
				best, bestRank = address.Address, role*len(kinds)+kind
			}
		}
	}
	return best, err
}

func (cluster) ingressEndpoints(_ context.Context, object *unstructured.Unstructured) (endpoints []endpoint, err error) {
	ingress, err := typed[networkingv1.Ingress](object)
	if err != nil {
		return nil, err
	}
	for _, rule := range ingress.Spec.Rules {
		if rule.HTTP == nil {
			continue
		}
		at := endpoint{Protocol: corev1.ProtocolTCP, AppProtocol: "http", Host: cmp.Or(rule.Host, ingress.Annotations[ingressHost]), Port: 80}
		override := ingressHTTPPort
		if slices.ContainsFunc(ingress.Spec.TLS, func(tls networkingv1.IngressTLS) bool {
			return len(tls.Hosts) == 0 || slices.Contains(tls.Hosts, rule.Host)
		}) {
			at.AppProtocol, at.Port, override = "https", 443, ingressHTTPSPort
		}
		if port, err := strconv.ParseUint(ingress.Annotations[override], 10, 16); err == nil {
			at.Port = int32(port)
		}
		for _, path := range rule.HTTP.Paths {
			at.Path = path.Path
			endpoints = append(endpoints, at)
		}
	}
	return endpoints, nil
}

// httpRoute and gateway are the parts of the Gateway API that say where a route is served.
type httpRoute struct {
	Spec struct {
		Hostnames  []string `json:"hostnames"`
		ParentRefs []struct {
			Kind        string `json:"kind"`
			Namespace   string `json:"namespace"`
			Name        string `json:"name"`
			SectionName string `json:"sectionName"`
		} `json:"parentRefs"`
		Rules []struct {
			Matches []struct {
				Path struct {
					Value string `json:"value"`
				} `json:"path"`
			} `json:"matches"`
		} `json:"rules"`
	} `json:"spec"`
}

type gateway struct {
	Spec struct {
		Listeners []struct {
			Name     string `json:"name"`
			Protocol string `json:"protocol"`
			Port     int32  `json:"port"`
		} `json:"listeners"`
	} `json:"spec"`
}

func (c cluster) routeEndpoints(ctx context.Context, object *unstructured.Unstructured) (endpoints []endpoint, err error) {
	route, err := typed[httpRoute](object)
	if err != nil {
		return nil, err
	}
	at, err := c.listener(ctx, object, route)
	if err != nil {
		return nil, err
	}
	for _, at.Host = range route.Spec.Hostnames {
		for _, rule := range route.Spec.Rules {
			for _, match := range rule.Matches {
				if at.Path = match.Path.Value; !slices.Contains(endpoints, at) {
					endpoints = append(endpoints, at)
				}
			}
		}
	}
	return endpoints, nil
}

// listener returns the protocol and port of a route's Gateway, or plain HTTP if that is not visible.
func (c cluster) listener(ctx context.Context, object *unstructured.Unstructured, route *httpRoute) (endpoint, error) {
	at := endpoint{Protocol: corev1.ProtocolTCP, AppProtocol: "http", Port: 80}
	for _, parent := range route.Spec.ParentRefs {
		kind := object.GroupVersionKind().GroupVersion().WithKind("Gateway")
		if cmp.Or(parent.Kind, kind.Kind) != kind.Kind {
			continue
		}
		live, err := c.get(ctx, kind, cmp.Or(parent.Namespace, object.GetNamespace()), parent.Name)
		if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
			continue
		}
		if err != nil {
			return at, err
		}
		found, err := typed[gateway](live)
		if err != nil {
			return at, err
		}
		for _, listener := range found.Spec.Listeners {
			if cmp.Or(parent.SectionName, listener.Name) != listener.Name {
				continue
			}
			if at.Port = listener.Port; listener.Protocol == "HTTPS" {
				at.AppProtocol = "https"
			}
			return at, nil
		}
	}
	return at, nil
}
