package steps

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/providers"
)

// maxMessage is the most bytes of a message or warning. It keeps the status of a large workflow
// within what the API server stores.
const maxMessage = 1024

// conclude turns the error that ended an evaluation, if any, into the attempt's result.
func (s *session) conclude(err error, called bool) engine.Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := strings.Join(slices.Compact(slices.Clone(s.holds)), ", ")

	if wait, ok := errors.AsType[*providers.WaitError](err); ok {
		return engine.Result{Outcome: engine.Waiting, After: wait.After, Message: cmp.Or(wait.Message, s.message, held, waitingAt(err, wait.Lacks))}
	}
	if gate, ok := errors.AsType[*providers.SuspendError](err); ok {
		return engine.Result{Outcome: engine.Suspended, Gate: gate.Gate, After: gate.After, Message: gate.Message}
	}
	if fail, ok := errors.AsType[*providers.FailError](err); ok {
		return engine.Result{Outcome: engine.Failed, Reason: cmp.Or(fail.Reason, v1alpha1.ReasonAction), Message: cmp.Or(fail.Message, s.message)}
	}
	if stop, ok := errors.AsType[*providers.BreakError](err); ok {
		return engine.Result{Outcome: engine.Broke, Message: cmp.Or(stop.Message, s.message)}
	}
	_, panicked := errors.AsType[*providers.PanicError](err)
	switch {
	// What a later call lacks may be the status of the component that is not healthy yet.
	case len(s.holds) > 0 && (err == nil || errors.Is(err, cuevalue.ErrIncomplete)):
		return engine.Result{Outcome: engine.Waiting, Watched: err == nil, Message: held}
	case err == nil:
		return engine.Result{Outcome: engine.Succeeded, Message: s.message}
	case panicked:
		return failed(v1alpha1.ReasonRendering, err)
	case !called || providers.IsPermanent(err):
		return failed(v1alpha1.ReasonFailedAfterRetries, plainly(err))
	}
	return engine.Result{Outcome: engine.Errored, Message: plainly(err).Error()}
}

func waitingAt(err, lacks error) string {
	call, ok := errors.AsType[*providers.CallError](err)
	if !ok {
		return ""
	}
	if unknown, ok := errors.AsType[*cuevalue.Error](lacks); ok {
		return "Waiting at field " + call.Path + ": " + unknown.Cause
	}
	return "Waiting at field " + call.Path
}

// plainly drops a call's path from an error whose cause starts with it.
func plainly(err error) error {
	if call, ok := errors.AsType[*providers.CallError](err); ok && strings.HasPrefix(call.Err.Error(), call.Path+".") {
		return call.Err
	}
	return err
}

// report is the one way out of an attempt: it masks and bounds all that will be shown.
func (s *session) report(result engine.Result) engine.Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	result.Message = s.presentable(result.Message)
	for _, warning := range s.warnings {
		result.Warnings = append(result.Warnings, s.presentable(warning))
	}
	return result
}

func (s *session) presentable(text string) string {
	return cuevalue.Cut(s.masker.Mask(text), maxMessage)
}

func (s *session) presentableError(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(s.presentable(err.Error()))
}
