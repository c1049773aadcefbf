package outbox

import (
	"slices"
	"strings"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/filter"
)

// route is the way from one feed through one automation to one account.
type route struct {
	Account    string `cbor:"1,keyasint"`
	Automation string `cbor:"2,keyasint"`
	Feed       string `cbor:"3,keyasint"`
}

func (r route) key() string { return r.Account + "/" + r.Automation + "/" + r.Feed }

func (r route) itemKey(itemID string) string { return r.key() + "/" + itemID }

// parseRoute reads the route that a key begins with.
func parseRoute(key string) (r route) {
	r.Account, key, _ = strings.Cut(key, "/")
	r.Automation, key, _ = strings.Cut(key, "/")
	r.Feed, _, _ = strings.Cut(key, "/")
	return r
}

// destination is a route with its configuration.
type destination struct {
	route
	*programs
	stream bool
}

// programs are an automation's compiled expressions.
type programs struct {
	automation *catalog.Automation
	filter     *filter.Filter
	date       *filter.Date
	err        error // They compiled when they were saved, but maybe in another version.
}

func (s Step) destination(automation *catalog.Automation, accountID, feedID string) (destination, bool) {
	account := s.Catalog.Account(accountID)
	if account == nil || !s.Mine(accountID) {
		return destination{}, false
	}
	compiled := s.programs[automation.ID]
	if compiled == nil || compiled.automation != automation {
		compiled = &programs{automation: automation}
		if compiled.filter, compiled.err = filter.Compile(automation.Filter); compiled.err == nil && automation.When != nil {
			compiled.date, compiled.err = filter.CompileDate(automation.When.DateSource())
		}
		s.programs[automation.ID] = compiled
	}
	return destination{route{accountID, automation.ID, feedID}, compiled, s.Stream(account.Type)}, true
}

func (s Step) destinationsOf(f event.Feed) (destinations []destination) {
	for _, automation := range s.Catalog.AutomationsOf(&catalog.Feed{ID: f.ID, Project: f.Project}) {
		for _, accountID := range automation.Accounts {
			if to, mine := s.destination(automation, accountID, f.ID); mine {
				destinations = append(destinations, to)
			}
		}
	}
	return destinations
}

// askedFor reports whether a check lists the feed's existing items for this automation.
func (to destination) askedFor(changes *bus.Changes) bool {
	return slices.Contains(changes.For, to.automation.Need())
}
