package apply

import (
	"context"

	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/telemetry"
)

func traceApply(ctx context.Context, ref clusters.Ref) (context.Context, *telemetry.Operation) {
	return telemetry.StartOperation(ctx, "apply "+ref.Kind.Kind, "cluster", ref.Cluster, "namespace", ref.Namespace, "name", ref.Name)
}
