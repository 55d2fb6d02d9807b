package kube

import (
	"cmp"
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/providers"
)

type deleteArgs struct {
	objectArgs
	Filter *filter `json:"filter"`
}

func (k kube) delete(ctx context.Context, call providers.Call, args deleteArgs) (objectResult, error) {
	doomed, err := k.doomed(ctx, call, args)
	if err == nil && len(doomed) > 0 {
		err = checkpointed(ctx, call.Step, func() error {
			for _, object := range doomed {
				err := k.objects.Delete(ctx, call.Step, args.Cluster, &object)
				if goneMeanwhile := args.Filter != nil && apierrors.IsNotFound(err); err != nil && !goneMeanwhile {
					return err
				}
			}
			return nil
		})
	}
	if isAnswer(err) {
		return objectResult{Err: err.Error()}, nil
	}
	return objectResult{}, err
}

func (k kube) doomed(ctx context.Context, call providers.Call, args deleteArgs) ([]unstructured.Unstructured, error) {
	if args.Filter == nil {
		identity, err := identify(args.Value, "value")
		if err != nil {
			return nil, err
		}
		return []unstructured.Unstructured{*identity}, nil
	}
	sample, by := &unstructured.Unstructured{Object: args.Value}, *args.Filter
	kind := sample.GroupVersionKind()
	unbounded := providers.Permanent(fmt.Errorf("refusing to delete every %s: filter needs matchingLabels, or a namespace that holds them", kind.Kind))
	if args.Filter.Namespace == "" && len(args.Filter.MatchingLabels) == 0 {
		return nil, unbounded
	}
	// Unlike a list, a deletion never spans namespaces.
	by.Namespace = cmp.Or(by.Namespace, sample.GetNamespace(), metav1.NamespaceDefault)
	list, err := k.matching(ctx, call, args.Cluster, kind, by)
	if err != nil {
		return nil, err
	}
	// A namespace does not narrow down a kind that has none.
	if len(args.Filter.MatchingLabels) == 0 && len(list.Items) > 0 && list.Items[0].GetNamespace() == "" {
		return nil, unbounded
	}
	return list.Items, nil
}
