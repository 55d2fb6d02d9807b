// Package query is `vela/query`: it finds what an Application has deployed, and how to reach it.
package query

import (
	"cmp"
	"context"
	_ "embed" // for the schema
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/kube"
)

//go:embed schema.cue
var source string

var packageSchema = providers.NewSchema(source)

type query struct {
	objects kube.Objects
	logs    Logs
}

// New returns the provider. Its functions need a step. With nil objects it refuses every call,
// and with nil logs it refuses `#CollectLogsInPod`.
func New(objects kube.Objects, logs Logs) providers.Provider {
	q := query{objects: objects, logs: logs}
	provider := providers.Provider{Name: "query", Path: "vela/query", Schema: packageSchema, Functions: map[string]providers.Function{
		"listResourcesInApp":      providers.Func(q.listObjects),
		"listAppliedResources":    providers.Func(q.listApplied),
		"collectResources":        providers.Func(q.collect),
		"collectServiceEndpoints": providers.Func(q.endpoints),
		"searchEvents":            providers.Func(q.events),
		"collectLogsInPod":        providers.Func(q.podLogs),
	}}
	if logs == nil {
		provider.Functions["collectLogsInPod"] = providers.Refuse(errors.New("the logs of pods cannot be read here"))
	}
	if objects == nil {
		return provider.Refusing(providers.ErrNoCluster)
	}
	return provider
}

type filter struct {
	Cluster    string   `json:"cluster"`
	Namespace  string   `json:"clusterNamespace"`
	Components []string `json:"components"`
	Kind       string   `json:"kind"`
	APIVersion string   `json:"apiVersion"`
}

func (f filter) takesKind(apiVersion, kind string) bool {
	return cmp.Or(f.Kind, kind) == kind && cmp.Or(f.APIVersion, apiVersion) == apiVersion
}

type appArgs struct {
	App struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
		Filter    filter `json:"filter"`
		WithTree  bool   `json:"withTree"`
	} `json:"app"`
}

type listOf[T any] struct {
	List []T `json:"list"`
}

func list[T any](items []T) listOf[T] { return listOf[T]{List: append([]T{}, items...)} }

// cluster reads one cluster on behalf of a call.
type cluster struct {
	objects kube.Objects
	call    providers.Call
	name    string
}

func (q query) in(call providers.Call, name string) cluster {
	return cluster{objects: q.objects, call: call, name: name}
}

func (c cluster) get(ctx context.Context, kind schema.GroupVersionKind, namespace, name string) (*unstructured.Unstructured, error) {
	identity := &unstructured.Unstructured{}
	identity.SetGroupVersionKind(kind)
	identity.SetNamespace(cmp.Or(namespace, "default"))
	identity.SetName(name)
	return c.objects.Get(ctx, c.call.Step, c.name, identity)
}

func (c cluster) list(ctx context.Context, kind schema.GroupVersionKind, namespace string, labels map[string]string) ([]unstructured.Unstructured, error) {
	found, err := c.objects.List(ctx, c.call.Step, c.name, kind, namespace, labels)
	if err != nil {
		return nil, err
	}
	return found.Items, nil
}

func typed[T any](object *unstructured.Unstructured) (*T, error) {
	into := new(T)
	return into, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, into)
}

// origin says where an applied object comes from.
type origin struct {
	Cluster        string `json:"cluster"`
	Component      string `json:"component"`
	Revision       string `json:"revision"`
	PublishVersion string `json:"publishVersion"`
}

type applied struct {
	origin
	live *unstructured.Unstructured
}

// applied returns the live objects that an Application's status lists, of the kinds wanted.
func (q query) applied(ctx context.Context, call providers.Call, args appArgs, wanted func(apiVersion, kind string) bool) (found []applied, err error) {
	// If it is the caller's own Application, its status must first catch up with the run.
	if err := call.Step.Checkpoint(ctx); err != nil {
		return nil, err
	}
	object, err := q.in(call, "").get(ctx, v1beta1.GroupVersion.WithKind("Application"), args.App.Namespace, args.App.Name)
	if err != nil {
		return nil, err
	}
	app, err := typed[v1beta1.Application](object)
	if err != nil {
		return nil, err
	}
	only := args.App.Filter
	for _, resource := range app.Status.AppliedResources {
		where := cmp.Or(resource.Cluster, oam.LocalCluster)
		if cmp.Or(only.Cluster, where) != where || cmp.Or(only.Namespace, resource.Namespace) != resource.Namespace || !wanted(resource.APIVersion, resource.Kind) {
			continue
		}
		live, err := q.in(call, resource.Cluster).get(ctx, resource.GroupVersionKind(), resource.Namespace, resource.Name)
		if apierrors.IsNotFound(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		labels := live.GetLabels()
		if len(only.Components) == 0 || slices.Contains(only.Components, labels[oam.LabelComponent]) {
			found = append(found, applied{live: live, origin: origin{
				Cluster: where, Component: labels[oam.LabelComponent], Revision: labels[oam.LabelAppRevision],
				PublishVersion: app.Annotations[oam.AnnotationPublishVersion],
			}})
		}
	}
	return found, nil
}

type item struct {
	origin
	// Workload is what owns a collected object.
	Workload identity       `json:"workload,omitzero"`
	Object   map[string]any `json:"object"`
}

func (q query) listObjects(ctx context.Context, call providers.Call, args appArgs) (listOf[item], error) {
	found, err := q.applied(ctx, call, args, args.App.Filter.takesKind)
	var items []item
	for _, each := range found {
		call.ConcealSecrets(each.live.Object)
		items = append(items, item{origin: each.origin, Object: each.live.Object})
	}
	return list(items), err
}

type appliedItem struct {
	origin
	identity
	Trait  string `json:"trait"`
	Latest bool   `json:"latest"`
	Tree   *node  `json:"resourceTree,omitempty"`
}

func (q query) listApplied(ctx context.Context, call providers.Call, args appArgs) (listOf[appliedItem], error) {
	found, err := q.applied(ctx, call, args, args.App.Filter.takesKind)
	items := make([]appliedItem, len(found))
	for i, each := range found {
		items[i] = appliedItem{origin: each.origin, identity: identityOf(each.live), Trait: each.live.GetLabels()[oam.LabelTraitType], Latest: true}
		if args.App.WithTree && err == nil {
			items[i].Tree, err = q.in(call, each.Cluster).tree(ctx, each.live, anyKind)
		}
	}
	return list(items), err
}

// descendants returns the objects of the wanted kinds among those applied and all that they own.
func (q query) descendants(ctx context.Context, call providers.Call, args appArgs, wanted func(apiVersion, kind string) bool) (items []item, err error) {
	leads := func(apiVersion, kind string) bool { return leadsTo(apiVersion, kind, wanted) }
	found, err := q.applied(ctx, call, args, leads)
	if err != nil {
		return nil, err
	}
	for _, each := range found {
		root, err := q.in(call, each.Cluster).tree(ctx, each.live, leads)
		if err != nil {
			return nil, err
		}
		root.walk(root, func(parent, n *node) {
			if wanted(n.APIVersion, n.Kind) {
				call.ConcealSecrets(n.live.Object)
				items = append(items, item{origin: each.origin, Workload: parent.identity, Object: n.live.Object})
			}
		})
	}
	return items, nil
}

func (q query) collect(ctx context.Context, call providers.Call, args appArgs) (listOf[item], error) {
	items, err := q.descendants(ctx, call, args, args.App.Filter.takesKind)
	return list(items), err
}
