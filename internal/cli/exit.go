package cli

import "errors"

// Exit codes.
const (
	exitFailure     = 1
	exitInterrupted = 130
	// exitDiffFailed is kubectl diff's, which keeps exitFailure for a difference.
	exitDiffFailed = 2
)

var (
	errInterrupted = errors.New("interrupted")
	// errSaid fails a command whose output has already said why.
	errSaid = errors.New("failed")
)

// diffError is a failure of `diff` to tell whether there is a difference.
type diffError struct{ error }

func (e diffError) Unwrap() error { return e.error }

// exit reports how a command ended, and returns its exit code. A failure to write goes before errSaid.
func (s streams) exit(err error) int {
	if errors.Is(err, errSaid) {
		if err = s.out.Err(); err == nil {
			return exitFailure
		}
	}
	if err == nil {
		return 0
	}
	s.err.Printf("error: %v\n", err)
	switch {
	case errors.Is(err, errInterrupted):
		return exitInterrupted
	case errors.As(err, &diffError{}):
		return exitDiffFailed
	default:
		return exitFailure
	}
}
