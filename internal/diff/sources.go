package diff

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/preview"
	"github.com/lateen-dev/lateen/internal/render"
)

// fewNamespaces is the most that are each listed by themselves.
const fewNamespaces = 10

// newPreviewer returns one that knows a batch's Support, and behind that what the cluster holds for its Owners.
func (c *comparison) newPreviewer(ctx context.Context, batch deploy.Batch) (*preview.Preview, error) {
	namespaces := sets.New(oam.SystemNamespace)
	for _, owner := range batch.Owners {
		namespaces.Insert(owner.Object.GetNamespace())
	}
	installed, err := c.installed(ctx, namespaces)
	if err != nil {
		return nil, fmt.Errorf("read the cluster's definitions: %w", err)
	}
	previewer, err := preview.New(append(installed, manifest.Objects(batch.Support)...)...)
	if err != nil {
		return nil, err
	}
	version, err := c.mirrored.Version(ctx)
	previewer.Sources, previewer.ClusterVersion = sources{previewer.Sources, c.cluster}, render.VersionOf(&version)
	return previewer, err
}

// installed lists the sound definitions, Packages, Workflows and Policies of some namespaces.
func (c *comparison) installed(ctx context.Context, namespaces sets.Set[string]) (objects []runtime.Object, err error) {
	many := len(namespaces) > fewNamespaces
	if many {
		objects, err = c.listSources(ctx, []string{metav1.NamespaceAll})
	}
	if !many || apierrors.IsForbidden(err) {
		objects, err = c.listSources(ctx, sets.List(namespaces))
	}
	return slices.DeleteFunc(objects, func(object runtime.Object) bool {
		return !namespaces.Has(object.(metav1.Object).GetNamespace()) || preview.Admit(object) != nil
	}), err
}

func (c *comparison) listSources(ctx context.Context, namespaces []string) (objects []runtime.Object, err error) {
	var lists []client.ObjectList
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelism)
	for _, namespace := range namespaces {
		for _, list := range []client.ObjectList{
			&v1beta1.ComponentDefinitionList{}, &v1beta1.WorkloadDefinitionList{}, &v1beta1.TraitDefinitionList{},
			&v1beta1.PolicyDefinitionList{}, &v1beta1.WorkflowStepDefinitionList{}, &v1beta1.DefinitionRevisionList{},
			&cuev1alpha1.PackageList{}, &v1alpha1.WorkflowList{}, &v1alpha1.PolicyList{},
		} {
			lists = append(lists, list)
			group.Go(func() error { return client.IgnoreNotFound(c.cluster.List(ctx, list, client.InNamespace(namespace))) })
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, list := range lists {
		items, err := meta.ExtractList(list)
		if err != nil {
			return nil, err
		}
		objects = append(objects, items...)
	}
	return objects, nil
}

// sources looks in the cluster for what a ref-objects component copies, unless the files have it.
type sources struct {
	plan.Sources
	cluster client.Client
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
