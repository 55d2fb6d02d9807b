package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/engine"
)

// Run is a WorkflowRun with all that it refers to. It is stored as JSON when the run starts, so
// that later edits to its Workflow or definitions do not reach it.
type Run struct {
	Steps   []v1alpha1.Step `json:"steps"`
	Modes   v1alpha1.Modes  `json:"modes"`
	Context json.RawMessage `json:"context,omitempty"`
	// Definitions is keyed by step type.
	Definitions map[string]*v1beta1.WorkflowStepDefinition `json:"definitions,omitempty"`

	Workflow *engine.Workflow `json:"-"`
	catalog  catalog
}

// NewRun returns the plan of a WorkflowRun. Its Workflow may also be in systemNamespace.
func NewRun(ctx context.Context, owner *v1alpha1.WorkflowRun, sources Sources, systemNamespace string) (*Run, error) {
	run, modes := &Run{catalog: catalog{}}, owner.Spec.Mode
	switch spec := owner.Spec; {
	case spec.WorkflowSpec != nil && len(spec.WorkflowSpec.Steps) > 0:
		run.Steps = spec.WorkflowSpec.Steps
	case spec.WorkflowRef != "":
		workflow, err := findWorkflow(ctx, sources, spec.WorkflowRef, owner.Namespace, systemNamespace)
		if err != nil {
			return nil, fmt.Errorf("workflowRef: %w", err)
		}
		run.Steps, modes = workflow.Steps, cmp.Or(modes, workflow.Mode)
	default:
		return nil, errors.New("spec: workflowSpec.steps or workflowRef is required")
	}
	if run.Modes = *cmp.Or(modes, &v1alpha1.Modes{}); owner.Spec.Context != nil {
		run.Context = owner.Spec.Context.Raw
	}
	var err error
	if run.Workflow, err = engine.Compile(run.Steps, run.Modes); err != nil {
		return nil, err
	}
	if err := (resolver{catalog: run.catalog, sources: sources, namespace: owner.Namespace}).addSteps(ctx, run.Workflow.Leaves()); err != nil {
		return nil, err
	}
	for key, definition := range run.catalog {
		put(&run.Definitions, key.name, definition.Object.(*v1beta1.WorkflowStepDefinition))
	}
	return run, nil
}

// ParseRun reads a stored Run.
func ParseRun(text []byte) (run *Run, err error) {
	run = &Run{catalog: catalog{}}
	if err := json.Unmarshal(text, run); err != nil {
		return nil, err
	}
	for name, object := range run.Definitions {
		if run.catalog[typeName{v1beta1.WorkflowStepType, name}], err = definitions.FromObject(object); err != nil {
			return nil, err
		}
	}
	run.Workflow, err = engine.Compile(run.Steps, run.Modes)
	return run, err
}

// StepDefinition returns the definition of one of the run's step types.
func (r *Run) StepDefinition(name string) (*definitions.Definition, error) {
	return r.catalog.find(v1beta1.WorkflowStepType, name)
}

// StepContext returns the fields that the WorkflowRun adds to `context`.
func (r *Run) StepContext() (fields map[string]any, err error) {
	if len(r.Context) > 0 {
		if err := kjson.Unmarshal(r.Context, &fields); err != nil {
			return nil, fmt.Errorf("context: expected an object: %w", err)
		}
	}
	return fields, nil
}
