package clusters

import (
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// unansweredError is a request that got no reply, or only part of one.
type unansweredError struct{ error }

func (e unansweredError) Unwrap() error { return e.error }

// markUnanswered takes the error of a request that was sent.
func markUnanswered(err error) error {
	if _, isReply := errors.AsType[*apierrors.StatusError](err); err == nil || isReply {
		return err
	}
	return unansweredError{err}
}

// IsOutage reports whether an error is about the API server's state, and not about the request.
// A 500 is not, since that is also the answer to some bad objects.
func IsOutage(err error) bool {
	return errors.As(err, &unansweredError{}) || apierrors.IsTooManyRequests(err) || apierrors.IsServiceUnavailable(err) ||
		apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err)
}

// MayHaveLanded reports whether a write that gave this error may have been carried out all the same.
func MayHaveLanded(err error) bool { return IsOutage(err) || apierrors.IsInternalError(err) }
