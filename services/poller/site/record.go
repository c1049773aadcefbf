package site

import (
	"net/http"
	"time"

	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/page"
)

// absentKept is how long an address that is no page is still looked at.
const absentKept = 30 * catalog.Day

// Report returns what the differ must hear of a visit, if anything.
func (fr *Frontier) Report(v *Visit) (version bus.PageVersion, matters bool) {
	e := v.entry
	version = bus.PageVersion{Key: v.key, Depth: e.Depth, Start: v.isStart, Old: e.Old}
	switch {
	case v.IsSitemap():
		return version, false
	case v.Result == Gone:
		version.Gone = true
		return version, e.Standing != unread
	case v.Result == Failed, v.Result == Textless:
		// The differ must know that it existed, or it would be new once it can be read.
		version.Page = page.Page{URL: v.Reading.URL, Title: v.Reading.Title}
		return version, e.Old
	case v.Result != Read, v.Reading.Hash == e.Text && e.LastBody != 0:
		return version, false
	}
	copyKey := fr.copyKey(v.key, v.Reading.Hash)
	if original, found := fr.Tx.Get(copyKey); found && string(original) != v.key && e.Standing != watched && !v.isStart {
		v.Result = Copy
		return version, false
	}
	fr.Tx.Put(copyKey, []byte(v.key))
	if version.Page = v.Reading.Page; !fr.Walked {
		version.Page.HTML = "" // Only an event shows it.
	}
	version.Modified, _ = http.ParseTime(v.header.Get("Last-Modified"))
	return version, true
}

// Record learns from a visit, once the differ has committed its Report and Follow has been called.
func (fr *Frontier) Record(v *Visit, verdict bus.PageVerdict, now time.Time) {
	was := fr.load(v.key) // Other visits may have found it meanwhile.
	if was == nil || v.Result == NotFetched {
		return
	}
	is := *was
	if v.links != 0 {
		is.Links, is.Old = v.links, false
	}
	switch v.Result {
	case Unmodified, Read, Textless:
		fr.succeed(&is, v, verdict, now)
	case Failed, Missing:
		if is.Standing == unread {
			is.Standing = watched
		}
		is.Failures, is.Missed = is.Failures+1, is.Missed || v.Result == Missing
		is.Due = dueAfter(now, max(schedule.Retry(is.Failures, fr.terms), v.RetryAfter))
	case Barred:
		if is.Due = dueAfter(now, fr.terms.Max); is.Standing == unread {
			is.Standing = absent
		}
	default:
		fr.lose(&is, now)
	}
	if v.Err != nil && is.Standing == watched {
		fr.LastError = v.Page + ": " + v.Err.Error()
	}
	if v.Result == Copy || is.AbsentSince != 0 && now.Sub(is.AbsentSince.Time()) > absentKept {
		fr.replace(v.key, was, nil)
	} else {
		fr.replace(v.key, was, &is)
	}
}

func (fr *Frontier) succeed(e *entry, v *Visit, verdict bus.PageVerdict, now time.Time) {
	changed := verdict == bus.PageAnnounced || v.IsSitemap() && v.Result == Read && v.Reading.Hash != e.Text ||
		v.entry.Links != 0 && v.entry.Links != e.Links // New pages are found there.
	if !v.IsSitemap() {
		e.Standing = watched
	}
	e.Pace, e.Doubted = e.Pace.After(now, changed, fr.terms), e.Doubted && !changed
	e.Due, e.Old, e.Failures, e.Missed, e.AbsentSince = dueAfter(now, e.Pace.Wait(fr.terms)), false, 0, false, 0
	if v.header.Get("Etag") != "" || v.answeredWhole {
		e.ETag = v.header.Get("Etag")
	}
	if v.answeredWhole {
		e.LastModified, e.LastBody = v.header.Get("Last-Modified"), schedule.StampOf(now)
	}
	if v.Result == Read {
		e.Text = v.Reading.Hash
	}
	if verdict == bus.PageHeld {
		e.forgetVersion()
	}
}

// lose keeps an eye on an address that has no page or sitemap.
func (fr *Frontier) lose(e *entry, now time.Time) {
	if e.AbsentSince == 0 {
		e.AbsentSince = schedule.StampOf(now)
	}
	if e.Standing != sitemap {
		e.Standing = absent
	}
	e.forgetVersion()
	e.Due, e.Old, e.Failures, e.Missed, e.Text, e.Pace = dueAfter(now, fr.terms.Max), false, 0, false, 0, schedule.Pace{}
}

// Doubt is for a visit whose Report the differ may or may not have committed.
func (fr *Frontier) Doubt(v *Visit) {
	if e := fr.load(v.key); e != nil {
		fr.update(v.key, e, (*entry).forgetVersion)
	}
}
