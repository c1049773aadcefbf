// Package admin is everything that an operator can ask for, whatever the interface.
// It reads the catalog and asks the other services, and itself keeps only caches.
package admin

import (
	"context"
	"sync"
	"time"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
)

// Page sizes.
const (
	DefaultLimit = 100
	MaxLimit     = 1000
)

// askTimeout bounds a question that a service answers from what it holds.
const askTimeout = 15 * time.Second

// Admin answers an operator's requests.
type Admin struct {
	Bus     *bus.Bus
	Catalog *catalog.Catalog

	readings readings
	index    feedIndex
	// editing is held from reading an entry to saving it, so that one edit does not undo another.
	editing sync.Mutex
	// importing keeps two imports of one list from both finding its feeds new.
	importing sync.Mutex
}

// Page is part of a list.
type Page[T any] struct {
	Items []T `json:"items"`
	// Next, passed as after, continues the list. It is absent on the last page.
	Next string `json:"next,omitempty"`
}

// pageOf cuts items, of which there is one more than the limit if the list goes on.
func pageOf[T any](items []T, limit int, id func(T) string) Page[T] {
	if len(items) <= limit {
		return Page[T]{Items: append([]T{}, items...)}
	}
	return Page[T]{Items: items[:limit], Next: id(items[limit-1])}
}

func ask[Request, Answer any](ctx context.Context, a *Admin, call bus.Call[Request, Answer], shard int, request Request) (Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	return call.Ask(ctx, a.Bus, shard, request)
}

func askAll[Request, Answer any](ctx context.Context, a *Admin, call bus.Call[Request, Answer], request Request) ([]Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	return call.AskAll(ctx, a.Bus, request)
}
