package kube

import (
	"context"
	_ "embed" // for the schema
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lateen-dev/lateen/providers"
)

//go:embed schema.cue
var source string

var packageSchema = providers.NewSchema(source)

type kube struct{ objects Objects }

// New returns the provider as steps see it. With nil objects it refuses every call.
func New(objects Objects) providers.Provider {
	k := kube{objects}
	return k.provider(map[string]providers.Function{
		"apply":             foreseeing(providers.Func(k.apply)),
		"apply-in-parallel": foreseeing(providers.Func(k.applyAll)),
		"read":              providers.Func(k.read),
		"get":               providers.Func(k.get),
		"list":              providers.Func(k.list),
		"patch":             providers.Func(k.patch),
		"delete":            providers.Func(k.delete),
	})
}

func (k kube) provider(functions map[string]providers.Function) providers.Provider {
	provider := providers.Provider{Name: "kube", Path: "vela/kube", Schema: packageSchema, Functions: functions}
	if k.objects == nil {
		return provider.Refusing(providers.ErrNoCluster)
	}
	return provider
}

type objectArgs struct {
	Cluster string         `json:"cluster"`
	Value   map[string]any `json:"value"`
}

type objectResult struct {
	Value map[string]any `json:"value,omitempty"`
	Err   string         `json:"err,omitempty"`
}

// identify checks an argument that names an object, and gives it a namespace.
func identify(fields map[string]any, argument string) (*unstructured.Unstructured, error) {
	object := &unstructured.Unstructured{Object: fields}
	var missing string
	switch {
	case fields == nil:
		missing = argument
	case object.GetAPIVersion() == "":
		missing = argument + ".apiVersion"
	case object.GetKind() == "":
		missing = argument + ".kind"
	case object.GetName() == "" && object.GetGenerateName() == "":
		missing = argument + ".metadata.name"
	}
	if missing != "" {
		return nil, &providers.ArgumentError{Err: errors.New(missing + " is required")}
	}
	if object.GetNamespace() == "" {
		object.SetNamespace(metav1.NamespaceDefault)
	}
	return object, nil
}

// isAnswer tells an error that a template should see in `err` from one that a retry may mend.
func isAnswer(err error) bool {
	return apierrors.IsNotFound(err) || apierrors.IsForbidden(err) || meta.IsNoMatchError(err)
}

func (k kube) apply(ctx context.Context, call providers.Call, args objectArgs) (objectResult, error) {
	applied, err := k.applyAll(ctx, call, objectsArgs{Cluster: args.Cluster, Value: []map[string]any{args.Value}})
	if err != nil {
		return objectResult{}, err
	}
	return objectResult{Value: applied.Value[0]}, nil
}

type objectsArgs struct {
	Cluster string           `json:"cluster"`
	Value   []map[string]any `json:"value"`
}

type objectsResult struct {
	Value []map[string]any `json:"value"`
}

func (k kube) applyAll(ctx context.Context, call providers.Call, args objectsArgs) (result objectsResult, err error) {
	call.ConcealSecrets(args.Value...)
	objects := make([]*unstructured.Unstructured, len(args.Value))
	for i, fields := range args.Value {
		if objects[i], err = identify(fields, "value"); err != nil {
			return result, err
		}
	}
	live, err := k.objects.Apply(ctx, call.Step, args.Cluster, objects...)
	if err != nil {
		return result, err
	}
	result.Value = make([]map[string]any, len(live))
	for i, object := range live {
		result.Value[i] = object.Object
	}
	call.ConcealSecrets(result.Value...)
	return result, nil
}

func (k kube) fetch(ctx context.Context, call providers.Call, cluster string, fields map[string]any, argument string) (*unstructured.Unstructured, error) {
	identity, err := identify(fields, argument)
	if err != nil {
		return nil, err
	}
	live, err := k.objects.Get(ctx, call.Step, cluster, identity)
	if err != nil {
		return nil, err
	}
	call.ConcealSecrets(live.Object)
	return live, nil
}

func (k kube) read(ctx context.Context, call providers.Call, args objectArgs) (objectResult, error) {
	live, err := k.fetch(ctx, call, args.Cluster, args.Value, "value")
	switch {
	case isAnswer(err):
		return objectResult{Value: args.Value, Err: err.Error()}, nil
	case err != nil:
		return objectResult{}, err
	}
	return objectResult{Value: live.Object}, nil
}

type filter struct {
	Namespace      string            `json:"namespace"`
	MatchingLabels map[string]string `json:"matchingLabels"`
}

type listArgs struct {
	Cluster  string          `json:"cluster"`
	Resource metav1.TypeMeta `json:"resource"`
	Filter   filter          `json:"filter"`
}

// ListResult is what `#List` returns to a step.
type ListResult struct {
	Values map[string]any `json:"values,omitempty"`
	Err    string         `json:"err,omitempty"`
}

func (k kube) matching(ctx context.Context, call providers.Call, cluster string, kind schema.GroupVersionKind, by filter) (*unstructured.UnstructuredList, error) {
	return k.objects.List(ctx, call.Step, cluster, kind, by.Namespace, by.MatchingLabels)
}

func (k kube) items(ctx context.Context, call providers.Call, args listArgs) (map[string]any, error) {
	list, err := k.matching(ctx, call, args.Cluster, args.Resource.GroupVersionKind(), args.Filter)
	if err != nil {
		return nil, err
	}
	for _, item := range list.Items {
		call.ConcealSecrets(item.Object)
	}
	return list.UnstructuredContent(), nil
}

func (k kube) list(ctx context.Context, call providers.Call, args listArgs) (ListResult, error) {
	values, err := k.items(ctx, call, args)
	if isAnswer(err) {
		return ListResult{Err: err.Error()}, nil
	}
	return ListResult{Values: values}, err
}

// checkpointed stores the run's progress around a change, so that a crash cannot make an earlier
// step run again after it.
func checkpointed(ctx context.Context, step providers.Step, change func() error) error {
	if step == nil {
		return change()
	}
	if err := step.Checkpoint(ctx); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	return step.Checkpoint(ctx)
}
