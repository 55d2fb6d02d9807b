package diff

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/internal/operate"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/problem"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/internal/toolchain"
	"github.com/lateen-dev/lateen/internal/treepath"
)

// forecast is what a run will apply in the local cluster, as far as can be told.
type forecast struct {
	review *preflight.Review
	tools  *toolchain.Toolchain

	objects  []*unstructured.Unstructured
	problems problem.List
	// unsure holds the components and policies that may have objects besides these.
	unsure map[string]bool
	// placed holds the components that a built-in step applies, and shown where each has objects.
	// Another step may put a component anywhere.
	placed map[string]bool
	shown  map[shownAt]bool
}

type shownAt struct{ component, namespace string }

func newForecast(review *preflight.Review, tools *toolchain.Toolchain) *forecast {
	return &forecast{review: review, tools: tools, problems: review.Problems, unsure: map[string]bool{}, placed: map[string]bool{}, shown: map[shownAt]bool{}}
}

// render takes it that inputs will be what they were in the last run.
func (f *forecast) render(ctx context.Context, reader client.Reader, app *v1beta1.Application) error {
	variables, err := f.lastVariables(ctx, reader, app)
	if err != nil {
		return err
	}
	for _, custom := range f.review.Release.CustomPolicies() {
		f.unsure[custom.Name] = true
	}
	for _, custom := range f.review.Policies {
		delete(f.unsure, f.review.Release.Policies[custom.Index].Name)
		f.add(custom.Result)
	}
	for i := range f.review.Components {
		switch component := &f.review.Components[i]; {
		case component.Step == "" && !f.review.Opaque: // nothing applies it
		case clusters.Normal(component.Cluster) != "":
			f.note(component, "its objects in the cluster %q are not compared", component.Cluster)
		default:
			result := f.withInputs(ctx, component, variables)
			f.unsure[component.Name] = f.unsure[component.Name] || result == nil
			f.placed[component.Name] = component.Step != ""
			f.add(result)
		}
	}
	return nil
}

// lastVariables makes no request unless a component takes an input.
func (f *forecast) lastVariables(ctx context.Context, reader client.Reader, app *v1beta1.Application) (variables map[string]any, err error) {
	if !slices.ContainsFunc(f.review.Components, func(component preflight.Component) bool { return len(component.Fed) > 0 }) {
		return nil, nil
	}
	data, err := operate.ContextOf(ctx, reader, app)
	if err != nil || data["vars"] == "" {
		return nil, err
	}
	if err := kjson.Unmarshal([]byte(data["vars"]), &variables); err != nil {
		return nil, fmt.Errorf("read the last run's outputs: %w", err)
	}
	return variables, nil
}

func (f *forecast) add(result *render.Result) {
	for _, object := range preflight.Applied(result) {
		if clusters.RefOf(object.Unstructured).Cluster == "" {
			f.objects = append(f.objects, object.Unstructured)
			f.shown[shownAt{object.GetLabels()[oam.LabelComponent], object.GetNamespace()}] = true
		}
	}
}

func (f *forecast) note(component *preflight.Component, format string, args ...any) {
	f.problems = append(f.problems, f.review.Release.ComponentSite(component.Name).Wrap(fmt.Errorf(format, args...)).Rated(problem.Unchecked))
}

// withInputs renders a component with the variables that it takes. It returns nil if it cannot be.
func (f *forecast) withInputs(ctx context.Context, component *preflight.Component, variables map[string]any) *render.Result {
	if len(component.Fed) == 0 {
		return component.Result
	}
	tree, err := cuevalue.From(component.Component)
	for _, input := range component.Fed {
		from, known := treepath.Locate(variables, input.From)
		key, keyErr := treepath.Parse(input.ParameterKey)
		if !known || keyErr != nil || err != nil {
			f.note(component, "shown without the input %q, which only a run can tell", input.From)
			continue
		}
		value, _ := from.Get(variables)
		tree, err = key.Set(tree, value)
	}
	instance := component.Instance
	instance.Component = v1beta1.Component{}
	if text, textErr := json.Marshal(tree); err != nil || textErr != nil || json.Unmarshal(text, &instance.Component) != nil {
		return component.Result
	}
	request, err := f.review.Release.Request(instance)
	if err != nil {
		return component.Result
	}
	if result, err := f.tools.Offline.Component(ctx, f.review.Release.View, request); err == nil {
		return result
	}
	return component.Result
}

// mayApply says why the run may apply an object that has not been rendered here, or is "".
func (f *forecast) mayApply(entry v1beta1.ManagedResource) string {
	_, declared := f.review.Release.Component(entry.Component)
	switch {
	case f.unsure[entry.Component], declared && f.review.Opaque && !f.placed[entry.Component] && !f.shown[shownAt{entry.Component, entry.Namespace}]:
		return "only a run can tell whether it is still rendered"
	case entry.Component == "" && f.review.Opaque:
		return "a step applied it, and it goes only if none does again"
	default:
		return ""
	}
}
