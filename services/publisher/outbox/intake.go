package outbox

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/journal"
)

const (
	// selectedPrefix marks the items that a webhook was told of, where that will matter later.
	selectedPrefix = "selected/"

	defaultSocialMaxAge = 14 * catalog.Day
)

// Take makes posts of what one check changed.
func (s Step) Take(changes *bus.Changes) {
	destinations := s.destinationsOf(changes.Feed)
	if len(destinations) == 0 {
		return
	}
	events := make([]*incoming, len(changes.Events))
	for i, change := range changes.Events {
		e, err := decodeEvent(change.JSON)
		s.tx.Fail(err)
		e.exempt, events[i] = change.Revived, e
	}
	var admissions []*admission
	var imports []imported
	for _, to := range destinations {
		if to.automation.When != nil {
			s.track(to, changes, events)
			continue
		}
		if changes.Checked.Before(to.automation.Created) && !to.askedFor(changes) {
			continue
		}
		existing, pending := s.takeImport(to, changes, events)
		if len(existing)+len(events) == 0 {
			continue
		}
		in, done := s.admitPart(to, changes)
		defer done()
		in.importPending, admissions = pending, append(admissions, in)
		for _, e := range existing {
			imports = append(imports, imported{in, e})
		}
	}
	// Item by item, since the automations of one account share its lane.
	slices.SortStableFunc(imports, func(a, b imported) int { return a.event.date().Compare(b.event.date()) })
	for _, i := range imports {
		s.route(i.into, i.event, changes)
	}
	for _, e := range events {
		for _, in := range admissions {
			s.route(in, e, changes)
		}
	}
}

func (s Step) route(in *admission, e *incoming, changes *bus.Changes) {
	switch {
	case in.stream:
		s.forward(in, e, changes)
	case e.Kind() == event.New, e.isPageChange():
		s.announce(in, e, changes)
	default:
		s.follow(in.destination, e)
	}
}

// forward queues an event for an account that takes each as it is.
func (s Step) forward(in *admission, e *incoming, changes *bus.Changes) {
	if !in.automation.Wants(e.Kind()) {
		return
	}
	// A deletion has too few fields for most filters, so it follows the item's earlier events.
	key, told := selectedPrefix+in.itemKey(e.Data.Item.ID), false
	if e.Kind() == event.Deleted && in.filter != nil && !in.automation.Disabled {
		_, told = s.tx.Get(key)
	}
	if !told && (!s.selects(in.destination, e) || s.tooOld(in.destination, e, changes)) {
		return
	}
	if in.filter != nil || in.importPending {
		s.tx.Save(key, s.now)
	}
	s.enqueue(in, s.newPost(in.destination, e))
}

// selects applies the automation's switch and filter, and records a refusal.
func (s Step) selects(to destination, e *incoming) bool {
	if to.automation.Disabled {
		s.pass(to, e, "skipped", "the automation is disabled")
		return false
	}
	match, err := to.filter.Match(e.sharedFields)
	switch err = cmp.Or(to.err, err); {
	case err != nil:
		s.skip(to, e, "the filter failed: "+err.Error())
	case !match:
		s.pass(to, e, "filtered", "it does not match "+to.automation.Filter)
	}
	return match && err == nil
}

// tooOld applies max_age, and records a refusal.
func (s Step) tooOld(to destination, e *incoming, changes *bus.Changes) bool {
	limit := catalog.Duration(defaultSocialMaxAge)
	if to.automation.MaxAge != nil {
		limit = *to.automation.MaxAge
	} else if to.stream {
		return false
	}
	// Measured from the check before, so that our own downtime makes nothing old.
	since := cmp.Or(changes.PreviousCheck, changes.Checked)
	if limit == 0 || e.exempt || e.Kind() != event.New || e.date().IsZero() || since.Sub(e.date()) <= limit.D() {
		return false
	}
	s.skip(to, e, fmt.Sprintf("it is dated %s, which is older than max_age (%s)", e.date().Format(time.DateOnly), limit))
	return true
}

// skip keeps a post that is not sent unless the operator retries it.
func (s Step) skip(to destination, e *incoming, reason string) {
	p := s.newPost(to, e)
	s.enterInLedger(p)
	s.settle(p, calls.Skipped, reason)
}

// pass records an event that makes no post.
func (s Step) pass(to destination, e *incoming, outcome, reason string) {
	journal.Add(s.tx, journal.Entry{
		Outcome: outcome, Reason: reason, Event: string(e.Kind()),
		Account: to.Account, Automation: to.Automation, Feed: to.Feed, Item: e.Data.Item.ID, Title: e.label(),
	})
}
