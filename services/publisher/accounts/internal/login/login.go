// Package login keeps an account signed in, across restarts and expiring tokens.
package login

import (
	"context"
	"fmt"
	"sync"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/codec"
)

// Login is what a network gives for a password or a refresh token.
type Login struct {
	Access  string
	Refresh string
	User    string // The network's id for the account.
}

// Keeper holds one account's login.
type Keeper struct {
	Session network.Session
	// Renew replaces a login, which is empty the first time.
	Renew func(context.Context, Login) (Login, error)
	// Expired reports whether a call failed for want of a fresh login.
	Expired func(error) bool

	mu      sync.Mutex
	current Login
	unsaved bool
}

// Use makes a call, and once more with a renewed login if that had expired.
func (k *Keeper) Use(ctx context.Context, call func(Login) error) error {
	login, err := k.otherThan(ctx, Login{})
	if err != nil {
		return err
	}
	if err = call(login); !k.Expired(err) {
		return err
	}
	if login, err = k.otherThan(ctx, login); err != nil {
		return err
	}
	return call(login)
}

// Do makes one API call with the login's token. A nil Keeper is that of an
// account whose token never changes, which the client has.
func (k *Keeper) Do(ctx context.Context, client *api.Client, call api.Request, result any) error {
	if k == nil {
		return client.Do(ctx, call, result)
	}
	return k.Use(ctx, func(login Login) error {
		call.Token = login.Access
		return client.Do(ctx, call, result)
	})
}

// otherThan renews under a lock, because a refresh token works only once.
func (k *Keeper) otherThan(ctx context.Context, stale Login) (Login, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	// Another client of this account may have renewed it already.
	if k.current == stale && !k.unsaved {
		saved, err := k.Session.Load()
		if err != nil {
			return Login{}, &network.RetryError{Err: fmt.Errorf("load the saved login: %w", err)}
		}
		if login, err := network.Unpack[Login](saved); err == nil && login.Access != "" {
			k.current = login
		}
	}
	if k.current == stale {
		renewed, err := k.Renew(ctx, stale)
		if err != nil {
			return Login{}, api.Preparing(err)
		}
		k.current, k.unsaved = renewed, true
	}
	if k.unsaved {
		if err := k.Session.Save(ctx, codec.Marshal(k.current)); err != nil {
			return Login{}, &network.RetryError{Err: fmt.Errorf("save the login: %w", err)}
		}
		k.unsaved = false
	}
	return k.current, nil
}

// RefreshOrSignIn is a Renew that spends a sign-in, which networks ration, only
// when the refresh token is refused.
func RefreshOrSignIn(refresh func(context.Context, Login) (Login, error), signIn func(context.Context) (Login, error)) func(context.Context, Login) (Login, error) {
	return func(ctx context.Context, old Login) (Login, error) {
		if old.Refresh != "" {
			if login, err := refresh(ctx, old); !api.Final(err) {
				return login, err
			}
		}
		return signIn(ctx)
	}
}
