package rollout

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/probe"
)

var kruiseRolloutKind = schema.GroupVersionKind{Group: "rollouts.kruise.io", Version: "v1alpha1", Kind: "Rollout"}

// checkKinds refuses what no release can ever be made of.
func (s *survey) checkKinds() error {
	for _, object := range s.objects {
		var why string
		switch ref := clusters.RefOf(object); {
		case ref.Cluster != "":
			why = "releases work only in the local cluster"
		case ref.Kind.Kind == "CloneSet":
			why = "only Deployments and StatefulSets can be released"
		case ref.Kind.Kind == "HelmRelease":
			why = "the workloads that Flux renders from Helm cannot be released"
		case ref.Kind.Kind == "TCPRoute":
			why = "a release cannot split the traffic of a tcp-route"
		case ref.Kind.Kind == "Rollout":
			why = "another controller would release the same workload; remove the trait that renders it"
		}
		if why != "" {
			return refuse("component %q: %s: %s", componentOf(object), clusters.RefOf(object), why)
		}
	}
	return nil
}

// unfit says why a workload cannot be released, or returns "".
func (s *survey) unfit(live, target *unstructured.Unstructured, newConfig bool) string {
	for _, version := range []tree{live.Object, target.Object} {
		partition, _ := at(version, pathPartition).(int64)
		firstOrdinal, _ := at(version, "spec.ordinals.start").(int64)
		switch strategy := cmp.Or(textAt(version, "spec.strategy.type"), textAt(version, "spec.updateStrategy.type")); {
		case strategy == "Recreate" || strategy == "OnDelete":
			return "its strategy is " + strategy + ", and a release needs RollingUpdate"
		case at(version, pathPaused) == true || partition > 0:
			return "it is paused or partitioned, which a release must be free to do itself"
		case firstOrdinal != 0:
			return "a StatefulSet whose ordinals do not start at 0 cannot be released"
		}
	}
	switch isSet := target.GroupVersionKind() == statefulSetKind; {
	case !reflect.DeepEqual(at(live.Object, "spec.selector"), at(target.Object, "spec.selector")):
		return "its selector changes, which Kubernetes does not allow"
	case isSet && s.Strategy.BlueGreen:
		return "a StatefulSet has no second set of pods for blue-green; use a canary step"
	case isSet && newConfig:
		return "its ConfigMap or Secret changes, and only a Deployment's can be canaried; give the new one a new name"
	}
	return ""
}

// checkFit refuses stages and probes that the members cannot carry out.
func checkFit(strategy Strategy, members []*Member) error {
	routed := slices.ContainsFunc(members, func(m *Member) bool { return m.Router != ByReplicas })
	for _, m := range members {
		// Beside a routed member, one that no route leads to just follows its weights.
		if err := strategy.suits(m.Router); err != nil && (m.Router != ByReplicas || !routed) {
			return refuse("%s: %w", m.ref(), err)
		}
	}
	for _, specs := range [][]probe.Spec{strategy.Analysis, strategy.Preview} {
		for i, spec := range specs {
			if _, err := aim(spec, i, members); err != nil {
				return refuse("%w", err)
			}
		}
	}
	return nil
}

func (s *survey) checkKruise(ctx context.Context) error {
	for _, m := range s.record.Members {
		rollouts, err := s.list(ctx, kruiseRolloutKind, m.Namespace)
		if meta.IsNoMatchError(err) {
			return nil
		} else if err != nil {
			return err
		}
		for _, rollout := range rollouts {
			if target := at(rollout.Object, "spec.objectRef.workloadRef"); textAt(target, "kind") == m.Kind && textAt(target, "name") == m.Name {
				return refuse("%s is still the target of the Kruise Rollout %s; delete that first", m.ref(), rollout.GetName())
			}
		}
	}
	return nil
}

func (s *survey) checkNames(ctx context.Context) error {
	taken := map[string]bool{}
	for _, ref := range s.record.scaffolding() {
		live, err := s.Ledger.Client.Find(ctx, ref)
		if err != nil {
			return err
		}
		if live != nil || s.rendered[ref.Key()] != nil || taken[ref.Key()] {
			return refuse("the release needs the name of %s, which is taken", ref)
		}
		taken[ref.Key()] = true
	}
	return nil
}

// unfitService says why a Service cannot lead to both versions in turn, or returns "".
func (s *survey) unfitService(live *unstructured.Unstructured, m *Member) string {
	target := s.rendered[m.ref().Key()]
	if !selects(live, target) {
		return "its selector does not match the new pods of " + m.Name
	}
	for _, other := range s.objects {
		if other != target && selects(live, other) && !m.isStatefulSet() {
			return fmt.Sprintf("it also selects the pods of %s, which a pin would cut off; list it in traffic.ignoreServices", other.GetName())
		}
	}
	next := s.rendered[clusters.RefOf(live).Key()]
	if next == nil {
		return ""
	}
	for _, port := range treesAt(live.Object, "spec.ports") {
		for _, nextPort := range treesAt(next.Object, "spec.ports") {
			if port["port"] == nextPort["port"] && !reflect.DeepEqual(port["targetPort"], cmp.Or(nextPort["targetPort"], nextPort["port"])) {
				return fmt.Sprintf("the targetPort of its port %v changes, so it cannot serve both versions; use a named port", port["port"])
			}
		}
	}
	return ""
}

func checkHTTPRoute(route *Route, m *Member) error {
	splits := map[string]split{}
	for _, service := range m.Services {
		splits[service.Name] = split{canary: service.Canary}
	}
	if _, err := splitRules(route.Rules, route.Namespace, splits); err != nil {
		return refuse("%s: %w", route.ref(), err)
	}
	return nil
}

// checkIngress refuses the cases in which ingress-nginx ignores a canary, or lets it take an ordinary Ingress's traffic.
func (s *survey) checkIngress(ctx context.Context, ingress *unstructured.Unstructured, m *Member) error {
	ref := clusters.RefOf(ingress)
	if class := classOf(ingress); class != "" && !isNginx(ingress) {
		return refuse("%s has the class %q, and only ingress-nginx can split an Ingress's traffic", ref, class)
	}
	others, err := s.list(ctx, ingressKind, m.Namespace)
	for _, other := range others {
		isCanary := other.GetAnnotations()[annotationCanary] == "true"
		switch {
		case isCanary && slices.ContainsFunc(pathsOf(other), func(path string) bool { return slices.Contains(pathsOf(ingress), path) }):
			return refuse("%s has a canary already, the Ingress %s, and ingress-nginx takes only one", ref, other.GetName())
		case slices.ContainsFunc(m.Services, func(service Service) bool { return slices.Contains(backendsOf(other), service.Canary) }):
			return refuse("%s leads to a Service whose name the release needs", clusters.RefOf(other))
		}
	}
	return err
}
