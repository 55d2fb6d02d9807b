package cli

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/operate"
)

// exactProgress takes progress straight from a controller in this process. A stored status
// skips quick changes, and keeps only whole seconds.
type exactProgress struct {
	mu   sync.Mutex
	runs map[types.NamespacedName]*followedRun
}

type followedRun struct {
	view   *display.View
	latest v1alpha1.Progress
}

// show sends an owner's progress to a view from now on.
func (e *exactProgress) show(owner types.NamespacedName, view *display.View) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.runs == nil {
		e.runs = map[types.NamespacedName]*followedRun{}
	}
	e.runs[owner] = &followedRun{view: view}
}

// record ignores the Applications that a run makes in its turn.
func (e *exactProgress) record(owner types.NamespacedName, progress v1alpha1.Progress) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if run := e.runs[owner]; run != nil {
		run.latest = *progress.DeepCopy()
		run.view.SetProgress(progress)
	}
}

func (e *exactProgress) of(owner client.Object) v1alpha1.Progress {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.runs[client.ObjectKeyFromObject(owner)].latest
}

// sharpen gives a stored owner its exact times.
func (e *exactProgress) sharpen(owner client.Object) {
	if stored, exact := operate.ProgressOf(owner), e.of(owner); stored != nil && stored.Phase == exact.Phase {
		exact.ContextBackend = stored.ContextBackend
		*stored = exact
	}
}

// catchUp is sharpen for a run that is under way, and whose first status may not be stored yet.
func (e *exactProgress) catchUp(owner client.Object) {
	if exact := e.of(owner); operate.ProgressOf(owner) == nil && exact.Phase == v1alpha1.RunExecuting {
		switch owner := owner.(type) {
		case *v1beta1.Application:
			owner.Status.Phase, owner.Status.ObservedGeneration = v1beta1.PhaseRunningWorkflow, owner.Generation
			owner.Status.Workflow = &v1beta1.WorkflowStatus{Progress: exact}
		case *v1alpha1.WorkflowRun:
			owner.Status.Progress = exact
		}
	}
	e.sharpen(owner)
}
