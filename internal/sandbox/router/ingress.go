package router

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/lateen-dev/lateen/internal/sandbox/network"
)

const canaryAnnotation = "nginx.ingress.kubernetes.io/canary"

type ingressRule struct {
	ingress *networkingv1.Ingress
	// place is the host and path, which a canary shares with its main rule.
	place   string
	service networkingv1.IngressServiceBackend
}

// byIngress follows ingress-nginx: a canary counts only beside a main rule of the same host and
// path, and only the first does.
func (r *Router) byIngress(call *http.Request) (Response, bool) {
	var best contest[ingressRule]
	var canaries []ingressRule
	for _, ingress := range byAge[*networkingv1.Ingress](r.ingresses) {
		for _, rule := range ingress.Spec.Rules {
			host := hostRank(rule.Host, call.URL.Hostname())
			if host == noMatch || rule.HTTP == nil {
				continue
			}
			for _, path := range rule.HTTP.Paths {
				rank := pathRank(path.Path, *path.PathType == networkingv1.PathTypeExact, call.URL.Path)
				if rank == noMatch || path.Backend.Service == nil {
					continue
				}
				found := ingressRule{ingress, rule.Host + cmp.Or(path.Path, "/"), *path.Backend.Service}
				if ingress.Annotations[canaryAnnotation] == "true" {
					canaries = append(canaries, found)
				} else {
					best.offer(found, host, rank)
				}
			}
		}
	}
	if best.rank == nil {
		return Response{}, false
	}
	chosen := best.rule
	if i := slices.IndexFunc(canaries, func(c ingressRule) bool { return c.place == chosen.place }); i >= 0 && r.takes(canaries[i], call) {
		chosen = canaries[i]
	}
	port := intstr.FromInt32(chosen.service.Port.Number)
	if chosen.service.Port.Name != "" {
		port = intstr.FromString(chosen.service.Port.Name)
	}
	return r.forward(network.Backend{Namespace: r.namespace, Service: chosen.service.Name, Port: port}), true
}

// takes reports whether a canary gets a request. A header that says nothing leaves it to the weight.
func (r *Router) takes(canary ingressRule, call *http.Request) bool {
	setting := func(name string) string { return canary.ingress.Annotations[canaryAnnotation+"-"+name] }
	if header := call.Header.Get(setting("by-header")); header != "" {
		switch value, pattern := setting("by-header-value"), setting("by-header-pattern"); {
		case value != "":
			if header == value {
				return true
			}
		case pattern != "":
			if matched, _ := regexp.MatchString(pattern, header); matched {
				return true
			}
		case header == "always", header == "never":
			return header == "always"
		}
	}
	// As in ingress-nginx, a number that does not parse is taken for absent.
	weight, _ := strconv.Atoi(setting("weight"))
	total, _ := strconv.Atoi(setting("weight-total"))
	return r.draw("Ingress/"+canary.place, max(total, 100)) < weight
}
