// Package oam is `vela/oam`: it loads, renders and applies an Application's components.
package oam

import (
	"context"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/providers"
)

// Target is a component and where it goes.
type Target struct {
	Component v1beta1.Component
	// Cluster and Namespace are empty for the Application's own.
	Cluster, Namespace string
	// Patch, if it exists, changes the workload by its field `workload`, and the other objects by
	// `traits.<output name>`.
	Patch cue.Value
}

// Outputs is a component's workload, and its other objects by name. They are only read.
type Outputs struct {
	Output  map[string]any            `json:"output,omitempty"`
	Outputs map[string]map[string]any `json:"outputs,omitempty"`
}

// Application is the Application whose workflow is running.
type Application interface {
	// ApplyComponent returns the live objects. waitingFor is empty if they are healthy, and
	// otherwise the step's message; the step must then be watching them.
	ApplyComponent(ctx context.Context, step providers.Step, target Target) (live Outputs, waitingFor string, err error)
	// RenderComponent returns the objects that ApplyComponent would apply.
	RenderComponent(ctx context.Context, target Target) (Outputs, error)
	// Components returns those of the named Application in the same namespace; "" is this one.
	Components(ctx context.Context, app string) ([]v1beta1.Component, error)
	Policies() []v1beta1.AppPolicy
}
