package api

import (
	"errors"

	"github.com/feedwire/feedwire/services/publisher/network"
)

// Refusal is the cause inside the error of a call that the server answered.
type Refusal struct {
	Status int
	Code   string // The network's own name for the problem.
	text   string
}

func (r *Refusal) Error() string { return r.text }

// Refused returns the refusal in an error, or an empty one.
func Refused(err error) Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return *refusal
	}
	return Refusal{}
}

// Final reports whether the same call would only fail again.
func Final(err error) bool {
	_, account := errors.AsType[*network.AccountError](err)
	return account || Permanent(err)
}

// Permanent reports whether the server refused this call, though not the account.
func Permanent(err error) bool {
	_, permanent := errors.AsType[*network.PermanentError](err)
	return permanent
}

// Preparing is for the error of a call that every post needs first, such as a
// login. Nothing was posted, and a refusal is about the account.
func Preparing(err error) error {
	if unknown, ok := errors.AsType[*network.UnknownError](err); ok {
		return &network.RetryError{Err: unknown.Err, After: unknown.After}
	}
	if permanent, ok := errors.AsType[*network.PermanentError](err); ok {
		return &network.AccountError{Err: permanent.Err}
	}
	return err
}
