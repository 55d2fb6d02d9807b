package rollout

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/lateen-dev/lateen/internal/clusters"
)

// This file reads manifests, and derives those of a release's own objects.

var (
	deploymentKind    = schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "Deployment"}
	statefulSetKind   = schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "StatefulSet"}
	replicaSetKind    = schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "ReplicaSet"}
	podKind           = schema.GroupVersionKind{Version: "v1", Kind: "Pod"}
	serviceKind       = schema.GroupVersionKind{Version: "v1", Kind: "Service"}
	configMapKind     = schema.GroupVersionKind{Version: "v1", Kind: "ConfigMap"}
	secretKind        = schema.GroupVersionKind{Version: "v1", Kind: "Secret"}
	ingressKind       = schema.GroupVersionKind{Group: "networking.k8s.io", Version: "v1", Kind: "Ingress"}
	httpRouteKind     = schema.GroupVersionKind{Group: "gateway.networking.k8s.io", Version: "v1", Kind: "HTTPRoute"}
	endpointSliceKind = schema.GroupVersionKind{Group: "discovery.k8s.io", Version: "v1", Kind: "EndpointSlice"}
	autoscalerKind    = schema.GroupVersionKind{Group: "autoscaling", Version: "v2", Kind: "HorizontalPodAutoscaler"}
)

// tree is a JSON object.
type tree = map[string]any

func isWorkload(kind schema.GroupVersionKind) bool {
	return kind == deploymentKind || kind == statefulSetKind
}

// at returns the value at a dotted path, or nil.
func at(value any, path string) any {
	for field := range strings.SplitSeq(path, ".") {
		object, _ := value.(tree)
		value = object[field]
	}
	return value
}

func textAt(value any, path string) string {
	text, _ := at(value, path).(string)
	return text
}

// treesAt returns the objects in the list at a path. They are not copies.
func treesAt(value any, path string) (trees []tree) {
	list, _ := at(value, path).([]any)
	for _, item := range list {
		if object, ok := item.(tree); ok {
			trees = append(trees, object)
		}
	}
	return trees
}

// nested returns a tree that holds only a value at a dotted path.
func nested(path string, value any) tree {
	for _, field := range slices.Backward(strings.Split(path, ".")) {
		value = tree{field: value}
	}
	return value.(tree)
}

func hashOf(parts ...any) string {
	text, _ := json.Marshal(parts) // they all came from JSON
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:4])
}

// essenceOf hashes what of a workload or its config the pods are made of.
func essenceOf(object *unstructured.Unstructured) string {
	if isWorkload(object.GroupVersionKind()) {
		return hashOf(at(object.Object, "spec.template"))
	}
	return hashOf(dataOf(object), object.Object["binaryData"])
}

// dataOf takes in a Secret's stringData, since that is rendered as it is and tracked as data.
func dataOf(config *unstructured.Unstructured) tree {
	data, _ := config.Object["data"].(tree)
	plain, _ := config.Object["stringData"].(tree)
	for key, value := range plain {
		data = with(data, key, base64.StdEncoding.EncodeToString(fmt.Append(nil, value)))
	}
	return data
}

// suffixed cuts a name as far as it must to stay within a length.
func suffixed(name, suffix string, longest int) string {
	return strings.TrimRight(name[:min(len(name), longest-len(suffix))], "-.") + suffix
}

func canaryName(name string) string {
	return suffixed(name, "-canary", validation.DNS1123LabelMaxLength)
}

