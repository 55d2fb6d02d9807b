package controller

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/clusters"
)

// minRestartInterval keeps a recurring workflow from running flat out.
const minRestartInterval = time.Second

// schedule turns the restart-workflow annotation into a time in the status, and returns that
// time, which is zero if there is none.
func (a *application) schedule(ctx context.Context) (time.Time, error) {
	stored := a.status.Load()
	scheduled, once := stored.WorkflowRestartScheduledAt, false
	if request := a.object.Annotations[oam.AnnotationRestartWorkflow]; request != "" && stored.Workflow != nil {
		at, timeErr := time.Parse(time.RFC3339, request)
		every, durationErr := time.ParseDuration(request)
		switch {
		case request == "true":
			scheduled, once = new(metav1.Now()), true
		case timeErr == nil:
			scheduled, once = &metav1.Time{Time: at}, true
		case durationErr != nil || every < minRestartInterval:
			a.warn(fmt.Sprintf(`the annotation %s is ignored: expected "true", an RFC 3339 time or a duration of %s or more, got %q`,
				oam.AnnotationRestartWorkflow, minRestartInterval, request))
		case stored.Workflow.Finished:
			scheduled = &metav1.Time{Time: stored.Workflow.EndTime.Add(every)}
		}
	}
	if scheduled == nil {
		return time.Time{}, nil
	}
	// The time is stored before the request is removed, and acted on only after, so it is neither lost nor doubled.
	if scheduled != stored.WorkflowRestartScheduledAt {
		status := *stored
		status.WorkflowRestartScheduledAt = scheduled
		if err := a.write(ctx, &status); err != nil {
			return time.Time{}, err
		}
	}
	if once {
		if err := a.patch(ctx, clusters.MetadataPatch{Annotations: map[string]*string{oam.AnnotationRestartWorkflow: nil}}); err != nil {
			return time.Time{}, err
		}
	}
	return scheduled.Time, nil
}

// stillToCome returns what is left of a schedule once a run starts, which fulfils one that is due.
func stillToCome(scheduled *metav1.Time) *metav1.Time {
	if scheduled != nil && scheduled.After(time.Now()) {
		return scheduled
	}
	return nil
}
