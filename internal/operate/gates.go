package operate

import (
	"context"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
)

// Gate is a step that has suspended itself with no duration, and so waits for a resume.
type Gate struct {
	v1alpha1.StepStatus
	// TimesOut says that without a resume the step fails, rather than wait for ever.
	TimesOut bool
}

// Gates returns the steps of a suspended run that wait for a resume.
func Gates(ctx context.Context, c client.Reader, owner client.Object) ([]Gate, error) {
	run := ProgressOf(owner)
	if run == nil || !run.Suspend {
		return nil, nil
	}
	notes, err := ContextOf(ctx, c, owner)
	if err != nil {
		return nil, err
	}
	workflow, err := WorkflowOf(ctx, c, owner)
	if err != nil {
		return nil, err
	}
	var gates []Gate
	entries := workflow.entries(run)
	for i, e := range entries {
		isGroup := i+1 < len(entries) && entries[i+1].group == e
		atGate := e.status.Phase == v1alpha1.StepSuspending && e.status.Reason == v1alpha1.ReasonSuspend
		if atGate && !isGroup && engine.AwaitsResume(e.status.ID, notes) {
			gates = append(gates, Gate{StepStatus: *e.status, TimesOut: e.spec.Timeout != "" || e.group != nil && e.group.spec.Timeout != ""})
		}
	}
	return gates, nil
}

// Attempts returns how often a step has been tried, given its run's context. Looking again at
// what it waits for is no new try.
func Attempts(step v1alpha1.StepStatus, notes map[string]string) int {
	failures, _ := strconv.Atoi(notes[step.ID+".failures"])
	switch {
	case step.Phase == "" || step.Phase == v1alpha1.StepPending || step.Phase == v1alpha1.StepSkipped:
		return 0
	case step.Phase == v1alpha1.StepFailed && !step.Finished():
		return max(failures, 1)
	default:
		return failures + 1
	}
}

// ContextOf returns the data of a run's context ConfigMap; none if the run has not needed one.
func ContextOf(ctx context.Context, c client.Reader, owner client.Object) (map[string]string, error) {
	run := ProgressOf(owner)
	if run == nil || run.ContextBackend == nil {
		return nil, nil
	}
	var backend corev1.ConfigMap
	if err := c.Get(ctx, client.ObjectKey{Namespace: owner.GetNamespace(), Name: run.ContextBackend.Name}, &backend); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("read the workflow's context: %w", err)
	}
	return backend.Data, nil
}
