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
	"github.com/lateen-dev/lateen/internal/problem"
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
	// Flow is not restored by ParseRun, since only checks need it.
	Flow    `json:"-"`
	catalog catalog
}

// NewRun returns the plan of a WorkflowRun. Its Workflow may also be in systemNamespace.
// The error is a [*problem.Problem].
func NewRun(ctx context.Context, owner *v1alpha1.WorkflowRun, sources Sources, systemNamespace string) (*Run, error) {
	run, problems := InspectRun(ctx, owner, sources, systemNamespace)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return run, nil
}

// InspectRun is to NewRun what Inspect is to New.
func InspectRun(ctx context.Context, owner *v1alpha1.WorkflowRun, sources Sources, systemNamespace string) (run *Run, problems problem.List) {
	run, modes, site := &Run{catalog: catalog{}}, owner.Spec.Mode, problem.Site{Place: spec()}
	problems = refuseCEL(owner.Annotations, "workflowrun.oam.dev/cel-expressions")
	holder := site.Below("workflowSpec")
	switch spec := owner.Spec; {
	case spec.WorkflowSpec != nil && len(spec.WorkflowSpec.Steps) > 0:
		run.Steps = spec.WorkflowSpec.Steps
	case spec.WorkflowRef != "":
		if workflow, err := findWorkflow(ctx, sources, spec.WorkflowRef, owner.Namespace, systemNamespace); err != nil {
			problems = append(problems, site.Errorf("workflowRef", "%w", err))
		} else {
			run.Steps, modes, holder = workflow.Steps, cmp.Or(modes, workflow.Mode), placeOfWorkflow(workflow)
		}
	default:
		problems = append(problems, site.Wrap(errors.New("spec: workflowSpec.steps or workflowRef is required")))
	}
	if run.Modes = *cmp.Or(modes, &v1alpha1.Modes{}); owner.Spec.Context != nil {
		run.Context = owner.Spec.Context.Raw
	}
	return run, append(problems, run.inspect(ctx, sources, owner.Namespace, holder)...)
}

// InspectWorkflow is InspectRun for a Workflow on its own.
func InspectWorkflow(ctx context.Context, workflow *v1alpha1.Workflow, sources Sources) (*Run, problem.List) {
	run := &Run{Steps: workflow.Steps, Modes: *cmp.Or(workflow.Mode, &v1alpha1.Modes{}), catalog: catalog{}}
	return run, run.inspect(ctx, sources, workflow.Namespace, problem.Place{})
}

// inspect compiles the steps, which are written in holder, and finds their definitions.
func (r *Run) inspect(ctx context.Context, sources Sources, namespace string, holder problem.Place) (problems problem.List) {
	r.Flow = newFlow(engine.Named(r.Steps), stepsIn(holder))
	r.Workflow, problems = r.compile(r.Steps, r.Modes, problem.Site{Place: holder})
	types := resolver{catalog: r.catalog, sources: sources, namespace: namespace}
	types.addSteps(ctx, r.Flow)
	for key, definition := range r.catalog {
		put(&r.Definitions, key.name, definition.Object.(*v1beta1.WorkflowStepDefinition))
	}
	return append(problems, types.problems...)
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
