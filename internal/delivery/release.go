package delivery

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/rollout"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/multicluster"
	rolloutprovider "github.com/lateen-dev/lateen/providers/rollout"
)

// releaseParallelism is how many components a release or a rollback applies at once.
const releaseParallelism = 5

// Releases is what a run needs to release components and to roll them back.
type Releases struct {
	Keeper *rollout.Keeper
	// Run is as in [rollout.Situation].
	Run string
	// Revision plans an earlier revision, by its name or as [rolloutprovider.LastSucceeded].
	Revision func(ctx context.Context, name string) (*plan.Release, error)
}

// Join must be called before the run's first step.
func (d *Delivery) Join(releases Releases) { d.releases = releases }

func (d *Delivery) caller(step providers.Step, call string) rollout.Caller {
	return rollout.Caller{Step: step, Run: d.releases.Run, Call: call, Ledger: d.ledger}
}

// Release implements rolloutprovider.Releaser.
func (d *Delivery) Release(ctx context.Context, call providers.Call, scope rolloutprovider.Scope, strategy rollout.Strategy) error {
	all, err := d.tasksOf(multicluster.DeployArgs{Policies: scope.Policies, IgnoreTerraformComponent: true})
	if err != nil {
		return providers.Permanent(err)
	}
	tasks, err := chosen(all, scope.Components)
	if err != nil {
		return err
	}
	if len(strategy.Stages) > 0 {
		request := rollout.Request{Caller: d.caller(call.Step, call.Path), Strategy: strategy}
		answer, found, err := d.releases.Keeper.Follow(ctx, request.Caller)
		if !found {
			if request.Parts, err = d.partsOf(ctx, call.Step, tasks); err == nil {
				answer, err = d.submit(ctx, request, tasks)
			}
		}
		if call.Step.SetMessage(answer.Message); err != nil || answer.Parked {
			return forStep(err, call.Step)
		}
	}
	return d.await(ctx, call.Step, tasks)
}

// await applies components plainly, and returns nil once they are healthy.
func (d *Delivery) await(ctx context.Context, step providers.Step, tasks []*task) error {
	waitingFor, err := d.runTasks(ctx, step, tasks, releaseParallelism)
	if err == nil && waitingFor != "" {
		return providers.Wait("%s", waitingFor)
	}
	return err
}

// chosen returns the tasks of the named components, or all. The others are another step's to order.
func chosen(tasks []*task, names []string) ([]*task, error) {
	for _, name := range names {
		if !slices.ContainsFunc(tasks, func(t *task) bool { return t.Name == name }) {
			return nil, providers.Permanent(fmt.Errorf("components: there is no component %q", name))
		}
	}
	return only(tasks, func(t *task) bool { return len(names) == 0 || slices.Contains(names, t.Name) }), nil
}

// only returns copies of some tasks, which need only each other.
func only(tasks []*task, keep func(*task) bool) (kept []*task) {
	copies := map[*task]*task{}
	for _, t := range tasks {
		if keep(t) {
			copies[t] = &task{Instance: t.Instance}
			kept = append(kept, copies[t])
		}
	}
	for t, copied := range copies {
		for _, needed := range t.needs {
			if copies[needed] != nil {
				copied.needs = append(copied.needs, copies[needed])
			}
		}
	}
	return kept
}

func (d *Delivery) partsOf(ctx context.Context, step providers.Step, tasks []*task) (parts []rollout.Part, err error) {
	for _, t := range only(tasks, func(*task) bool { return true }) {
		for _, needed := range t.needs {
			if slices.ContainsFunc(t.Inputs, func(input v1alpha1.Input) bool { return needed.outputFor(input) != nil }) {
				return nil, providers.Permanent(fmt.Errorf("component %q takes an input from component %q, which an earlier step than the release must apply", t.Name, needed.Name))
			}
		}
		if err := t.takeInputs(step); err != nil {
			return nil, err
		}
		rendered, err := d.render(ctx, t.Instance, cue.Value{}, false)
		if err != nil {
			return nil, err
		}
		parts = append(parts, rendered.part(t.Name))
	}
	return parts, nil
}

func (r *rendering) part(component string) rollout.Part {
	part := rollout.Part{Component: component}
	for _, object := range r.applied {
		part.Objects = append(part.Objects, object.Unstructured)
	}
	return part
}

// submit opens a release, if one is called for, once what is new in the revision is in place.
func (d *Delivery) submit(ctx context.Context, request rollout.Request, tasks []*task) (rollout.Answer, error) {
	answer, opening, err := d.releases.Keeper.Submit(ctx, request)
	if opening == nil {
		return answer, err
	}
	first := only(tasks, func(t *task) bool {
		return slices.Contains(opening.New, t.Name) && !slices.ContainsFunc(t.needs, func(needed *task) bool { return slices.Contains(opening.Members, needed.Name) })
	})
	if err := d.await(ctx, request.Step, first); err != nil {
		return answer, err
	}
	var needed []*apply.Manifest
	for _, object := range opening.Needed {
		needed = append(needed, apply.NewManifest(object))
	}
	if _, err := d.ledger.Apply(ctx, v1beta1.CreatorWorkflow, needed); err != nil {
		return answer, err
	}
	if err := request.Step.Checkpoint(ctx); err != nil {
		return answer, err
	}
	return d.releases.Keeper.Open(ctx, request)
}

// makeWay returns nil once a component may be applied plainly: when the release that its own trait
// asks for has been promoted, and no other holds its objects.
func (d *Delivery) makeWay(ctx context.Context, step providers.Step, instance policy.Instance, rendered *rendering) error {
	if step == nil || d.releases.Keeper == nil || len(rendered.Objects) == 0 {
		return nil
	}
	text := rendered.Objects[0].GetAnnotations()[rollout.AnnotationStrategy]
	if text == "" && !d.releases.Keeper.HasWork() {
		return nil
	}
	request := rollout.Request{Caller: d.caller(step, fmt.Sprint(d.placeOf(instance))), Parts: []rollout.Part{rendered.part(instance.Name)}}
	if text == "" || d.isRollback {
		return d.releases.Keeper.Yield(ctx, request.Caller, request.Parts[0])
	}
	if err := cmp.Or(json.Unmarshal([]byte(text), &request.Strategy), request.Strategy.Validate()); err != nil {
		return providers.Permanent(fmt.Errorf("component %q: its release: %w", instance.Name, err))
	}
	request.Strategy.StayOpen = false // the component is applied next
	_, found, err := d.releases.Keeper.Follow(ctx, request.Caller)
	if !found {
		_, err = d.submit(ctx, request, nil)
	}
	return err
}
