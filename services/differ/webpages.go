package differ

import (
	"context"

	"github.com/feedwire/feedwire/services/differ/pages"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/store"
)

// diffPages is diff for a watched page or site.
func (d *differ) diffPages(tx *store.Tx, f *catalog.Feed, doc *bus.Document) bus.Outcome {
	if doc.Pages == nil {
		// A hub may push any part or rendering of a page, so the poller must look for itself.
		return bus.Outcome{Feed: f.ID, NeedWhole: true}
	}
	result, verdicts := pages.Diff(tx, f.ID, doc.Pages, doc.Fetched)
	var channel *bus.Channel
	if len(doc.For) > 0 {
		pages.AddExisting(tx, f, &result)
		channel = channelOf(&feed.Feed{Title: result.Feed.Title, Link: result.Feed.Link})
	}
	d.recordWith(channel, tx, f, doc, result)
	out := report(f.ID, &feed.Feed{}, result)
	out.Pages = verdicts
	return out
}

func (d *differ) knownPages(ctx context.Context, req calls.PagesAfter) (list calls.PageList, err error) {
	if err := d.Catalog.WaitFor(ctx, req.Revision); err != nil {
		return list, err
	}
	tx := d.shard.Begin()
	if f := d.Catalog.Feed(req.Feed); f != nil && owns(tx, f) {
		list = pages.Known(tx, f, req.After)
	}
	return list, tx.Err()
}
