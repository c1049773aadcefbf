package composer

import (
	"context"
	"fmt"
	"strings"

	"github.com/feedwire/feedwire/services/composer/edition"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

func (c *composer) answer(desk *bus.Desk) {
	calls.ComposerCatchUp.Handle(desk, c.catchUp)
	calls.StatusOfOutput.Handle(desk, c.status)
	calls.OutputItems.Handle(desk, c.items)
	calls.ItemAliases.Handle(desk, c.aliases)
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
	o, err := c.outputOf(ctx, q.OutputRequest)
	if err != nil {
		return nil, err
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

func (c *composer) aliases(ctx context.Context, req calls.AliasRequest) ([]string, error) {
	o, err := c.outputOf(ctx, req.OutputRequest)
	f := c.Catalog.Feed(req.Feed)
	if err != nil || f == nil {
		return nil, err
	}
	c.indexing.RLock()
	defer c.indexing.RUnlock()
	tx := c.shard.Begin()
	return edition.Aliases(tx, o, f, req.Item), tx.Err()
}

func (c *composer) outputOf(ctx context.Context, req calls.OutputRequest) (*catalog.Output, error) {
	if err := c.Catalog.WaitFor(ctx, req.Revision); err != nil {
		return nil, err
	}
	if o := c.Catalog.Output(req.ID); o != nil {
		return o, nil
	}
	return nil, notFound(req.ID)
}
