package delivery

import (
	"context"
	"fmt"
	"slices"
	"time"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/oam"
)

func instanceAt(target oam.Target) policy.Instance {
	return policy.Instance{Component: target.Component, Placement: policy.Placement{Cluster: target.Cluster, Namespace: target.Namespace}}
}

// RenderComponent implements oam.Application.
func (d *Delivery) RenderComponent(ctx context.Context, target oam.Target) (oam.Outputs, error) {
	rendered, err := d.render(ctx, instanceAt(target), target.Patch, true)
	if err != nil {
		return oam.Outputs{}, err
	}
	return outputsOf(rendered.Objects), nil
}

// ApplyComponent implements oam.Application. A component with no type is the Application's of that name.
func (d *Delivery) ApplyComponent(ctx context.Context, step providers.Step, target oam.Target) (live oam.Outputs, waitingFor string, err error) {
	if declared, known := d.release.Component(target.Component.Name); known && target.Component.Type == "" {
		target.Component = plan.Bare(declared)
	}
	return d.deliver(ctx, step, instanceAt(target), target.Patch)
}

func outputsOf(objects []render.Object) (outputs oam.Outputs) {
	for _, object := range objects {
		if object.IsWorkload() {
			outputs.Output = object.Object
			continue
		}
		if outputs.Outputs == nil {
			outputs.Outputs = map[string]map[string]any{}
		}
		outputs.Outputs[object.Output] = object.Object
	}
	return outputs
}

// deliver applies a component's stages, each once the one before is healthy. The step may be nil.
func (d *Delivery) deliver(ctx context.Context, step providers.Step, instance policy.Instance, patch cue.Value) (outputs oam.Outputs, waitingFor string, err error) {
	defer func(start time.Time) { d.Durations.WithLabelValues("total").Observe(time.Since(start).Seconds()) }(time.Now())
	if step != nil && clusters.Normal(instance.Cluster) != "" {
		step.Watch(ClustersKey)
	}
	outputs, waitingFor, err = d.deliverStages(ctx, step, instance, patch)
	// A silent cluster is no worse than an unhealthy component: whatever else the step does goes on.
	if message := silence(err); message != "" {
		return outputs, message, nil
	}
	return outputs, waitingFor, forStep(err, step)
}

func (d *Delivery) deliverStages(ctx context.Context, step providers.Step, instance policy.Instance, patch cue.Value) (outputs oam.Outputs, waitingFor string, err error) {
	var rendered *rendering
	var record v1beta1.DeployedComponent
	var live []liveObject
	for _, stage := range d.stagesOf(instance.Component) {
		if rendered == nil || stage == v1beta1.PostDispatch && rendered.inputs.early {
			if rendered, err = d.render(ctx, instance, patch, rendered == nil); err != nil {
				return outputs, "", err
			}
			if err := d.makeWay(ctx, step, instance, rendered); err != nil {
				return outputs, "", err
			}
			record = d.record(instance, rendered)
			d.ledger.NoteComponent(masked(record, step))
			if err := d.keepRevision(ctx, instance, rendered); err != nil {
				return outputs, "", err
			}
		}
		// Earlier stages are applied again, since a late trait may have patched them. Unchanged, that is free.
		if live, err = d.applyThrough(ctx, step, stage, rendered, record); err != nil {
			return outputs, "", fmt.Errorf("component %q: %w", instance.Name, err)
		}
		status, objects, err := d.judge(step, instance, live, stage)
		if err != nil {
			return outputs, "", err
		}
		if outputs = outputsOf(objects); !isHealthyThrough(stage, status) {
			return outputs, d.explainWait(ctx, instance, status, objects), nil
		}
	}
	return outputs, "", nil
}

// stagesOf returns the stages that a component has objects or traits in.
func (d *Delivery) stagesOf(component v1beta1.Component) []v1beta1.Stage {
	return slices.DeleteFunc(slices.Clone(stages), func(stage v1beta1.Stage) bool {
		return stage != v1beta1.DefaultDispatch && !slices.ContainsFunc(component.Traits, func(trait v1beta1.Trait) bool { return d.release.StageOf(trait) == stage })
	})
}

// liveObject is a live object with its place among its component's outputs. live is nil if it is gone.
type liveObject struct {
	v1beta1.DeployedObject
	live *clusters.Object
}

func (d *Delivery) applyThrough(ctx context.Context, step providers.Step, last v1beta1.Stage, rendered *rendering, record v1beta1.DeployedComponent) ([]liveObject, error) {
	var manifests []*apply.Manifest
	var live []liveObject
	for i, object := range rendered.applied {
		if slices.Index(stages, object.Stage) > slices.Index(stages, last) {
			continue
		}
		if step != nil {
			step.Watch(apply.RefOf(record.Objects[i].AppliedResource).Key())
		}
		manifests, live = append(manifests, rendered.wrapped[i]), append(live, liveObject{DeployedObject: record.Objects[i]})
	}
	applied, err := d.ledger.Apply(ctx, v1beta1.CreatorWorkflow, manifests)
	if err != nil {
		return nil, err
	}
	for i, object := range applied {
		live[i].live = object
	}
	return live, nil
}

// CatchUp applies PostDispatch traits outside the workflow: those that a step did not wait for,
// and those that follow the status of their workload. It reports whether any is still to come.
func (d *Delivery) CatchUp(ctx context.Context) (pending bool, err error) {
	err = d.eachDeployed(func(instance policy.Instance, record v1beta1.DeployedComponent) error {
		if record.Inherited || !d.release.HasPostDispatch(instance.Component) || !d.awaitsPostDispatch(record) && !d.followsWorkload(instance.Component) {
			return nil
		}
		if isMasked(record) {
			d.warn(fmt.Sprintf("component %q has a secret among its inputs, so its PostDispatch traits are applied only by its step", instance.Name))
			return nil
		}
		_, waitingFor, err := d.deliver(ctx, nil, instance, cue.Value{})
		pending = pending || waitingFor != ""
		return err
	})
	return pending || err != nil, err
}

// awaitsPostDispatch reports whether some of a component's objects have not been applied.
func (d *Delivery) awaitsPostDispatch(record v1beta1.DeployedComponent) bool {
	return slices.ContainsFunc(record.Objects, func(object v1beta1.DeployedObject) bool {
		return !d.ledger.HasApplied(apply.RefOf(object.AppliedResource))
	})
}

func (d *Delivery) followsWorkload(component v1beta1.Component) bool {
	return slices.ContainsFunc(component.Traits, func(trait v1beta1.Trait) bool {
		if d.release.StageOf(trait) != v1beta1.PostDispatch {
			return false
		}
		definition, _ := d.release.Definition(v1beta1.TraitType, trait.Type) // it has a stage
		template, err := d.Tools.Compiler.CompileDefinition(definition)
		return err == nil && template.ReadsContext("output", "status")
	})
}
