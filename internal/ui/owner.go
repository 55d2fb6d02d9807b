package ui

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/operate"
	"github.com/lateen-dev/lateen/internal/ui/view"
)

// ownerPage gathers what is shown of one owner. Only the owner itself must be readable: whatever
// else is not, is named as a problem and left out. It never reads a Secret.
type ownerPage struct {
	*Server
	key  client.ObjectKey
	wake func()

	owner     *feed[client.Object]
	revisions *feed[*v1beta1.ApplicationRevision]
	records   *releaseFeed

	// notes follows the ConfigMap of the run's context, whose name only a status can tell.
	notes     *feed[map[string]string]
	notesKey  client.ObjectKey
	stopNotes context.CancelFunc

	outline memo[engine.Outline]
	objects memo[[]v1beta1.ManagedResource]
}

func (s *Server) streamOwner(w http.ResponseWriter, r *http.Request) {
	kind, key, err := ownerIn(r)
	if err != nil {
		refuse(w, statusOf(err), err.Error())
		return
	}
	ctx, out := r.Context(), newStream()
	page := &ownerPage{Server: s, key: key, wake: out.wake, stopNotes: func() {}}
	page.owner = (&feed[client.Object]{
		client: s.options.Client, list: kind.newList(), query: named(key), keep: as[client.Object], wake: out.wake,
	}).start(ctx)
	if kind == view.Application {
		page.revisions = (&feed[*v1beta1.ApplicationRevision]{
			client: s.options.Client, list: &v1beta1.ApplicationRevisionList{}, query: operate.RevisionsQuery(key),
			keep: as[*v1beta1.ApplicationRevision], wake: out.wake,
		}).start(ctx)
		page.records = followReleases(ctx, s.options.Client, key, out.wake)
	}
	out.serve(ctx, w, func() parts { return page.describe(ctx) })
}

func as[T client.Object](object client.Object) T { return object.(T) }

func (p *ownerPage) describe(ctx context.Context) parts {
	lacking := problems{}
	update := parts{"cluster": p.options.Cluster, "owner": nil, "problems": &lacking}
	owners, err := p.owner.current()
	lacking.add("owner", err)
	owner := owners[p.key]
	if owner == nil {
		return update
	}

	var outline engine.Outline
	switch owner := owner.(type) {
	case *v1beta1.Application:
		outline = p.describeApplication(ctx, owner, update, &lacking)
	case *v1alpha1.WorkflowRun:
		outline, err = p.outline.get(fmt.Sprint(owner.UID, owner.Generation, owner.Status.Mode, owner.Status.StartTime), func() (engine.Outline, error) {
			return outlineOfRun(ctx, p.options.Client, owner)
		})
		lacking.add("workflow", err)
	}
	notes, err := p.currentNotes(ctx, owner)
	lacking.add("outputs", err)
	update["owner"] = view.OwnerOf(owner)
	update["steps"] = view.Steps(outline, operate.ProgressOf(owner), notes, p.masker)
	update["properties"] = view.Properties(outline, p.masker)
	return update
}

func (p *ownerPage) describeApplication(ctx context.Context, app *v1beta1.Application, update parts, lacking *problems) engine.Outline {
	stored, err := p.revisions.current()
	lacking.add("revisions", err)
	var revisions []v1beta1.ApplicationRevision
	for _, revision := range stored {
		revisions = append(revisions, *revision)
	}
	revisions = operate.OwnRevisions(app, revisions)
	update["history"] = view.HistoryOf(app, revisions)

	objects, err := p.objects.get(fmt.Sprint(app.UID, app.Generation, app.Status.Phase, app.Status.AppliedResources), func() ([]v1beta1.ManagedResource, error) {
		return appliedObjects(ctx, p.options.Client, app)
	})
	lacking.add("objects", err)
	update["clusters"] = view.Clusters(app, objects)

	// The revision is what runs, which a publishVersion or a refused edit lets differ from the spec.
	snapshot, version := &v1beta1.Snapshot{Application: *app}, fmt.Sprint(app.UID, app.Generation)
	if latest := app.Status.LatestRevision; latest != nil {
		if i := slices.IndexFunc(revisions, func(r v1beta1.ApplicationRevision) bool { return r.Name == latest.Name }); i >= 0 {
			snapshot, version = &revisions[i].Spec.Snapshot, string(revisions[i].UID)+revisions[i].ResourceVersion
		}
	}
	outline, _ := p.outline.get(version, func() (engine.Outline, error) { return outlineOfSnapshot(ctx, snapshot), nil })

	releases, err := p.records.releases()
	lacking.add("releases", err)
	for i := range releases {
		releases[i] = releases[i].WithStatusLimits(outline)
	}
	update["releases"] = releases
	return outline
}

func (p *ownerPage) currentNotes(ctx context.Context, owner client.Object) (map[string]string, error) {
	run := operate.ProgressOf(owner)
	if run == nil || run.ContextBackend == nil {
		return nil, nil
	}
	if key := (client.ObjectKey{Namespace: p.key.Namespace, Name: run.ContextBackend.Name}); key != p.notesKey {
		p.stopNotes()
		ctx, p.stopNotes = context.WithCancel(ctx)
		p.notesKey, p.notes = key, (&feed[map[string]string]{
			client: p.options.Client, list: &corev1.ConfigMapList{}, query: named(key), wake: p.wake,
			keep: func(object client.Object) map[string]string { return object.(*corev1.ConfigMap).Data },
		}).start(ctx)
	}
	found, err := p.notes.current()
	return found[p.notesKey], err
}

// memo remembers the last result that was made without an error.
type memo[V any] struct {
	key   string
	value V
	known bool
}

func (m *memo[V]) get(key string, compute func() (V, error)) (value V, err error) {
	if !m.known || m.key != key {
		m.value, err = compute()
		m.key, m.known = key, err == nil
	}
	return m.value, err
}
