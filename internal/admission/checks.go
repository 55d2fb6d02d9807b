package admission

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/lateen-dev/lateen/api"
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/problem"
	"github.com/lateen-dev/lateen/internal/revision"
)

// checkApplication looks only at a new spec, so that what is stored can always be annotated or deleted.
func (s *Server) checkApplication(ctx context.Context, request admission.Request) (warnings []string, err error) {
	app, old, err := decode[v1beta1.Application](request)
	if err != nil || app.DeletionTimestamp != nil || old != nil && runsAlike(app, old) {
		return nil, err
	}
	if app.Namespace = request.Namespace; app.Name == "" {
		app.Name = app.GenerateName + "x"
	}
	reviewer, err := s.reviewer(ctx)
	if err != nil {
		return nil, err
	}
	if old != nil && old.Status.LatestRevision != nil {
		next := old.Status.LatestRevision.Revision + 1
		reviewer.Revision = v1beta1.Revision{Name: revision.Name(app.Name, next), Revision: next}
	}
	review := reviewer.Application(ctx, app)
	if warnings, err = verdictOn(review); err == nil && old != nil && app.Annotations[annotationForceMutations] != "true" {
		err = s.checkImmutable(review.Release.Plan, old)
	}
	return append(ignoredIdentity(app.Annotations), warnings...), err
}

// verdictOn refuses only what the controller would. The rest of what lint finds is a warning.
func verdictOn(review *preflight.Review) (warnings []string, err error) {
	refusals := review.Problems.Of(problem.Refusal).Strings()
	if len(refusals) > maxProblems {
		refusals = append(refusals[:maxProblems], fmt.Sprintf("and %d more", len(refusals)-maxProblems))
	}
	if len(refusals) > 0 {
		return nil, errors.New(strings.Join(refusals, "\n"))
	}
	return review.Problems.Of(problem.Mistake, problem.Warning).Strings(), nil
}

func runsAlike(app, old *v1beta1.Application) bool {
	for _, key := range []string{oam.AnnotationPublishVersion, oam.AnnotationAutoUpdate} {
		if app.Annotations[key] != old.Annotations[key] {
			return false
		}
	}
	return reflect.DeepEqual(app.Spec, old.Spec)
}

// ignoredIdentity warns of the annotations by which KubeVela chooses whom to act as.
func ignoredIdentity(annotations map[string]string) (warnings []string) {
	for _, key := range []string{"app.oam.dev/username", "app.oam.dev/group", "app.oam.dev/service-account-name"} {
		if annotations[key] != "" {
			warnings = append(warnings, fmt.Sprintf("the annotation %s is ignored: an Application acts as whoever wrote it", key))
		}
	}
	return warnings
}

func (s *Server) checkWorkflowRun(ctx context.Context, request admission.Request) (warnings []string, err error) {
	owner, old, err := decode[v1alpha1.WorkflowRun](request)
	if err != nil || owner.DeletionTimestamp != nil || old != nil && reflect.DeepEqual(owner.Spec, old.Spec) {
		return nil, err
	}
	owner.Namespace = request.Namespace
	reviewer, err := s.reviewer(ctx)
	if err != nil {
		return nil, err
	}
	return verdictOn(reviewer.WorkflowRun(ctx, owner))
}

func (s *Server) checkDefinition(ctx context.Context, request admission.Request) (warnings []string, err error) {
	object, old, err := decode[unstructured.Unstructured](request)
	if err != nil || object.GetDeletionTimestamp() != nil || old != nil && reflect.DeepEqual(object.Object["spec"], old.Object["spec"]) {
		return nil, err
	}
	typed, err := api.NewScheme().New(schema.GroupVersionKind(request.Kind))
	if err != nil {
		return nil, err
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed); err != nil {
		return nil, err
	}
	definition, err := definitions.FromObject(typed)
	if err != nil || definition.Source == "" {
		return nil, err
	}
	if err := s.loadPackages(ctx); err != nil {
		return nil, err
	}
	if _, err := s.Tools.Compiler.CompileDefinition(definition); err != nil {
		return nil, fmt.Errorf("the template does not compile: %w", err)
	}
	return nil, nil
}
