package engine

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

// noteFailures counts a step's errors. It is stored, so that restarts do not renew the retries.
const noteFailures = "failures"

// watchedWait is the first delay of a wait that a watch will end. Polling it only refreshes the
// step's message, and makes up for a lost event.
const watchedWait = 5 * time.Second

func (r *Run) attemptIfDue(ctx context.Context, n *node) {
	if n.cancel != nil || n.atGate() && r.gateHolds(n) || n.unstored {
		return
	}
	// Only waits are cut short by a watch: an object that churns must not use up the retries.
	if r.now.Before(n.due) && (n.status.Phase == v1alpha1.StepFailed || !r.inbox.isStirred(n)) {
		r.wakeAt(n.due)
		return
	}
	if !r.busy() {
		r.launch(ctx, n)
	}
}

func (r *Run) busy() bool { return r.inFlight >= r.options.Concurrency }

func (r *Run) launch(ctx context.Context, n *node) {
	ctx, n.cancel = context.WithCancel(context.WithoutCancel(ctx))
	n.attempts++
	r.inFlight++
	r.inbox.begin(n)
	id := n.status.ID
	attempt := Attempt{
		Subject:    r.subject(n),
		Started:    n.status.FirstExecuteTime.Time,
		Number:     n.attempts,
		Memory:     r.memory,
		Released:   func(gate string) bool { return released(r.memory, id, gate) },
		Watch:      func(key string) { r.inbox.watch(n, key) },
		Checkpoint: func(call context.Context) error { return r.inbox.checkpoint(call, ctx.Done()) },
	}
	go func() {
		result := Result{Outcome: Failed, Reason: v1alpha1.ReasonRendering}
		defer func() {
			if cause := recover(); cause != nil {
				result.Message = fmt.Sprintf("panic: %v", cause)
			}
			r.inbox.end(ending{node: n, abandoned: ctx.Done(), result: result})
		}()
		result = r.options.Runner.Attempt(ctx, attempt)
	}()
}

// abandon cancels a step's attempt, if one is in flight, and discards whatever it returns.
func (r *Run) abandon(n *node) {
	if n.cancel != nil {
		n.cancel()
		n.cancel = nil
		r.inFlight--
	}
}

func (r *Run) collect() {
	ended, checkpoints := r.inbox.take()
	r.checkpoints = append(r.checkpoints, checkpoints...)
	for _, e := range ended {
		if !isClosed(e.abandoned) {
			r.abandon(e.node)
			r.record(e.node, e.result)
		}
	}
}

func (r *Run) record(n *node, result Result) {
	n.outputs = result.Outputs
	for _, warning := range result.Warnings {
		r.warn(n, warning)
	}
	switch result.Outcome {
	case Succeeded:
		r.finish(n, v1alpha1.StepSucceeded, "", result.Message)
	case Broke:
		r.finish(n, v1alpha1.StepSucceeded, v1alpha1.ReasonTerminate, result.Message)
		r.progress.Terminated, n.top().broke = true, true
	case Waiting:
		r.recordWait(n, result)
	case Suspended:
		r.holdAtGate(n, result)
	case Errored:
		r.recordError(n, result.Message)
	case Failed:
		switch result.Reason {
		case v1alpha1.ReasonFailedAfterRetries:
			r.giveUp(n, result.Message)
		case "", v1alpha1.ReasonExecute: // neither would finish the step
			r.finish(n, v1alpha1.StepFailed, v1alpha1.ReasonAction, result.Message)
		default:
			r.finish(n, v1alpha1.StepFailed, result.Reason, result.Message)
		}
	}
}

func (r *Run) recordWait(n *node, result Result) {
	if n.status.Reason != v1alpha1.ReasonWait || n.status.Message != result.Message {
		n.idleAttempts = 0
	} else if r.now.Before(n.due) { // a watch asked for this attempt, so it is no reason to back off
		n.idleAttempts = max(n.idleAttempts-1, 0)
	}
	delay := standardDelay(n.idleAttempts)
	if result.Watched {
		delay = doubled(watchedWait, n.idleAttempts)
	}
	if delay = min(delay, r.options.MaxWait); result.After > 0 {
		delay = min(delay, result.After)
	}
	n.idleAttempts++
	n.due = r.now.Add(delay)
	phase := v1alpha1.StepRunning
	if r.paused {
		phase = v1alpha1.StepSuspending
	}
	r.set(n, phase, v1alpha1.ReasonWait, result.Message)
}

func (r *Run) recordError(n *node, message string) {
	earlier, _ := strconv.Atoi(r.memory.Note(n.note(noteFailures)))
	limit, delay := *r.options.Retries, min(standardDelay(earlier), r.options.MaxBackoff)
	if retry := n.spec.Retry; retry != nil {
		if retry.Limit != nil {
			limit = int(*retry.Limit)
		}
		if first, set := durationOf(retry.Backoff); set {
			delay = max(first, min(doubled(first, earlier), r.options.MaxBackoff))
		}
	}
	if earlier >= limit {
		r.giveUp(n, message)
		return
	}
	r.memory.SetNote(n.note(noteFailures), strconv.Itoa(earlier+1), false)
	n.due = r.now.Add(delay)
	r.set(n, v1alpha1.StepFailed, v1alpha1.ReasonExecute, message)
}

func (r *Run) giveUp(n *node, message string) {
	if !r.options.SuspendOnFailure {
		r.finish(n, v1alpha1.StepFailed, v1alpha1.ReasonFailedAfterRetries, message)
		return
	}
	r.memory.SetNote(n.note(noteFailures), "", false)
	r.set(n, v1alpha1.StepFailed, v1alpha1.ReasonExecute, message)
	r.pause()
	r.progress.Message = fmt.Sprintf("suspended, because step %q has used up its retries; resume to try again", n.spec.Name)
}

// standardDelay is KubeVela's series, in seconds: 1 1 1 1 1 1 3 6 12 25 51 102 204 ...
func standardDelay(attempts int) time.Duration {
	return max(doubled(50*time.Millisecond, attempts).Truncate(time.Second), time.Second)
}

// doubled stops at a day, long before a Duration would overflow.
func doubled(delay time.Duration, times int) time.Duration {
	for ; times > 0 && 0 < delay && delay < 24*time.Hour; times-- {
		delay *= 2
	}
	return delay
}
