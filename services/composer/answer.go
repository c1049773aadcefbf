package composer

import (
	"context"
	"fmt"
	"strings"

	"github.com/feedwire/feedwire/services/composer/edition"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
)

func (c *composer) answer(desk *bus.Desk) {
	calls.ComposerCatchUp.Handle(desk, c.catchUp)
	calls.StatusOfOutput.Handle(desk, c.status)
	calls.OutputItems.Handle(desk, c.items)
	partCall.Handle(desk, c.part)
}

func (c *composer) status(ctx context.Context, req calls.OutputRequest) (calls.OutputStatus, error) {
	if err := c.Catalog.WaitFor(ctx, req.Revision); err != nil {
		return calls.OutputStatus{}, err
	}
	b, err := c.current(req.ID)
	if err != nil {
		return calls.OutputStatus{}, err
	}
	return b.status, nil
}

func (c *composer) items(ctx context.Context, q calls.OutputItemQuery) (items []calls.OutputItem, err error) {
	if err := c.Catalog.WaitFor(ctx, q.Revision); err != nil {
		return nil, err
	}
	o := c.Catalog.Output(q.ID)
	if o == nil {
		return nil, notFound(q.ID)
	}
	c.indexing.RLock()
	defer c.indexing.RUnlock()
	tx, reached := c.shard.Begin(), q.After == ""
	selection := edition.Select(tx, o, c.Catalog.SourcesOf(o))
	for candidate := range selection.Candidates(q.ChosenOnly) {
		if !reached || q.Feed != "" && candidate.Feed() != q.Feed || q.ChosenOnly && !candidate.Reason.Chosen() {
			reached = reached || candidate.ID == q.After
			continue
		}
		entry := selection.Entry(candidate)
		if !strings.Contains(strings.ToLower(entry.Title), strings.ToLower(q.Search)) {
			continue
		}
		items = append(items, calls.OutputItem{
			Feed: entry.Feed, ID: entry.ID, Title: fmt.Sprintf("%.200s", entry.Title), URL: fmt.Sprintf("%.2048s", entry.URL), Published: entry.Published,
			Chosen: candidate.Reason.Chosen(), Reason: string(candidate.Reason), Orphaned: entry.Orphaned, Overridden: candidate.Override != nil,
		})
		if len(items) >= q.Limit {
			break
		}
	}
	return items, tx.Err()
}
