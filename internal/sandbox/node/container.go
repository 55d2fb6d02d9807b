package node

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/utils/ptr"
)

const (
	runtimeScheme = "simulated://"

	exitSuccess = 0
	exitCrash   = 1
	exitSIGTERM = 143
)

// container is one container of a pod at a moment.
type container struct {
	moment
	spec     *corev1.Container
	previous corev1.ContainerStatus
	init     bool
	sidecar  bool
}

func (m moment) container(spec *corev1.Container, init bool) container {
	previous, _ := podutil.GetContainerStatus(slices.Concat(m.pod.Status.InitContainerStatuses, m.pod.Status.ContainerStatuses), spec.Name)
	return container{moment: m, spec: spec, previous: previous, init: init, sidecar: init && podutil.IsRestartableInitContainer(spec)}
}

// lets reports whether an init container lets the containers after it start.
func (c container) lets(status corev1.ContainerStatus) bool {
	return status.Ready || c.sidecar && (status.State.Running != nil || c.initialized())
}

// initialized reports whether the pod has ever got past its init containers.
func (c container) initialized() bool {
	_, condition := podutil.GetPodCondition(&c.pod.Status, corev1.PodInitialized)
	return condition != nil && condition.Status == corev1.ConditionTrue
}

// status returns the container's status; held says that an earlier init
// container is in its way.
func (c container) status(held bool) corev1.ContainerStatus {
	if c.previous.State.Terminated != nil {
		return c.previous
	}
	status := corev1.ContainerStatus{
		Name:                 c.spec.Name,
		Image:                c.spec.Image,
		RestartCount:         c.previous.RestartCount,
		LastTerminationState: c.previous.LastTerminationState,
		Started:              new(false),
	}
	fault, obstacle := c.obstacle(held)
	if obstacle != nil {
		if running := c.previous.State.Running; running != nil {
			status.LastTerminationState = terminated(c.previous.ContainerID, exitSIGTERM, running.StartedAt, c.now)
		}
		status.State.Waiting = obstacle
		return status
	}

	status.ImageID = fmt.Sprintf("%ssha256:%x", runtimeScheme, sha256.Sum256([]byte(c.spec.Image)))
	status.ContainerID = fmt.Sprintf("%s%x", runtimeScheme, sha256.Sum256([]byte(string(c.pod.UID)+c.spec.Name)))
	started := ptr.Deref(c.previous.State.Running, corev1.ContainerStateRunning{StartedAt: c.now}).StartedAt

	switch {
	case fault == Crash && c.due && c.podFinishes() && !c.sidecar:
		status.State = terminated(status.ContainerID, exitCrash, started, c.now)
	case fault == Crash && c.due:
		if c.previous.State.Waiting == nil || c.previous.State.Waiting.Reason != "CrashLoopBackOff" {
			status.RestartCount++
			status.LastTerminationState = terminated(status.ContainerID, exitCrash, started, c.now)
		}
		status.State.Waiting = &corev1.ContainerStateWaiting{
			Reason:  "CrashLoopBackOff",
			Message: fmt.Sprintf("back-off 10s restarting failed container=%s pod=%s_%s(%s)", c.spec.Name, c.pod.Name, c.pod.Namespace, c.pod.UID),
		}
	case fault == "" && c.due && c.finishes():
		status.State = terminated(status.ContainerID, exitSuccess, started, c.now)
		status.Ready = c.init
	default:
		status.State.Running = &corev1.ContainerStateRunning{StartedAt: started}
		status.Started = new(true)
		status.Ready = fault == "" && (c.sidecar || !c.init)
	}
	return status
}

func (c container) podFinishes() bool {
	return c.pod.Spec.RestartPolicy != corev1.RestartPolicyAlways
}

// finishes reports whether the container is meant to exit. Such a container
// spends the start delay running; any other spends it being created.
func (c container) finishes() bool {
	return !c.sidecar && (c.init || c.podFinishes())
}

// obstacle returns why the container cannot run now, or else its fault, if any.
func (c container) obstacle(held bool) (Fault, *corev1.ContainerStateWaiting) {
	creating := &corev1.ContainerStateWaiting{Reason: "ContainerCreating"}
	if len(c.pod.Spec.InitContainers) > 0 {
		creating.Reason = "PodInitializing"
	}
	fresh := neverStarted(c.previous)
	if fresh && (held || c.ip == "") {
		return "", creating
	}

	var fault Fault
	var configErr error
	if !c.init {
		fault, configErr = annotatedFault(c.pod)
	}
	fault = cmp.Or(fault, imageFault(c.spec.Image))
	// The environment is read at the start only.
	if fresh && configErr == nil {
		configErr = c.missing(envNeeds(c.spec))
	}

	switch troubled := fault == ImagePullError || configErr != nil; {
	case fresh && !c.due && (troubled || !c.finishes()):
		// Also gives the caches time to show a ConfigMap made along with the pod.
		return "", creating
	case fault == ImagePullError:
		return "", &corev1.ContainerStateWaiting{
			Reason:  "ImagePullBackOff",
			Message: fmt.Sprintf("Back-off pulling image %[1]q: ErrImagePull: failed to pull and unpack image %[1]q: not found (simulated)", c.spec.Image),
		}
	case configErr != nil:
		return "", &corev1.ContainerStateWaiting{Reason: "CreateContainerConfigError", Message: configErr.Error()}
	case fault == HTTP500: // only its callers can tell
		return "", nil
	default:
		return fault, nil
	}
}

func neverStarted(s corev1.ContainerStatus) bool {
	return s.State.Running == nil && s.State.Terminated == nil && s.LastTerminationState.Terminated == nil
}

func terminated(id string, code int32, started, finished metav1.Time) corev1.ContainerState {
	reason := "Error"
	if code == exitSuccess {
		reason = "Completed"
	}
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
		ContainerID: id, ExitCode: code, Reason: reason, StartedAt: started, FinishedAt: finished,
	}}
}

// stopContainers ends those that are still running.
func stopContainers(statuses []corev1.ContainerStatus, code int32, now metav1.Time) {
	for i := range statuses {
		if s := &statuses[i]; s.State.Running != nil {
			s.State = terminated(s.ContainerID, code, s.State.Running.StartedAt, now)
			s.Ready, s.Started = false, new(false)
		}
	}
}
