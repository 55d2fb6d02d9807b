package render

import (
	"context"
	"fmt"

	"github.com/lateen-dev/lateen/api/v1beta1"
)

// watched does a job's work in sight of the watchdog.
func (j *job) watched(ctx context.Context, subject string, own v1beta1.DefinitionType, work func(context.Context) error) error {
	evaluation, err := j.compiler.Watch(j.app.title(subject), func() any { return j.input(own) })
	if err != nil {
		return err
	}
	defer evaluation.End()
	return guarded(func() error { return work(evaluation.In(ctx)) })
}

// input is what a user can change of a job. It leaves out the live workload, which changes by itself.
func (j *job) input(own v1beta1.DefinitionType) any {
	app, request := j.app, j.request
	input := []any{request.Component, request.Cluster, request.Namespace, request.ReplicaKey, app.Revision, app.Labels, app.Annotations, app.Components}
	add := func(kind v1beta1.DefinitionType, name string) {
		if def, err := app.Definition(kind, name); err == nil {
			input = append(input, def.Source)
		}
	}
	add(own, request.Component.Type)
	for _, trait := range request.Component.Traits {
		add(v1beta1.TraitType, trait.Type)
	}
	return input
}

func (a *App) title(subject string) string { return subject + " of " + a.Namespace + "/" + a.Name }

// runWatched knows snippets by their text and properties, and not by the live objects: each change
// of those would start a runaway again.
func (c healthCheck) runWatched(scope *snippetScope, snippets v1beta1.StatusSnippets) (verdict, error) {
	evaluation, err := c.compiler.Watch(c.app.title(fmt.Sprintf("the status of component %q", c.component.Name)), func() any {
		return []any{snippets, scope.properties, scope.componentProperties, c.app.Revision}
	})
	if err != nil {
		return verdict{}, err
	}
	defer evaluation.End()
	return scope.run(snippets), nil
}
