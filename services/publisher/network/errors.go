package network

import (
	"errors"
	"time"
)

// A client's errors steer the queue, and their text is shown to the operator, so
// it holds no secret. An error of none of these types counts as an UnknownError.

// RetryError says that nothing was posted, and that trying again may work.
type RetryError struct {
	Err   error
	After time.Duration // Zero selects our own backoff.

	// Limited marks a rate limit, which holds up the whole account and does not
	// count against the post.
	Limited bool
}

// UnknownError says that the post may or may not exist: a timeout, a lost answer, a 5xx.
type UnknownError struct {
	Err   error
	After time.Duration // Zero selects our own backoff.
}

// PermanentError says that the network will never take this post.
type PermanentError struct{ Err error }

// AccountError says that the network takes nothing from this account until the
// operator mends it, as with rejected credentials. Nothing was posted.
type AccountError struct{ Err error }

// ErrUnsure is a Resumer's answer when it cannot tell whether the post exists.
var ErrUnsure = errors.New("the network cannot say whether the post exists")

func (e *RetryError) Error() string     { return e.Err.Error() }
func (e *RetryError) Unwrap() error     { return e.Err }
func (e *UnknownError) Error() string   { return e.Err.Error() }
func (e *UnknownError) Unwrap() error   { return e.Err }
func (e *PermanentError) Error() string { return e.Err.Error() }
func (e *PermanentError) Unwrap() error { return e.Err }
func (e *AccountError) Error() string   { return e.Err.Error() }
func (e *AccountError) Unwrap() error   { return e.Err }
