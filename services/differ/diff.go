package differ

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"

	"github.com/feedwire/feedwire/services/differ/changes"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/metrics"
	"github.com/feedwire/feedwire/shared/store"
)

// An outcome travels in one message, so what it repeats from a feed is bounded.
const (
	maxDatesReported = 1000
	maxTitleReported = 200
	maxURLReported   = 2048
)

type outcome struct {
	bus.Outcome
	expires bool // The feed has an item that will expire.
}

// diff decides what a document changes. It returns no transaction if the check failed.
func (d *differ) diff(doc *bus.Document) (out outcome, tx *store.Tx) {
	if doc.Probe {
		return outcome{Outcome: bus.Outcome{Feed: doc.Feed, Lost: true}}, nil
	}
	failed := func(err error) outcome {
		return outcome{Outcome: bus.Outcome{Feed: doc.Feed, Error: err.Error(), NeedWhole: errors.Is(err, changes.ErrNeedWhole)}}
	}
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a document crashed the differ", "feed", doc.Feed, "panic", cause, "stack", string(debug.Stack()))
			out, tx = failed(fmt.Errorf("internal error on this document: %.200v", cause)), nil
		}
	}()
	f := d.Catalog.Feed(doc.Feed)
	if f == nil {
		return failed(errors.New("the feed was removed")), nil
	}
	tx = d.shard.Begin()
	// As this feed's baseline, another's document would make every item new.
	if doc.Fetched.Before(f.Created) && doc.Revision < d.Catalog.Revision() && !owns(tx, f) {
		return failed(errors.New("the document was fetched before the feed was added")), nil
	}
	claim(tx, f)
	if f.HasPages() {
		if out.Outcome = d.diffPages(tx, f, doc); tx.Err() != nil {
			return failed(tx.Err()), nil
		}
		return out, tx
	}
	options := changes.Options{
		ContentUpdates: f.Updates == catalog.UpdatesContent,
		Existing:       len(doc.For) > 0 || d.Catalog.Tracked(f),
	}
	parsed, result, err := compare(tx, f, doc, options)
	if err = cmp.Or(tx.Err(), err); err != nil {
		return failed(err), nil
	}
	if doc.Via == event.Poll && doc.PreviousCheck.IsZero() {
		// The poller has no history, though we may have: it learns the rhythm from every item.
		result.Published = datesOf(parsed)
	}
	var channel *bus.Channel
	if options.Existing && doc.Via == event.Poll && !doc.Unchanged {
		channel = channelOf(parsed)
	}
	d.recordWith(channel, tx, f, doc, result)
	return outcome{report(doc.Feed, parsed, result), !result.NextExpiry.IsZero()}, tx
}

func compare(tx *store.Tx, f *catalog.Feed, doc *bus.Document, options changes.Options) (*feed.Feed, changes.Result, error) {
	if doc.Unchanged {
		return &feed.Feed{}, changes.Unchanged(tx, f.ID, options, doc.Fetched), nil
	}
	parsed, err := feed.Parse(doc.Body, feed.Source{URL: cmp.Or(doc.Base, f.URL), ContentType: doc.ContentType, IsSecret: f.IsSecret})
	if err != nil {
		return nil, changes.Result{}, err
	}
	version := changes.Document{Feed: parsed, Hashes: doc.Hashes, Omitted: doc.Omitted, Partial: doc.Via == event.Push}
	result, err := changes.Diff(tx, f.ID, version, options, doc.Fetched)
	return parsed, result, err
}

// record puts a result into the log for its followers, if there is anything in it for them.
func (d *differ) record(tx *store.Tx, f *catalog.Feed, doc *bus.Document, result changes.Result) {
	d.recordWith(nil, tx, f, doc, result)
}

// recordWith is record for a poll whose listing matters, even if items only left.
func (d *differ) recordWith(channel *bus.Channel, tx *store.Tx, f *catalog.Feed, doc *bus.Document, result changes.Result) {
	if channel == nil && len(result.Changes)+len(result.Existing)+len(doc.For) == 0 {
		return
	}
	source := result.Feed
	source.ID, source.Project = f.ID, f.Project
	record := bus.Changes{
		Feed: source, Revision: d.Catalog.Revision(), Checked: doc.Fetched, PreviousCheck: doc.PreviousCheck, Via: doc.Via,
		For: doc.For, Existing: result.Existing, Listed: result.ListedIDs, Channel: channel,
	}
	for _, change := range result.Changes {
		metrics.Found(change.Kind, doc.Via, change.Item.Published, doc.Fetched)
		e := event.Make(change.ID, change.Kind, doc.Fetched, event.Data{Feed: source, Via: doc.Via, Item: change.Item, Diff: change.Diff})
		record.Events = append(record.Events, bus.Change{Kind: change.Kind, Revived: change.Revived, JSON: e.JSON()})
	}
	tx.Emit(codec.Marshal(record))
}

func datesOf(parsed *feed.Feed) (dates []time.Time) {
	for i := range parsed.Entries {
		if date := cmp.Or(parsed.Entries[i].Published, parsed.Entries[i].Modified); !date.IsZero() {
			dates = append(dates, date)
		}
	}
	return dates
}

func channelOf(parsed *feed.Feed) *bus.Channel {
	short := func(text string) string { return fmt.Sprintf("%.*s", maxURLReported, text) }
	return &bus.Channel{
		Title: short(parsed.Title), Link: short(parsed.Link), Description: short(parsed.Description),
		Language: short(parsed.Language), Author: short(parsed.Author), Image: short(parsed.Image),
	}
}

func report(feedID string, parsed *feed.Feed, result changes.Result) bus.Outcome {
	out := bus.Outcome{
		Feed: feedID, Baseline: result.Baseline, Listed: result.Listed, Gap: result.Gap, Watch: result.Watch, NeedWhole: result.NeedWhole,
		Title: fmt.Sprintf("%.*s", maxTitleReported, result.Feed.Title), Hints: parsed.Hints,
	}
	out.SetHubs(parsed.Hubs, parsed.Self)
	for _, change := range result.Changes {
		switch change.Kind {
		case event.New:
			out.New++
		case event.Updated:
			out.Updated++
		case event.Deleted:
			out.Deleted++
		}
	}
	for _, date := range result.Published {
		out.Published = append(out.Published, date.Unix())
	}
	slices.Sort(out.Published)
	out.Published = out.Published[max(len(out.Published)-maxDatesReported, 0):]
	return out
}
