package controller

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/telemetry"
	"github.com/lateen-dev/lateen/providers"
)

// traceRun goes by what the status stores, which tells a run from all others of its owner.
func (c *core) traceRun(owner types.NamespacedName, l launch, started time.Time) *telemetry.Run {
	id := string(l.uid) + "/" + l.key + "/" + strconv.FormatInt(started.Unix(), 10)
	return c.tracer.StartRun(l.controller+" "+owner.String(), id, started, "kind", l.controller, "namespace", owner.Namespace, "name", owner.Name, "run", l.key)
}

// endTrace may be called on a nil execution.
func (e *execution) endTrace(ctx context.Context, progress v1alpha1.Progress) {
	if e == nil {
		return
	}
	var failure string
	if progress.Phase != v1alpha1.RunSucceeded {
		failure = failureOf(progress)
	}
	e.trace.End(logr.FromContextOrDiscard(ctx), string(progress.Phase), failure)
}

// tracedRunner gives each attempt a span and metrics.
type tracedRunner struct {
	engine.Runner
	metrics    *telemetry.Metrics
	controller string
}

func (t tracedRunner) Attempt(ctx context.Context, attempt engine.Attempt) engine.Result {
	name := attempt.ID
	if attempt.GroupID != "" {
		name = attempt.GroupID + "." + name
	}
	// The runner masks the message of its result, and the rest is in the status for all to see.
	ctx, operation := telemetry.StartOperation(telemetry.WithMask(ctx, strings.Clone), "step "+attempt.Name, "step.id", attempt.ID, "step.type", attempt.Type)
	if ctx = telemetry.WithMask(ctx, nil); operation != nil {
		ctx = providers.WithObserver(ctx, traceCall)
	}
	ctx, span := telemetry.StartSpan(ctx, name, "step_name", attempt.Name, "step_type", attempt.Type)
	result := t.Runner.Attempt(ctx, attempt)
	outcome, stepType := outcomeName(result.Outcome), t.metrics.StepType(attempt.Type)
	t.metrics.Attempt.WithLabelValues(t.controller, stepType).Observe(span.End(outcome, "message", result.Message).Seconds())
	t.metrics.Attempts.WithLabelValues(stepType, outcome).Inc()
	var failure string
	if outcome == string(v1alpha1.StepFailed) {
		failure = cmp.Or(result.Message, outcome)
	}
	operation.End(outcome, failure)
	return result
}

// traceCall gives a provider's call a span, which has neither its arguments nor its result.
func traceCall(ctx context.Context, call providers.Call, invoke providers.Invoker) (any, error) {
	if call.Step != nil { // the call of a component keeps the mask of the step that renders it
		ctx = telemetry.WithMask(ctx, call.Step.Mask)
	}
	ctx, operation := telemetry.StartOperation(ctx, "call "+call.Provider+"."+call.Function, "call.path", call.Path)
	result, err := invoke(ctx, call)
	if isHold(err) {
		operation.End("held", "")
	} else {
		operation.EndWith(err)
	}
	return result, err
}

// isHold reports whether a call has ended its attempt with no fault.
func isHold(err error) bool {
	return is[*providers.WaitError](err) || is[*providers.SuspendError](err) || is[*providers.BreakError](err)
}

func is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

func outcomeName(outcome engine.Outcome) string {
	switch outcome {
	case engine.Succeeded, engine.Broke:
		return string(v1alpha1.StepSucceeded)
	case engine.Waiting:
		return string(v1alpha1.StepRunning)
	case engine.Suspended:
		return string(v1alpha1.StepSuspending)
	default:
		return string(v1alpha1.StepFailed)
	}
}
