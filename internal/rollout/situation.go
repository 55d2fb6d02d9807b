package rollout

import (
	"fmt"
	"slices"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// Situation is the Application's workflow, as it is stored.
type Situation struct {
	// Run tells this run from all others, restarts included.
	Run      string
	Progress v1alpha1.Progress
	// Resting holds releases where they are, while the spec is refused.
	Resting bool
	// Deleting aborts all releases, and without Orphaning nothing is left to protect by waiting.
	Deleting, Orphaning bool
}

// step returns the status of the step that a release answers to, which is empty if it is not of this run.
func (s Situation) step(claim Claim) v1alpha1.StepStatus {
	for _, top := range s.Progress.Steps {
		for _, step := range append(slices.Clone(top.SubSteps), top.StepStatus) {
			if step.ID == claim.StepID && s.Run == claim.Run {
				return step
			}
		}
	}
	return v1alpha1.StepStatus{}
}

func (s Situation) isActive(claim Claim) bool {
	step := s.step(claim)
	return step.ID != "" && !step.Finished()
}

// isSpent reports whether an ended release has nothing more to tell. One that was rolled back
// stays for the whole run, so that no later step brings it back.
func (s Situation) isSpent(r *Record) bool {
	return s.Deleting || s.Run != r.Claim.Run || s.Progress.Finished || r.Phase == Promoted && !s.isActive(r.Claim)
}

// orders is what the workflow wants of a release.
type orders struct {
	// abort, if set, says why the release must end.
	abort string
	// advance is false while the release's step is suspended, or no step has claimed it.
	advance bool
	// hurry skips the waits that keep requests safe, for an Application that is being deleted.
	hurry bool
}

func (s Situation) ordersFor(r *Record) orders {
	step := s.step(r.Claim)
	o := orders{advance: step.Phase == v1alpha1.StepRunning && !s.Resting, hurry: s.Deleting && !s.Orphaning}
	switch {
	case s.Deleting:
		o.abort = "the Application is being deleted"
	case step.Reason == v1alpha1.ReasonTerminate && step.Phase == v1alpha1.StepFailed, s.Progress.Phase == v1alpha1.RunTerminated:
		o.abort = "the workflow was terminated"
	case step.Finished() && step.Phase == v1alpha1.StepFailed:
		o.abort = fmt.Sprintf("step %q failed with the reason %s", step.Name, step.Reason)
	case !s.Progress.Finished:
	case s.Run != r.Claim.Run:
		o.abort = "a newer run has ended without it"
	case s.Progress.Phase != v1alpha1.RunSucceeded:
		o.abort = "the workflow failed"
	}
	return o
}
