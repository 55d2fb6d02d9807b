package revision

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
	"github.com/lateen-dev/lateen/internal/plan"
)

// Choice is the revision that an Application is to be at.
type Choice struct {
	Plan     *plan.Plan
	Revision v1beta1.Revision
	// ThawedFrom is the stored revision that parts of the plan were read from, if any were.
	ThawedFrom metav1.ObjectMeta
	// Notes are further annotations of the revision, should it be saved.
	Notes map[string]string

	digests plan.Digests
	// sources is what the plan was made from.
	sources plan.Sources
	stored  bool
}

// RunKey changes whenever the workflow must run again.
func (c *Choice) RunKey() string {
	if version := c.Plan.PublishVersion(); version != "" {
		return version
	}
	if c.digests.Unrevised != "" {
		return c.Revision.Name + "+" + c.digests.Unrevised[:8]
	}
	return c.Revision.Name
}

// LoadReferences completes the plan of a revision that was kept, which only a run needs.
func (c *Choice) LoadReferences(ctx context.Context) error {
	return c.Plan.LoadReferences(ctx, c.sources)
}

// Choose keeps the latest revision, reuses an older one or names a new one. It writes nothing.
// app has its status, and accepted says that its present spec is the one that the status is about.
func (s *Store) Choose(ctx context.Context, app *v1beta1.Application, accepted bool, live plan.Sources) (*Choice, error) {
	latest, err := s.latest(ctx, app)
	if err != nil {
		return nil, err
	}
	version := app.Annotations[oam.AnnotationPublishVersion]
	sameVersion := latest != nil && publishVersionOf(latest) == version
	pinned := sameVersion && version != ""

	candidate := &Choice{sources: live}
	if candidate.Plan, err = plan.New(ctx, app, live); err != nil {
		if pinned {
			return s.thaw(ctx, app, latest, live)
		}
		return nil, err
	}
	// A kept revision has its own copies, so it does not matter to it what is missing.
	unresolved := candidate.Plan.Resolve(ctx, live)
	if candidate.digests, err = candidate.Plan.Digests(); err != nil {
		return nil, err
	}
	if sameVersion && unresolved == nil && !candidate.Plan.HasReferences() && hashOf(latest) == candidate.digests.Full {
		return candidate.as(latest), nil
	}
	if sameVersion {
		if kept, err := s.keep(ctx, app, latest, candidate, pinned); kept != nil || err != nil {
			return kept, err
		}
	}
	if unresolved != nil {
		return nil, unresolved
	}
	if err := candidate.LoadReferences(ctx); err != nil {
		return nil, err
	}
	if candidate.digests, err = candidate.Plan.Digests(); err != nil {
		return nil, err
	}
	return s.name(app, candidate, latest, accepted), nil
}

// latest returns nil if the revision is gone.
func (s *Store) latest(ctx context.Context, app *v1beta1.Application) (revision *clusters.Object, err error) {
	ctx = identity.Without(ctx)
	if app.Status.LatestRevision == nil {
		return nil, nil
	}
	name := app.Status.LatestRevision.Name
	if revision = s.mirror.Get(app.Namespace, name); revision == nil {
		revision, err = s.client.Find(ctx, clusters.Ref{Kind: kind, Namespace: app.Namespace, Name: name})
	}
	if revision != nil && (!belongsTo(revision, app) || OwnerOf(revision).Name != app.Name) {
		return nil, nil
	}
	return revision, err
}

func hashOf(revision *clusters.Object) string { return revision.Labels[oam.LabelAppRevisionHash] }

func (c *Choice) as(revision *clusters.Object) *Choice {
	c.Revision, c.stored = v1beta1.Revision{Name: revision.Name, Revision: Number(revision.Name), RevisionHash: hashOf(revision)}, true
	return c
}

