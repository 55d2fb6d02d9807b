package rollout

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "sigs.k8s.io/json"

	"github.com/lateen-dev/lateen/internal/clusters"
)

// Routes are handled as JSON, so that fields of newer versions of their APIs pass through.

// maxBackendWeight is the Gateway API's limit.
const maxBackendWeight = 1_000_000

// The annotations of ingress-nginx.
const (
	annotationClass       = "kubernetes.io/ingress.class"
	annotationCanary      = "nginx.ingress.kubernetes.io/canary"
	annotationWeight      = annotationCanary + "-weight"
	annotationHeader      = annotationCanary + "-by-header"
	annotationHeaderValue = annotationCanary + "-by-header-value"
)

var canaryAnnotations = [...]string{annotationCanary, annotationWeight, annotationHeader, annotationHeaderValue}

// serviceOf returns the Service in a route's own namespace that a backendRef names, or "".
func serviceOf(backend tree, namespace string) string {
	if textAt(backend, "group") != "" || cmp.Or(textAt(backend, "kind"), serviceKind.Kind) != serviceKind.Kind || cmp.Or(textAt(backend, "namespace"), namespace) != namespace {
		return ""
	}
	return textAt(backend, "name")
}

// backendsOf names the Services that the rules of an HTTPRoute or an Ingress lead to.
func backendsOf(route *unstructured.Unstructured) (services []string) {
	for _, rule := range treesAt(route.Object, "spec.rules") {
		for _, backend := range treesAt(rule, "backendRefs") {
			services = append(services, serviceOf(backend, route.GetNamespace()))
		}
		for _, path := range treesAt(rule, "http.paths") {
			services = append(services, textAt(path, "backend.service.name"))
		}
	}
	return services
}

// splitRules returns an HTTPRoute's rules with the splits made. Other backends keep their share.
func splitRules(own json.RawMessage, namespace string, splits map[string]split) (any, error) {
	var rules []tree
	if err := kjson.UnmarshalCaseSensitivePreserveInts(own, &rules); err != nil || rules == nil {
		return nil, err
	}
	var all, byHeader []any
	for _, rule := range rules {
		all = append(all, rule)
		backends := treesAt(rule, "backendRefs")
		if !slices.ContainsFunc(backends, func(backend tree) bool { return splits[serviceOf(backend, namespace)].canary != "" }) {
			continue
		}
		var weighted, canaries []any
		var headers map[string]string
		for _, backend := range backends {
			weight, given := backend["weight"].(int64)
			if !given {
				weight = 1
			}
			if weight*whole > maxBackendWeight {
				return nil, fmt.Errorf("a weight of %d cannot be split, as the limit is %d", weight, maxBackendWeight/whole)
			}
			s, isSplit := splits[serviceOf(backend, namespace)]
			weighted = append(weighted, with(backend, "weight", weight*int64(whole-s.weight)))
			if isSplit {
				canary := with(backend, "name", s.canary)
				weighted = append(weighted, with(canary, "weight", weight*int64(s.weight)))
				if weight > 0 && len(s.headers) > 0 {
					canaries, headers = append(canaries, canary), s.headers
				}
			}
		}
		if rule["backendRefs"] = weighted; len(canaries) > 0 {
			byHeader = append(byHeader, narrowed(rule, headers, canaries))
		}
	}
	return append(all, byHeader...), nil
}

// narrowed copies a rule for the requests that have some headers. With more to match, the copy takes precedence.
func narrowed(rule tree, headers map[string]string, backends []any) tree {
	copied := runtime.DeepCopyJSON(with(rule, "backendRefs", backends))
	delete(copied, "name") // it must be unique
	for _, match := range treesAt(copied, "matches") {
		all, _ := match["headers"].([]any)
		for _, name := range slices.Sorted(maps.Keys(headers)) {
			all = append(all, tree{"type": "Exact", "name": name, "value": headers[name]})
		}
		match["headers"] = all
	}
	return copied
}

// isAccepted reports whether each parent of an HTTPRoute has accepted it as it is now.
func isAccepted(route *unstructured.Unstructured) bool {
	for _, parent := range treesAt(route.Object, "spec.parentRefs") {
		accepted := slices.ContainsFunc(treesAt(route.Object, "status.parents"), func(status tree) bool {
			holds := func(conditionType string) bool {
				return slices.ContainsFunc(treesAt(status, "conditions"), func(c tree) bool {
					return c["type"] == conditionType && c["status"] == "True" && c["observedGeneration"] == route.GetGeneration()
				})
			}
			return parentKey(at(status, "parentRef"), route) == parentKey(parent, route) && holds("Accepted") && holds("ResolvedRefs")
		})
		if !accepted {
			return false
		}
	}
	return true
}

func parentKey(parent any, route *unstructured.Unstructured) [3]string {
	return [3]string{cmp.Or(textAt(parent, "namespace"), route.GetNamespace()), textAt(parent, "name"), textAt(parent, "sectionName")}
}

func classOf(ingress *unstructured.Unstructured) string {
	return cmp.Or(textAt(ingress.Object, "spec.ingressClassName"), ingress.GetAnnotations()[annotationClass])
}

func isNginx(ingress *unstructured.Unstructured) bool {
	return strings.Contains(classOf(ingress), "nginx")
}

// canaryIngress has the hosts and paths of an Ingress that lead to split Services, or is nil if there are none.
func canaryIngress(ref clusters.Ref, stable *unstructured.Unstructured, splits map[string]split) *unstructured.Unstructured {
	var rules []any
	var made split
	for _, rule := range treesAt(stable.DeepCopy().Object, "spec.rules") {
		var paths []any
		for _, path := range treesAt(rule, "http.paths") {
			if s, isSplit := splits[textAt(path, "backend.service.name")]; isSplit {
				at(path, "backend.service").(tree)["name"] = s.canary
				paths, made = append(paths, path), s
			}
		}
		if len(paths) > 0 {
			rules = append(rules, with(rule, "http", tree{"paths": paths}))
		}
	}
	if len(rules) == 0 {
		return nil
	}
	spec := tree{"rules": rules}
	if class := textAt(stable.Object, "spec.ingressClassName"); class != "" {
		spec["ingressClassName"] = class
	}
	annotations := map[string]string{annotationCanary: "true", annotationWeight: strconv.Itoa(made.weight)}
	if class := stable.GetAnnotations()[annotationClass]; class != "" {
		annotations[annotationClass] = class
	}
	for name, value := range made.headers { // there is at most one
		annotations[annotationHeader], annotations[annotationHeaderValue] = name, value
	}
	canary := newObject(ref, nil, tree{"spec": spec})
	canary.SetAnnotations(annotations)
	return canary
}

// pathsOf lists the host and path of each rule of an Ingress.
func pathsOf(ingress *unstructured.Unstructured) (paths []string) {
	for _, rule := range treesAt(ingress.Object, "spec.rules") {
		for _, path := range treesAt(rule, "http.paths") {
			paths = append(paths, textAt(rule, "host")+textAt(path, "path"))
		}
	}
	return paths
}
