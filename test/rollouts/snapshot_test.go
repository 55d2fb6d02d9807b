package rollouts_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/rollout"
)

const hashLabel = appsv1.DefaultDeploymentUniqueLabelKey

// snapshot is a world as the API server has it, read without any help from the code under test.
type snapshot struct {
	w           *world
	record      *rollout.Record
	stable      *appsv1.Deployment
	set         *appsv1.StatefulSet
	canaries    []appsv1.Deployment
	services    map[string]corev1.Service
	configMaps  map[string]corev1.ConfigMap
	pods        []corev1.Pod
	slices      []discoveryv1.EndpointSlice
	routes      []gatewayv1.HTTPRoute
	ingresses   []networkingv1.Ingress
	autoscalers []autoscalingv2.HorizontalPodAutoscaler
}

func (w *world) record() *rollout.Record {
	var stored corev1.ConfigMapList
	w.list(&stored, client.HasLabels{rollout.LabelRelease})
	return w.recordIn(stored)
}

// recordIn prefers a release that is open.
func (w *world) recordIn(stored corev1.ConfigMapList) (found *rollout.Record) {
	for _, configMap := range stored.Items {
		if configMap.Labels[rollout.LabelRelease] == "" {
			continue
		}
		record, err := rollout.Read(configMap.Data)
		if err != nil || strings.Contains(fmt.Sprint(configMap.Data), "hush") {
			w.Errorf("the record is unreadable, or holds a secret: %v: %s", err, configMap.Data)
		} else if found == nil || found.Phase.Ended() {
			found = record
		}
	}
	return found
}

func (w *world) look() *snapshot {
	var (
		deployments appsv1.DeploymentList
		sets        appsv1.StatefulSetList
		services    corev1.ServiceList
		configMaps  corev1.ConfigMapList
		pods        corev1.PodList
		endpoints   discoveryv1.EndpointSliceList
		routes      gatewayv1.HTTPRouteList
		ingresses   networkingv1.IngressList
		autoscalers autoscalingv2.HorizontalPodAutoscalerList
	)
	for _, list := range []client.ObjectList{&services, &configMaps, &endpoints, &routes, &ingresses, &autoscalers} {
		w.list(list)
	}
	for _, list := range []client.ObjectList{&deployments, &sets, &pods} {
		w.list(list, client.MatchingLabels{oam.LabelComponent: "shop"})
	}
	s := &snapshot{
		w: w, record: w.recordIn(configMaps), services: map[string]corev1.Service{}, configMaps: map[string]corev1.ConfigMap{},
		pods: pods.Items, slices: endpoints.Items, routes: routes.Items, ingresses: ingresses.Items, autoscalers: autoscalers.Items,
	}
	for _, deployment := range deployments.Items {
		if deployment.Name == "shop" {
			s.stable = &deployment
		} else {
			s.canaries = append(s.canaries, deployment)
		}
	}
	if len(sets.Items) > 0 {
		s.set = &sets.Items[0]
	}
	for _, service := range services.Items {
		s.services[service.Name] = service
	}
	for _, configMap := range configMaps.Items {
		s.configMaps[configMap.Name] = configMap
	}
	return s
}

func isCanary(pod corev1.Pod) bool { return pod.Labels[rollout.LabelCanary] != "" }

func isReady(pod corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// ready counts the ready pods of one side.
func (s *snapshot) ready(canary bool) (count int32) {
	for _, pod := range s.pods {
		if isReady(pod) && isCanary(pod) == canary {
			count++
		}
	}
	return count
}

// selected returns the ready pods that a Service selects.
func (s *snapshot) selected(name string) []corev1.Pod {
	service, exists := s.services[name]
	return slices.DeleteFunc(slices.Clone(s.pods), func(pod corev1.Pod) bool {
		return !exists || !isReady(pod) || !labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(pod.Labels))
	})
}

// endpoints names the pods in a Service's EndpointSlices.
func (s *snapshot) endpoints(service string) (pods []string) {
	for _, slice := range s.slices {
		for _, endpoint := range slice.Endpoints {
			if slice.Labels[discoveryv1.LabelServiceName] == service && ptr.Deref(endpoint.Conditions.Ready, true) {
				pods = append(pods, endpoint.TargetRef.Name)
			}
		}
	}
	return pods
}

