package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/internal/revision"
	"github.com/lateen-dev/lateen/providers/query"
	"github.com/lateen-dev/lateen/providers/standard"
)

// The names that a case has unless its `context` gives others.
const (
	appName       = "shop"
	componentName = "api"
	stepName      = "step"
	sessionID     = "a1b2c3d4e5"
)

// renderContext is the part of a component's `context` that does not follow from anything else.
type renderContext struct {
	Name           string            `json:"name"`
	Namespace      string            `json:"namespace"`
	AppName        string            `json:"appName"`
	AppRevisionNum int64             `json:"appRevisionNum"`
	AppLabels      map[string]string `json:"appLabels"`
	AppAnnotations map[string]string `json:"appAnnotations"`
	Revision       string            `json:"revision"`
	Cluster        string            `json:"cluster"`
	ReplicaKey     string            `json:"replicaKey"`
	ClusterVersion struct {
		Minor int64 `json:"minor"`
	} `json:"clusterVersion"`
	// Output is the live workload.
	Output tree `json:"output"`
}

func raw(properties tree) *runtime.RawExtension {
	if properties == nil {
		return nil
	}
	text, _ := json.Marshal(properties) // They were decoded from JSON.
	return &runtime.RawExtension{Raw: text}
}

func (t *trial) deps() standard.Deps {
	logs, _ := t.cluster.Objects.(query.Logs)
	if logs == nil {
		logs = noLogs{}
	}
	return standard.Deps{Namespace: t.cluster.namespace, Objects: t.cluster, Logs: logs, Outbound: network{}}
}

func (t *trial) newApp(name string, number int64) *render.App {
	return &render.App{Name: name, Namespace: t.cluster.namespace, Revision: revision.Name(name, number), RevisionNumber: number, Definition: t.lookup}
}

func (t *trial) component(name string) v1beta1.Component {
	if t.subject.Type == v1beta1.ComponentType {
		return v1beta1.Component{Name: name, Type: t.subject.Name, Properties: raw(t.Properties), Traits: t.Traits}
	}
	component := v1beta1.Component{Name: name, Type: "worker", Properties: raw(tree{"image": "nginx"})}
	if host := t.Component; host != nil {
		if component.Traits = host.Traits; host.Type != "" || host.Properties != nil {
			component.Type, component.Properties = cmp.Or(host.Type, component.Type), raw(host.Properties)
		}
	}
	component.Traits = slices.Concat(component.Traits, []v1beta1.Trait{{Type: t.subject.Name, Properties: raw(t.Properties)}}, t.Traits)
	return component
}

// render tries a component, trait or policy. What is wrong with that is in the outcome; the error
// is about the case.
func (t *trial) render(ctx context.Context) (got outcome, _ error) {
	in, err := manifest.Decode[renderContext](t.source.Field("context"))
	if err != nil {
		return got, err
	}
	name := cmp.Or(in.Name, componentName)
	app, renderer := t.newApp(cmp.Or(in.AppName, appName), cmp.Or(in.AppRevisionNum, 1)), t.bench.Tools.Renderer(t.deps())
	app.Labels, app.Annotations = in.AppLabels, in.AppAnnotations
	if minor := in.ClusterVersion.Minor; minor != 0 {
		app.ClusterVersion = render.ClusterVersion{Major: "1", Minor: minor}
	}

	var result *render.Result
	if t.subject.Type == v1beta1.PolicyType {
		result, err = renderer.Policy(ctx, app, v1beta1.AppPolicy{Name: name, Type: t.subject.Name, Properties: raw(t.Properties)})
	} else {
		app.Components = []v1beta1.Component{t.component(name)}
		result, err = renderer.Component(ctx, app, render.Request{
			Component: app.Components[0], Cluster: in.Cluster, ReplicaKey: in.ReplicaKey, Revision: cmp.Or(in.Revision, name+"-v1"), Live: in.Output,
		})
	}
	if got.calls = t.script.calls; err != nil {
		got.refusal = err.Error()
		return got, nil
	}
	got.objects = map[string]found{}
	for _, object := range result.Objects {
		got.objects[t.cluster.keyOf("", object.Unstructured)] = found{fields: object.Object, mustBeNamed: !object.IsWorkload()}
		if !t.Sandbox {
			t.result.Rendered = append(t.result.Rendered, object.DeepCopy())
		}
	}
	for deadline := time.Now().Add(sandboxPatience); ; time.Sleep(sandboxPoll) {
		live, err := t.deliver(ctx, "", result)
		if err != nil {
			got.refusal = err.Error()
		} else if len(app.Components) > 0 {
			got.health = new(renderer.Health(app, app.Components[0], live, false))
			got.message = got.health.Message
		}
		awaitsHealth := t.Sandbox && got.health != nil && !got.health.Healthy && t.Want.Healthy != nil && *t.Want.Healthy
		if err != nil || !awaitsHealth || time.Now().After(deadline) {
			got.warnings = slices.Concat(result.Warnings, t.cluster.warnings)
			return got, nil
		}
	}
}

// deliver applies what was rendered, and returns it as it is live.
func (t *trial) deliver(ctx context.Context, cluster string, result *render.Result) (live []render.Object, _ error) {
	for _, object := range result.Objects {
		if object.IsWorkload() && result.ManagedWorkload {
			continue
		}
		applied, err := t.cluster.Apply(ctx, nil, cluster, object.DeepCopy())
		if err != nil {
			return nil, err
		}
		object.Unstructured = applied[0]
		live = append(live, object)
	}
	return live, nil
}
