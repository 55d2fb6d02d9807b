package node

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
)

// moment is everything that decides the status of a bound pod.
type moment struct {
	pod *corev1.Pod
	now metav1.Time
	// due says that the pod has been on the node for the start delay.
	due bool
	// ip is empty until the pod's volumes are mounted.
	ip      string
	missing func(needs) error
}

// status returns what a kubelet would report. It keeps the times of whatever
// has not changed, so a settled pod causes no write.
func (m moment) status() *corev1.PodStatus {
	status := m.pod.Status.DeepCopy()
	status.ObservedGeneration = m.pod.Generation
	status.StartTime = cmp.Or(status.StartTime, &m.now)
	status.HostIP, status.HostIPs = Address, []corev1.HostIP{{IP: Address}}
	if m.ip != "" {
		status.PodIP, status.PodIPs = m.ip, []corev1.PodIP{{IP: m.ip}}
	}

	var incomplete []string
	status.InitContainerStatuses, status.ContainerStatuses = nil, nil
	for i := range m.pod.Spec.InitContainers {
		c := m.container(&m.pod.Spec.InitContainers[i], true)
		s := c.status(len(incomplete) > 0)
		status.InitContainerStatuses = append(status.InitContainerStatuses, s)
		if !c.lets(s) {
			incomplete = append(incomplete, s.Name)
		}
	}
	for i := range m.pod.Spec.Containers {
		c := m.container(&m.pod.Spec.Containers[i], false)
		status.ContainerStatuses = append(status.ContainerStatuses, c.status(len(incomplete) > 0))
	}

	status.Phase = phase(status)
	if podutil.IsPodPhaseTerminal(status.Phase) {
		stopContainers(status.InitContainerStatuses, exitSuccess, m.now) // the sidecars
	}
	setCondition(m.pod, status, corev1.PodScheduled, true, "", "")
	setCondition(m.pod, status, corev1.PodInitialized, len(incomplete) == 0,
		"ContainersNotInitialized", fmt.Sprintf("containers with incomplete status: %v", incomplete))
	setReadiness(m.pod, status)
	return status
}

// killedStatus returns the status of a pod that was deleted before its end.
func killedStatus(pod *corev1.Pod, now metav1.Time) *corev1.PodStatus {
	status := pod.Status.DeepCopy()
	status.Phase = corev1.PodFailed
	stopContainers(status.InitContainerStatuses, exitSIGTERM, now)
	stopContainers(status.ContainerStatuses, exitSIGTERM, now)
	setReadiness(pod, status)
	return status
}

func phase(status *corev1.PodStatus) corev1.PodPhase {
	unfinished := func(s corev1.ContainerStatus) bool { return s.State.Terminated == nil }
	failed := func(s corev1.ContainerStatus) bool {
		return !unfinished(s) && s.State.Terminated.ExitCode != exitSuccess
	}
	switch containers := status.ContainerStatuses; {
	case slices.ContainsFunc(status.InitContainerStatuses, failed):
		return corev1.PodFailed
	case slices.ContainsFunc(containers, neverStarted):
		return corev1.PodPending
	case slices.ContainsFunc(containers, unfinished):
		return corev1.PodRunning
	case slices.ContainsFunc(containers, failed):
		return corev1.PodFailed
	default:
		return corev1.PodSucceeded
	}
}

func setReadiness(pod *corev1.Pod, status *corev1.PodStatus) {
	var unready []string
	for _, s := range slices.Concat(status.InitContainerStatuses, status.ContainerStatuses) {
		if !s.Ready {
			unready = append(unready, s.Name)
		}
	}
	ended := podutil.IsPodPhaseTerminal(status.Phase)
	ready := len(unready) == 0 && !ended
	reason, message := "ContainersNotReady", fmt.Sprintf("containers with unready status: %v", unready)
	if status.Phase == corev1.PodSucceeded {
		reason, message = "PodCompleted", ""
	} else if ended {
		reason, message = "PodFailed", ""
	}
	setCondition(pod, status, corev1.PodReadyToStartContainers, status.PodIP != "" && !ended, "", "")
	setCondition(pod, status, corev1.ContainersReady, ready, reason, message)

	for _, gate := range pod.Spec.ReadinessGates {
		if _, c := podutil.GetPodCondition(status, gate.ConditionType); ready && (c == nil || c.Status != corev1.ConditionTrue) {
			ready, reason, message = false, "ReadinessGatesNotReady", fmt.Sprintf("pod readiness gate %q is not True", gate.ConditionType)
		}
	}
	setCondition(pod, status, corev1.PodReady, ready, reason, message)
}

// setCondition sets a condition, with reason and message if it does not hold.
func setCondition(pod *corev1.Pod, status *corev1.PodStatus, kind corev1.PodConditionType, holds bool, reason, message string) {
	condition := corev1.PodCondition{Type: kind, Status: corev1.ConditionTrue, ObservedGeneration: pod.Generation}
	if !holds {
		condition.Status, condition.Reason, condition.Message = corev1.ConditionFalse, reason, message
	}
	podutil.UpdatePodCondition(status, &condition)
}
