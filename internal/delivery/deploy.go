package delivery

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"golang.org/x/sync/errgroup"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/treepath"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/multicluster"
	oamprovider "github.com/lateen-dev/lateen/providers/oam"
)

// maxNamedWaits bounds how many components a step's message names.
const maxNamedWaits = 3

// task is one component of one attempt at a deploy step.
type task struct {
	policy.Instance
	// needs must be healthy first.
	needs []*task
	tried bool

	live       oamprovider.Outputs
	waitingFor string
	err        error
}

func (t *task) isHealthy() bool { return t.tried && t.err == nil && t.waitingFor == "" }

// Deploy implements multicluster.Deployer.
func (d *Delivery) Deploy(ctx context.Context, step providers.Step, args multicluster.DeployArgs) (waitingFor string, err error) {
	tasks, err := d.tasksOf(args)
	if err != nil {
		return "", providers.Permanent(err)
	}
	return d.runTasks(ctx, step, tasks, args.Parallelism)
}

func (d *Delivery) runTasks(ctx context.Context, step providers.Step, tasks []*task, parallelism int) (waitingFor string, err error) {
	for {
		var wave errgroup.Group
		wave.SetLimit(max(parallelism, 1))
		ready := slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool {
			return t.tried || slices.ContainsFunc(t.needs, func(needed *task) bool { return !needed.isHealthy() })
		})
		if len(ready) == 0 {
			return outcomeOf(tasks)
		}
		for _, t := range ready {
			t.tried = true
			wave.Go(func() error {
				if t.err = t.takeInputs(step); t.err == nil {
					t.live, t.waitingFor, t.err = d.deliver(ctx, step, t.Instance, cue.Value{})
				}
				return nil // one that fails must not hold up those that do not need it
			})
		}
		_ = wave.Wait()
	}
}

func (d *Delivery) tasksOf(args multicluster.DeployArgs) (tasks []*task, err error) {
	policies, err := d.release.Named(args.Policies)
	if err != nil {
		return nil, err
	}
	instances, warnings, err := d.known().Layout(d.release.App.Spec.Components, append(policies, policy.Named(args.InlinePolicies)...))
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		d.warn(warning)
	}
	byName := map[string][]*task{}
	var producers []*task
	for _, instance := range instances {
		if args.IgnoreTerraformComponent && d.release.IsTerraform(instance.Component) {
			continue
		}
		t := &task{Instance: instance}
		if tasks, byName[t.Name] = append(tasks, t), append(byName[t.Name], t); len(t.Outputs) > 0 {
			producers = append(producers, t)
		}
	}
	for _, t := range tasks {
		// A dependency that this step does not deploy is another step's to order.
		for _, name := range t.DependsOn {
			t.needs = append(t.needs, t.inScope(byName[name])...)
		}
		for _, producer := range t.inScope(producers) {
			if slices.ContainsFunc(t.Inputs, func(input v1alpha1.Input) bool { return producer.outputFor(input) != nil }) {
				t.needs = append(t.needs, producer)
			}
		}
	}
	return tasks, nil
}

// inScope returns the others in the same place: the same replica, or where either is not replicated, all.
func (t *task) inScope(others []*task) []*task {
	return slices.DeleteFunc(slices.Clone(others), func(other *task) bool {
		return other.Placement != t.Placement || other.ReplicaKey != t.ReplicaKey && other.ReplicaKey != "" && t.ReplicaKey != ""
	})
}

func (t *task) outputFor(input v1alpha1.Input) *v1alpha1.Output {
	if i := slices.IndexFunc(t.Outputs, func(output v1alpha1.Output) bool { return plan.Feeds(output, input) }); i >= 0 {
		return &t.Outputs[i]
	}
	return nil
}

// takeInputs places the values of the component's inputs in it.
func (t *task) takeInputs(step providers.Step) error {
	if len(t.Inputs) == 0 {
		return nil
	}
	tree, err := cuevalue.From(t.Component)
	if err != nil {
		return err
	}
	for _, input := range t.Inputs {
		value, err := t.valueOf(step, input)
		if err == nil && input.ParameterKey != "" {
			var path treepath.Path
			if path, err = treepath.Parse(plan.ComponentKey(input.ParameterKey)); err == nil {
				tree, err = path.Set(tree, value)
			}
			err = providers.Permanent(err)
		}
		if err != nil {
			return fmt.Errorf("component %q: input %q: %w", t.Name, input.From, err)
		}
	}
	text, err := json.Marshal(tree)
	if err != nil {
		return err
	}
	t.Component = v1beta1.Component{}
	return providers.Permanent(json.Unmarshal(text, &t.Component))
}

// valueOf reads an input from the component that has it as an output, or else from the run's variables.
func (t *task) valueOf(step providers.Step, input v1alpha1.Input) (any, error) {
	for _, producer := range t.needs {
		output := producer.outputFor(input)
		if output == nil {
			continue
		}
		where := output.ValueFrom + strings.TrimPrefix(input.From, output.Name)
		path, err := treepath.Parse(where)
		if err != nil {
			return nil, providers.Permanent(fmt.Errorf("in a deploy step, valueFrom must be a path such as output.spec.replicas: %w", err))
		}
		outputs := map[string]any{}
		for name, object := range producer.live.Outputs {
			outputs[name] = object
			providers.Call{Step: step}.ConcealSecrets(object)
		}
		providers.Call{Step: step}.ConcealSecrets(producer.live.Output)
		if value, found := path.Get(map[string]any{"output": producer.live.Output, "outputs": outputs}); found {
			return value, nil
		}
		return nil, providers.Wait("component %q has no %s yet", producer.Name, where)
	}
	if value, found := step.Var(input.From); found {
		return value, nil
	}
	return nil, errors.New("no component of this step, and no earlier step, has such an output")
}

// outcomeOf returns the worst error, or else what the step waits for.
func outcomeOf(tasks []*task) (waitingFor string, err error) {
	var waits []string
	var permanent, transient, wait error
	for _, t := range tasks {
		switch _, isWait := errors.AsType[*providers.WaitError](t.err); {
		case providers.IsPermanent(t.err):
			permanent = cmp.Or(permanent, t.err)
		case isWait:
			wait = cmp.Or(wait, t.err)
		case t.err != nil:
			transient = cmp.Or(transient, t.err)
		case t.waitingFor != "":
			waits = append(waits, t.waitingFor)
		}
	}
	if err := cmp.Or(permanent, transient, wait); err != nil {
		return "", err
	}
	if i := slices.IndexFunc(tasks, func(t *task) bool { return !t.tried }); i >= 0 && len(waits) == 0 {
		return "", providers.Permanent(fmt.Errorf("component %q is in, or waits for, a cycle of dependencies", tasks[i].Name))
	}
	if len(waits) > maxNamedWaits {
		waits = append(waits[:maxNamedWaits], fmt.Sprintf("and %d more", len(waits)-maxNamedWaits))
	}
	return strings.Join(waits, ", "), nil
}
