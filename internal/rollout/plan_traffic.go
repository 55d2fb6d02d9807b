package rollout

import (
	"encoding/json"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/internal/clusters"
)

// steer brings the Services and the routes to the weights in the record, and reports whether the
// routers have taken them. While a stage's pods are not ready, it sends them nothing new.
func (p *planner) steer(ready bool) bool {
	mayWrite := ready || p.Phase != Staging
	done := p.each(func(m *Member) bool { return (mayWrite || m.Router != BySelector || m.Weight == 0) && p.pin(m) })
	for _, route := range p.Routes {
		live := p.world.objects[route.ref().Key()]
		if live == nil {
			p.Record.abort(route.ref().String()+" is gone", p.now)
		}
		splits := p.splitsIn(route.Namespace)
		switch {
		case len(splits) > 0 && !mayWrite:
			done = false
		case route.Kind == ingressKind.Kind:
			done = p.steerIngress(route, live, splits) && done
		case live != nil:
			done = p.steerHTTPRoute(route, live, splits) && done
		}
	}
	return done
}

// pinOf returns the values that a member's Services must select, of the template's hash and of the canary label.
func pinOf(m *Member) (hash, canary string) {
	switch {
	case m.Router == BySelector && m.Weight == whole:
		return "", m.ID
	case m.Router == BySelector && m.Weight > 0, m.Router == ByReplicas && !m.Leaving:
		return "", ""
	}
	return m.Hash, ""
}

func (p *planner) servicesOf(m *Member) (services []*corev1.Service) {
	for _, service := range m.Services {
		if live := p.world.services[m.beside(serviceKind, service.Name).Key()]; live != nil && !m.isStatefulSet() {
			services = append(services, live)
		}
	}
	return services
}

func (p *planner) pin(m *Member) bool {
	hash, canary := pinOf(m)
	done := true
	for _, service := range p.servicesOf(m) {
		if selector := service.Spec.Selector; selector[labelTemplateHash] != hash || selector[LabelCanary] != canary {
			patch := nested("spec.selector", tree{labelTemplateHash: orNull(hash), LabelCanary: orNull(canary)})
			done = p.do(write{live: p.world.objects[m.beside(serviceKind, service.Name).Key()], patch: patch, mark: "selector"})
		}
	}
	return done
}

func (p *planner) isUnpinned(m *Member) bool {
	return !slices.ContainsFunc(p.servicesOf(m), func(service *corev1.Service) bool { return service.Spec.Selector[labelTemplateHash] != "" })
}

// split is the part of one Service's traffic that goes to its canary.
type split struct {
	canary  string
	weight  int
	headers map[string]string
}

// splitsIn returns the splits of a namespace, by the stable Service's name.
func (p *planner) splitsIn(namespace string) map[string]split {
	splits := map[string]split{}
	for _, m := range p.Members {
		for _, service := range m.Services {
			if m.Namespace == namespace && m.Router != ByReplicas && m.diverts() {
				splits[service.Name] = split{canary: service.Canary, weight: m.Weight, headers: m.Headers}
			}
		}
	}
	return splits
}

func (p *planner) steerHTTPRoute(route *Route, live *clusters.Object, splits map[string]split) bool {
	object, err := live.Unstructured()
	if err != nil {
		return p.wait("%v", err)
	}
	// Rules with no canary in them are the route's own, even if someone has changed them since.
	backends, rules := backendsOf(object), at(object.Object, "spec.rules")
	if !slices.ContainsFunc(p.scaffolding(), func(ref clusters.Ref) bool { return ref.Kind == serviceKind && slices.Contains(backends, ref.Name) }) {
		route.Rules, _ = json.Marshal(rules) // they came from JSON
	}
	wanted, err := splitRules(route.Rules, route.Namespace, splits)
	if err != nil {
		p.Record.abort(route.ref().String()+": "+err.Error(), p.now)
		return false
	}
	if !slices.ContainsFunc(p.Members, func(m *Member) bool { return leadsTo(backends, m) }) {
		p.Record.abort(route.ref().String()+" no longer leads to the release's Services", p.now)
	}
	if !reflect.DeepEqual(rules, wanted) {
		return p.do(write{live: live, patch: nested("spec.rules", wanted), mark: "weights"})
	}
	return isAccepted(object) || p.poll("%s is not accepted by all of its gateways yet", route.ref())
}

func leadsTo(backends []string, m *Member) bool {
	return slices.ContainsFunc(m.Services, func(service Service) bool { return slices.Contains(backends, service.Name) })
}

// steerIngress keeps a canary Ingress for as long as anything is to reach a canary through it.
func (p *planner) steerIngress(route *Route, live *clusters.Object, splits map[string]split) bool {
	ref := route.beside(ingressKind, route.Canary)
	var wanted *unstructured.Unstructured
	if live != nil {
		stable, err := live.Unstructured()
		if err != nil {
			return p.wait("%v", err)
		}
		wanted = canaryIngress(ref, stable, splits)
	}
	existing := p.world.objects[ref.Key()]
	if wanted == nil {
		return p.absent(ref)
	} else if existing == nil {
		return p.do(write{ref: ref, create: wanted, mark: "weights"})
	}
	has, err := existing.Unstructured()
	if err != nil {
		return p.wait("%v", err)
	}
	same, annotations := reflect.DeepEqual(has.Object["spec"], wanted.Object["spec"]), tree{}
	for _, key := range canaryAnnotations {
		value := wanted.GetAnnotations()[key]
		same, annotations[key] = same && existing.Annotations[key] == value, orNull(value)
	}
	return same || p.do(write{live: existing, patch: tree{"metadata": tree{"annotations": annotations}, "spec": wanted.Object["spec"]}, mark: "weights"})
}
