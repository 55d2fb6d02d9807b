package kube

import (
	"context"

	"cuelang.org/go/cue"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/internal/patch"
	"github.com/lateen-dev/lateen/internal/watchdog"
	"github.com/lateen-dev/lateen/providers"
)

type patchArgs struct {
	objectArgs
	Patch cue.Value `json:"patch"`
}

type patchResult struct {
	Result map[string]any `json:"result"`
}

func (k kube) patch(ctx context.Context, call providers.Call, args patchArgs) (patchResult, error) {
	live, err := k.fetch(ctx, call, args.Cluster, args.Value, "value")
	if err != nil {
		return patchResult{}, err
	}
	patched, err := patchedTree(ctx, patch.FromTree(live.Object), args.Patch)
	if err != nil {
		return patchResult{}, err
	}
	result, err := k.write(ctx, call, args.Cluster, live, patched)
	return patchResult{Result: result}, err
}

// Patched returns an object with a patch applied by the rules of a trait's patch.
func Patched(ctx context.Context, object, change cue.Value) (map[string]any, error) {
	document, err := patch.Read(object)
	if err != nil {
		return nil, err
	}
	return patchedTree(ctx, document, change)
}

func patchedTree(ctx context.Context, document *patch.Document, change cue.Value) (map[string]any, error) {
	defer watchdog.Rejoin(ctx)() // merging evaluates CUE, which may run away
	if err := document.Apply(change); err != nil {
		return nil, err
	}
	tree, err := document.Tree()
	fields, _ := tree.(map[string]any)
	return fields, err
}

func (k kube) write(ctx context.Context, call providers.Call, cluster string, live *unstructured.Unstructured, patched map[string]any) (result map[string]any, err error) {
	call.ConcealSecrets(patched)
	if equality.Semantic.DeepEqual(live.Object, patched) {
		return live.Object, nil
	}
	err = checkpointed(ctx, call.Step, func() error {
		written, err := k.objects.Patch(ctx, call.Step, cluster, live, &unstructured.Unstructured{Object: patched})
		if err == nil {
			result = written.Object
		}
		return err
	})
	return result, err
}
