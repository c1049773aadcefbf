package poller

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/fetch"
	"github.com/feedwire/feedwire/shared/journal"
	"github.com/feedwire/feedwire/shared/store"
)

// maxPooledBody keeps one huge feed from pinning its buffer.
const maxPooledBody = 2 << 20

var bodies = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// checked is how a check ended.
type checked struct {
	outcome  bus.Outcome
	failed   bool
	next     time.Time
	revision uint64 // Of the catalog that next was worked out from.
}

// check is one fetch of one feed, and what follows from it.
type check struct {
	*poller
	feed     *catalog.Feed
	revision uint64
	needs    []string
	tx       *store.Tx
	state    *state
	// whole is set when the differ must see every item, whether or not it changed.
	whole bool
	read  *bus.Outcome
}

// check fetches a feed and waits for the differ. It calls fetched as soon as it is done with the host.
func (p *poller) check(ctx context.Context, feedID string, fetched func()) checked {
	c := &check{poller: p, revision: p.Catalog.Revision(), feed: p.Catalog.Feed(feedID), tx: p.local.Begin()}
	if c.feed == nil {
		fetched()
		return checked{failed: true}
	}
	c.state, c.needs = loadState(c.tx, c.feed), p.Catalog.NeedsOf(c.feed)
	c.whole = c.state.LastSuccess.IsZero() || len(c.state.unserved(c.needs)) > 0

	buffer := bodies.Get().(*bytes.Buffer)
	defer func() {
		if buffer.Cap() <= maxPooledBody {
			bodies.Put(buffer)
		}
	}()
	resp, err := p.Catalog.Fetcher().Do(ctx, c.request(buffer))
	fetched()
	now := time.Now()
	var outcome bus.Outcome
	if err == nil {
		outcome, err = c.digest(ctx, resp, now)
	}
	if ctx.Err() != nil {
		return checked{failed: true} // We are stopping; that is not the feed's failure.
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	pinged := c.state.Pinged
	c.state.Pinged = pinged && err != nil
	if s := p.queue.slots[feedID]; s != nil {
		for _, change := range s.amendments {
			change(c.state)
		}
	}
	if err == nil {
		hub := &c.state.Hub
		hub.advertise(hub.Advert.after(resp, c.read))
		if outcome.New > 0 && (pinged || c.state.Pinged) {
			hub.Distrusted = false
		} else if outcome.New > 0 && hub.pushedUntil().After(now) {
			hub.Distrusted, hub.Missed, hub.Untold = true, true, true
			journal.Add(c.tx, journal.Entry{Feed: feedID, Outcome: "hub missed", Reason: "a poll found new items that the hub had not pushed, so normal polling resumes"})
		}
	}
	c.record(outcome, err, now)
	return checked{
		outcome: outcome, failed: err != nil, revision: c.revision,
		next: nextCheck(c.feed, p.Catalog.Settings().ScheduleOf(c.feed), c.state, c.needs),
	}
}

func (c *check) request(buffer *bytes.Buffer) fetch.Request {
	req := c.feed.Request(c.feed.URL)
	req.Buffer = buffer
	if !c.whole {
		req.Header = http.Header{}
		if c.state.ETag != "" {
			req.Header["If-None-Match"] = []string{c.state.ETag}
		}
		if c.state.LastModified != "" {
			req.Header["If-Modified-Since"] = []string{c.state.LastModified}
		}
	}
	return req
}

// digest has the differ look at whatever is new in a response. The validators
// advance only once the differ has committed it.
func (c *check) digest(ctx context.Context, resp *fetch.Response, now time.Time) (bus.Outcome, error) {
	doc := bus.Document{Feed: c.feed.ID, Revision: c.revision, Via: event.Poll, Fetched: now, PreviousCheck: c.state.LastSuccess}
	etag, lastModified := resp.Header.Get("Etag"), resp.Header.Get("Last-Modified")
	if resp.Status == http.StatusNotModified && !c.whole {
		c.state.ETag, c.state.LastModified = cmp.Or(etag, c.state.ETag), cmp.Or(lastModified, c.state.LastModified)
		return c.unchanged(ctx, doc)
	}
	if err := resp.Err(); err != nil {
		return bus.Outcome{}, err
	}
	var last feed.Digest
	if !c.whole {
		last = loadDigest(c.tx, c.feed.ID)
	}
	abridged := feed.Abridge(resp.Body, resp.Source(), last)
	if abridged.Unchanged {
		c.state.ETag, c.state.LastModified = etag, lastModified
		return c.unchanged(ctx, doc)
	}

	if resp.URL != c.feed.URL {
		doc.Base = resp.URL
	}
	doc.ContentType, doc.For = resp.Source().ContentType, c.state.unserved(c.needs)
	doc.Body, doc.Hashes, doc.Omitted = abridged.Body, abridged.Digest.Items, abridged.Omitted
	outcome, err := c.differ.diff(ctx, doc, len(resp.Body))
	if outcome.NeedWhole {
		doc.Body, doc.Omitted = resp.Body, nil
		outcome, err = c.differ.diff(ctx, doc, len(resp.Body))
	}
	if errors.Is(err, errNoAnswer) {
		// The differ may yet commit this document, so we no longer know what it has.
		c.forgetDocument()
	}
	if err != nil {
		return outcome, err
	}
	c.read = &outcome
	c.tx.Save(digestPrefix+c.feed.ID, abridged.Digest)
	c.state.ETag, c.state.LastModified, c.state.Served = etag, lastModified, c.needs
	c.state.Title, c.state.Items, c.state.Watch = outcome.Title, outcome.Listed, outcome.Watch
	return outcome, nil
}

func (c *check) unchanged(ctx context.Context, doc bus.Document) (bus.Outcome, error) {
	if !c.state.Watch {
		return bus.Outcome{}, nil
	}
	doc.Unchanged = true
	outcome, err := c.differ.diff(ctx, doc, 0)
	if err == nil {
		c.state.Watch = outcome.Watch
	}
	if outcome.NeedWhole {
		c.forgetDocument()
	}
	return outcome, err
}

// forgetDocument makes the next check fetch and send everything.
func (c *check) forgetDocument() {
	c.state.ETag, c.state.LastModified = "", ""
	c.tx.Delete(digestPrefix + c.feed.ID)
}

func (c *check) record(outcome bus.Outcome, err error, now time.Time) {
	c.state.LastCheck = now
	if err != nil {
		if err.Error() != c.state.Error {
			slog.Warn("check failed", "feed", c.feed.ID, "url", fetch.Redact(c.feed.URL), "error", err)
		}
		c.state.Error = err.Error()
		journal.Add(c.tx, journal.Entry{Feed: c.feed.ID, Outcome: "check failed", Reason: c.state.Error})
	} else {
		c.state.LastSuccess, c.state.Error = now, ""
		// A check with events is marked in the differ's log instead.
		if outcome.New+outcome.Updated+outcome.Deleted == 0 {
			_ = c.Bus.Conn.Publish(bus.CheckedSubject(c.feed.ID), codec.Marshal(now))
		}
	}
	c.tx.Save(statePrefix+c.feed.ID, c.state)
	if err := c.local.Commit(c.tx); err != nil {
		slog.Error("cannot store a feed's state", "feed", c.feed.ID, "error", err)
	}
}
