package controller

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"

	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/telemetry"
)

// A pass that fails is tried again after a delay that doubles between these.
const (
	firstRetry = 50 * time.Millisecond
	lastRetry  = time.Minute
)

// When passes queue up, runs under way go first: finishing them before starting others bounds
// the memory in use, and lets their steps share writes. Then come timers and what users have just asked for,
// and last what was already there at start-up.
const (
	newWorkPriority = -1
	backlogPriority = -2
)

// session is the controller's memory of one Application or WorkflowRun. One pass runs at a time.
type session interface {
	// pass does all that can be done now, and returns when it next has something to do, if ever.
	pass(ctx context.Context, object *clusters.Object) (wakeAt time.Time, err error)
	// stop cancels what the session has in flight, and reports whether all of that has ended.
	stop() (idle bool)
	// phase and uid may be called from any goroutine.
	phase() string
	uid() types.UID
}

// loop runs the passes of one kind of owner.
type loop[S session] struct {
	core *core
	// noun is the key of the owner's name in logs.
	noun      string
	durations *prometheus.HistogramVec
	open      func(*clusters.Object) S
	queue     priorityqueue.PriorityQueue[types.NamespacedName]
	// shutDown stops the queue, which a second call of its own would not survive.
	shutDown func()
	mirror   *clusters.Mirror
	// handover is nil for owners that have no records, and without shards.
	handover *handover

	mu       sync.RWMutex
	sessions map[types.NamespacedName]S
}

func newLoop[S session](c *core, noun string, durations *prometheus.HistogramVec, open func(*clusters.Object) S) *loop[S] {
	queue := priorityqueue.New(noun, func(o *priorityqueue.Opts[types.NamespacedName]) {
		o.RateLimiter, o.Log = workqueue.NewTypedItemExponentialFailureRateLimiter[types.NamespacedName](firstRetry, lastRetry), logr.Discard()
	})
	return &loop[S]{core: c, noun: noun, durations: durations, open: open, queue: queue, shutDown: sync.OnceFunc(queue.ShutDown), sessions: map[types.NamespacedName]S{}}
}

func (l *loop[S]) wake(name types.NamespacedName) { l.queue.Add(name) }

func (l *loop[S]) onChange(old, current *clusters.Object) {
	var options priorityqueue.AddOpts
	if old == nil && !l.core.ready.Load() && time.Since(current.CreationTimestamp.Time) > 2*time.Second {
		options.Priority = new(backlogPriority)
	} else if old == nil || current != nil && current.Generation != old.Generation {
		options.Priority = new(newWorkPriority)
	}
	l.queue.AddWithOpts(options, nameOf(old, current))
}

func (l *loop[S]) find(name types.NamespacedName) (S, bool) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	s, ok := l.sessions[name]
	return s, ok
}

func (l *loop[S]) all() []S {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.Collect(maps.Values(l.sessions))
}

// run returns once ctx has ended, and the passes under way with it.
func (l *loop[S]) run(ctx context.Context) {
	var workers sync.WaitGroup
	for range l.core.Workers {
		workers.Go(func() {
			for name, stopped := l.queue.Get(); !stopped; name, stopped = l.queue.Get() {
				l.visit(ctx, name)
				l.queue.Done(name)
			}
		})
	}
	<-ctx.Done()
	l.shutDown()
	workers.Wait()
	for _, s := range l.all() {
		s.stop()
	}
}

func (l *loop[S]) visit(ctx context.Context, name types.NamespacedName) {
	s, object, err := l.claim(ctx, name)
	if object == nil {
		l.follow(logr.NewContext(ctx, l.core.Logger.WithValues(l.noun, name.String())), name, time.Time{}, err)
		return
	}
	ctx, span := telemetry.StartPass(ctx, l.core.Logger, l.noun, name.String())
	before := s.phase()
	wakeAt, err := guardedPass(ctx, s, object)
	after := s.phase()
	l.durations.WithLabelValues(l.core.metrics.Phases.Of(before), l.core.metrics.Phases.Of(after)).Observe(span.End(after).Seconds())
	l.follow(ctx, name, wakeAt, err)
}

// follow schedules the next visit.
func (l *loop[S]) follow(ctx context.Context, name types.NamespacedName, wakeAt time.Time, err error) {
	switch {
	case ctx.Err() != nil:
	case err == nil:
		if l.queue.Forget(name); !wakeAt.IsZero() {
			l.queue.AddWithOpts(priorityqueue.AddOpts{After: time.Until(wakeAt), Priority: new(newWorkPriority)}, name)
		}
	case isOvertaken(err):
		// The other write wakes us, and this is the backstop.
		l.queue.AddRateLimited(name)
	default:
		logr.FromContextOrDiscard(ctx).Error(err, "The pass failed, and will be tried again")
		l.queue.AddRateLimited(name)
	}
}

// claim returns an owner with its session, or no owner if there is nothing to do now. The session of
// one that is gone, or has moved, is let go only once its attempts have ended, each of which asks for a pass.
func (l *loop[S]) claim(ctx context.Context, name types.NamespacedName) (s S, object *clusters.Object, err error) {
	if object, err = l.core.assign(ctx, l.mirror.Get(name.Namespace, name.Name)); err != nil {
		return s, nil, err
	}
	s, known := l.find(name)
	if known && object != nil && s.uid() == object.UID {
		return s, object, nil
	}
	if known && !s.stop() {
		return s, nil, nil
	}
	l.mu.Lock()
	delete(l.sessions, name)
	l.mu.Unlock()
	if l.handover != nil && object == nil {
		err = l.handover.send(ctx, name)
	} else if l.handover != nil {
		err = l.handover.receive(ctx, object)
	}
	if object == nil || err != nil {
		return s, nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sessions[name] = l.open(object)
	return l.sessions[name], object, nil
}

// isOvertaken reports whether someone else has written first, which is no fault.
func isOvertaken(err error) bool { return errors.Is(err, errOvertaken) || apierrors.IsConflict(err) }

// guardedPass keeps one owner's fault from being everyone's outage.
func guardedPass(ctx context.Context, s session, object *clusters.Object) (wakeAt time.Time, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return s.pass(ctx, object)
}

// earliest returns the first of the times that are set.
func earliest(times ...time.Time) (first time.Time) {
	for _, when := range times {
		if !when.IsZero() && (first.IsZero() || when.Before(first)) {
			first = when
		}
	}
	return first
}
