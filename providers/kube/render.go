package kube

import (
	"context"
	"encoding/json"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/lateen-dev/lateen/internal/patch"
	"github.com/lateen-dev/lateen/providers"
)

// NewForRender returns the provider as components and traits see it: objects are named in
// `resource`, results are not wrapped, and every error fails the call.
func NewForRender(objects Objects) providers.Provider {
	k := kube{objects}
	return k.provider(map[string]providers.Function{
		"apply": providers.Func(k.applyResource),
		"get":   providers.Func(k.get),
		"list":  providers.Func(k.items),
		"patch": providers.Func(k.patchResource),
	})
}

type resourceArgs struct {
	Cluster  string         `json:"cluster"`
	Resource map[string]any `json:"resource"`
}

func (k kube) applyResource(ctx context.Context, call providers.Call, args resourceArgs) (map[string]any, error) {
	if _, err := identify(args.Resource, "resource"); err != nil {
		return nil, err
	}
	applied, err := k.apply(ctx, call, objectArgs{Cluster: args.Cluster, Value: args.Resource})
	return applied.Value, err
}

func (k kube) get(ctx context.Context, call providers.Call, args resourceArgs) (map[string]any, error) {
	live, err := k.fetch(ctx, call, args.Cluster, args.Resource, "resource")
	if err != nil {
		return nil, err
	}
	return live.Object, nil
}

type typedPatch struct {
	Type string          `json:"type"`
	Data json.RawMessage `json:"data"`
}

type resourcePatchArgs struct {
	resourceArgs
	Patch typedPatch `json:"patch"`
}

func (k kube) patchResource(ctx context.Context, call providers.Call, args resourcePatchArgs) (map[string]any, error) {
	live, err := k.fetch(ctx, call, args.Cluster, args.Resource, "resource")
	if err != nil {
		return nil, err
	}
	document, err := args.Patch.apply(live)
	if err != nil {
		return nil, fmt.Errorf("patch: %w", err)
	}
	var patched map[string]any
	if err := kjson.Unmarshal(document, &patched); err != nil {
		return nil, fmt.Errorf("patch: %w", err)
	}
	return k.write(ctx, call, args.Cluster, live, patched)
}

func (p typedPatch) apply(live *unstructured.Unstructured) ([]byte, error) {
	document, err := live.MarshalJSON()
	if err != nil {
		return nil, err
	}
	switch p.Type {
	case "", "merge":
		return jsonpatch.MergePatch(document, p.Data)
	case "json":
		return patch.ApplyJSON(document, p.Data)
	case "strategic":
		typed, err := scheme.Scheme.New(live.GroupVersionKind())
		if err != nil {
			return nil, providers.Permanent(fmt.Errorf("%s is not a built-in kind, so it takes no strategic patch", live.GetKind()))
		}
		return strategicpatch.StrategicMergePatch(document, p.Data, typed)
	}
	return nil, providers.Permanent(fmt.Errorf("unknown type %q: use merge, json or strategic", p.Type))
}
