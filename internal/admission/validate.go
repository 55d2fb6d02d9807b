package admission

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	kjson "sigs.k8s.io/json"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/identity"
)

const (
	kindApplication = "Application"
	kindWorkflowRun = "WorkflowRun"
	kindRevision    = "ApplicationRevision"
)

// CUE cannot be cancelled, so checks are bounded in number, and one that is slow is left to the
// controller, which makes them all again.
const (
	maxEvaluations = 8
	checkBudget    = 5 * time.Second
	// maxProblems keeps a reply readable.
	maxProblems = 15
)

// check looks at the object of a request. An error refuses it.
type check func(context.Context, admission.Request) (warnings []string, err error)

func (s *Server) validate(ctx context.Context, request admission.Request) admission.Response {
	var warnings []string
	var err error
	switch kind := request.Kind.Kind; {
	case request.SubResource == "status":
		err = checkStatus(request)
	case kind == "Package":
		err = fmt.Errorf("a Package serves every namespace, so it must be in %s", s.SystemNamespace)
	case kind == "DefinitionRevision":
		err = s.checkDefinitionRevision(ctx, request)
	case kind == kindApplication:
		warnings, err = s.evaluate(ctx, request, s.checkApplication)
	case kind == kindWorkflowRun:
		warnings, err = s.evaluate(ctx, request, s.checkWorkflowRun)
	case strings.HasSuffix(kind, "Definition"):
		warnings, err = s.evaluate(ctx, request, s.checkDefinition)
	}
	if err != nil {
		return admission.Denied(err.Error())
	}
	return admission.Allowed("").WithWarnings(warnings[:min(len(warnings), maxProblems)]...)
}

// evaluate runs a check that evaluates templates.
func (s *Server) evaluate(ctx context.Context, request admission.Request, run check) (warnings []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, checkBudget)
	defer cancel()
	unchecked := []string{"there was no time to check this; its status will show any fault"}
	select {
	case s.evaluations <- struct{}{}:
	case <-ctx.Done():
		return unchecked, nil
	}
	type outcome struct {
		warnings []string
		err      error
	}
	done := make(chan outcome, 1)
	go func() {
		var o outcome
		defer func() {
			if cause := recover(); cause != nil {
				o.err = fmt.Errorf("the check has panicked: %v", cause)
				s.Log.Error(o.err, "A check has failed", "stack", string(debug.Stack()))
			}
			<-s.evaluations
			done <- o
		}()
		// What a refusal rests on may have been mended a moment ago.
		if o.warnings, o.err = run(ctx, request); o.err != nil {
			o.warnings, o.err = run(lookingLive(ctx), request)
		}
	}()
	select {
	case o := <-done:
		if ctx.Err() == nil {
			return o.warnings, o.err
		}
	case <-ctx.Done():
	}
	return unchecked, nil
}

// decode returns a request's object and, for an update, the one that it replaces.
func decode[T any](request admission.Request) (object, old *T, err error) {
	object = new(T)
	err = kjson.UnmarshalCaseSensitivePreserveInts(request.Object.Raw, object)
	if err == nil && len(request.OldObject.Raw) > 0 {
		old = new(T)
		err = kjson.UnmarshalCaseSensitivePreserveInts(request.OldObject.Raw, old)
	}
	return object, old, err
}

// checkStatus refuses additions to appliedResources, which the repair of drift would create.
func checkStatus(request admission.Request) error {
	app, old, err := decode[v1beta1.Application](request)
	if err != nil || old == nil {
		return err
	}
	keyOf := func(resource v1beta1.AppliedResource) string { return apply.RefOf(resource).Key() }
	applied := map[string]bool{}
	for _, resource := range old.Status.AppliedResources {
		applied[keyOf(resource)] = true
	}
	if i := slices.IndexFunc(app.Status.AppliedResources, func(resource v1beta1.AppliedResource) bool { return !applied[keyOf(resource)] }); i >= 0 {
		return fmt.Errorf("status.appliedResources: only the controller may add %s", apply.RefOf(app.Status.AppliedResources[i]))
	}
	return nil
}

// checkDefinitionRevision keeps tenants from writing one, since the definition in it could claim any author.
func (s *Server) checkDefinitionRevision(ctx context.Context, request admission.Request) error {
	ctx = s.Authority.Act(ctx, types.NamespacedName{Namespace: request.Namespace, Name: request.Name}, identity.Requesters(request.UserInfo))
	err := s.Client.Check(ctx, identity.Access{
		Verb: "create", Resource: schema.GroupResource{Group: request.Resource.Group, Resource: request.Resource.Resource}, Namespace: s.SystemNamespace,
	})
	if apierrors.IsForbidden(err) {
		return errors.New("the controller makes DefinitionRevisions: change the definition instead")
	}
	return err
}
