package delivery

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/providers"
)

// stages is the order in which a component's objects are applied.
var stages = []v1beta1.Stage{v1beta1.PreDispatch, v1beta1.DefaultDispatch, v1beta1.PostDispatch}

// place identifies a component where it is deployed.
type place struct{ component, cluster, namespace, replicaKey string }

func (d *Delivery) placeOf(instance policy.Instance) place {
	return place{instance.Name, clusters.Normal(instance.Cluster), cmp.Or(instance.Namespace, d.release.App.Namespace), instance.ReplicaKey}
}

// inputs is all that can make one place render differently within a run.
type inputs struct {
	component, cluster, namespace, revision string
	// live is the resource version of the workload, for templates that read it.
	live string
	// early leaves out the PostDispatch traits.
	early bool
}

func (d *Delivery) inputsOf(request render.Request) (inputs, error) {
	hash, err := d.hashOf(request.Component)
	return inputs{component: hash, cluster: request.Cluster, namespace: request.Namespace, revision: request.Revision, early: request.SkipPostDispatch}, err
}

// hashOf works out only once the hash of a component that is just as the Application has it.
func (d *Delivery) hashOf(component v1beta1.Component) (hash string, err error) {
	if declared, _ := d.release.Component(component.Name); !reflect.DeepEqual(plan.Bare(declared), component) {
		return render.ComponentHash(component)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.hashes[component.Name] == "" {
		d.hashes[component.Name], err = render.ComponentHash(component)
	}
	return d.hashes[component.Name], err
}

// rendering is a rendered component. It is immutable.
type rendering struct {
	*render.Result
	inputs inputs
	kept   *v1beta1.KeptRevision
	// applied has the objects that we apply, which a workload that a trait manages is not.
	applied []render.Object
	wrapped []*apply.Manifest
}

func newRendering(result *render.Result) *rendering {
	r := &rendering{Result: result}
	for _, object := range result.Objects {
		if !object.IsWorkload() || !result.ManagedWorkload {
			r.applied, r.wrapped = append(r.applied, object), append(r.wrapped, apply.NewManifest(object.Unstructured))
		}
	}
	return r
}

func (r *rendering) manifests(of ...v1beta1.Stage) (manifests []*apply.Manifest) {
	for i, object := range r.applied {
		if slices.Contains(of, object.Stage) {
			manifests = append(manifests, r.wrapped[i])
		}
	}
	return manifests
}

func (d *Delivery) remember(instance policy.Instance, from inputs, result *render.Result) *rendering {
	result, kept := d.withKeptRevision(instance, from, result)
	rendered := newRendering(result)
	rendered.inputs, rendered.kept = from, kept
	d.mu.Lock()
	defer d.mu.Unlock()
	d.renderings[d.placeOf(instance)] = rendered
	return rendered
}

// render renders once for each distinct input. With early, PostDispatch traits may be left out;
// they are not if the whole is at hand, so that their patches do not roll the workload again.
func (d *Delivery) render(ctx context.Context, instance policy.Instance, patch cue.Value, early bool) (*rendering, error) {
	request, err := d.release.Request(instance)
	if err != nil {
		return nil, providers.Permanent(err)
	}
	if request.ClusterVersion, err = d.versionOf(ctx, instance.Cluster); err != nil {
		return nil, err
	}
	if request.Revision, err = d.revisionName(ctx, instance); err != nil {
		return nil, err
	}
	request.Patch = patch
	wanted, err := d.inputsOf(request)
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	last := d.renderings[d.placeOf(instance)]
	d.mu.Unlock()

	if last == nil || patch.Exists() || !last.isOf(wanted) {
		if last, err = d.renderBlind(ctx, instance, request, wanted); err != nil {
			return nil, err
		}
	}
	if !last.ReadsLive && (early || !last.inputs.early) {
		return last, nil
	}
	live, err := d.ledger.Live(ctx, d.Cluster.Scoped(clusters.RefOf(last.Objects[0].Unstructured)))
	if err != nil {
		return nil, err
	}
	if live != nil {
		wanted.live = live.ResourceVersion
		if err := live.Decode(&request.Live); err != nil {
			return nil, err
		}
	}
	if wanted.early = early && last.inputs.early; wanted == last.inputs {
		return last, nil
	}
	request.SkipPostDispatch = wanted.early
	return d.evaluate(ctx, instance, request, wanted)
}

// isOf ignores the inputs that change as the workload comes up.
func (r *rendering) isOf(wanted inputs) bool {
	wanted.live, wanted.early = r.inputs.live, r.inputs.early
	return wanted == r.inputs
}

// renderBlind renders without the live workload, whose name is not known before.
func (d *Delivery) renderBlind(ctx context.Context, instance policy.Instance, request render.Request, from inputs) (*rendering, error) {
	rendered, err := d.evaluate(ctx, instance, request, from)
	if d.release.HasPostDispatch(instance.Component) && (err != nil || rendered.ReadsLive) {
		request.SkipPostDispatch, from.early = true, true
		return d.evaluate(ctx, instance, request, from)
	}
	return rendered, err
}

func (d *Delivery) evaluate(ctx context.Context, instance policy.Instance, request render.Request, from inputs) (*rendering, error) {
	result, err := d.renderer.Component(ctx, d.release.View, request)
	err = d.maskError(err)
	// A call or the live workload may give something else next time. A template will not.
	if _, inCall := errors.AsType[*providers.CallError](err); err != nil && !inCall && request.Live == nil {
		return nil, providers.Permanent(err)
	} else if err != nil {
		return nil, err
	}
	for _, warning := range result.Warnings {
		d.warn(warning)
	}
	if request.Patch.Exists() { // it cannot be compared, so the result must match no later request
		from.component = ""
	}
	return d.remember(instance, from, result), nil
}

// record returns what a tracker keeps of a component, to judge its health without rendering it.
func (d *Delivery) record(instance policy.Instance, rendered *rendering) v1beta1.DeployedComponent {
	record := v1beta1.DeployedComponent{
		Name: instance.Name, Cluster: instance.Cluster, Namespace: instance.Namespace, ReplicaKey: instance.ReplicaKey,
		Needs: d.release.Needs(instance.Component), Revision: rendered.kept,
	}
	if record.Namespace == d.release.App.Namespace {
		record.Namespace = ""
	}
	if deployed := plan.Bare(instance.Component); !d.isAsDeclared(deployed) {
		record.Spec = &deployed
	}
	for i, object := range rendered.applied {
		resource := apply.ResourceOf(d.ledger.Identify(rendered.wrapped[i]))
		record.Objects = append(record.Objects, v1beta1.DeployedObject{AppliedResource: resource, Output: object.Output, Trait: object.Trait})
	}
	return record
}

func (d *Delivery) isAsDeclared(component v1beta1.Component) bool {
	declared, ok := d.release.Component(component.Name)
	if !ok {
		return false
	}
	first, firstErr := d.hashOf(plan.Bare(declared))
	second, secondErr := d.hashOf(component)
	return firstErr == nil && secondErr == nil && first == second
}

// instanceOf is the inverse of record.
func (d *Delivery) instanceOf(record v1beta1.DeployedComponent) (policy.Instance, bool) {
	component, known := d.release.Component(record.Name)
	if record.Spec != nil {
		component, known = *record.Spec, true
	}
	return policy.Instance{Component: component, Placement: policy.Placement{Cluster: record.Cluster, Namespace: record.Namespace}, ReplicaKey: record.ReplicaKey}, known
}
