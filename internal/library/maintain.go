package library

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/kubevela/workflow/api/condition"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
)

const (
	// backlogPace spreads out the schemas of the definitions that are there at the start. Nothing
	// waits for them, and they would take the API server's time from the first Applications.
	backlogPace = 250 * time.Millisecond
	// sparedRecheck is how long a revision beyond the limit may outlast its last use.
	sparedRecheck = 5 * time.Minute
)

// chore is a kind of work, and its priority.
type chore int

const (
	// describe writes schemas and status.
	describe chore = iota
	// revise writes and prunes revisions.
	revise
)

type task struct {
	chore      chore
	definition clusters.Ref
}

func (t task) in(queue priorityqueue.PriorityQueue[task], options priorityqueue.AddOpts) {
	options.Priority = new(int(t.chore))
	queue.AddWithOpts(options, t)
}

// Maintain keeps up the revisions, schema ConfigMaps and status of definitions until ctx ends. It
// writes only what differs. Only one process may run it, and not before Pins can answer.
func (l *Library) Maintain(ctx context.Context) error {
	queue := priorityqueue.New[task]("definitions")
	shutDown := sync.OnceFunc(queue.ShutDown) // a second call panics
	defer shutDown()
	defer context.AfterFunc(ctx, shutDown)()
	if err := l.attach(queue); err != nil {
		return err
	}
	defer l.detach()
	schemas := &schemas{library: l}
	for {
		next, ended := queue.Get()
		if ended || ctx.Err() != nil {
			return nil
		}
		var err error
		if h := l.historyOf(next.definition); h == nil {
			schemas.forgetDeleted()
		} else if next.chore == revise {
			err = l.revise(ctx, h, queue)
		} else {
			err = l.describe(ctx, h, schemas)
		}
		if err == nil {
			queue.Forget(next)
		} else {
			next.in(queue, priorityqueue.AddOpts{RateLimited: true})
			if ctx.Err() == nil && !isRace(err) {
				l.options.Log.Error(err, "Cannot maintain a definition", "object", next.definition.String())
			}
		}
		queue.Done(next)
	}
}

// isRace tells the errors that only mean that a mirror is about to catch up.
func isRace(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsNotFound(err) || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
}

func (l *Library) attach(queue priorityqueue.PriorityQueue[task]) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.queue != nil {
		return errors.New("the definitions are already being maintained")
	}
	l.queue = queue
	l.scheduleAll()
	return nil
}

func (l *Library) detach() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.queue = nil
}

func (l *Library) scheduleAll() {
	var delay time.Duration
	for ref := range l.entries {
		if ref.Kind != revisionKind && ref.Kind != workloadKind {
			task{revise, ref}.in(l.queue, priorityqueue.AddOpts{})
			task{describe, ref}.in(l.queue, priorityqueue.AddOpts{After: delay})
			delay += backlogPace
		}
	}
}

// schedule queues the work that a change to object may call for. The caller holds l.mu.
func (l *Library) schedule(object *clusters.Object) {
	if l.queue == nil {
		return
	}
	switch ref := object.Ref(); ref.Kind {
	case workloadKind:
	case packageKind: // A template may compile now that did not.
		l.scheduleAll()
	case revisionKind:
		if owner, found := definitionOf(object); found {
			task{revise, owner}.in(l.queue, priorityqueue.AddOpts{})
			if l.entries[ref] == nil {
				task{describe, owner}.in(l.queue, priorityqueue.AddOpts{})
			}
		}
	default:
		task{revise, ref}.in(l.queue, priorityqueue.AddOpts{})
		task{describe, ref}.in(l.queue, priorityqueue.AddOpts{})
	}
}

// revise leaves it to describe to report a fault in the definition itself.
func (l *Library) revise(ctx context.Context, h *history, queue priorityqueue.PriorityQueue[task]) error {
	if h.fault() != nil {
		return nil
	}
	current, err := l.record(ctx, h)
	if err != nil {
		return err
	}
	spared, err := l.prune(ctx, h, current)
	if spared {
		task{revise, h.object.Ref()}.in(queue, priorityqueue.AddOpts{After: sparedRecheck})
	}
	return err
}

// fault says why a definition can have no revision until its author changes it.
func (h *history) fault() error {
	if h.err != nil {
		return h.err
	}
	_, err := h.chosenName()
	return err
}

func (l *Library) describe(ctx context.Context, h *history, schemas *schemas) error {
	status := h.status.DeepCopy()
	fault, err := h.fault(), error(nil)
	if fault == nil {
		fault, err = l.publish(ctx, h, schemas, status)
	}
	if isRace(err) || ctx.Err() != nil {
		return err
	}
	if cause := errors.Join(fault, err); cause != nil {
		status.SetConditions(condition.ReconcileError(cause))
	} else {
		status.SetConditions(condition.ReconcileSuccess())
	}
	if equality.Semantic.DeepEqual(status, &h.status) {
		return err
	}
	written, writeErr := l.options.Client.UpdateStatus(ctx, h.object, status)
	if writeErr != nil {
		return fmt.Errorf("write the status: %w", writeErr)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.load(written.Ref())
	return err
}

// publish makes sure of a definition's revision and schemas, and names them in status. A fault is
// the author's to mend; an err may pass.
func (l *Library) publish(ctx context.Context, h *history, schemas *schemas, status *v1beta1.DefinitionStatus) (fault, err error) {
	current, err := l.record(ctx, h)
	if err != nil {
		return nil, err
	}
	status.LatestRevision = &v1beta1.Revision{Name: current.object.Name, Revision: current.number, RevisionHash: current.hash}
	if current.definition.Hash != h.definition.Hash {
		fault = fmt.Errorf("revision %s has another spec, and is never rewritten: give this one a new version", current.definition.Name)
	}
	if h.definition.Source == "" {
		return fault, nil
	}
	err = schemas.publish(ctx, h, current)
	if isSourceFault(err) {
		return errors.Join(fault, err), nil
	}
	if err == nil {
		status.ConfigMapRef = schemaName(h.entry)
	}
	return fault, err
}
