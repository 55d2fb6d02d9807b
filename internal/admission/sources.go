package admission

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/live"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/preflight"
)

type liveKey struct{}

// lookingLive returns a context in which a check trusts no mirror.
func lookingLive(ctx context.Context) context.Context { return context.WithValue(ctx, liveKey{}, true) }

func looksLive(ctx context.Context) bool { return ctx.Value(liveKey{}) != nil }

// sources is the [plan.Sources] of a check.
type sources struct{ *live.Sources }

func (s *Server) reviewer(ctx context.Context) (preflight.Reviewer, error) {
	return preflight.Reviewer{
		Tools: s.Tools, Sources: sources{&live.Sources{Client: s.Client, Library: s.library}},
		SystemNamespace: s.SystemNamespace, ClusterVersion: s.clusterVersion,
	}, s.loadPackages(ctx)
}

func (s *Server) loadPackages(ctx context.Context) error {
	if looksLive(ctx) {
		listed, err := s.Client.List(ctx, clusters.Query{Kind: cuev1alpha1.GroupVersion.WithKind("Package"), Namespace: s.SystemNamespace, MetadataOnly: true})
		if err != nil {
			return err
		}
		for _, object := range listed {
			if err := s.library.Fetch(ctx, object.Ref()); err != nil {
				return err
			}
		}
	}
	_, err := s.Tools.SetPackages(s.library.Packages(), nil)
	return err
}

func (s sources) Definition(ctx context.Context, typ v1beta1.DefinitionType, namespace, name string, autoUpdate bool) (*definitions.Definition, error) {
	if looksLive(ctx) {
		if err := s.Library.Refresh(ctx, typ, namespace, name); err != nil {
			return nil, err
		}
	}
	return s.Sources.Definition(ctx, typ, namespace, name, autoUpdate)
}

// Objects reads nothing, as it would be on behalf of a user whose rights are not known.
func (sources) Objects(context.Context, plan.Selector) ([]*unstructured.Unstructured, error) {
	return nil, plan.Missing("the objects are read when the run starts")
}
