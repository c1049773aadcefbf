package outbox

import (
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/event"
)

// follow applies an item's update or deletion to its posts. A post that is not
// known to be out always follows its item; one that is, only if the automation says so.
func (s Step) follow(to destination, e *incoming) {
	p, wanted := s.postOf(to.route, e.Data.Item.ID), to.automation.Wants(e.Kind())
	if (p == nil || p.Deleted) && wanted && to.automation.When == nil {
		s.pass(to, e, "skipped", "the item has no post on this account")
	}
	for ; p != nil && !p.Deleted; p = s.load(p.Earlier) {
		switch {
		case p.Receipt != nil && !wanted:
		case e.Kind() == event.Deleted:
			p.Deleted = true
			s.withdraw(p)
		default:
			s.revise(p, e)
		}
	}
}

// revise has a post say what its item now does.
func (s Step) revise(p *post, e *incoming) {
	// The post stays one of its own kind, whatever a template makes of that.
	e = &incoming{Event: event.Make(e.ID, p.Kind, e.Time, e.Data)}
	s.setEvent(p, e)
	p.Version++
	// Another feed may yet bring the article under its new title or link.
	if key := articleKey(p.route, e); p.Kind != event.Updated && p.stands() && s.postUnder(key) == nil {
		s.tx.Save(key, p.number)
	}
	if p.Receipt != nil && p.State != calls.Waiting {
		s.queue(p, Edit)
	} else {
		s.save(p)
	}
}

// withdraw acts on the post of a deleted item, once no attempt is under way. A
// post in doubt is settled only in order to remove it, since settling may create it.
func (s Step) withdraw(p *post) {
	switch {
	case s.isSending(p), p.State == calls.Waiting && p.Unsettled != nil && s.removesDeleted(p):
		s.save(p)
	case p.Receipt != nil && s.removesDeleted(p):
		s.queue(p, Delete)
	case p.Receipt != nil:
		s.settle(p, calls.Trashed, "the item was deleted; the post stays on the network")
	case p.Unsettled != nil:
		s.settle(p, calls.Trashed, "the item was deleted; the post may be on the network")
	default:
		s.settle(p, calls.Cancelled, "the item was deleted before it was posted")
	}
}

func (s Step) removesDeleted(p *post) bool {
	automation := s.Catalog.Automation(p.Automation)
	return automation != nil && automation.RemoveDeleted && automation.Wants(event.Deleted)
}

func (s Step) editsUpdated(p *post) bool {
	automation := s.Catalog.Automation(p.Automation)
	return automation != nil && automation.Wants(event.Updated)
}
