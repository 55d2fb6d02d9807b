package ui

import (
	"cmp"
	"context"
	"encoding/json"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/operate"
	"github.com/lateen-dev/lateen/internal/plan"
)

// outlineOfSnapshot returns the steps as the controller makes them. The status tells of their faults.
func outlineOfSnapshot(ctx context.Context, snapshot *v1beta1.Snapshot) engine.Outline {
	planned, _ := plan.Inspect(ctx, snapshot.Application.DeepCopy(), plan.Frozen(snapshot, nil))
	outline := planned.Workflow.Outline()
	for i, step := range outline {
		// A step that applies a component is shown with all of it, where the plan only names it.
		target, isApply := plan.TargetOf(step.SubStep)
		if component, known := planned.Component(target.Component); isApply && known {
			text, _ := json.Marshal(struct { // it was decoded from JSON
				plan.Target
				Value v1beta1.Component `json:"value"`
			}{target, plan.Bare(component)})
			outline[i].Properties = &runtime.RawExtension{Raw: text}
		}
	}
	return outline
}

func outlineOfRun(ctx context.Context, c client.Reader, run *v1alpha1.WorkflowRun) (engine.Outline, error) {
	declared, err := operate.WorkflowOf(ctx, c, run)
	workflow, _ := engine.Inspect(declared.Steps, cmp.Or(declared.Modes, *cmp.Or(run.Spec.Mode, &v1alpha1.Modes{})))
	return workflow.Outline(), err
}

// appliedObjects does without trackers for a user who may not read them, as they have no
// namespace. The objects then lack only their components.
func appliedObjects(ctx context.Context, c client.Reader, app *v1beta1.Application) ([]v1beta1.ManagedResource, error) {
	objects, err := operate.Objects(ctx, c, app)
	if err != nil {
		for _, applied := range app.Status.AppliedResources {
			objects = append(objects, v1beta1.ManagedResource{AppliedResource: applied})
		}
	}
	if apierrors.IsForbidden(err) {
		return objects, nil
	}
	return objects, err
}
