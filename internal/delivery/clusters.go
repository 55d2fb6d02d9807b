package delivery

import (
	"context"
	"errors"

	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/multicluster"
)

// ClustersKey is what a step watches while it waits for a cluster to answer.
const ClustersKey = "clusters"

// Clusters implements multicluster.Deployer.
func (d *Delivery) Clusters(context.Context) ([]string, error) { return d.Cluster.Members.Names(), nil }

func (d *Delivery) known() policy.Clusters { return d.Cluster.Members.Labels() }

// Placements implements multicluster.Deployer.
func (d *Delivery) Placements(_ context.Context, names []string) ([]multicluster.Placement, error) {
	policies, err := d.release.Named(names)
	if err != nil {
		return nil, providers.Permanent(err)
	}
	found, _, err := d.known().Placements(policies)
	placements := make([]multicluster.Placement, len(found))
	for i, placement := range found {
		placements[i] = multicluster.Placement(placement)
	}
	return placements, err
}

// versionOf is zero for the local cluster, whose version the release knows.
func (d *Delivery) versionOf(ctx context.Context, cluster string) (render.ClusterVersion, error) {
	if clusters.Normal(cluster) == "" {
		return render.ClusterVersion{}, nil
	}
	client, err := d.Cluster.Client.In(cluster)
	if err != nil {
		return render.ClusterVersion{}, err
	}
	info, err := client.Version(ctx)
	return render.VersionOf(&info), err
}

// silence returns what to say of an error that comes of a cluster's not answering, or "".
func silence(err error) string {
	if unreachable, ok := errors.AsType[*clusters.UnreachableError](err); ok {
		return unreachable.Error()
	}
	return ""
}
