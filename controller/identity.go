package controller

import (
	"context"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/revision"
	"github.com/lateen-dev/lateen/providers"
)

// authorship is who an owner's authors are, and what that was read from.
type authorship struct {
	authors         identity.Authors
	record, subject string
	generation      int64
}

// awaitKey returns once records of authors can be opened.
func (c *core) awaitKey(ctx context.Context) error {
	if c.authority == nil {
		return nil
	}
	select {
	case <-c.hasKey:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// act returns the context of a pass, in which all but the bookkeeping is done as the owner's authors.
func (r *record[S]) act(ctx context.Context) (context.Context, error) {
	if r.authority == nil {
		return ctx, nil
	}
	if record := r.object.Annotations[identity.Annotation]; r.authorship.record != record || r.authorship.generation != r.object.Generation {
		whole, err := r.object.Unstructured()
		if err != nil {
			return ctx, err
		}
		subject := identity.Subject(whole.Object)
		r.authorship = authorship{r.authority.Open(r.name.Namespace, subject, record), record, subject, r.object.Generation}
	}
	return r.authority.Act(ctx, r.name, r.authorship.authors), nil
}

// credit adds the authors of what an owner uses to its own, so that nobody borrows its rights by
// writing a definition for it. They stay until its spec is replaced, as what they wrote may linger
// in trackers. If there are new ones it returns errOvertaken: the pass has been acting with too much.
func (r *record[S]) credit(ctx context.Context, used []metav1.Object) error {
	var authors identity.Authors
	for _, object := range used {
		// Whoever may write in the system namespace is trusted by everyone.
		if namespace := object.GetNamespace(); namespace != r.SystemNamespace && namespace != "" {
			authors = authors.With(r.authority.Open(namespace, identity.AnySubject, object.GetAnnotations()[identity.Annotation])...)
		}
	}
	return r.addAuthors(ctx, authors)
}

func (r *record[S]) addAuthors(ctx context.Context, others identity.Authors) error {
	authors := r.authorship.authors.With(others...)
	if len(authors) == len(r.authorship.authors) {
		return nil
	}
	record := r.authority.Record(r.name.Namespace, r.authorship.subject, authors)
	if err := r.patch(ctx, clusters.MetadataPatch{Annotations: map[string]*string{identity.Annotation: &record}}); err != nil {
		return err
	}
	return errOvertaken
}

func (a *application) creditChoice(ctx context.Context, choice *revision.Choice) error {
	if a.authority == nil {
		return nil
	}
	snapshot, err := choice.Plan.Snapshot()
	if err != nil {
		return err
	}
	used := appendValues(nil, snapshot.ComponentDefinitions)
	used = appendValues(used, snapshot.WorkloadDefinitions)
	used = appendValues(used, snapshot.TraitDefinitions)
	used = appendValues(used, snapshot.PolicyDefinitions)
	used = appendValues(used, snapshot.WorkflowStepDefinitions)
	for _, policy := range snapshot.Policies {
		used = append(used, &policy)
	}
	if snapshot.Workflow != nil {
		used = append(used, snapshot.Workflow)
	}
	// A revision has a record only if a user has written to it.
	if choice.ThawedFrom.Annotations[identity.Annotation] != "" {
		used = append(used, &choice.ThawedFrom)
	}
	choice.Notes = map[string]string{annotationRunBy: a.authority.Record(a.name.Namespace, identity.AnySubject, a.authorship.authors)}
	return a.credit(ctx, used)
}

// annotationRunBy is the record of the Application's authors when a revision was made.
const annotationRunBy = "lateen.dev/run-by"

// awaitCredit holds a step that is to apply an earlier revision until it acts for that one's authors too.
func (a *application) awaitCredit(ctx context.Context, earlier metav1.Object) error {
	if a.authority == nil {
		return nil
	}
	authors := a.authority.Open(a.name.Namespace, identity.AnySubject, earlier.GetAnnotations()[annotationRunBy])
	if identity.ActsAsAll(ctx, authors) {
		return nil
	}
	a.uncredited.Store(&authors)
	a.wake()
	return &providers.WaitError{Message: "recording the authors of the revision " + earlier.GetName(), After: firstRetry}
}

// creditEarlier does what awaitCredit has asked for. If it fails, the step asks again.
func (a *application) creditEarlier(ctx context.Context) error {
	if authors := a.uncredited.Swap(nil); authors != nil {
		return a.addAuthors(ctx, *authors)
	}
	return nil
}

func appendValues[T metav1.Object](all []metav1.Object, byName map[string]T) []metav1.Object {
	for _, object := range byName {
		all = append(all, object)
	}
	return all
}

// withoutRecord keeps the record from templates, revisions and the objects that inherit annotations.
func withoutRecord(metadata metav1.ObjectMeta) metav1.ObjectMeta {
	if _, has := metadata.Annotations[identity.Annotation]; has {
		metadata.Annotations = maps.Clone(metadata.Annotations)
		delete(metadata.Annotations, identity.Annotation)
	}
	return metadata
}

// workflowNoter is Sources that remember the Workflow that they have found.
type workflowNoter struct {
	plan.Sources
	found []metav1.Object
}

func (n *workflowNoter) Workflow(ctx context.Context, namespace, name string) (*v1alpha1.Workflow, error) {
	workflow, err := n.Sources.Workflow(ctx, namespace, name)
	if workflow != nil {
		n.found = append(n.found, workflow)
	}
	return workflow, err
}

// newRun plans the run, and credits the authors of what it uses.
func (w *workflowRun) newRun(ctx context.Context, owner *v1alpha1.WorkflowRun) (*plan.Run, error) {
	noter := &workflowNoter{Sources: w.sources}
	run, err := plan.NewRun(ctx, owner, noter, w.SystemNamespace)
	if err != nil || w.authority == nil {
		return run, err
	}
	return run, w.credit(ctx, appendValues(noter.found, run.Definitions))
}

// isSealed vouches for a pinned plan, which lies in a Secret that others may be able to write.
func (w *workflowRun) isSealed(pinned, seal string) bool {
	return w.authority == nil || w.authority.Verify(seal, string(w.uid()), pinned)
}

// annotationAbandon lets a deletion leave behind what its authors are not allowed to delete. The
// finalizer that orphans would not do, since none can be added to an object that is being deleted.
const annotationAbandon = "lateen.dev/abandon-forbidden"

// unblock finds, or names, the way out of a deletion that the authors are not allowed to carry out.
// A namespace that is going takes their roles with it, so then it waits for nobody.
func (a *application) unblock(ctx context.Context, cause error) error {
	if a.authority == nil || !apierrors.IsForbidden(cause) {
		return cause
	}
	namespace, _ := a.client.Find(identity.Without(ctx), clusters.Ref{Kind: corev1.SchemeGroupVersion.WithKind("Namespace"), Name: a.name.Namespace}) // the next pass asks again
	if a.object.Annotations[annotationAbandon] == "true" || namespace != nil && namespace.DeletionTimestamp != nil {
		a.orphaned.Store(true)
	}
	return fmt.Errorf("%w. Restore that right; or, as a user who has it, annotate the Application with %s=%s; or annotate it with %s=true to leave its remaining objects behind",
		cause, identity.Annotation, identity.TakeOver, annotationAbandon)
}
