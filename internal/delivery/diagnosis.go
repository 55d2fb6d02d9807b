package delivery

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/render"
)

// diagnoseEvery is how long a component is unhealthy before its pods are read, and between
// readings. Most come up sooner, and cost no request.
const diagnoseEvery = 4 * time.Second

var podKind = corev1.SchemeGroupVersion.WithKind("Pod")

// wait is what is known of why a component is not healthy.
type wait struct {
	checked time.Time
	cause   string
}

// explainWait returns the message of a step that waits for a component.
func (d *Delivery) explainWait(ctx context.Context, instance policy.Instance, status v1beta1.ComponentStatus, objects []render.Object) string {
	name := fmt.Sprintf("component %q", instance.Name)
	if instance.ReplicaKey != "" {
		name += fmt.Sprintf(" (replica %q)", instance.ReplicaKey)
	}
	if cluster := clusters.Normal(instance.Cluster); cluster != "" {
		name += fmt.Sprintf(" on the cluster %q", cluster)
	}
	if instance.Namespace != "" {
		name += fmt.Sprintf(" in the namespace %q", instance.Namespace)
	}
	parts := []string{name + " is not healthy", status.Message}
	if i := slices.IndexFunc(status.Traits, func(trait v1beta1.TraitStatus) bool { return !trait.Healthy && !trait.Pending }); i >= 0 && status.WorkloadHealthy {
		parts = []string{parts[0], fmt.Sprintf("trait %q", status.Traits[i].Type), status.Traits[i].Message}
	} else if i := slices.IndexFunc(objects, render.Object.IsWorkload); i >= 0 {
		parts = append(parts, d.diagnose(ctx, d.placeOf(instance), objects[i].Unstructured))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

func (d *Delivery) diagnose(ctx context.Context, at place, workload *unstructured.Unstructured) string {
	if cause := workloadTrouble(workload); cause != "" {
		return cause
	}
	d.mu.Lock()
	known := cmp.Or(d.waits[at], &wait{checked: time.Now()})
	d.waits[at] = known
	d.mu.Unlock()
	if time.Since(known.checked) < diagnoseEvery {
		return known.cause
	}
	known = &wait{checked: time.Now(), cause: d.podTrouble(ctx, at.cluster, workload)}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.waits[at] = known
	return known.cause
}

// workloadTrouble reads the conditions in which Kubernetes' own workloads give up.
func workloadTrouble(workload *unstructured.Unstructured) string {
	conditions, _, _ := unstructured.NestedFieldNoCopy(workload.Object, "status", "conditions")
	list, _ := conditions.([]any)
	for _, entry := range list {
		condition, _ := entry.(map[string]any)
		if message, _ := condition["message"].(string); condition["status"] == "True" && (condition["type"] == "ReplicaFailure" || condition["type"] == "Failed") {
			return message
		}
	}
	return ""
}

// podTrouble is a courtesy, so it says nothing when it cannot tell.
func (d *Delivery) podTrouble(ctx context.Context, cluster string, workload *unstructured.Unstructured) string {
	matching, _, _ := unstructured.NestedStringMap(workload.Object, "spec", "selector", "matchLabels")
	selector, err := labels.ValidatedSelectorFromSet(matching)
	if err != nil || len(matching) == 0 {
		return ""
	}
	pods, _ := d.Cluster.Client.List(ctx, clusters.Query{Cluster: cluster, Kind: podKind, Namespace: workload.GetNamespace(), Labels: selector.String()})
	for _, object := range pods {
		var pod corev1.Pod
		if object.Decode(&pod) == nil && troubleOf(&pod) != "" {
			return troubleOf(&pod)
		}
	}
	return ""
}

func troubleOf(pod *corev1.Pod) string {
	if pod.DeletionTimestamp != nil {
		return ""
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if waiting := container.State.Waiting; waiting != nil && waiting.Reason != "ContainerCreating" && waiting.Reason != "PodInitializing" {
			return strings.TrimSuffix(fmt.Sprintf("container %q of the pod %s: %s: %s", container.Name, pod.Name, waiting.Reason, waiting.Message), ": ")
		}
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Status == corev1.ConditionFalse && condition.Message != "" && (condition.Type == corev1.PodScheduled || condition.Type == corev1.PodReady) {
			return fmt.Sprintf("pod %s: %s", pod.Name, condition.Message)
		}
	}
	return ""
}
