package bluesky

import (
	"context"
	"errors"
	"net/url"
	"path"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/login"
	"github.com/feedwire/feedwire/services/publisher/network"
)

func (c *client) Post(ctx context.Context, send network.Send) (network.Receipt, error) {
	var receipt network.Receipt
	record, err := c.record(ctx, &receipt, send, send.Started.UTC().Format("2006-01-02T15:04:05.000Z"))
	if err != nil {
		return network.Receipt{}, err
	}
	key := recordKey(send)
	// A null swapRecord writes only where there is nothing yet.
	did, err := c.write(ctx, "repo.putRecord", key, object{"record": record, "swapRecord": nil})
	if api.Refused(err).Code == "InvalidSwap" { // An earlier attempt made it, perhaps with another image.
		receipt, err = network.Receipt{}, nil
	}
	receipt.ID, receipt.URL = "at://"+did+"/"+collection+"/"+key, "https://bsky.app/profile/"+did+"/post/"+key
	return receipt, err
}

// Resume writes the same record key again, which can hold only one post.
func (c *client) Resume(ctx context.Context, send network.Send) (network.Receipt, error) {
	return c.Post(ctx, send)
}

func (c *client) Edit(ctx context.Context, post network.Receipt, send network.Send) (network.Receipt, error) {
	key := path.Base(post.ID)
	var current struct {
		CID   string
		Value struct{ CreatedAt string }
	}
	err := c.login.Use(ctx, func(session login.Login) error {
		return c.api.Get(ctx, xrpc+"repo.getRecord", url.Values{"repo": {session.User}, "collection": {collection}, "rkey": {key}}, &current)
	})
	if api.Refused(err).Code == "RecordNotFound" { // Writing would bring it back.
		return post.WithNote(network.Gone), nil
	} else if err != nil {
		return post, err
	}
	post.Note = ""
	record, err := c.record(ctx, &post, send, current.Value.CreatedAt)
	if err != nil {
		return post, err
	}
	_, err = c.write(ctx, "repo.putRecord", key, object{"record": record, "swapRecord": current.CID})
	if api.Refused(err).Code == "InvalidSwap" {
		return post, &network.RetryError{Err: errors.Unwrap(err)}
	}
	addNote(&post, "the record was replaced, but Bluesky's apps may go on showing the original")
	return post, err
}

func (c *client) Delete(ctx context.Context, post network.Receipt) error {
	_, err := c.write(ctx, "repo.deleteRecord", path.Base(post.ID), object{})
	return err
}

// write changes one record, and returns the DID of the repository.
func (c *client) write(ctx context.Context, method, key string, input object) (did string, err error) {
	err = c.login.Use(ctx, func(session login.Login) error {
		did = session.User
		input["repo"], input["collection"], input["rkey"] = did, collection, key
		return c.api.Do(ctx, api.Request{Path: xrpc + method, Token: session.Access, JSON: input}, nil)
	})
	return did, err
}

// recordKey is a TID: 53 bits of microseconds and 10 of clock id. Everything
// below the millisecond comes from the send's key, to tell sends apart.
func recordKey(send network.Send) string {
	const alphabet = "234567abcdefghijklmnopqrstuvwxyz"
	const perMillisecond = 1000 << 10
	tid := uint64(send.Started.UnixMilli())*perMillisecond + xxh3.HashString(send.Key)%perMillisecond
	var key [13]byte
	for i := range key {
		key[i] = alphabet[tid>>(60-5*i)&31]
	}
	return string(key[:])
}
