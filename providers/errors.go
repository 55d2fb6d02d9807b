package providers

import (
	"errors"
	"fmt"
	"time"
)

// Reasons to refuse a call for want of something to act on.
var (
	ErrNoApplication = errors.New("this call works only in the workflow of an Application")
	ErrNoCluster     = errors.New("this call needs a cluster, and there is none here")
	ErrNoNetwork     = errors.New("this call needs the network, which is off here")
)

// WaitError ends an attempt and asks for another, without spending a retry.
type WaitError struct {
	Message string
	// After is the longest to go without another attempt; 0 leaves that to the engine.
	After time.Duration
	// Lacks says what a condition that cannot be evaluated yet is missing. It is shown if the
	// step has no message.
	Lacks error
}

func (e *WaitError) Error() string { return e.Message }

// Wait returns a [WaitError] that says what the step waits for.
func Wait(format string, args ...any) error {
	return &WaitError{Message: fmt.Sprintf(format, args...)}
}

// SuspendError holds the step at a gate until the run is resumed.
type SuspendError struct {
	Message string
	Gate    string
	// After releases the gate by itself, unless it is 0.
	After time.Duration
}

func (e *SuspendError) Error() string { return e.Message }

// FailError fails the step on purpose, with no retry. Reason is the step's, and Action by default.
type FailError struct{ Message, Reason string }

func (e *FailError) Error() string { return e.Message }

// BreakError finishes the step as a success, and terminates the run.
type BreakError struct{ Message string }

func (e *BreakError) Error() string { return e.Message }

type permanentError struct{ error }

func (e permanentError) Unwrap() error { return e.error }

// Permanent marks an error that no retry can mend. It returns nil for nil.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return permanentError{err}
}

// IsPermanent reports whether err wraps one made by [Permanent].
func IsPermanent(err error) bool {
	return errors.As(err, &permanentError{})
}

// CallError says which call an error came from. It never holds the call's arguments.
type CallError struct {
	Path string
	Err  error
}

func (e *CallError) Error() string { return e.Path + ": " + e.Err.Error() }

func (e *CallError) Unwrap() error { return e.Err }

// ArgumentError is a call whose arguments are incomplete or wrong, so that it was not made.
type ArgumentError struct{ Err error }

func (e *ArgumentError) Error() string { return e.Err.Error() }

func (e *ArgumentError) Unwrap() error { return e.Err }

// PanicError is a function that panicked.
type PanicError struct{ Value any }

func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v", e.Value) }
