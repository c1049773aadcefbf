package site

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/feedwire/feedwire/services/poller/schedule"
)

// A rank orders the addresses that are due: unread ones by their depth, then the others by their period.
type rank struct {
	_      struct{} `cbor:",toarray"`
	Period time.Duration
	Depth  int
}

func (fr *Frontier) rank(e *entry) rank {
	switch e.Standing {
	case unread:
		return rank{Depth: e.Depth}
	case absent:
		return rank{Period: fr.terms.Max + 1, Depth: e.Depth}
	}
	return rank{Period: e.Pace.Wait(fr.terms), Depth: e.Depth}
}

func (fr *Frontier) dueKey(at schedule.Stamp, key string) string {
	return fmt.Sprintf("%s%s%016x/%s", fr.prefix, duePrefix, int64(at), key)
}

func (fr *Frontier) scanDue(visit func(at schedule.Stamp, key string, value []byte) bool) {
	prefix := fr.prefix + duePrefix
	fr.Tx.Scan(prefix, fr.dueKey(fr.FirstDue, ""), func(dueKey string, value []byte) bool {
		stamp, key, _ := strings.Cut(dueKey[len(prefix):], "/")
		at, err := strconv.ParseInt(stamp, 16, 64)
		fr.Tx.Fail(err)
		return visit(schedule.Stamp(at), key, value)
	})
}

// LineUp puts all that is due in line.
func (fr *Frontier) LineUp(now time.Time) {
	type ranked struct {
		key string
		rank
	}
	var due []ranked
	fr.scanDue(func(at schedule.Stamp, key string, value []byte) bool {
		next := ranked{key: key}
		if at > schedule.StampOf(now) || !fr.Tx.Decode(value, &next.rank) {
			return false
		}
		due = append(due, next)
		return true
	})
	slices.SortStableFunc(due, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.Period, b.Period), a.Depth-b.Depth) })
	for _, next := range due {
		fr.enqueue(next.key, next.Period == 0)
	}
}

func (fr *Frontier) enqueue(key string, isUnread bool) {
	line := &fr.due
	switch {
	case fr.inLine[key]:
		return
	case strings.HasPrefix(key, sitemapMark):
		line = &fr.sitemaps
	case isUnread:
		line = &fr.unread
	}
	fr.inLine[key], *line = true, append(*line, key)
}

// hasten has an address fetched in this walk, or if it has been, in the next.
func (fr *Frontier) hasten(key string, e *entry, now time.Time) {
	fr.update(key, e, func(e *entry) { e.Due = min(cmp.Or(e.Due, schedule.StampOf(now)), schedule.StampOf(now)) })
	fr.enqueue(key, e.Standing == unread)
}

// Idle reports whether nothing is left to fetch.
func (fr *Frontier) Idle() bool {
	return fr.Origin != "" && fr.Origin == fr.robots.Origin && len(fr.sitemaps)+len(fr.unread)+len(fr.due) == 0
}

// Next takes up to limit addresses out of line. It may return none while more are in it.
func (fr *Frontier) Next(limit int, now time.Time) (visits []*Visit) {
	line := &fr.due
	switch {
	case fr.Origin == "":
		// Where the feed's URL leads decides what the other addresses mean.
		fr.inLine[fr.scope.Start] = true
		isStart := func(key string) bool { return key == fr.scope.Start }
		fr.unread, fr.due = slices.DeleteFunc(fr.unread, isStart), slices.DeleteFunc(fr.due, isStart)
		return []*Visit{fr.visit(fr.scope.Start, fr.start(now), now)}
	case len(fr.sitemaps) > 0:
		line, limit = &fr.sitemaps, 1
	case len(fr.unread) > 0:
		line = &fr.unread
	}
	room, candidates := fr.feed.PageLimit()-fr.Counts[watched], 0
	for ; len(*line) > 0 && len(visits) < limit; *line = (*line)[1:] {
		key := (*line)[0]
		e := fr.load(key)
		switch {
		case e == nil:
			continue
		case e.Standing == watched, e.Standing == sitemap, key == fr.scope.Start:
		case candidates < room:
			candidates++
		case candidates > 0:
			return visits // Some of those may turn out to be no pages.
		default:
			fr.update(key, e, func(e *entry) { e.Standing, e.Due = leftOut, 0 })
			continue
		}
		visits = append(visits, fr.visit(key, e, now))
	}
	return visits
}

// Forecast is when a site's pages fall due.
type Forecast struct {
	First schedule.Stamp `cbor:"1,keyasint,omitempty"`
	Page  string         `cbor:"2,keyasint,omitempty"`
	// Others counts the rest, for an hour from the first, by the minute since the epoch.
	Others map[int64]int `cbor:"3,keyasint,omitempty"`
}

// Close ends a walk, finished or not.
func (fr *Frontier) Close() (forecast Forecast) {
	forecast.Others = map[int64]int{}
	fr.scanDue(func(at schedule.Stamp, key string, _ []byte) bool {
		if forecast.First == 0 {
			forecast.First, forecast.Page = at, fr.shown(key)
		} else {
			forecast.Others[at.Time().Unix()/60]++
		}
		return time.Duration(at-forecast.First) < time.Hour
	})
	fr.FirstDue, fr.Unsettled = forecast.First, false
	return forecast
}

// shown returns a key as the operator sees it.
func (fr *Frontier) shown(key string) string {
	if fr.feed.HidesURLs() {
		return "/…"
	}
	return strings.TrimPrefix(key, sitemapMark)
}
