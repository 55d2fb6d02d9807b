package node

import (
	"context"
	"errors"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/record"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/utils/ptr"

	"github.com/lateen-dev/lateen/internal/sandbox/queue"
)

// pods takes each pod through its life: binding, starting and deletion.
type pods struct {
	client     kubernetes.Interface
	events     record.EventRecorder
	queue      *queue.Queue[*corev1.Pod]
	supplies   supplies
	addresses  *addressPool
	startDelay time.Duration

	// arrivals has the time at which each pod came to the node. The API's
	// timestamps are whole seconds, too coarse to measure startDelay from.
	mu       sync.Mutex
	arrivals map[types.UID]time.Time
}

func simulatePods(ctx context.Context, client kubernetes.Interface, core coreinformers.Interface, startDelay time.Duration) ([]func(context.Context), error) {
	broadcaster := record.NewBroadcaster(record.WithContext(ctx))
	broadcaster.StartRecordingToSink(&typedcorev1.EventSinkImpl{Interface: client.CoreV1().Events("")})
	p := &pods{
		client: client,
		events: broadcaster.NewRecorder(scheme.Scheme, corev1.EventSource{Component: "kubelet", Host: Name}),
		supplies: supplies{
			configMaps: core.ConfigMaps().Lister(),
			secrets:    core.Secrets().Lister(),
			claims:     core.PersistentVolumeClaims().Lister(),
		},
		startDelay: startDelay,
		arrivals:   map[types.UID]time.Time{},
	}
	informer := core.Pods().Informer()
	var queueErr, addressesErr error
	p.queue, queueErr = queue.New(ctx, informer, p.sync)
	p.addresses, addressesErr = newAddressPool(informer.GetIndexer())
	_, handlerErr := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{DeleteFunc: p.forget})
	return []func(context.Context){p.queue.Run}, errors.Join(queueErr, addressesErr, handlerErr,
		p.queue.Follow(core.ConfigMaps().Informer(), string(needConfigMap), neededBy(needConfigMap)),
		p.queue.Follow(core.Secrets().Informer(), string(needSecret), neededBy(needSecret)),
		p.queue.Follow(core.PersistentVolumeClaims().Informer(), string(needClaim), neededBy(needClaim)),
	)
}

func (p *pods) sync(ctx context.Context, pod *corev1.Pod) error {
	switch {
	case pod.DeletionTimestamp != nil:
		return p.remove(ctx, pod)
	case podutil.IsPodTerminal(pod) || len(pod.Spec.SchedulingGates) > 0:
		return nil
	case pod.Spec.NodeName == "":
		return p.schedule(ctx, pod)
	default:
		return p.run(ctx, pod)
	}
}

// schedule binds a pod once its claims are bound. Selectors, affinities and
// resource requests are all taken to fit.
func (p *pods) schedule(ctx context.Context, pod *corev1.Pod) error {
	if unmet := p.supplies.check(pod.Namespace, claimNeeds(pod)); unmet != nil {
		status := pod.Status.DeepCopy()
		setCondition(pod, status, corev1.PodScheduled, false, corev1.PodReasonUnschedulable, "0/1 nodes are available: "+unmet.Error())
		return p.writeStatus(ctx, pod, status)
	}
	return p.client.CoreV1().Pods(pod.Namespace).Bind(ctx, &corev1.Binding{
		ObjectMeta: metav1.ObjectMeta{Name: pod.Name, UID: pod.UID},
		Target:     corev1.ObjectReference{Kind: "Node", Name: Name},
	}, metav1.CreateOptions{})
}

func (p *pods) run(ctx context.Context, pod *corev1.Pod) error {
	remaining := p.startDelay - time.Since(p.arrival(pod))
	if remaining > 0 {
		p.queue.AddAfter(cache.MetaObjectToName(pod), remaining)
	}
	m := moment{
		pod:     pod,
		now:     metav1.Now().Rfc3339Copy(),
		due:     remaining <= 0,
		ip:      pod.Status.PodIP,
		missing: func(n needs) error { return p.supplies.check(pod.Namespace, n) },
	}
	// A pod gets its network once its volumes are mounted, and keeps both.
	if m.ip == "" {
		var err error
		if unmet := m.missing(mountNeeds(pod)); unmet == nil {
			m.ip, err = p.addresses.take(pod)
		} else if m.due {
			p.events.Event(pod, corev1.EventTypeWarning, "FailedMount", "MountVolume.SetUp failed: "+unmet.Error())
		}
		if err != nil {
			return err
		}
	}
	return p.writeStatus(ctx, pod, m.status())
}

// remove completes a graceful deletion. A pod that a finalizer will hold is
// ended first, since a Job waits for that before it counts or replaces it.
func (p *pods) remove(ctx context.Context, pod *corev1.Pod) error {
	if len(pod.Finalizers) > 0 && !podutil.IsPodTerminal(pod) {
		return p.writeStatus(ctx, pod, killedStatus(pod, metav1.Now()))
	}
	if ptr.Deref(pod.DeletionGracePeriodSeconds, 0) == 0 {
		return nil
	}
	return p.client.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{
		GracePeriodSeconds: new(int64(0)),
		Preconditions:      metav1.NewUIDPreconditions(string(pod.UID)),
	})
}

func (p *pods) writeStatus(ctx context.Context, pod *corev1.Pod, status *corev1.PodStatus) error {
	if equality.Semantic.DeepEqual(&pod.Status, status) {
		return nil
	}
	updated := *pod
	updated.Status = *status
	_, err := p.client.CoreV1().Pods(pod.Namespace).UpdateStatus(ctx, &updated, metav1.UpdateOptions{})
	return err
}

func (p *pods) arrival(pod *corev1.Pod) time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, known := p.arrivals[pod.UID]; !known {
		p.arrivals[pod.UID] = time.Now()
		if started := pod.Status.StartTime; started != nil { // before the sandbox restarted
			p.arrivals[pod.UID] = started.Time
		}
	}
	return p.arrivals[pod.UID]
}

func (p *pods) forget(deleted any) {
	if tombstone, ok := deleted.(cache.DeletedFinalStateUnknown); ok {
		deleted = tombstone.Obj
	}
	if pod, ok := deleted.(*corev1.Pod); ok {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.arrivals, pod.UID)
	}
}
