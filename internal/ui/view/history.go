package view

import (
	"slices"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/operate"
)

// History is an Application's revisions, newest first.
type History struct {
	Revisions []Revision `json:"revisions"`
	// RollbackTo is where a rollback would lead, and NoRollback why there can be none.
	RollbackTo string `json:"rollbackTo,omitempty"`
	NoRollback string `json:"noRollback,omitempty"`
}

// Revision is one version of an Application, and how its last run went.
type Revision struct {
	Name           string `json:"name"`
	Current        bool   `json:"current,omitempty"`
	PublishVersion string `json:"publishVersion,omitempty"`
	Phase          string `json:"phase"`
	Tone           Tone   `json:"tone"`
	Created        int64  `json:"created"`
}

// HistoryOf takes revisions by number.
func HistoryOf(app *v1beta1.Application, revisions []v1beta1.ApplicationRevision) History {
	tones := map[v1alpha1.RunPhase]Tone{
		v1alpha1.RunInitializing: Busy, v1alpha1.RunExecuting: Busy, v1alpha1.RunSuspending: Waiting,
		v1alpha1.RunSucceeded: Good, v1alpha1.RunFailed: Bad, v1alpha1.RunTerminated: Bad,
	}
	history := History{Revisions: []Revision{}}
	for _, stored := range slices.Backward(revisions) {
		revision := Revision{
			Name: stored.Name, PublishVersion: stored.Annotations[oam.AnnotationPublishVersion],
			Phase: "superseded", Tone: Idle, Created: millis(stored.CreationTimestamp.Time),
		}
		run := stored.Status.Workflow
		if latest := app.Status.LatestRevision; latest != nil && latest.Name == stored.Name {
			revision.Current, revision.Phase, run = true, "starting", app.Status.Workflow // a revision learns of its run only at the end
		}
		if run != nil && (run.Finished || revision.Current) && tones[run.Phase] != "" {
			revision.Phase, revision.Tone = string(run.Phase), tones[run.Phase]
		}
		history.Revisions = append(history.Revisions, revision)
	}
	if target, err := operate.RollbackTarget(app, revisions); err != nil {
		history.NoRollback = err.Error()
	} else {
		history.RollbackTo = target.Name
	}
	return history
}
