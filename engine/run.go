package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// Defaults for Limits.
const (
	DefaultRetries     = 10
	DefaultConcurrency = 16
	DefaultMaxItems    = 50
	DefaultMaxWait     = time.Minute
	DefaultMaxBackoff  = 5 * time.Minute
)

// Limits tune a run. Zero fields take their defaults.
type Limits struct {
	// Retries is how often a step without `retry` is tried again after an error.
	Retries *int
	// Concurrency bounds the attempts that one run has in flight.
	Concurrency int
	// MaxItems bounds the list of a loop.
	MaxItems int
	// MaxWait and MaxBackoff bound the delay after a wait and after an error.
	MaxWait, MaxBackoff time.Duration
	// SuspendOnFailure suspends the run when a step has used up its retries. Resuming renews them.
	SuspendOnFailure bool
}

// Options is what a Run needs from its owner.
type Options struct {
	Limits
	Runner Runner
	// Now is the clock.
	Now func() time.Time
	// Wake asks the owner to call Advance soon. It is called from any goroutine, and must not block.
	Wake func()
}

// Run is one execution of a workflow. Its owner calls its methods one at a time, except Notify
// and Idle, which any goroutine may call.
type Run struct {
	*graph
	workflow *Workflow
	options  Options
	memory   *Memory
	inbox    inbox

	// progress lacks the steps, which are in the nodes. Until the run ends, Terminated is set only
	// by terminate and by #Break, and means that only steps with an `if` may still start. A
	// failure leaves it alone: the vela CLI would refuse to resume a gate that follows one.
	progress v1alpha1.Progress
	// paused is set by the user's suspend: nothing starts. progress.Suspend cannot say so,
	// since any gate sets it too.
	paused bool

	now      time.Time
	next     Next
	changes  uint64
	passes   uint64
	ranks    int
	inFlight int
	warned   map[string]bool
	// statuses is what an `if` sees. It is nil until one needs it.
	statuses map[string]v1alpha1.StepStatus
	// checkpoints and held wait for Stored.
	checkpoints []chan struct{}
	held        []*node
}

// Next is what a Run wants from its owner after Advance.
type Next struct {
	// WakeAt is when to call Advance again at the latest; zero if only Wake will ask.
	WakeAt time.Time
	// Version changes whenever Progress does.
	Version uint64
	// MustStore says that the run cannot go on until Memory and then Progress are stored, and
	// Stored is called.
	MustStore bool
	// Warnings are new since the last Advance.
	Warnings []string
}

// Start returns a run that continues from recorded progress and memory, both empty for a new run.
// Nothing happens until Advance.
func (w *Workflow) Start(recorded v1alpha1.Progress, memory *Memory, options Options) *Run {
	options.Retries = cmp.Or(options.Retries, new(DefaultRetries))
	options.Concurrency = cmp.Or(options.Concurrency, DefaultConcurrency)
	options.MaxItems = cmp.Or(options.MaxItems, DefaultMaxItems)
	options.MaxWait = cmp.Or(options.MaxWait, DefaultMaxWait)
	options.MaxBackoff = cmp.Or(options.MaxBackoff, DefaultMaxBackoff)
	g, _ := w.newGraph(false) // Compile has checked it
	r := &Run{graph: g, workflow: w, options: options, memory: memory, now: options.Now(), changes: 1}
	r.inbox.wake = options.Wake
	r.restore(recorded)
	if r.progress.StartTime.IsZero() {
		r.progress.StartTime = metav1.NewTime(r.now)
	}
	return r
}

// Advance takes in the attempts that have ended, and starts what is now ready. It never blocks.
// Attempts inherit the values of ctx, and outlive it.
func (r *Run) Advance(ctx context.Context) Next {
	r.now = r.options.Now()
	r.collect()
	for !r.progress.Finished {
		before := r.changes
		r.next.WakeAt = time.Time{}
		r.passes++
		r.visitChildren(ctx, r.root)
		if r.changes == before && !r.breakDeadlock() {
			break
		}
	}
	r.summarize()
	next := r.next
	next.Version = r.changes
	next.MustStore = len(r.checkpoints) > 0 || len(r.held) > 0
	r.next = Next{}
	return next
}

// Stored tells the run that its Memory and Progress, as of the last Advance, are stored.
func (r *Run) Stored() {
	for _, stored := range r.checkpoints {
		close(stored)
	}
	for _, n := range r.held {
		n.unstored = false
	}
	if len(r.held) > 0 {
		r.options.Wake()
	}
	r.checkpoints, r.held = nil, nil
}

// Stop cancels the attempts in flight. The run must not be advanced again.
func (r *Run) Stop() {
	for n := range r.root.descendants() {
		r.abandon(n)
	}
}

// summarize derives the run's flags and phase from its steps.
func (r *Run) summarize() {
	before := r.progress
	progress := &r.progress
	if progress.Finished {
		return
	}
	progress.Suspend = r.paused || r.root.contains((*node).atGate)
	done, failed, terminated := true, false, progress.Terminated
	for _, top := range r.root.children {
		done = done && top.finished()
		failed = failed || top.failed() && top.status.Reason != v1alpha1.ReasonTerminate
		terminated = terminated || top.status.Reason == v1alpha1.ReasonTerminate
	}
	switch {
	case done && failed:
		r.end(v1alpha1.RunFailed)
	case done && terminated:
		r.end(v1alpha1.RunTerminated)
	case progress.Suspend:
		progress.Phase = v1alpha1.RunSuspending
	case done:
		r.end(v1alpha1.RunSucceeded)
	default:
		progress.Phase = v1alpha1.RunExecuting
	}
	if progress.Phase != before.Phase || progress.Suspend != before.Suspend || progress.Finished {
		r.changes++
	}
}

func (r *Run) end(phase v1alpha1.RunPhase) {
	r.progress.Phase, r.progress.Finished, r.progress.Suspend = phase, true, false
	r.progress.Terminated = phase != v1alpha1.RunSucceeded
	r.progress.EndTime = metav1.NewTime(r.now)
}

func (r *Run) wakeAt(when time.Time) {
	if r.next.WakeAt.IsZero() || when.Before(r.next.WakeAt) {
		r.next.WakeAt = when
	}
}

func (r *Run) warn(n *node, message string) {
	warning := fmt.Sprintf("step %q: %s", n.spec.Name, message)
	if r.warned[warning] {
		return
	}
	if r.warned == nil {
		r.warned = map[string]bool{}
	}
	r.warned[warning] = true
	r.next.Warnings = append(r.next.Warnings, warning)
}