func (s *snapshot) pin() string { return s.services["shop"].Spec.Selector[hashLabel] }

// routing returns the percentage that routes or a selector send to the canary, and whether they lead there at all.
func (s *snapshot) routing() (weight int, leads bool) {
	for _, route := range s.routes {
		weight = share(route.Spec.Rules[0], "shop-canary")
		leads = slices.Contains(s.backends(), "shop-canary")
	}
	for _, ingress := range s.ingresses {
		if text, is := ingress.Annotations["nginx.ingress.kubernetes.io/canary-weight"]; is {
			weight, _ = strconv.Atoi(text)
			leads = true
		}
	}
	if s.services["shop"].Spec.Selector[rollout.LabelCanary] != "" {
		return 100, true
	}
	return weight, leads
}

func share(rule gatewayv1.HTTPRouteRule, service gatewayv1.ObjectName) int {
	var own, all int32
	for _, backend := range rule.BackendRefs {
		if all += *backend.Weight; backend.Name == service {
			own += *backend.Weight
		}
	}
	return int(100 * own / all)
}

func (s *snapshot) backends() (services []string) {
	for _, route := range s.routes {
		for _, rule := range route.Spec.Rules {
			for _, backend := range rule.BackendRefs {
				services = append(services, string(backend.Name))
			}
		}
	}
	for _, ingress := range s.ingresses {
		services = append(services, ingress.Spec.Rules[0].HTTP.Paths[0].Backend.Service.Name)
	}
	return services
}

// leftovers names what is left of any release (I15).
func (s *snapshot) leftovers() (left []string) {
	var secrets corev1.SecretList
	s.w.list(&secrets)
	names := slices.Concat(slices.Collect(maps.Keys(s.services)), slices.Collect(maps.Keys(s.configMaps)), s.backends())
	for _, secret := range secrets.Items {
		names = append(names, secret.Name)
	}
	for _, pod := range s.pods {
		names = append(names, pod.Name)
	}
	for _, canary := range s.canaries {
		names = append(names, canary.Name)
	}
	var trackers v1beta1.ResourceTrackerList
	s.w.list(&trackers, client.MatchingLabels{oam.LabelAppNamespace: s.w.namespace})
	for _, tracker := range trackers.Items {
		for _, entry := range tracker.Spec.ManagedResources {
			names = append(names, entry.Name)
		}
	}
	left = slices.DeleteFunc(names, func(name string) bool {
		return !strings.Contains(name, "-canary") && !strings.Contains(name, "-release-") && !strings.HasPrefix(name, "settings-")
	})
	for _, route := range s.routes {
		if rules := route.Spec.Rules; len(rules) != 2 || *rules[0].BackendRefs[0].Weight != 1 || *rules[1].BackendRefs[0].Weight != 4 {
			left = append(left, "weights")
		}
	}
	for what, is := range map[string]bool{
		"a pin":       len(s.services["shop"].Spec.Selector) > 1,
		"a pause":     s.stable != nil && s.stable.Spec.Paused,
		"a partition": s.set != nil && *s.set.Spec.UpdateStrategy.RollingUpdate.Partition != 0,
	} {
		if is {
			left = append(left, what)
		}
	}
	return left
}

// residue says how the world differs from a plain apply of a shop.
func (s *snapshot) residue(want shop, image string) error {
	left := s.leftovers()
	if want.replicas > 0 && (len(s.pods) != want.replicas || int(s.ready(false)) != want.replicas) {
		left = append(left, fmt.Sprintf("%d pods, of which %d are ready", len(s.pods), s.ready(false)))
	}
	for _, pod := range s.pods {
		if pod.Spec.Containers[0].Image != image {
			left = append(left, "a pod of "+pod.Spec.Containers[0].Image)
		}
	}
	if has := s.configMaps["settings"].Data["a"]; has != want.setting {
		left = append(left, "the setting "+has)
	}
	if len(left) > 0 {
		return fmt.Errorf("I15: there is still %s", strings.Join(left, ", "))
	}
	return nil
}
