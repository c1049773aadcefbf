package poller

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/fetch"
	"github.com/feedwire/feedwire/shared/store"
)

const (
	// maxPooledBody keeps one huge feed from pinning its buffer.
	maxPooledBody = 2 << 20

	trustStuckValidators = catalog.Day
)

var bodies = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// check is one fetch of one feed, and what follows from it.
type check struct {
	*poller
	slot     *slot
	feed     *catalog.Feed
	revision uint64
	needs    []string
	tx       *store.Tx
	state    *state

	asked, full bool // As in the slot, when the check started.

	whole   bool // The differ must see every item, whether or not it changed.
	probing bool // The validators are left out, to see whether they still tell the truth.

	// How it went.
	answered time.Time
	address  string
	resp     *fetch.Response // Nil if there was no answer.
	outcome  bus.Outcome
	read     *bus.Outcome // Set if the differ parsed a document.
	err      error
}

// run fetches the feed and waits for the differ. It frees the host as soon as it can.
func (c *check) run(ctx context.Context) {
	c.tx = c.local.Begin()
	c.state, c.needs = loadState(c.tx, c.feed), c.Catalog.NeedsOf(c.feed)
	if c.feed.IsSite() {
		c.walkSite(ctx)
		return
	}
	c.whole = c.state.History.LastSuccess == 0 || len(c.state.unserved(c.needs)) > 0 || c.state.Pages.outdated(c.feed, schedule.Terms{})
	c.probing = c.state.doubtsValidators(time.Now())
	c.address = cmp.Or(c.state.Move.address(c.state.History.Failures), c.feed.URL)

	buffer := bodies.Get().(*bytes.Buffer)
	defer func() {
		// A flood of dropped downloads must not stay in memory as spare buffers.
		if c.resp != nil && buffer.Cap() <= maxPooledBody {
			bodies.Put(buffer)
		}
	}()
	c.resp, c.err = c.Catalog.Fetcher().Do(ctx, c.request(buffer))
	c.answered = time.Now()
	c.freeHost(c.slot, answerOf(ctx, c.resp, c.err, c.answered), c.answered)
	if c.err == nil {
		defer c.resp.Release()
		c.outcome, c.err = c.digest(ctx, c.resp, c.answered)
	}
}

func (s *state) doubtsValidators(now time.Time) bool {
	age := now.Sub(s.LastBody.Time())
	return s.ETag+s.LastModified != "" && (age > schedule.TrustValidators || s.Stuck && age > trustStuckValidators)
}

func (c *check) request(buffer *bytes.Buffer) fetch.Request {
	// The feed's own URL stays the request's Home, so an adopted address gains no rights.
	req := c.feed.Request(c.address)
	if req.Header = (http.Header{}); c.feed.IsPage() {
		req = c.feed.PageRequest(c.address)
	}
	req.Buffer, req.Keep = buffer, true
	if !c.whole && !c.probing {
		fetch.AddValidators(req.Header, c.state.ETag, c.state.LastModified)
	}
	return req
}

func (c *check) document(fetched time.Time) bus.Document {
	return bus.Document{Feed: c.feed.ID, Revision: c.revision, Via: event.Poll, Fetched: fetched, PreviousCheck: c.state.History.LastSuccess.Time()}
}

// digest has the differ look at whatever is new in a response. The validators
// advance only once the differ has committed it.
func (c *check) digest(ctx context.Context, resp *fetch.Response, now time.Time) (bus.Outcome, error) {
	doc := c.document(now)
	etag, lastModified := resp.Header.Get("Etag"), resp.Header.Get("Last-Modified")
	if resp.Status == http.StatusNotModified && !c.whole {
		c.state.ETag, c.state.LastModified = cmp.Or(etag, c.state.ETag), cmp.Or(lastModified, c.state.LastModified)
		return c.unchanged(ctx, doc)
	}
	if err := resp.Err(); err != nil {
		return bus.Outcome{}, err
	}
	c.state.LastBody = schedule.StampOf(now)
	if c.feed.IsPage() {
		return c.digestPage(ctx, doc)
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
	c.adoptValidators(outcome)
	c.tx.Save(digestPrefix+c.feed.ID, abridged.Digest)
	c.state.Title, c.state.Items, c.state.Watch = outcome.Title, outcome.Listed, outcome.Watch
	return outcome, nil
}

// adoptValidators is for a document that the differ has committed.
func (c *check) adoptValidators(outcome bus.Outcome) {
	etag, lastModified := c.resp.Header.Get("Etag"), c.resp.Header.Get("Last-Modified")
	if c.probing && findingOf(outcome).Changed {
		c.state.Stuck = etag == c.state.ETag && lastModified == c.state.LastModified
	}
	c.state.ETag, c.state.LastModified, c.state.Served = etag, lastModified, c.needs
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
	c.state.ETag, c.state.LastModified, c.state.Pages.Text = "", "", 0
	c.tx.Delete(digestPrefix + c.feed.ID)
}
