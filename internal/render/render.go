// Package render turns a component, its traits and their context into Kubernetes objects, and
// judges the health of live ones. It writes nothing.
package render

import (
	"context"
	"errors"
	"fmt"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	lru "github.com/hashicorp/golang-lru/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
)

// ErrMissingParameter marks an error about a property that was not given, as opposed to a wrong one.
var ErrMissingParameter = definitions.ErrMissingParameter

// Renderer renders with any definition, built in or not. It is safe for concurrent use.
type Renderer struct {
	compiler *definitions.Compiler
	resolve  Resolver
	verdicts *lru.Cache[verdictKey, verdict]
}

// Resolver makes the calls in value, which is file with its input filled in, and returns value with
// their results.
type Resolver func(ctx context.Context, value cue.Value, file *ast.File) (cue.Value, error)

// New returns a Renderer. resolve runs the calls in a template that imports more than the standard
// library. If it is nil, such a template is an error.
func New(compiler *definitions.Compiler, resolve Resolver) *Renderer {
	verdicts, _ := lru.New[verdictKey, verdict](rememberedVerdicts) // fails only for a size below 1
	return &Renderer{compiler: compiler, resolve: resolve, verdicts: verdicts}
}

// With returns a Renderer that makes its calls through resolve, and shares all else with r.
func (r *Renderer) With(resolve Resolver) *Renderer {
	return &Renderer{compiler: r.compiler, resolve: resolve, verdicts: r.verdicts}
}

// App is what templates know of the Application.
type App struct {
	Name, Namespace        string
	Revision, RevisionHash string
	RevisionNumber         int64
	Labels, Annotations    map[string]string
	Components             []v1beta1.Component
	// ClusterVersion is the hub's. If it is zero, a current version of Kubernetes is assumed.
	ClusterVersion ClusterVersion
	// Definition finds a definition by the type that the Application gives, such as "web@v1".
	Definition func(v1beta1.DefinitionType, string) (*definitions.Definition, error)
}

// Request asks for one component in one place.
type Request struct {
	Component v1beta1.Component
	// Cluster, Namespace and ReplicaKey are the placement's, and empty where it says nothing.
	Cluster, Namespace, ReplicaKey string
	// ClusterVersion is that of Cluster. If it is zero, the App's is used.
	ClusterVersion ClusterVersion
	// Revision is `context.revision`. If it is empty, that is the component's externalRevision or
	// else its [ComponentHash].
	Revision string
	// Live is the live workload, if there is one.
	Live map[string]any
	// Patch is the workflow step's, with the fields `workload` and `traits`. It is optional.
	Patch cue.Value
	// SkipPostDispatch leaves out the traits of that stage.
	SkipPostDispatch bool
}

// Object is a rendered object, or the live one that came of it.
type Object struct {
	*unstructured.Unstructured
	// Output is the key in `outputs`, and empty for the workload.
	Output string
	// Trait is the position of the trait that made the object, from 1; 0 stands for the component.
	Trait            int
	Stage            v1beta1.Stage
	ControlPlaneOnly bool
}

// IsWorkload reports whether o is the `output` of its component.
func (o Object) IsWorkload() bool { return o.Trait == 0 && o.Output == "" }

// Result is what a component or a policy renders to.
type Result struct {
	// Objects has the workload first. All are named and labelled, and have a namespace whether or
	// not their kind takes one.
	Objects []Object
	// ManagedWorkload is set if a trait looks after the workload, which is then not to be applied.
	ManagedWorkload bool
	// HasPostDispatch is set if a trait is of that stage, whether or not it was left out.
	HasPostDispatch bool
	// ReadsLive is set if the result could differ with Request.Live.
	ReadsLive bool
	Warnings  []string
}

// Component renders a component with its traits. Errors name the component, the trait and the field.
func (r *Renderer) Component(ctx context.Context, app *App, request Request) (*Result, error) {
	job := &job{Renderer: r, app: app, request: request}
	return job.run(ctx, fmt.Sprintf("component %q", request.Component.Name), v1beta1.ComponentType, job.component)
}

// Policy renders a custom policy. One whose template has no `output` renders to nothing.
func (r *Renderer) Policy(ctx context.Context, app *App, policy v1beta1.AppPolicy) (*Result, error) {
	asComponent := v1beta1.Component{Name: policy.Name, Type: policy.Type, Properties: policy.Properties}
	job := &job{Renderer: r, app: app, request: Request{Component: asComponent}}
	return job.run(ctx, fmt.Sprintf("policy %q", policy.Name), v1beta1.PolicyType, job.policy)
}

func (j *job) run(ctx context.Context, subject string, own v1beta1.DefinitionType, work func(context.Context) error) (*Result, error) {
	if err := j.watched(ctx, subject, own, work); err != nil {
		return nil, fmt.Errorf("%s: %w", subject, err)
	}
	for i, warning := range j.result.Warnings {
		j.result.Warnings[i] = subject + ": " + warning
	}
	// A copy, or whoever keeps the result would keep every CUE value of the job.
	return new(j.result), nil
}

// errEvaluator stands for a panic in CUE, which one tenant's template must not turn into an outage.
var errEvaluator = errors.New("the CUE evaluator failed")

func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errEvaluator, cause)
		}
	}()
	return work()
}
