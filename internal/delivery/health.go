package delivery

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/providers"
)

// verdict is a component's health, for as long as its objects are at the same versions.
type verdict struct {
	versions string
	status   v1beta1.ComponentStatus
}

func versionsOf(live []liveObject, reached v1beta1.Stage) string {
	var versions strings.Builder
	versions.WriteString(string(reached))
	for _, object := range live {
		if versions.WriteByte(' '); object.live != nil {
			// A Job that is gone has a stand-in, with no version.
			versions.WriteString(string(object.live.UID) + object.live.ResourceVersion)
		}
	}
	return versions.String()
}

func (d *Delivery) knownHealth(instance policy.Instance, versions string) (v1beta1.ComponentStatus, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if known := d.verdicts[d.placeOf(instance)]; known != nil && known.versions == versions {
		return known.status, true
	}
	return v1beta1.ComponentStatus{}, false
}

// judge returns the health of a component that has reached a stage, and its objects decoded. The
// step may be nil.
func (d *Delivery) judge(step providers.Step, instance policy.Instance, live []liveObject, reached v1beta1.Stage) (status v1beta1.ComponentStatus, objects []render.Object, err error) {
	var missing string
	for _, object := range live {
		if object.live == nil {
			missing = cmp.Or(missing, apply.RefOf(object.AppliedResource).String()+" is gone")
			continue
		}
		decoded, err := object.live.Unstructured()
		if err != nil {
			return status, nil, err
		}
		objects = append(objects, render.Object{Unstructured: decoded, Output: object.Output, Trait: object.Trait})
	}
	versions := versionsOf(live, reached)
	if status, known := d.knownHealth(instance, versions); known {
		return status, objects, nil
	}

	status = d.renderer.Health(d.release.View, instance.Component, objects, reached != v1beta1.PostDispatch)
	maskStatus(&status, objects, step)
	status.Cluster, status.Namespace = instance.Cluster, d.placeOf(instance).namespace
	if reached == v1beta1.PreDispatch {
		d.markEarly(&status, instance.Component)
	}
	if missing != "" {
		status.Healthy, status.WorkloadHealthy, status.Message = false, false, missing
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.verdicts[d.placeOf(instance)] = &verdict{versions, status}
	return status, objects, nil
}

// markEarly corrects the status of a component of which only the PreDispatch traits are applied.
func (d *Delivery) markEarly(status *v1beta1.ComponentStatus, component v1beta1.Component) {
	status.Healthy, status.WorkloadHealthy, status.Message = false, false, ""
	for i, trait := range status.Traits {
		if d.release.StageOf(component.Traits[i]) != v1beta1.PreDispatch {
			status.Traits[i] = v1beta1.TraitStatus{Type: trait.Type, Pending: true}
		} else if !trait.Healthy {
			status.Message = cmp.Or(status.Message, trait.Message, "trait "+trait.Type+" is not healthy")
		}
	}
}

func isHealthyThrough(stage v1beta1.Stage, status v1beta1.ComponentStatus) bool {
	if stage != v1beta1.PreDispatch {
		return status.Healthy
	}
	return !slices.ContainsFunc(status.Traits, func(trait v1beta1.TraitStatus) bool { return !trait.Healthy && !trait.Pending })
}

// eachDeployed visits the components that the run has begun to apply.
func (d *Delivery) eachDeployed(visit func(policy.Instance, v1beta1.DeployedComponent) error) error {
	records, err := d.ledger.Components()
	errs := []error{err}
	for _, record := range records {
		begun := len(record.Objects) == 0 || slices.ContainsFunc(record.Objects, func(object v1beta1.DeployedObject) bool {
			return d.ledger.HasApplied(apply.RefOf(object.AppliedResource))
		})
		if instance, known := d.instanceOf(record); known && begun {
			errs = append(errs, visit(instance, record))
		}
	}
	return errors.Join(errs...)
}

// Services returns the health of every deployed component, as it was deployed. Replicas share an
// entry, which shows the first that is not healthy. It renders nothing.
func (d *Delivery) Services(ctx context.Context) (services []v1beta1.ComponentStatus, err error) {
	positions := map[place]int{}
	err = d.eachDeployed(func(instance policy.Instance, record v1beta1.DeployedComponent) error {
		status, err := d.health(ctx, instance, record)
		if _, unknown := errors.AsType[*clusters.UnknownError](err); unknown || silence(err) != "" {
			status = v1beta1.ComponentStatus{Name: instance.Name, Cluster: instance.Cluster, Namespace: d.placeOf(instance).namespace, Message: err.Error()}
		} else if err != nil {
			return err
		}
		entry := d.placeOf(instance)
		entry.replicaKey = ""
		if i, listed := positions[entry]; !listed {
			positions[entry], services = len(services), append(services, status)
		} else if services[i].Healthy && !status.Healthy {
			services[i] = status
		}
		return nil
	})
	return services, err
}

func (d *Delivery) health(ctx context.Context, instance policy.Instance, record v1beta1.DeployedComponent) (v1beta1.ComponentStatus, error) {
	var live []liveObject
	all := d.stagesOf(instance.Component)
	reached := all[len(all)-1]
	for _, object := range record.Objects {
		ref := apply.RefOf(object.AppliedResource)
		if !d.ledger.HasApplied(ref) {
			reached = earlier(reached, stageBefore(d.stageOfObject(instance.Component, object)))
			continue
		}
		found, err := d.ledger.Live(ctx, ref)
		if err != nil {
			return v1beta1.ComponentStatus{}, err
		}
		live = append(live, liveObject{object, found})
	}
	if d.isRenderedEarly(instance) {
		reached = earlier(reached, v1beta1.DefaultDispatch)
	}
	if status, known := d.knownHealth(instance, versionsOf(live, reached)); known {
		return status, nil
	}
	status, _, err := d.judge(nil, instance, live, reached)
	return status, err
}

func (d *Delivery) isRenderedEarly(instance policy.Instance) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	last := d.renderings[d.placeOf(instance)]
	return last != nil && last.inputs.early
}

func (d *Delivery) stageOfObject(component v1beta1.Component, object v1beta1.DeployedObject) v1beta1.Stage {
	if object.Trait < 1 || object.Trait > len(component.Traits) {
		return v1beta1.DefaultDispatch
	}
	return d.release.StageOf(component.Traits[object.Trait-1])
}

func stageBefore(stage v1beta1.Stage) v1beta1.Stage {
	return stages[max(slices.Index(stages, stage)-1, 0)]
}

func earlier(a, b v1beta1.Stage) v1beta1.Stage {
	return stages[min(slices.Index(stages, a), slices.Index(stages, b))]
}
