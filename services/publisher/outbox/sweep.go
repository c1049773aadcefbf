package outbox

import (
	"strings"
	"time"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

// How long things are kept after their last change. A post that waits, failed or
// is unsure is kept for as long as its account exists.
const (
	keepSent   = 365 * catalog.Day
	keepUnsent = 30 * catalog.Day

	sweptPerStep = 2000
	// missingPrefix holds since when an account, automation or feed has been gone.
	missingPrefix = "missing/"
)

// sweptPrefixes are in key order.
var sweptPrefixes = []string{accountPrefix, articlePrefix, importedPrefix, ledgerPrefix, missingPrefix, postPrefix, selectedPrefix, sessionPrefix, triggerPrefix}

// Sweep deletes some of what is past its retention. Start with "", and call it
// again with what it returns until that is "".
func (s Step) Sweep(from string) (next string) {
	budget := sweptPerStep
	for _, prefix := range sweptPrefixes {
		s.tx.Scan(prefix, from, func(key string, value []byte) bool {
			if budget--; budget < 0 {
				next = key
				return false
			}
			s.sweep(prefix, key, value)
			return true
		})
		if next != "" {
			break
		}
	}
	return next
}

func (s Step) sweep(prefix, key string, value []byte) {
	name, stale := key[len(prefix):], false
	switch prefix {
	case postPrefix:
		if p := s.load(numberFromKey(key)); p != nil && s.outlived(p) {
			s.leaveLedger(p)
			s.remove(p)
		}
	case accountPrefix, sessionPrefix:
		stale = s.longGone(catalog.KindAccounts, name)
	case articlePrefix:
		p := s.postUnder(key)
		stale = p == nil || s.now.Sub(p.Created) > sameArticleWithin
	case ledgerPrefix:
		stale = s.postUnder(key) == nil
	case selectedPrefix:
		var at time.Time
		stale = s.tx.Decode(value, &at) && s.now.Sub(at) > keepSent
	case importedPrefix:
		stale = s.routeIsGone(name)
	case triggerPrefix:
		var t trigger
		if stale = s.routeIsGone(name) && s.tx.Decode(value, &t); stale && t.Event != nil {
			s.tx.Delete(dueKey(t.Due, name))
		}
	case missingPrefix:
		var since time.Time
		kind, id, _ := strings.Cut(name, "/")
		stale = s.exists(catalog.Kind(kind), id) || s.tx.Decode(value, &since) && s.now.Sub(since) > 2*catalog.RemovedFor
	}
	if stale {
		s.tx.Delete(key)
	}
}

func (s Step) outlived(p *post) bool {
	switch age := s.now.Sub(p.Updated); p.State {
	case calls.Posted, calls.Trashed:
		return age > keepSent
	case calls.Skipped, calls.Cancelled:
		return age > keepUnsent
	default:
		return s.longGone(catalog.KindAccounts, p.Account)
	}
}

func (s Step) routeIsGone(key string) bool {
	r := parseRoute(key)
	return s.longGone(catalog.KindAutomations, r.Automation) || s.longGone(catalog.KindFeeds, r.Feed) || s.longGone(catalog.KindAccounts, r.Account)
}

func (s Step) exists(kind catalog.Kind, id string) bool {
	switch kind {
	case catalog.KindAccounts:
		return s.Catalog.Account(id) != nil
	case catalog.KindAutomations:
		return s.Catalog.Automation(id) != nil
	default:
		return s.Catalog.Feed(id) != nil
	}
}

// longGone reports whether an entry has been out of the catalog for too long to expect it back.
func (s Step) longGone(kind catalog.Kind, id string) bool {
	if s.exists(kind, id) {
		return false
	}
	key, since := missingPrefix+string(kind)+"/"+id, s.now
	if !s.tx.Load(key, &since) {
		s.tx.Save(key, since)
	}
	return s.now.Sub(since) > catalog.RemovedFor
}
