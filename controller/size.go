package controller

import (
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// maxMessages is the most bytes that the messages of a run's steps take together. With it, the
// status of the largest workflow leaves half of etcd's 1.5 MiB to the rest of its owner.
const maxMessages = 256 << 10

var errStatusTooLarge = errors.New("the spec and the status together are larger than the cluster stores, by default 1.5 MiB; split the work among several objects")

// isTooLarge knows the refusals of the API server, of etcd, and of etcd's client. Only the first has a code.
func isTooLarge(err error) bool {
	return apierrors.IsRequestEntityTooLargeError(err) ||
		err != nil && (strings.Contains(err.Error(), "request is too large") || strings.Contains(err.Error(), "message larger than max"))
}

// withBriefMessages cuts the messages of steps to an equal share of maxMessages, if they exceed that.
func withBriefMessages(progress v1alpha1.Progress) v1alpha1.Progress {
	var count, size int
	eachStep(&progress, func(step *v1alpha1.StepStatus) {
		count, size = count+min(len(step.Message), 1), size+len(step.Message)
	})
	if size > maxMessages {
		progress = *progress.DeepCopy()
		eachStep(&progress, func(step *v1alpha1.StepStatus) { step.Message = cuevalue.Cut(step.Message, maxMessages/count) })
	}
	return progress
}

func eachStep(progress *v1alpha1.Progress, visit func(*v1alpha1.StepStatus)) {
	for i := range progress.Steps {
		visit(&progress.Steps[i].StepStatus)
		for j := range progress.Steps[i].SubSteps {
			visit(&progress.Steps[i].SubSteps[j])
		}
	}
}
