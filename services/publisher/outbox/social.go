package outbox

import (
	"fmt"
	"maps"
	"net/url"
	"strings"
	"time"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

const (
	ledgerPrefix  = "ledger/"  // An item's latest post on a route.
	articlePrefix = "article/" // An article's latest post on an account.

	sameArticleWithin = 7 * catalog.Day
)

func ledgerKey(r route, itemID string) string { return ledgerPrefix + r.itemKey(itemID) }

func (s Step) enterInLedger(p *post) {
	if !p.Stream {
		s.tx.Load(ledgerKey(p.route, p.Item), &p.Earlier)
		s.tx.Save(ledgerKey(p.route, p.Item), p.number)
	}
}

// leaveLedger joins the item's posts on either side of one that is to be forgotten.
func (s Step) leaveLedger(p *post) {
	// A post that was sent is kept for as long as those before it.
	if p.Receipt != nil || s.load(p.Earlier) == nil {
		return
	}
	later := s.postOf(p.route, p.Item)
	if later != nil && later.number == p.number {
		s.tx.Save(ledgerKey(p.route, p.Item), p.Earlier)
		return
	}
	for later != nil && later.Earlier != p.number {
		later = s.load(later.Earlier)
	}
	if later != nil {
		later.Earlier = p.Earlier
		s.tx.Save(postPrefix+numberKey(later.number), later) // Not by save, which would restart its retention.
	}
}

func (s Step) postOf(r route, itemID string) *post { return s.postUnder(ledgerKey(r, itemID)) }

func (s Step) postUnder(key string) *post {
	var number uint64
	if !s.tx.Load(key, &number) {
		return nil
	}
	return s.load(number)
}

// isPageChange reports whether the event is a watched page's update, which is news of its own and no edit.
func (e *incoming) isPageChange() bool { return e.Kind() == event.Updated && e.Data.Diff != "" }

// announce posts a new item, or a page's change, to a social account.
func (s Step) announce(in *admission, e *incoming, changes *bus.Changes) {
	if in.automation.Wants(e.Kind()) && s.selects(in.destination, e) && !s.tooOld(in.destination, e, changes) {
		s.postOnce(in, e)
	}
}

// postOnce queues a post for a social account, unless its article has one already.
func (s Step) postOnce(in *admission, e *incoming) {
	key := articleKey(in.route, e)
	if first := s.postUnder(key); first != nil && duplicates(first, in.route, e, s.now) {
		s.skip(in.destination, e, fmt.Sprintf("the same article came through feed %s and automation %s, as post %s", first.Feed, first.Automation, first.id()))
		return
	}
	p := s.newPost(in.destination, e)
	s.tx.Save(key, p.number)
	s.enterInLedger(p)
	s.enqueue(in, p)
}

// duplicates reports whether an earlier post with the same link and title stands for this event.
func duplicates(first *post, r route, e *incoming, now time.Time) bool {
	if !first.stands() || now.Sub(first.Created) >= sameArticleWithin {
		return false
	}
	// Within one feed the differ has already told its items apart, and a trigger has its lock.
	return first.Feed != r.Feed || first.Item == e.Data.Item.ID && e.Kind() != event.Triggered
}

// stands reports whether a post is on the network, or may yet be, for an item that lives.
func (p *post) stands() bool {
	return !p.Deleted && (p.Receipt != nil || p.State == calls.Waiting || p.State == calls.Unsure)
}

// articleKey is the same for the events that would announce one article on an account.
func articleKey(r route, e *incoming) string {
	name := articleID(e.Data.Item)
	switch {
	case e.isPageChange():
		name = derivedID(r.Feed, e.ID)
	case e.Kind() == event.Triggered: // A reminder repeats the announcement on purpose.
		name = derivedID(r.Automation, name)
	}
	return articlePrefix + r.Account + "/" + name
}

// articleID ignores how two feeds of one site commonly differ in a link.
func articleID(item feed.Item) string {
	link, err := url.Parse(item.URL)
	if err != nil || item.URL == "" {
		return derivedID(item.ID)
	}
	query := link.Query()
	maps.DeleteFunc(query, func(name string, _ []string) bool { return strings.HasPrefix(name, "utm_") })
	host := strings.TrimPrefix(strings.ToLower(link.Host), "www.")
	return derivedID(host, strings.TrimSuffix(link.Path, "/"), query.Encode(), link.Fragment, item.Title)
}
