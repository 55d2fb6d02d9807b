package controller

import (
	"errors"
	"slices"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/delivery"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/preflight"
)

// onClustersChange is called when a cluster has come, gone, fallen silent or returned. It must not block.
func (c *core) onClustersChange() {
	for _, app := range c.applications.all() {
		if run := app.watched.Load(); run != nil {
			if steps := run.engine.Load(); steps != nil {
				steps.Notify(delivery.ClustersKey)
			}
		}
		switch status := app.status.Load(); {
		case status.Phase == v1beta1.PhaseRendering:
			app.reconsider()
		case isFaulted(status) || slices.ContainsFunc(status.AppliedResources, func(r v1beta1.AppliedResource) bool { return r.Cluster != "" }):
			app.objectsChanged.Store(true)
			app.wake()
		}
	}
}

// checkClusters refuses a run that names a cluster which is not registered.
func (c *core) checkClusters(report *preflight.Report) error {
	for _, component := range report.Components {
		if component.Cluster == policy.SelectedCluster {
			continue
		}
		err := c.deliveries.Cluster.Members.Check(component.Cluster)
		if _, unknown := errors.AsType[*clusters.UnknownError](err); unknown {
			return plan.Missing("component %q: %w", component.Name, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}
