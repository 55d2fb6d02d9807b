package diff

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/preview"
	"github.com/lateen-dev/lateen/internal/render"
)

// Reviewer returns one that knows the given objects, and behind them what the cluster holds for
// Applications in some namespaces.
func (c Cluster) Reviewer(ctx context.Context, namespaces []string, given []runtime.Object) (preflight.Reviewer, error) {
	installed, err := c.installed(ctx, append(slices.Clone(namespaces), oam.SystemNamespace))
	if err != nil {
		return preflight.Reviewer{}, err
	}
	previewer, err := preview.New(append(installed, given...))
	if err != nil {
		return preflight.Reviewer{}, err
	}
	own, err := c.newClient()
	if err != nil {
		return preflight.Reviewer{}, err
	}
	version, err := own.Version(ctx)
	previewer.Sources, previewer.ClusterVersion = sources{previewer.Sources, c}, render.VersionOf(&version)
	return previewer.Reviewer, err
}

// installed lists the sound definitions, Packages, Workflows and Policies of some namespaces.
func (c Cluster) installed(ctx context.Context, namespaces []string) ([]runtime.Object, error) {
	slices.Sort(namespaces)
	var lists []client.ObjectList
	group, ctx := errgroup.WithContext(ctx)
	for _, namespace := range slices.Compact(namespaces) {
		for _, list := range []client.ObjectList{
			&v1beta1.ComponentDefinitionList{}, &v1beta1.WorkloadDefinitionList{}, &v1beta1.TraitDefinitionList{},
			&v1beta1.PolicyDefinitionList{}, &v1beta1.WorkflowStepDefinitionList{}, &v1beta1.DefinitionRevisionList{},
			&cuev1alpha1.PackageList{}, &v1alpha1.WorkflowList{}, &v1alpha1.PolicyList{},
		} {
			lists = append(lists, list)
			group.Go(func() error { return client.IgnoreNotFound(c.List(ctx, list, client.InNamespace(namespace))) })
		}
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("read the cluster's definitions: %w", err)
	}
	var objects []runtime.Object
	for _, list := range lists {
		items, err := meta.ExtractList(list)
		if err != nil {
			return nil, err
		}
		objects = append(objects, slices.DeleteFunc(items, func(item runtime.Object) bool { return preview.Admit(item) != nil })...)
	}
	return objects, nil
}

// sources looks in the cluster for what a ref-objects component copies, unless the files have it.
type sources struct {
	plan.Sources
	cluster Cluster
}

func (s sources) Objects(ctx context.Context, selector plan.Selector) ([]*unstructured.Unstructured, error) {
	if found, err := s.Sources.Objects(ctx, selector); err == nil {
		return found, nil
	} else if selector.URL != "" || selector.Cluster != "" && selector.Cluster != oam.LocalCluster {
		return nil, plan.Missing("diff reads no object from a URL or another cluster")
	}
	kind, err := schema.FromAPIVersionAndKind(selector.APIVersion, selector.Kind), error(nil)
	if selector.Resource != "" {
		if kind, err = s.cluster.RESTMapper().KindFor(schema.GroupVersionResource{Group: selector.Group, Resource: selector.Resource}); err != nil {
			return nil, plan.Missing("resource %q: %w", selector.Resource, err)
		}
	}
	options := []client.ListOption{client.InNamespace(selector.Namespace), client.MatchingLabels(selector.LabelSelector)}
	if selector.Name != "" {
		options = append(options, client.MatchingFields{"metadata.name": selector.Name})
	}
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(kind)
	if err := s.cluster.List(ctx, &list, options...); err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	objects := make([]*unstructured.Unstructured, len(list.Items))
	for i := range list.Items {
		objects[i] = &list.Items[i]
	}
	return objects, nil
}
