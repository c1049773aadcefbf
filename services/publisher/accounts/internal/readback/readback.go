// Package readback settles a post of unknown outcome by looking for it on the network.
package readback

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/network"
)

const (
	maxPages = 25
	// clockSlack covers timestamps and Date headers that have only whole seconds.
	clockSlack = 3 * time.Second
	// settleTime is how long a server may go on working on a request whose caller has gone.
	settleTime = 10 * time.Second
)

// Seen is a post on the network.
type Seen struct {
	Receipt network.Receipt
	At      time.Time // On the server's clock.
	Key     string    // Its Send's key, where the network keeps that.
	Text    string    // Empty if the key alone tells, or the post is someone else's.
}

// Reader looks through one account's posts.
type Reader struct {
	API *api.Client
	// Page lists posts from the newest, given an empty cursor and then each next
	// one. It may leave out those from before since.
	Page func(ctx context.Context, since time.Time, cursor string) (posts []Seen, next string, err error)

	missed sync.Map // By attemptOf, when a post was first found to be missing.
}

// attemptOf tells a send from the operator's retry of it, which has the same key.
func attemptOf(send network.Send) string { return fmt.Sprint(send.Key, " ", send.Started.UnixNano()) }

// Find looks for the post that a send may have made with the given text. With
// no error and no receipt, the post is not there.
func (r *Reader) Find(ctx context.Context, send network.Send, text string) (*network.Receipt, error) {
	var cursor string
	var doubt error
	for range maxPages {
		posts, next, err := r.Page(ctx, send.Started, cursor)
		if api.Final(err) && api.Refused(err).Status != http.StatusUnauthorized {
			return nil, fmt.Errorf("%w: the account may not read its posts back (%s)", network.ErrUnsure, err.Error())
		} else if err != nil {
			return nil, err
		}
		since := r.API.OnServerClock(send.Started).Add(-clockSlack)
		for _, post := range posts {
			candidate := post.Key == "" && post.Text != "" && !post.At.Before(since)
			if post.Key == send.Key || candidate && sameWords(post.Text, text) {
				r.missed.Delete(attemptOf(send))
				return &post.Receipt, nil
			}
			if candidate && sameLinks(post.Text, text) {
				doubt = fmt.Errorf("%w: a recent post has the same link and other words", network.ErrUnsure)
			}
		}
		if next == "" || len(posts) > 0 && posts[len(posts)-1].At.Before(since) {
			return nil, doubt
		}
		cursor = next
	}
	return nil, fmt.Errorf("%w: too much was posted since", network.ErrUnsure)
}

// PostOnceSettled posts what Find did not find, provided that it was already
// missing a while ago. Until then it asks to be called again.
func (r *Reader) PostOnceSettled(ctx context.Context, client network.Client, send network.Send) (network.Receipt, error) {
	now := r.API.Now()
	first, _ := r.missed.LoadOrStore(attemptOf(send), now)
	if wait := first.(time.Time).Add(settleTime).Sub(now); wait > 0 {
		return network.Receipt{}, &network.UnknownError{Err: errors.New("the post has not appeared; looking once more before sending it again"), After: wait}
	}
	r.missed.Delete(attemptOf(send))
	return client.Post(ctx, send)
}

// Resume is the whole of a Resumer for a network that has no idempotency key.
func (r *Reader) Resume(ctx context.Context, client network.Client, send network.Send, text string) (network.Receipt, error) {
	found, err := r.Find(ctx, send, text)
	switch {
	case err != nil:
		return network.Receipt{}, err
	case found != nil:
		return *found, nil
	default:
		return r.PostOnceSettled(ctx, client, send)
	}
}