// keep returns the latest revision if the Application stays at it, and otherwise nil.
func (s *Store) keep(ctx context.Context, app *v1beta1.Application, latest *clusters.Object, candidate *Choice, pinned bool) (*Choice, error) {
	digest, ours := latest.Annotations[annotationSpecDigest]
	if !pinned && ours && digest != candidate.digests.Spec && candidate.Plan.Resolved() {
		return nil, nil
	}
	stored, err := s.read(ctx, app.Namespace, latest.Name)
	if err != nil {
		return nil, err
	}
	frozen := plan.Frozen(&stored.Spec.Snapshot, candidate.sources)
	then, err := restore(ctx, app, &stored.Spec.Application.Spec, frozen)
	if then.ThawedFrom = stored.ObjectMeta; pinned {
		return then.as(latest), err
	} else if err != nil { // nothing can be kept that cannot be read
		return nil, nil
	}
	// The live spec has the traits that make no revision, and the frozen definitions say which those are.
	now, err := restore(ctx, app, &app.Spec, mixed{Sources: candidate.sources, definitions: frozen})
	if err != nil || now.digests.Spec != then.digests.Spec {
		return nil, nil
	}
	now.sources, now.ThawedFrom = frozen, stored.ObjectMeta
	if now.Plan.AutoUpdate() {
		if same, err := sameFindings(ctx, now, candidate); err != nil || !same {
			return nil, err
		}
	}
	return now.as(latest), nil
}

// sameFindings compares definitions and referred objects by content, since a hash that KubeVela
// stored cannot be computed again.
func sameFindings(ctx context.Context, kept, candidate *Choice) (bool, error) {
	if !candidate.Plan.Resolved() {
		return true, nil
	}
	if err := cmp.Or(kept.LoadReferences(ctx), candidate.LoadReferences(ctx)); err != nil {
		return false, err
	}
	was, err := kept.Plan.Digests()
	is, isErr := candidate.Plan.Digests()
	return was.Full == is.Full, cmp.Or(err, isErr)
}

// thaw returns a revision as it was stored, whatever the spec now says.
func (s *Store) thaw(ctx context.Context, app *v1beta1.Application, revision *clusters.Object, live plan.Sources) (*Choice, error) {
	return s.keep(ctx, app, revision, &Choice{sources: live}, true)
}

// restore plans a spec under the Application's present metadata. The choice is never nil.
func restore(ctx context.Context, app *v1beta1.Application, spec *v1beta1.ApplicationSpec, from plan.Sources) (choice *Choice, err error) {
	choice = &Choice{sources: from}
	if choice.Plan, err = plan.New(ctx, &v1beta1.Application{TypeMeta: app.TypeMeta, ObjectMeta: app.ObjectMeta, Spec: *spec}, from); err != nil {
		return choice, err
	}
	if err := choice.Plan.Resolve(ctx, from); err != nil {
		return choice, err
	}
	choice.digests, err = choice.Plan.Digests()
	return choice, err
}

// mixed has the live Workflow and Policies, and a revision's definitions.
type mixed struct {
	plan.Sources
	definitions plan.Sources
}

func (m mixed) Definition(ctx context.Context, typ v1beta1.DefinitionType, namespace, name string, autoUpdate bool) (*definitions.Definition, error) {
	return m.definitions.Definition(ctx, typ, namespace, name, autoUpdate)
}

// name gives a candidate the name of an equal revision, of the latest if that was deleted, or else the next.
func (s *Store) name(app *v1beta1.Application, candidate *Choice, latest *clusters.Object, accepted bool) *Choice {
	hash, version := candidate.digests.Full, candidate.Plan.PublishVersion()
	for _, revision := range slices.Backward(s.own(app)) {
		if hashOf(revision) == hash && publishVersionOf(revision) == version {
			s.actions.WithLabelValues("reused").Inc()
			return candidate.as(revision)
		}
	}
	recorded := cmp.Or(app.Status.LatestRevision, &v1beta1.Revision{})
	if run := app.Status.Workflow; latest == nil && recorded.Name != "" && run != nil && !s.Exists(app.Namespace, recorded.Name) {
		candidate.Revision = *recorded
		if unchanged := recorded.RevisionHash == hash || accepted && !candidate.Plan.RefersOutside(); unchanged && SameRun(run.AppRevision, candidate.RunKey()) {
			return candidate
		}
	}
	number := recorded.Revision
	for _, revision := range s.all(app) {
		number = max(number, Number(revision.Name))
	}
	for number++; s.Exists(app.Namespace, Name(app.Name, number)); {
		number++
	}
	candidate.Revision = v1beta1.Revision{Name: Name(app.Name, number), Revision: number, RevisionHash: hash}
	return candidate
}

// SameRun reports whether a stored run has the wanted key. Old KubeVela releases added ":<hash>" to it.
func SameRun(stored, wanted string) bool {
	suffix, found := strings.CutPrefix(stored, wanted)
	return found && (suffix == "" || legacySuffix.MatchString(suffix))
}

var legacySuffix = regexp.MustCompile(`^:[0-9a-f]{12,16}$`)
