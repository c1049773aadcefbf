package admin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/journal"
)

// Posts returns a page of posts, newest first.
func (a *Admin) Posts(ctx context.Context, q calls.PostQuery) (Page[calls.Post], error) {
	if q.State != "" && !slices.Contains(calls.PostStates, q.State) {
		return Page[calls.Post]{}, &catalog.FieldError{Field: "state", Problem: fmt.Sprintf("is not one of %v", calls.PostStates)}
	}
	limit := q.Limit
	q.Limit++
	shards, err := askAll(ctx, a, calls.Posts, q)
	posts := slices.Concat(shards...)
	slices.SortFunc(posts, calls.NewestFirst)
	return pageOf(posts, limit, func(p calls.Post) string { return p.ID }), err
}

// Retry sends a failed, unsure, skipped or waiting post as soon as its account can.
func (a *Admin) Retry(ctx context.Context, id string) (calls.Post, error) {
	return a.onPost(ctx, calls.RetryPost, id)
}

// Discard gives such a post up.
func (a *Admin) Discard(ctx context.Context, id string) (calls.Post, error) {
	return a.onPost(ctx, calls.DiscardPost, id)
}

func (a *Admin) onPost(ctx context.Context, call bus.Call[string, calls.Post], id string) (calls.Post, error) {
	account, _, _ := strings.Cut(id, ".")
	return ask(ctx, a, call, a.Bus.ShardOf(account), id)
}

// Journal returns a page of every service's decisions, newest first.
func (a *Admin) Journal(ctx context.Context, q journal.Query) (Page[journal.Entry], error) {
	limit := q.Limit
	q.Limit++
	var entries []journal.Entry
	for _, call := range []bus.Call[journal.Query, []journal.Entry]{calls.PollerJournal, calls.PublisherJournal} {
		shards, err := askAll(ctx, a, call, q)
		if err != nil {
			return Page[journal.Entry]{}, err
		}
		entries = append(entries, slices.Concat(shards...)...)
	}
	slices.SortFunc(entries, func(a, b journal.Entry) int { return cmp.Compare(a.ID, b.ID) })
	return pageOf(entries, limit, func(e journal.Entry) string { return e.ID }), nil
}
