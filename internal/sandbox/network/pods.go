package network

import (
	"errors"
	"net/http"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	expiring "k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/tools/cache"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/utils/ptr"

	"github.com/lateen-dev/lateen/internal/sandbox/node"
)

// Answer is what a pod says to any HTTP request, as JSON.
type Answer struct {
	Status    int    `json:"status"`
	Pod       string `json:"pod"`
	Image     string `json:"image"`
	Simulated bool   `json:"simulated"`
}

const (
	byAddress = "address"
	// forever is how long a pod is remembered until its deletion is seen.
	forever = 100 * 365 * 24 * time.Hour
)

// podTable finds pods by IP. The node removes a deleted pod at once, where a real one would go on
// serving until callers have left it, so the table keeps it for its termination grace period.
type podTable struct {
	live cache.Indexer
	// remembered holds live pods too, since a deletion reaches the indexer before its handler.
	remembered *expiring.Expiring
}

func newPodTable(informer cache.SharedIndexInformer) (*podTable, error) {
	t := &podTable{live: informer.GetIndexer(), remembered: expiring.NewExpiring()}
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: t.remember, UpdateFunc: func(_, pod any) { t.remember(pod) }, DeleteFunc: t.bury,
	})
	return t, errors.Join(err, t.live.AddIndexers(cache.Indexers{
		byAddress: func(pod any) ([]string, error) { return []string{pod.(*corev1.Pod).Status.PodIP}, nil },
	}))
}

func (t *podTable) remember(object any) {
	if pod := object.(*corev1.Pod); pod.Status.PodIP != "" {
		t.remembered.Set(pod.Status.PodIP, pod, forever)
	}
}

func (t *podTable) bury(object any) {
	if tombstone, ok := object.(cache.DeletedFinalStateUnknown); ok {
		object = tombstone.Obj
	}
	if pod, ok := object.(*corev1.Pod); ok && pod.Status.PodIP != "" {
		t.remembered.Set(pod.Status.PodIP, pod, time.Duration(ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, 0))*time.Second)
	}
}

func (t *podTable) at(ip string) (*corev1.Pod, bool) {
	if live, _ := t.live.ByIndex(byAddress, ip); len(live) > 0 {
		return live[0].(*corev1.Pod), true
	}
	remembered, _ := t.remembered.Get(ip)
	pod, ok := remembered.(*corev1.Pod)
	return pod, ok
}

// answer comes from the container that declares the port, or else from the first.
func (t *podTable) answer(at endpoint) (Answer, error) {
	pod, ok := t.at(at.ip)
	if !ok {
		return Answer{}, ErrNoPod
	}
	declares := func(c corev1.Container) bool {
		return slices.ContainsFunc(c.Ports, func(p corev1.ContainerPort) bool { return p.ContainerPort == at.port })
	}
	container := pod.Spec.Containers[max(0, slices.IndexFunc(pod.Spec.Containers, declares))]
	if status, _ := podutil.GetContainerStatus(pod.Status.ContainerStatuses, container.Name); status.State.Running == nil {
		return Answer{}, ErrNoPod
	}
	answer := Answer{Status: http.StatusOK, Pod: pod.Name, Image: container.Image, Simulated: true}
	if node.AnswersWithErrors(pod, container.Image) {
		answer.Status = http.StatusInternalServerError
	}
	return answer, nil
}
