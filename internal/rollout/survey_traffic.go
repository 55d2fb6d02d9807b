package rollout

import (
	"context"
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/lateen-dev/lateen/internal/clusters"
)

// findTraffic finds each member's Services, and what splits their requests.
func (s *survey) findTraffic(ctx context.Context) error {
	strangers := map[*Member]string{}
	for _, m := range s.record.Members {
		stranger, err := s.findServices(ctx, m)
		if strangers[m] = stranger; err != nil {
			return err
		}
		if s.Strategy.BlueGreen && len(m.Services) > 0 {
			m.Router = BySelector
		}
	}
	if s.Strategy.BlueGreen && !slices.ContainsFunc(s.record.Members, func(m *Member) bool { return m.Router == BySelector }) {
		return refuse("%s: no Service of the Application selects its pods, so there is nothing to switch; name one in traffic.services", s.record.Members[0].ref())
	}
	if !s.Strategy.BlueGreen && s.Strategy.Traffic.Replicas == nil {
		if err := s.findRoutes(ctx); err != nil {
			return err
		}
	}
	for _, m := range s.record.Members {
		if strangers[m] != "" && m.Router != ByReplicas {
			return refuse("the Service %s would select the canary pods of %s too; list it in traffic.services or traffic.ignoreServices", strangers[m], m.Name)
		}
	}
	return nil
}

func selects(service, workload *unstructured.Unstructured) bool {
	selector, _, _ := unstructured.NestedStringMap(service.Object, "spec", "selector")
	pod, _, _ := unstructured.NestedStringMap(workload.Object, "spec", "template", "metadata", "labels")
	return len(selector) > 0 && service.GetNamespace() == workload.GetNamespace() && labels.SelectorFromSet(selector).Matches(labels.Set(pod))
}

// findServices returns the name of a Service that selects a member's pods and that it may not touch, if there is one.
func (s *survey) findServices(ctx context.Context, m *Member) (stranger string, err error) {
	services, err := s.list(ctx, serviceKind, m.Namespace)
	if err != nil {
		return "", err
	}
	stable, err := s.live[m.ref().Key()].Unstructured()
	if err != nil {
		return "", err
	}
	traffic := s.Strategy.Traffic
	for _, name := range traffic.Services {
		if !slices.ContainsFunc(services, func(service *unstructured.Unstructured) bool { return service.GetName() == name }) {
			return "", refuse("traffic.services: there is no %s", m.beside(serviceKind, name))
		}
	}
	for _, service := range services {
		name := service.GetName()
		switch {
		case !selects(service, stable) || slices.Contains(traffic.IgnoreServices, name):
		case !s.isOurs(service) && !slices.Contains(traffic.Services, name):
			stranger = name
		default:
			if why := s.unfitService(service, m); why != "" {
				return "", refuse("%s: %s", clusters.RefOf(service), why)
			}
			// The Service of the workload's own name is the one that probes mean.
			position := len(m.Services)
			if name == m.Name {
				position = 0
			}
			m.Services = slices.Insert(m.Services, position, Service{Name: name, Canary: canaryName(name)})
		}
	}
	return stranger, nil
}

func (s *survey) isOurs(object *unstructured.Unstructured) bool {
	owner := &clusters.Object{}
	owner.Labels = object.GetLabels()
	return s.Ledger.Owns(owner)
}

// findRoutes takes the route that is named, or else all rendered HTTPRoutes and Ingresses of ingress-nginx.
func (s *survey) findRoutes(ctx context.Context) error {
	traffic := s.Strategy.Traffic
	kind, name, field := httpRouteKind, traffic.HTTPRoute, "traffic.httpRoute"
	if traffic.Ingress != "" {
		kind, name, field = ingressKind, traffic.Ingress, "traffic.ingress"
	}
	if name == "" {
		return s.findRenderedRoutes(ctx)
	}
	for _, m := range s.record.Members {
		ref := m.beside(kind, name)
		if rendered := s.rendered[ref.Key()]; rendered != nil {
			ref = clusters.RefOf(rendered)
		}
		live, err := s.Ledger.Live(ctx, ref)
		if err != nil {
			return err
		} else if live == nil {
			return refuse("%s: there is no %s", field, ref)
		}
		if err := s.takeRoute(ctx, live, m); err != nil {
			return err
		}
	}
	if len(s.record.Routes) == 0 {
		return refuse("%s: %s leads to no Service of a Deployment that changes", field, name)
	}
	return nil
}

func (s *survey) findRenderedRoutes(ctx context.Context) error {
	for _, kind := range []string{httpRouteKind.Kind, ingressKind.Kind} {
		for _, object := range s.objects {
			live := s.live[clusters.RefOf(object).Key()]
			if object.GetKind() != kind || live == nil || kind == ingressKind.Kind && !isNginx(object) {
				continue
			}
			for _, m := range s.record.Members {
				if err := s.takeRoute(ctx, live, m); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// takeRoute has a route split a member's traffic, if it leads there. A StatefulSet's goes by its pods alone.
func (s *survey) takeRoute(ctx context.Context, live *clusters.Object, m *Member) error {
	object, err := live.Unstructured()
	if err != nil || m.Namespace != live.Namespace || !leadsTo(backendsOf(object), m) {
		return err
	}
	if m.isStatefulSet() {
		if traffic := s.Strategy.Traffic; traffic.HTTPRoute+traffic.Ingress != "" {
			return refuse("%s: a StatefulSet's traffic follows its pods, and no route can split it", m.ref())
		}
		return nil
	}
	route := &Route{Object: objectOf(live.Ref())}
	if live.Kind == ingressKind.Kind {
		m.Router, route.Canary = ByIngress, canaryName(live.Name)
		err = s.checkIngress(ctx, object, m)
	} else {
		if m.Router == ByReplicas {
			m.Router = ByHTTPRoute
		}
		if route.Rules, err = json.Marshal(at(object.Object, "spec.rules")); err == nil {
			err = checkHTTPRoute(route, m)
		}
	}
	if !slices.ContainsFunc(s.record.Routes, func(other *Route) bool { return other.Object == route.Object }) {
		s.record.Routes = append(s.record.Routes, route)
	}
	return err
}
