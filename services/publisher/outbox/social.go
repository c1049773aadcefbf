package outbox

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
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
	if !in.automation.Wants(e.Kind()) || !s.selects(in.destination, e) || s.tooOld(in.destination, e, changes) {
		return
	}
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
	// Within one feed the differ has already told its items apart.
	return first.stands() && now.Sub(first.Created) < sameArticleWithin && (first.Feed != r.Feed || first.Item == e.Data.Item.ID)
}

// stands reports whether a post is on the network, or may yet be, for an item that lives.
func (p *post) stands() bool {
	return !p.Deleted && (p.Receipt != nil || p.State == calls.Waiting || p.State == calls.Unsure)
}

// articleKey ignores how two feeds of one site commonly differ in a link.
func articleKey(r route, e *incoming) string {
	if e.isPageChange() {
		return articlePrefix + r.Account + "/" + derivedID(r.Feed, e.ID)
	}
	item := e.Data.Item
	link, err := url.Parse(item.URL)
	if err != nil || item.URL == "" {
		return articlePrefix + r.Account + "/" + derivedID(item.ID)
	}
	query := link.Query()
	for name := range query {
		if strings.HasPrefix(name, "utm_") {
			delete(query, name)
		}
	}
	host := strings.TrimPrefix(strings.ToLower(link.Host), "www.")
	return articlePrefix + r.Account + "/" + derivedID(host, strings.TrimSuffix(link.Path, "/"), query.Encode(), link.Fragment, item.Title)
}
