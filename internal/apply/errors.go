package apply

import (
	"errors"
	"fmt"

	"github.com/lateen-dev/lateen/internal/clusters"
)

// RefusedError is a manifest that can never be applied as it is.
type RefusedError struct{ error }

func (e RefusedError) Unwrap() error { return e.error }

func refuse(format string, args ...any) error { return RefusedError{fmt.Errorf(format, args...)} }

// NotYetError is an object that cannot be applied until something else has happened.
type NotYetError struct {
	error
	// Expected says that this Application is itself bringing that about.
	Expected bool
}

func (e NotYetError) Unwrap() error { return e.error }

func isUnknownCluster(err error) bool {
	_, unknown := errors.AsType[*clusters.UnknownError](err)
	return unknown
}