// eachConfig visits the fields of a workload's pods that name a ConfigMap or a Secret.
func eachConfig(workload *unstructured.Unstructured, visit func(config clusters.Ref, rename func(string))) {
	within := func(holders []tree, kind schema.GroupVersionKind, path, field string) {
		for _, holder := range holders {
			if path != "" {
				holder, _ = at(holder, path).(tree)
			}
			if name := textAt(holder, field); name != "" {
				visit(clusters.Ref{Kind: kind, Namespace: workload.GetNamespace(), Name: name}, func(to string) { holder[field] = to })
			}
		}
	}
	pod := at(workload.Object, "spec.template.spec")
	within(treesAt(pod, "imagePullSecrets"), secretKind, "", "name")
	within(treesAt(pod, "volumes"), configMapKind, "configMap", "name")
	within(treesAt(pod, "volumes"), secretKind, "secret", "secretName")
	for _, volume := range treesAt(pod, "volumes") {
		within(treesAt(volume, "projected.sources"), configMapKind, "configMap", "name")
		within(treesAt(volume, "projected.sources"), secretKind, "secret", "name")
	}
	for _, container := range slices.Concat(treesAt(pod, "initContainers"), treesAt(pod, "containers")) {
		within(treesAt(container, "env"), configMapKind, "valueFrom.configMapKeyRef", "name")
		within(treesAt(container, "env"), secretKind, "valueFrom.secretKeyRef", "name")
		within(treesAt(container, "envFrom"), configMapKind, "configMapRef", "name")
		within(treesAt(container, "envFrom"), secretKind, "secretRef", "name")
	}
}

// canaryDeployment is a member's new manifest under its canary's name and label, using the copies of its config.
func canaryDeployment(m *Member, target *unstructured.Unstructured, configs []Config) *unstructured.Unstructured {
	canary := target.DeepCopy()
	canary.SetName(m.Canary)
	for _, path := range []string{"metadata.labels", "spec.selector.matchLabels", "spec.template.metadata.labels"} {
		// The API server has accepted the stable one, or will say what is wrong with this.
		_ = unstructured.SetNestedField(canary.Object, m.ID, append(strings.Split(path, "."), LabelCanary)...)
	}
	_ = unstructured.SetNestedField(canary.Object, int64(m.Size), "spec", "replicas")
	eachConfig(canary, func(used clusters.Ref, rename func(string)) {
		if i := slices.IndexFunc(configs, func(config Config) bool { return config.ref() == used }); i >= 0 {
			rename(configs[i].Copy)
		}
	})
	return canary
}

func configCopy(config Config, target *unstructured.Unstructured) *unstructured.Unstructured {
	copied := target.DeepCopy()
	copied.SetName(config.Copy)
	copied.Object["immutable"] = true
	return copied
}

// canaryService has the labels of the stable one, so that what scrapes that finds this too.
func canaryService(name string, stable *corev1.Service, key, value string) *unstructured.Unstructured {
	var ports []any
	for _, port := range stable.Spec.Ports {
		entry := tree{"name": port.Name, "protocol": string(port.Protocol), "port": int64(port.Port), "targetPort": int64(port.TargetPort.IntVal)}
		if port.TargetPort.StrVal != "" {
			entry["targetPort"] = port.TargetPort.StrVal
		}
		if port.AppProtocol != nil {
			entry["appProtocol"] = *port.AppProtocol
		}
		ports = append(ports, entry)
	}
	spec := tree{"ports": ports}
	if len(ports) == 0 {
		spec["clusterIP"] = corev1.ClusterIPNone
	}
	selector := tree{key: value}
	for label, wanted := range unpinned(stable.Spec.Selector) {
		selector[label] = wanted
	}
	spec["selector"] = selector
	return newObject(clusters.Ref{Kind: serviceKind, Namespace: stable.Namespace, Name: name}, stable.Labels, tree{"spec": spec})
}

func unpinned(selector map[string]string) map[string]string {
	own := maps.Clone(selector)
	delete(own, labelTemplateHash)
	delete(own, LabelCanary)
	return own
}

func newObject(ref clusters.Ref, labels map[string]string, content tree) *unstructured.Unstructured {
	object := &unstructured.Unstructured{Object: content}
	object.SetGroupVersionKind(ref.Kind)
	object.SetNamespace(ref.Namespace)
	object.SetName(ref.Name)
	object.SetLabels(labels)
	return object
}

// orNull is a value in a merge patch, which removes its key if it is empty.
func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// with returns a copy of an object, which may be nil, in which one field is set.
func with(object tree, field string, value any) tree {
	changed := make(tree, len(object)+1)
	maps.Copy(changed, object)
	changed[field] = value
	return changed
}
