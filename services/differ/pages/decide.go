package pages

import (
	"time"

	"github.com/feedwire/feedwire/services/differ/changes"
	"github.com/feedwire/feedwire/shared/bus"
)

// The reasons that only pages have.
const (
	pageGone       changes.Reason = "its server says that it is gone"
	otherSelection changes.Reason = "another part of it is watched now"
	unreadable     changes.Reason = "it could not be read"
)

// staleFor is how long after a deletion a cache may still serve the page.
const staleFor = time.Hour

// decide judges a version of a page. Known is nil if the page has never been seen.
func decide(known *record, v *bus.PageVersion, selection uint64, walked bool, fetched time.Time) changes.Reason {
	switch {
	case known == nil && v.Gone:
		return changes.DeadOnArrival
	case known == nil && (!walked || v.Old):
		return changes.FirstCheck
	case !v.Gone && v.Page.Hash == 0 && (known == nil || known.wasRead() || known.Deleted):
		return unreadable
	case known == nil:
		return changes.NeverSeen
	case fetched.Before(known.Fetched):
		return changes.OlderVersion
	case known.Deleted && v.Gone:
		return changes.StillDeleted
	case !walked, !known.wasRead() && !known.Deleted:
		return changes.FirstCheck
	case v.Gone:
		return pageGone
	case known.Deleted:
		return revival(known, v, fetched)
	case selection != known.Selection:
		return otherSelection
	case v.Page.Hash == known.Page.Hash:
		return changes.SameContent
	}
	return changes.UndatedEdit
}

func revival(deleted *record, v *bus.PageVersion, fetched time.Time) changes.Reason {
	switch {
	case v.Page.Hash != deleted.Page.Hash, !v.Modified.Before(deleted.Fetched.Truncate(time.Second)):
		return changes.DatedAfterDeletion
	case fetched.Sub(deleted.Fetched) >= staleFor:
		return changes.OutlastedDeletion
	}
	return changes.MaybeStale
}
