package render

import (
	"cmp"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
)

// pendingMessage is shown for a PostDispatch trait that has not been applied yet.
const pendingMessage = "Waiting for component to be healthy"

// verdict is what the snippets of one definition say about its live objects.
type verdict struct {
	healthy bool
	message string
	details map[string]string
}

// Health judges the live objects of a component, which carry the Output and Trait that they were
// rendered with. If the workload is not among them, a trait manages it and it counts as healthy.
// With pendingPostDispatch, traits of that stage are reported as pending and not judged.
//
// Traits are in the component's order. The caller sets the cluster, and the namespace if it is not
// the Application's. An error in a snippet is shown in the message.
func (r *Renderer) Health(app *App, component v1beta1.Component, live []Object, pendingPostDispatch bool) v1beta1.ComponentStatus {
	status := v1beta1.ComponentStatus{Name: component.Name, Namespace: app.Namespace}
	def, err := app.Definition(v1beta1.ComponentType, component.Type)
	if err != nil {
		status.Message = err.Error()
		return status
	}
	if resource, ok := def.Object.(*v1beta1.ComponentDefinition); ok {
		status.WorkloadDefinition = resource.Spec.Workload.Definition
	}
	check := healthCheck{Renderer: r, app: app, component: component, live: live}
	workload := check.workload(def)
	status.Healthy, status.WorkloadHealthy = workload.healthy, workload.healthy
	status.Message, status.Details = workload.message, workload.details
	for i, trait := range component.Traits {
		judged := check.trait(trait, i+1, pendingPostDispatch)
		status.Traits = append(status.Traits, judged)
		if !judged.Pending {
			status.Healthy = status.Healthy && judged.Healthy
			status.Message = cmp.Or(status.Message, judged.Message)
		}
	}
	return status
}

type healthCheck struct {
	*Renderer
	app       *App
	component v1beta1.Component
	live      []Object
}

func (c healthCheck) workload(def *definitions.Definition) verdict {
	for _, object := range c.live {
		switch {
		case !object.IsWorkload():
		case def.Terraform != nil:
			return terraformHealth(c.app, object.Unstructured)
		default:
			return c.judge(def, c.component.Properties, 0)
		}
	}
	return verdict{healthy: true}
}

func (c healthCheck) trait(trait v1beta1.Trait, position int, pendingPostDispatch bool) v1beta1.TraitStatus {
	def, err := c.app.Definition(v1beta1.TraitType, trait.Type)
	if err != nil {
		return v1beta1.TraitStatus{Type: trait.Type, Message: err.Error()}
	}
	if pendingPostDispatch && stageOf(def) == v1beta1.PostDispatch {
		return v1beta1.TraitStatus{Type: def.Name, Pending: true, Message: pendingMessage}
	}
	judged := c.judge(def, trait.Properties, position)
	return v1beta1.TraitStatus{Type: def.Name, Healthy: judged.healthy, Message: judged.message, Details: judged.details}
}

// judge runs the snippets of def on the objects that the component or the trait at position made.
func (c healthCheck) judge(def *definitions.Definition, properties *runtime.RawExtension, position int) verdict {
	if def.Status == (v1beta1.StatusSnippets{}) {
		return verdict{healthy: true}
	}
	scope := &snippetScope{
		compiler: c.compiler, properties: properties, componentProperties: c.component.Properties,
		status: map[string]any{},
	}
	scope.context = map[string]any{"name": c.component.Name, "appName": c.app.Name, "appRevision": c.app.Revision, "status": scope.status}
	outputs := map[string]any{}
	for _, object := range c.live {
		switch {
		case object.Trait != position:
		case object.IsWorkload():
			scope.context["output"] = object.Object
		default:
			outputs[object.Output] = object.Object
		}
	}
	if len(outputs) > 0 {
		scope.context["outputs"] = outputs
	}
	return c.judgeOnce(scope, def.Status)
}
