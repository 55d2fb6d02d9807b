package delivery

import (
	"context"
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/preflight"
)

// Inherit works out how KubeVela deployed the run's components, which its trackers do not say, so
// that their health is followed. It renders nothing, and does nothing for a run of our own.
func (d *Delivery) Inherit(ctx context.Context) error {
	objects, err := d.ledger.Inherit(ctx)
	if len(objects) == 0 {
		return err
	}
	instances := preflight.Instances(d.release)
	owned := map[int][]apply.Inherited{}
	for _, object := range objects {
		i := d.placeInherited(instances, object)
		if declared, known := d.release.Component(object.Component); i < 0 && known { // a step of the user's own has placed it
			i, instances = len(instances), append(instances, policy.Instance{
				Component: declared, Placement: policy.Placement{Cluster: object.Cluster}, ReplicaKey: object.ReplicaKey,
			})
		}
		owned[i] = append(owned[i], object)
	}
	for i, instance := range instances {
		if len(owned[i]) > 0 {
			record := d.record(instance, &rendering{})
			record.Objects, record.Inherited = deployedObjects(plan.Bare(instance.Component), owned[i]), true
			d.ledger.NoteComponent(record)
		}
	}
	return nil
}

// placeInherited returns the position of the instance that an object belongs to, or -1. Of two steps
// that deploy one place the later counts, and a component may put objects in other namespaces than its own.
func (d *Delivery) placeInherited(instances []policy.Instance, object apply.Inherited) int {
	best, bestScore := -1, 0
	for i, instance := range instances {
		if instance.Name != object.Component || instance.ReplicaKey != object.ReplicaKey {
			continue
		}
		score := 0
		if clusters.Normal(instance.Cluster) == clusters.Normal(object.Cluster) {
			score += 2
		} else if clusters.Normal(object.Cluster) != "" || object.Trait == "" {
			continue // only a trait for the control plane leaves its component's cluster
		}
		if d.placeOf(instance).namespace == object.Namespace {
			score++
		}
		if score >= bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// deployedObjects gives each object the position of its trait. Traits of one type share that
// type's objects evenly, in order.
func deployedObjects(component v1beta1.Component, objects []apply.Inherited) (deployed []v1beta1.DeployedObject) {
	total, seen := map[string]int{}, map[string]int{}
	for _, object := range objects {
		total[object.Trait]++
	}
	for _, object := range objects {
		var positions []int
		for i, trait := range component.Traits {
			if name, _, _ := strings.Cut(trait.Type, "@"); slices.Contains([]string{name, strings.Replace(trait.Type, "@", "-", 1)}, object.Trait) {
				positions = append(positions, i+1)
			}
		}
		next := v1beta1.DeployedObject{AppliedResource: object.AppliedResource, Output: object.Output}
		if len(positions) > 0 {
			next.Trait = positions[seen[object.Trait]*len(positions)/total[object.Trait]]
		}
		seen[object.Trait]++
		deployed = append(deployed, next)
	}
	return deployed
}
