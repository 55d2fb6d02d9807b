package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/runstore"
	"github.com/lateen-dev/lateen/internal/telemetry"
)

// Progress that nothing waits on is held back, so that steps which finish in quick succession
// share a write. A slow API server gets fewer: the delay is a multiple of the last write's time.
const (
	minCoalescing     = 100 * time.Millisecond
	maxCoalescing     = 2 * time.Second
	coalescingPerSave = 20
)

func coalescingAfter(save time.Duration) time.Duration {
	return min(max(coalescingPerSave*save, minCoalescing), maxCoalescing)
}

// execution is a workflow under way, for either kind of owner. It decides when to store it.
type execution struct {
	core   *core
	owner  types.NamespacedName
	run    *engine.Run
	memory *engine.Memory
	store  *runstore.Store
	warn   func(string)
	trace  *telemetry.Run

	// version is the engine's at the last Advance, and storedVersion at the last save.
	version, storedVersion uint64
	storedSuspend          bool
	// behindSince is when something first changed that is not stored.
	behindSince time.Time
	delay       time.Duration
}

// launch is what an execution starts from.
type launch struct {
	workflow *engine.Workflow
	runner   engine.Runner
	// recorded and memory are empty for a new run.
	recorded v1alpha1.Progress
	memory   *engine.Memory
	store    *runstore.Store
	// lastWrite is how long a write took just now, if one was made.
	lastWrite time.Duration
	// controller is the kind of owner, as spans and metrics name it.
	controller string
	// uid is the owner's, and key that of an Application's run.
	uid  types.UID
	key  string
	wake func()
	warn func(string)
}

func (c *core) execute(owner types.NamespacedName, l launch) *execution {
	runner := tracedRunner{Runner: l.runner, metrics: c.metrics, controller: l.controller}
	defer prometheus.NewTimer(c.metrics.Launches.WithLabelValues(l.controller)).ObserveDuration()
	e := &execution{
		core: c, owner: owner, memory: l.memory, store: l.store, warn: l.warn, delay: coalescingAfter(l.lastWrite), storedSuspend: l.recorded.Suspend,
		run: l.workflow.Start(l.recorded, l.memory, engine.Options{Limits: c.Limits, Runner: runner, Now: time.Now, Wake: l.wake}),
	}
	if c.tracer != nil {
		e.trace = c.traceRun(owner, l, e.run.Progress().StartTime.Time)
	}
	return e
}

func freshMemory() *engine.Memory { return engine.NewMemory(engine.Contents{}, engine.Contents{}) }

// saver is how an owner stores its run.
type saver struct {
	// changed says that the owner has something of its own to add to the status.
	changed bool
	// prepare stores whatever must be there before the run's memory says that steps are done.
	prepare func(ctx context.Context) error
	write   func(ctx context.Context, progress v1alpha1.Progress) error
}

// advance moves the run on, and stores it if that is due. finished is true once its end is stored.
func (e *execution) advance(ctx context.Context, s saver) (finished bool, wakeAt time.Time, err error) {
	next := e.run.Advance(e.trace.Enter(ctx))
	for _, warning := range next.Warnings {
		e.warn(warning)
	}
	progress := e.run.Progress()
	if next.Version != e.version && e.core.OnProgress != nil {
		e.core.OnProgress(e.owner, progress)
	}
	e.version = next.Version
	now := time.Now()
	if e.behindSince.IsZero() && (s.changed || e.version != e.storedVersion || e.store.IsBehind(e.memory)) {
		e.behindSince = now
	}
	urgent := next.MustStore || progress.Finished || progress.Suspend != e.storedSuspend
	if e.behindSince.IsZero() && !urgent {
		return false, next.WakeAt, nil
	}
	if due := e.behindSince.Add(e.delay); !urgent && now.Before(due) {
		return false, earliest(next.WakeAt, due), nil
	}
	if progress, err = e.save(ctx, progress, s); err != nil {
		return false, next.WakeAt, err
	}
	e.storedVersion, e.storedSuspend, e.behindSince = e.version, progress.Suspend, time.Time{}
	e.delay = coalescingAfter(time.Since(now))
	if e.run.Stored(); progress.Finished {
		e.endTrace(ctx, progress)
	}
	return progress.Finished, next.WakeAt, nil
}

func (e *execution) save(ctx context.Context, progress v1alpha1.Progress, s saver) (v1alpha1.Progress, error) {
	if s.prepare != nil {
		if err := s.prepare(ctx); err != nil {
			return progress, err
		}
	}
	if err := e.store.Save(ctx, e.memory); errors.Is(err, runstore.ErrTooLarge) {
		e.run.Stop()
		progress = cutShort(progress, v1alpha1.RunFailed, v1alpha1.ReasonOutput, err.Error())
	} else if err != nil {
		return progress, err
	}
	progress.ContextBackend = e.store.Reference()
	err := s.write(ctx, withBriefMessages(progress))
	if errors.Is(err, errStatusTooLarge) {
		e.run.Stop()
		progress.Steps = nil
		progress = cutShort(progress, v1alpha1.RunFailed, "", err.Error())
		err = s.write(ctx, progress)
	}
	return progress, err
}

// cutShort returns the progress of a run that the controller has ended from outside.
func cutShort(progress v1alpha1.Progress, phase v1alpha1.RunPhase, reason, message string) v1alpha1.Progress {
	progress = *progress.DeepCopy()
	eachStep(&progress, func(step *v1alpha1.StepStatus) {
		if !step.Finished() && step.Phase != v1alpha1.StepPending {
			step.Phase, step.Reason = v1alpha1.StepFailed, reason
		}
	})
	progress.Phase, progress.Message, progress.EndTime = phase, message, metav1.Now()
	progress.Finished, progress.Terminated, progress.Suspend = true, true, false
	return progress
}

// failureOf says why a run did not succeed.
func failureOf(progress v1alpha1.Progress) string {
	for _, top := range progress.Steps {
		for _, step := range slices.Concat(top.SubSteps, []v1alpha1.StepStatus{top.StepStatus}) {
			if step.Phase == v1alpha1.StepFailed && step.Reason != v1alpha1.ReasonTerminate {
				return fmt.Sprintf("Step %q failed: %s", step.Name, cmp.Or(step.Message, step.Reason))
			}
		}
	}
	return cmp.Or(progress.Message, "The workflow was "+string(progress.Phase))
}
