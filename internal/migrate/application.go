package migrate

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/revision"
)

// application is the check of one Application.
type application struct {
	*checker
	app *v1beta1.Application
	// entries holds, by key, what the newest tracker to list an object says of it.
	entries map[string]v1beta1.ManagedResource
}

func (a *application) find(kind Kind, format string, args ...any) {
	a.add(kind, "Application "+a.app.Namespace+"/"+a.app.Name, format, args...)
}

func (a *application) check(ctx context.Context) error {
	if a.app.DeletionTimestamp != nil {
		a.find(Runs, "its deletion is carried on")
		return nil
	}
	if required := a.app.Annotations[oam.AnnotationRequireVersion]; required != "" {
		a.find(Note, "only a controller of version %q handles it", required)
	}
	if err := a.readTrackers(); err != nil {
		return err
	}
	a.checkRecords()

	choice, err := a.revisions.Choose(ctx, a.app, a.app.Status.ObservedGeneration == a.app.Generation, a.sources)
	if err != nil {
		a.find(Unsupported, "its objects stay, but are no longer looked after: %v", err)
		return ctx.Err()
	}
	run := a.app.Status.Workflow
	sameRun := run != nil && revision.SameRun(run.AppRevision, choice.RunKey())
	if !sameRun {
		a.find(Runs, "its workflow starts at once, since the run %s is not the last that KubeVela began", choice.RunKey())
	} else if !run.Finished {
		a.checkUnfinished(run.Progress)
	}
	var report *preflight.Report
	if err = choice.LoadReferences(ctx); err == nil {
		report, err = preflight.Application(ctx, a.tools, choice.Plan.As(choice.Revision, a.version))
	}
	if err != nil {
		a.find(Unsupported, "its next run is refused: %v", err)
	} else if sameRun {
		a.compare(choice.Plan.As(choice.Revision, a.version), report)
	}
	return ctx.Err()
}

func (a *application) readTrackers() error {
	trackers, err := decode[v1beta1.ResourceTracker](a.trackers[types.NamespacedName{Namespace: a.app.Namespace, Name: a.app.Name}])
	if err != nil {
		return err
	}
	slices.SortFunc(trackers, func(a, b *v1beta1.ResourceTracker) int {
		return cmp.Compare(a.Spec.ApplicationGeneration, b.Spec.ApplicationGeneration)
	})
	a.entries = map[string]v1beta1.ManagedResource{}
	for _, tracker := range trackers {
		for _, entry := range tracker.Spec.ManagedResources {
			a.entries[apply.RefOf(entry.AppliedResource).Key()] = entry
		}
	}
	return nil
}

func (a *application) checkRecords() {
	untracked, unknown := 0, map[string]bool{}
	for _, resource := range a.app.Status.AppliedResources {
		ref := apply.RefOf(resource)
		if _, tracked := a.entries[ref.Key()]; !tracked {
			untracked++
		}
		if !a.registered[ref.Cluster] && !unknown[ref.Cluster] {
			unknown[ref.Cluster] = true
			a.find(Unsupported, "it has objects in the cluster %q, which no Secret registers", ref.Cluster)
		}
	}
	if untracked > 0 {
		a.find(Note, "no ResourceTracker lists %d of its objects, which KubeVela may have deleted; restarting its workflow applies them again", untracked)
	}
}

// checkUnfinished names the steps that are attempted again. KubeVela keeps no record of their calls.
func (a *application) checkUnfinished(progress v1alpha1.Progress) {
	for _, step := range engine.Statuses(progress) {
		switch {
		case step.Type == v1alpha1.StepGroup || step.Finished() || step.Phase == v1alpha1.StepPending:
		case step.Phase != v1alpha1.StepSuspending:
			a.find(Runs, "step %q is under way, and makes its calls once more", step.Name)
		case step.Type != v1alpha1.StepSuspend:
			a.find(Note, "step %q is suspended, and makes its calls once more when it is resumed", step.Name)
		}
	}
}
