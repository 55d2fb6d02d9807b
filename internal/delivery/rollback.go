package delivery

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/rollout"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/multicluster"
	rolloutprovider "github.com/lateen-dev/lateen/providers/rollout"
)

// RollBack implements rolloutprovider.Releaser.
func (d *Delivery) RollBack(ctx context.Context, call providers.Call, components []string, revision string) error {
	aborted, err := d.releases.Keeper.Abort(ctx, d.caller(call.Step, call.Path), components)
	if err != nil {
		return err
	}
	// An abort has put back the last good state of its own components, and the run may have changed no other.
	if len(aborted) > 0 && revision == rolloutprovider.LastSucceeded && !d.hasChanged(components) {
		return rollout.RolledBackError(strings.Join(aborted, "; "))
	}
	earlier, err := d.deliveryOf(ctx, revision)
	if err != nil {
		return err
	}
	all, err := earlier.placed()
	if err != nil {
		return providers.Permanent(err)
	}
	tasks, err := chosen(all, components)
	if err == nil {
		err = earlier.await(ctx, call.Step, tasks)
	}
	if err != nil {
		return fmt.Errorf("revision %s: %w", earlier.release.Revision.Name, err)
	}
	return rollout.RolledBackError("rolled back to " + earlier.release.Revision.Name)
}

// hasChanged reports whether the run has deployed any of some components, or of all, that no aborted release has restored.
func (d *Delivery) hasChanged(components []string) bool {
	deployed, err := d.ledger.Components()
	for _, component := range deployed {
		restored := slices.ContainsFunc(d.releases.Keeper.Records(), func(r *rollout.Record) bool {
			return r.Phase == rollout.RolledBack && slices.Contains(r.Components, component.Name)
		})
		if !restored && (len(components) == 0 || slices.Contains(components, component.Name)) {
			return true
		}
	}
	return err != nil
}

// deliveryOf returns the delivery of an earlier revision through this run's ledger.
func (d *Delivery) deliveryOf(ctx context.Context, revision string) (*Delivery, error) {
	if known, ok := d.earlier.Load(revision); ok {
		return known.(*Delivery), nil
	}
	release, err := d.releases.Revision(ctx, revision)
	if err != nil {
		return nil, err
	}
	earlier := New(d.Options, release, d.ledger, d.warn)
	earlier.releases, earlier.isRollback = d.releases, true
	d.earlier.Store(revision, earlier)
	return earlier, nil
}

// placed returns the components where the revision's own steps put them, and the others where the Application is.
func (d *Delivery) placed() (tasks []*task, err error) {
	add := func(t *task) {
		if !slices.ContainsFunc(tasks, func(other *task) bool { return d.placeOf(other.Instance) == d.placeOf(t.Instance) }) {
			tasks = append(tasks, t)
		}
	}
	// The last step to apply a component is the one that left its mark.
	for _, step := range slices.Backward(d.release.Workflow.Leaves()) {
		if target, isApply := plan.TargetOf(step); isApply {
			component, _ := d.release.Component(target.Component)
			add(&task{Instance: policy.Instance{Component: component, Placement: policy.Placement{Cluster: target.Cluster, Namespace: target.Namespace}}})
		} else if scope, places := plan.ScopeOf(step); places {
			all, err := d.tasksOf(multicluster.DeployArgs{Policies: scope.Policies, IgnoreTerraformComponent: true})
			if err == nil {
				all, err = chosen(all, scope.Components)
			}
			if err != nil {
				return nil, err
			}
			for _, t := range all {
				add(t)
			}
		}
	}
	for _, component := range d.release.App.Spec.Components {
		if !slices.ContainsFunc(tasks, func(t *task) bool { return t.Name == component.Name }) {
			add(&task{Instance: policy.Instance{Component: component}})
		}
	}
	return tasks, nil
}
