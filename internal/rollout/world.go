package rollout

import (
	"context"
	"errors"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
)

const (
	labelTemplateHash  = appsv1.DefaultDeploymentUniqueLabelKey
	annotationRevision = "deployment.kubernetes.io/revision"
)

// side is one of the two versions in a release.
type side int

const (
	stableSide side = iota
	targetSide
)

// world is the cluster as the planner sees it. Its maps go by Ref.Key, and lack what does not exist.
type world struct {
	objects   map[string]*clusters.Object
	workloads map[string]*workload
	services  map[string]*corev1.Service
	// at says, by side, which objects were last applied from that side's manifest.
	at          [2]map[string]bool
	autoscalers map[string]autoscaler
	probes      []ProbeReport
}

// autoscaler is what matters of a HorizontalPodAutoscaler to its target.
type autoscaler struct{ byMemory bool }

// workload is a Deployment or a StatefulSet.
type workload struct {
	live *clusters.Object
	Spec struct {
		Replicas int32                 `json:"replicas"`
		Paused   bool                  `json:"paused"`
		Selector *metav1.LabelSelector `json:"selector"`
		Template struct {
			Metadata metav1.ObjectMeta `json:"metadata"`
		} `json:"template"`
		UpdateStrategy struct {
			RollingUpdate struct {
				Partition int32 `json:"partition"`
			} `json:"rollingUpdate"`
		} `json:"updateStrategy"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64  `json:"observedGeneration"`
		Replicas           int32  `json:"replicas"`
		Updated            int32  `json:"updatedReplicas"`
		Available          int32  `json:"availableReplicas"`
		UpdateRevision     string `json:"updateRevision"`
	} `json:"status"`

	// These are looked up only when the planner is about to need them.
	// hash is the pod-template-hash of a Deployment's pods.
	hash string
	// reachable says that a canary's Service has a ready endpoint.
	reachable bool
	// stuck is an unready pod of a StatefulSet that is not at its present revision.
	stuck *clusters.Object
}

func (w *workload) observed() bool { return w.Status.ObservedGeneration >= w.live.Generation }

// uniform reports whether all pods have the present template.
func (w *workload) uniform() bool { return w.observed() && w.Status.Updated == w.Status.Replicas }

func (w *workload) complete() bool {
	return w.uniform() && w.Status.Replicas == w.Spec.Replicas && w.Status.Available >= w.Spec.Replicas
}

// available may be called on nil.
func (w *workload) available() int32 {
	if w == nil {
		return 0
	}
	return w.Status.Available
}

func (w *workload) partition() int32 { return w.Spec.UpdateStrategy.RollingUpdate.Partition }

func (w *world) stable(m *Member) *workload { return w.workloads[m.ref().Key()] }

func (w *world) canary(m *Member) *workload {
	return w.workloads[m.beside(deploymentKind, m.Canary).Key()]
}

func (w *world) isAutoscaled(m *Member) bool {
	_, found := w.autoscalers[m.ref().Key()]
	return found
}

// podsKey is where world.objects has one of a member's canary pods, while the release is closing.
func podsKey(m *Member) string { return m.beside(podKind, m.Canary).Key() }

// observe reads a release's objects. What the Application owns comes from mirrors, and costs no request.
func (r *release) observe(ctx context.Context, ledger *apply.Ledger) (*world, error) {
	w := &world{
		objects: map[string]*clusters.Object{}, workloads: map[string]*workload{}, services: map[string]*corev1.Service{},
		at: [2]map[string]bool{{}, {}},
	}
	read := func(refs []clusters.Ref, find func(context.Context, clusters.Ref) (*clusters.Object, error)) error {
		for _, ref := range refs {
			live, err := find(ctx, ref)
			if err == nil && live != nil {
				err = w.add(ref, live)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	if err := errors.Join(read(r.record.held(), ledger.Live), read(r.record.scaffolding(), ledger.Owned), r.listAutoscalers(ctx, ledger.Client)); err != nil {
		return nil, err
	}
	w.autoscalers = r.autoscalers
	for which, manifests := range r.cargo.manifests {
		for key, manifest := range manifests {
			w.at[which][key] = ledger.IsAt(manifest, w.objects[key])
		}
	}
	for _, m := range r.record.Members {
		if err := w.lookCloser(ctx, ledger.Client, r.record.Phase, m); err != nil {
			return nil, err
		}
	}
	return w, nil
}

func (w *world) add(ref clusters.Ref, live *clusters.Object) error {
	key := ref.Key()
	w.objects[key] = live
	switch {
	case isWorkload(ref.Kind):
		w.workloads[key] = &workload{live: live}
		return live.Decode(w.workloads[key])
	case ref.Kind == serviceKind:
		w.services[key] = &corev1.Service{}
		return live.Decode(w.services[key])
	}
	return nil
}

// lookCloser lists ReplicaSets, pods or endpoints, at the few points of a release that need them.
func (w *world) lookCloser(ctx context.Context, client *clusters.Client, phase Phase, m *Member) error {
	stable := w.stable(m)
	switch {
	case phase == Closing:
		if m.Gone || m.isStatefulSet() || w.canary(m) != nil {
			return nil
		}
		pods, err := client.List(ctx, clusters.Query{Kind: podKind, Namespace: m.Namespace, Labels: labels.Set{LabelCanary: m.ID}.String(), MetadataOnly: true})
		if len(pods) > 0 {
			w.objects[podsKey(m)] = pods[0]
		}
		return err
	case stable == nil:
	case m.isStatefulSet() && phase == Aborting && m.Rolled && stable.observed() && !stable.uniform():
		pods, err := stable.dependents(ctx, client, podKind)
		if err != nil {
			return err
		}
		return stable.findStuck(pods)
	case phase == Staging && m.Router != ByReplicas && !m.diverts() && w.canary(m).available() > 0:
		return w.canary(m).findEndpoint(ctx, client, m.Services[0].Canary)
	case !m.isStatefulSet() && m.Hash == "" && !m.Rolled && stable.Spec.Paused && stable.uniform():
		sets, err := stable.dependents(ctx, client, replicaSetKind)
		for _, set := range sets {
			if set.Annotations[annotationRevision] == stable.live.Annotations[annotationRevision] {
				stable.hash = set.Labels[labelTemplateHash]
			}
		}
		return err
	}
	return nil
}

func (w *workload) dependents(ctx context.Context, client *clusters.Client, kind schema.GroupVersionKind) ([]*clusters.Object, error) {
	selector, err := metav1.LabelSelectorAsSelector(w.Spec.Selector)
	if err != nil {
		return nil, err
	}
	found, err := client.List(ctx, clusters.Query{Kind: kind, Namespace: w.live.Namespace, Labels: selector.String()})
	return slices.DeleteFunc(found, func(object *clusters.Object) bool { return !metav1.IsControlledBy(object, w.live) }), err
}

func (w *workload) findEndpoint(ctx context.Context, client *clusters.Client, service string) error {
	found, err := client.List(ctx, clusters.Query{Kind: endpointSliceKind, Namespace: w.live.Namespace, Labels: labels.Set{discoveryv1.LabelServiceName: service}.String()})
	for _, object := range found {
		var slice discoveryv1.EndpointSlice
		err = errors.Join(err, object.Decode(&slice))
		w.reachable = w.reachable || slices.ContainsFunc(slice.Endpoints, func(e discoveryv1.Endpoint) bool { return ptr.Deref(e.Conditions.Ready, true) })
	}
	return err
}

// findStuck finds none while a pod is being deleted, so that they go one at a time.
func (w *workload) findStuck(pods []*clusters.Object) error {
	for _, pod := range pods {
		var status corev1.PodStatus
		if err := pod.DecodeStatus(&status); err != nil || pod.DeletionTimestamp != nil {
			w.stuck = nil
			return err
		}
		ready := slices.ContainsFunc(status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue })
		if !ready && pod.Labels[appsv1.StatefulSetRevisionLabel] != w.Status.UpdateRevision {
			w.stuck = pod
		}
	}
	return nil
}

// listAutoscalers reuses a recent list. Whoever is about to resize a workload must ask for a new one.
func (r *release) listAutoscalers(ctx context.Context, client *clusters.Client) error {
	if time.Since(r.autoscalersAt) < backstop {
		return nil
	}
	found, listed := map[string]autoscaler{}, map[string]bool{}
	for _, m := range r.record.Members {
		if listed[m.Namespace] {
			continue
		}
		listed[m.Namespace] = true
		objects, err := client.List(ctx, clusters.Query{Kind: autoscalerKind, Namespace: m.Namespace})
		if err != nil {
			return err
		}
		for _, object := range objects {
			var hpa autoscalingv2.HorizontalPodAutoscaler
			if err := object.Decode(&hpa); err != nil {
				return err
			}
			target := m.beside(deploymentKind.GroupVersion().WithKind(hpa.Spec.ScaleTargetRef.Kind), hpa.Spec.ScaleTargetRef.Name)
			found[target.Key()] = autoscaler{byMemory: slices.ContainsFunc(hpa.Spec.Metrics, func(metric autoscalingv2.MetricSpec) bool {
				return metric.Resource != nil && metric.Resource.Name == corev1.ResourceMemory ||
					metric.ContainerResource != nil && metric.ContainerResource.Name == corev1.ResourceMemory
			})}
		}
	}
	r.autoscalers, r.autoscalersAt = found, time.Now()
	return nil
}
