package router

import (
	"context"
	"fmt"
	"net/http"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/lateen-dev/lateen/internal/sandbox/network"
)

const controllerName = "lateen.dev/test-router"

// The fields that the code below takes for set have defaults in the CRD.

type routeRule struct {
	id       string
	backends []gatewayv1.HTTPBackendRef
}

// byHTTPRoute ranks rules as the Gateway API prescribes.
func (r *Router) byHTTPRoute(call *http.Request) (Response, bool) {
	var best contest[routeRule]
	for _, route := range byAge[*gatewayv1.HTTPRoute](r.routes) {
		host := routeHostRank(route, call.URL.Hostname())
		if host == noMatch || len(route.Spec.ParentRefs) == 0 {
			continue
		}
		for i, rule := range route.Spec.Rules {
			for _, match := range rule.Matches {
				if path := matchRank(match, call); path != noMatch {
					best.offer(routeRule{fmt.Sprint("HTTPRoute/", route.Name, "/", i), rule.BackendRefs},
						host, path, len(ptr.Deref(match.Method, "")), len(match.Headers), len(match.QueryParams))
				}
			}
		}
	}
	if best.rank == nil {
		return Response{}, false
	}
	return r.share(best.rule), true
}

func routeHostRank(route *gatewayv1.HTTPRoute, host string) int {
	if len(route.Spec.Hostnames) == 0 {
		return hostRank("", host)
	}
	rank := noMatch
	for _, pattern := range route.Spec.Hostnames {
		rank = max(rank, hostRank(string(pattern), host))
	}
	return rank
}

// matchRank returns the rank of a match's path, if all of the match holds.
func matchRank(match gatewayv1.HTTPRouteMatch, call *http.Request) int {
	if string(ptr.Deref(match.Method, http.MethodGet)) != call.Method {
		return noMatch
	}
	for _, header := range match.Headers {
		values := call.Header.Values(string(header.Name))
		if len(values) == 0 || !matchesText(header.Value, *header.Type == gatewayv1.HeaderMatchRegularExpression, values[0]) {
			return noMatch
		}
	}
	for _, parameter := range match.QueryParams {
		values := call.URL.Query()[string(parameter.Name)]
		if len(values) == 0 || !matchesText(parameter.Value, *parameter.Type == gatewayv1.QueryParamMatchRegularExpression, values[0]) {
			return noMatch
		}
	}
	if *match.Path.Type != gatewayv1.PathMatchRegularExpression {
		return pathRank(*match.Path.Value, *match.Path.Type == gatewayv1.PathMatchExact, call.URL.Path)
	}
	if matchesText(*match.Path.Value, true, call.URL.Path) {
		return len(*match.Path.Value)
	}
	return noMatch
}

func (r *Router) share(rule routeRule) Response {
	total := 0
	for _, ref := range rule.backends {
		total += int(*ref.Weight)
	}
	ticket := r.draw(rule.id, total)
	for _, ref := range rule.backends {
		if ticket -= int(*ref.Weight); ticket >= 0 {
			continue
		}
		backend, reason := r.backendOf(ref)
		if reason != gatewayv1.RouteReasonResolvedRefs {
			return lost(http.StatusInternalServerError, "backend %s: %s", ref.Name, reason)
		}
		return r.forward(backend)
	}
	return lost(http.StatusInternalServerError, "%s has no backend with a weight", rule.id)
}

func (r *Router) backendOf(ref gatewayv1.HTTPBackendRef) (network.Backend, gatewayv1.RouteConditionReason) {
	backend := network.Backend{Namespace: r.namespace, Service: string(ref.Name), Port: intstr.FromInt32(ptr.Deref(ref.Port, 0))}
	switch {
	case *ref.Group != "" || *ref.Kind != "Service":
		return backend, gatewayv1.RouteReasonInvalidKind
	case ref.Namespace != nil && string(*ref.Namespace) != r.namespace:
		return backend, gatewayv1.RouteReasonRefNotPermitted
	case !r.network.Has(backend):
		return backend, gatewayv1.RouteReasonBackendNotFound
	}
	return backend, gatewayv1.RouteReasonResolvedRefs
}

func backendsOf(route *gatewayv1.HTTPRoute) (services []cache.ObjectName) {
	for _, rule := range route.Spec.Rules {
		for _, ref := range rule.BackendRefs {
			services = append(services, cache.NewObjectName(route.Namespace, string(ref.Name)))
		}
	}
	return services
}

// acknowledge writes a route's status. Requests already follow that generation by then.
func (r *Router) acknowledge(ctx context.Context, route *gatewayv1.HTTPRoute) error {
	accepted := metav1.Condition{Type: string(gatewayv1.RouteConditionAccepted), Status: metav1.ConditionTrue, Reason: string(gatewayv1.RouteReasonAccepted), ObservedGeneration: route.Generation}
	resolved := metav1.Condition{Type: string(gatewayv1.RouteConditionResolvedRefs), Status: metav1.ConditionTrue, Reason: string(gatewayv1.RouteReasonResolvedRefs), ObservedGeneration: route.Generation}
	for _, rule := range route.Spec.Rules {
		for _, ref := range rule.BackendRefs {
			if _, reason := r.backendOf(ref); reason != gatewayv1.RouteReasonResolvedRefs {
				resolved.Status, resolved.Reason, resolved.Message = metav1.ConditionFalse, string(reason), fmt.Sprintf("backend %s cannot be used", ref.Name)
			}
		}
	}
	updated := route.DeepCopy()
	updated.Status.Parents = make([]gatewayv1.RouteParentStatus, len(route.Spec.ParentRefs))
	for i, parent := range route.Spec.ParentRefs {
		status := gatewayv1.RouteParentStatus{ParentRef: parent, ControllerName: controllerName}
		if i < len(route.Status.Parents) {
			status.Conditions = route.Status.Parents[i].DeepCopy().Conditions
		}
		meta.SetStatusCondition(&status.Conditions, accepted)
		meta.SetStatusCondition(&status.Conditions, resolved)
		updated.Status.Parents[i] = status
	}
	if equality.Semantic.DeepEqual(route.Status, updated.Status) {
		return nil
	}
	return r.api.Status().Update(ctx, updated)
}
