package ui

import (
	"context"
	"maps"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/internal/ui/view"
)

// rowChanges brings the page's list up to date.
type rowChanges struct {
	Put  []view.Row `json:"put,omitempty"`
	Drop []string   `json:"drop,omitempty"`
}

// streamList sends every owner's row, and from then on those that change.
func (s *Server) streamList(w http.ResponseWriter, r *http.Request) {
	ctx, out := r.Context(), newStream()
	namespace := s.listedNamespace(ctx)
	follow := func(kind ownerKind) *feed[view.Row] {
		query := []client.ListOption{client.InNamespace(namespace)}
		return (&feed[view.Row]{client: s.options.Client, list: kind.newList(), query: query, keep: view.RowOf, wake: out.wake}).start(ctx)
	}
	apps, runs := follow(view.Application), follow(view.WorkflowRun)
	var sent map[string]view.Row
	out.serve(ctx, w, func() parts {
		appRows, errApps := apps.current()
		runRows, errRuns := runs.current()
		lacking := problems{}
		lacking.add("Applications", errApps)
		lacking.add("WorkflowRuns", client.IgnoreNotFound(errRuns)) // a KubeVela cluster need not serve them
		update := parts{"cluster": s.options.Cluster, "namespace": namespace, "problems": lacking}

		rows := make(map[string]view.Row, len(sent))
		for _, ofKind := range []map[client.ObjectKey]view.Row{appRows, runRows} {
			for _, row := range ofKind {
				rows[row.Key] = row
			}
		}
		if !maps.Equal(sent, rows) {
			update["rows"], sent = changesBetween(sent, rows), rows
		}
		return update
	})
}

// listedNamespace returns "" for all of them.
func (s *Server) listedNamespace(ctx context.Context) string {
	forbidden := func(kind ownerKind) bool {
		return apierrors.IsForbidden(s.options.Client.List(ctx, kind.newList(), client.Limit(1)))
	}
	if s.options.OnlyNamespace || forbidden(view.Application) && forbidden(view.WorkflowRun) {
		return s.options.Namespace
	}
	return ""
}

func changesBetween(before, after map[string]view.Row) (changes rowChanges) {
	for key, row := range after {
		if before[key] != row {
			changes.Put = append(changes.Put, row)
		}
	}
	for key := range before {
		if _, kept := after[key]; !kept {
			changes.Drop = append(changes.Drop, key)
		}
	}
	return changes
}
