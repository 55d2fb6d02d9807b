package node

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// FaultAnnotation on a pod names a Fault for all of its regular containers.
const FaultAnnotation = "lateen.dev/simulate"

// Fault is a way for a container to go wrong. A container also has the fault
// whose name is part of its image's tag.
type Fault string

// The faults.
const (
	// ImagePullError leaves a container in ImagePullBackOff.
	ImagePullError Fault = "image-pull-error"
	// Crash ends a container with exit code 1: the pod is in CrashLoopBackOff,
	// or Failed if it was meant to finish.
	Crash Fault = "crash"
	// NeverReady leaves a container running, but neither ready nor finished.
	NeverReady Fault = "never-ready"
	// HTTP500 leaves a container ready, but it answers 500, and NOT_SERVING over gRPC.
	HTTP500 Fault = "http-500"
)

func faults() []Fault {
	return []Fault{ImagePullError, Crash, NeverReady, HTTP500}
}

// AnswersWithErrors reports whether a pod's container of the given image has the fault HTTP500.
func AnswersWithErrors(pod *corev1.Pod, image string) bool {
	annotated, _ := annotatedFault(pod) // with an unknown one, no container runs
	return cmp.Or(annotated, imageFault(image)) == HTTP500
}

// annotatedFault returns the fault that a pod's annotation asks for, if any.
func annotatedFault(pod *corev1.Pod) (Fault, error) {
	fault := Fault(pod.Annotations[FaultAnnotation])
	if fault != "" && !slices.Contains(faults(), fault) {
		return "", fmt.Errorf("annotation %s: unknown fault %q, want one of %q", FaultAnnotation, fault, faults())
	}
	return fault, nil
}

// imageFault returns the fault named in an image's tag, if any.
func imageFault(image string) Fault {
	name, _, _ := strings.Cut(image, "@")
	_, tag, _ := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
	for _, fault := range faults() {
		if strings.Contains(tag, string(fault)) {
			return fault
		}
	}
	return ""
}
