package changes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/event"
)

const (
	// settleTime is how long a doubtful state must last to be more than a stale cache.
	settleTime = hour
	// maxRecounts is where changing numbers are taken for a counter.
	maxRecounts = 3
	maxFormer   = 8
	// maxLabel bounds the title, link and guid kept for a deleted event.
	maxLabel = 2048
)

// isOlder reports whether a version predates the one that we have. A date far in
// the future is a mistake, and must not outrank its correction.
func (c *check) isOlder(r *record, p *fingerprint) bool {
	return p.modified != 0 && p.modified < r.Modified && !c.farAhead(r.Modified)
}

func (c *check) farAhead(date int64) bool { return date > c.now+24*hour }

func (c *check) isNewer(r *record, p *fingerprint) bool {
	if c.farAhead(r.Modified) && p.modified < r.Modified {
		return p.modified != 0 && !slices.Contains(r.Former, p.content)
	}
	return p.modified != 0 && p.modified > cmp.Or(r.Modified, p.published)
}

// judgeEdit decides whether another version of a live item is an update.
func (c *check) judgeEdit(r *record, i int) {
	p, now := &c.rows[i].print, c.contentOf(i)
	newer := c.isNewer(r, p)
	var reason Reason
	switch {
	case now.Exact == r.Content.Exact, c.partial && now.Exact == r.Pushed:
		reason = SameContent
	case c.renderedDifferently(r, now, newer):
		reason = OtherRendering
	case newer:
		reason = DatedEdit
	case !c.ContentUpdates || c.partial:
		reason = NoNewerDate
	default:
		reason = c.weighUndatedEdit(r, now)
	}
	c.sightings[i].reason = reason
	switch {
	case reason == DatedEdit, reason == UndatedEdit:
		r.Pushed = 0
		c.absorb(r, i)
		c.announce(r, i, event.Updated, reason)
	case c.partial:
		// The date stays, so that a poll can still find an edit that the push did not show.
		r.Pushed = now.Exact
	case reason == OlderVersion:
		r.stopWaiting()
	case reason == EditUnsettled:
		c.absorb(r, i)
		c.hold(r, i, c.now+settleTime)
	default:
		c.absorb(r, i)
		if reason != SameContent && reason != OnlyNoise || r.Recounts >= maxRecounts {
			r.stopWaiting()
		} else if r.Due != 0 {
			c.settleEdit(r, i)
		}
	}
}

// renderedDifferently reports whether a change of words is the work of a hub or
// of a new site engine, and not of the author.
func (c *check) renderedDifferently(r *record, now content, newer bool) bool {
	if c.moved && (r.Modified == 0 || !newer) && !c.ContentUpdates {
		return true
	}
	if now.ByPush == r.Content.ByPush {
		return false
	}
	shorter, longer := min(now.Length, r.Content.Length), max(now.Length, r.Content.Length)
	abridged := shorter == 0 || c.partial && now.Length*2 < longer || !c.partial && r.Content.Length*2 < longer
	return !newer || now.Title == r.Content.Title && abridged
}

func (c *check) weighUndatedEdit(r *record, now content) Reason {
	switch {
	case now.Quiet == r.Content.Quiet:
		return OnlyNoise
	case slices.Contains(r.Former, now.Quiet), slices.Contains(r.Former, now.Exact):
		return OlderVersion
	case now.Wording != r.Content.Wording:
		r.Recounts = 0
		return UndatedEdit
	}
	r.Recounts = min(r.Recounts+1, maxRecounts)
	switch r.Recounts {
	case 1:
		return UndatedEdit
	case maxRecounts:
		return OnlyNoise
	}
	return EditUnsettled
}

// settleEdit announces a held edit once it has lasted.
func (c *check) settleEdit(r *record, i int) {
	switch {
	case !c.ContentUpdates || r.Held == nil:
		r.stopWaiting()
	case r.Due <= c.now && !passed(r.Expires, c.now):
		r.Recounts = 1
		c.announce(r, i, event.Updated, UndatedEdit)
	default:
		c.sightings[i].reason = EditUnsettled
	}
}

func (c *check) hold(r *record, i int, until int64) {
	item := c.sightings[i].entry.Item()
	r.Due, r.Held = until, &item
}

// absorb makes a row the item's current version.
func (c *check) absorb(r *record, i int) {
	entry, now := c.sightings[i].entry, c.contentOf(i)
	if was := cmp.Or(r.Content.Quiet, r.Content.Exact); was != 0 && was != cmp.Or(now.Quiet, now.Exact) && !slices.Contains(r.Former, was) {
		r.Former = append(r.Former[max(0, len(r.Former)-maxFormer+1):], was)
	}
	r.GUID, r.Title, r.URL = clip(entry.GUID), clip(entry.Title), clip(entry.URL)
	r.Content, r.Modified = now, cmp.Or(c.rows[i].print.modified, r.Modified)
	if c.partial {
		r.Pushed = now.Exact
	}
}

func (c *check) contentOf(i int) content {
	s, p := &c.sightings[i], &c.rows[i].print
	if s.content != nil {
		return *s.content
	}
	s.content = &content{Exact: p.content, Title: uint32(p.keys[title]), Length: len(s.text), ByPush: c.partial}
	if c.ContentUpdates {
		quiet := withoutNoise(s.entry.Title + "\n" + s.text)
		s.content.Quiet = uint32(xxh3.HashString(quiet)) | 1
		s.content.Wording = uint32(xxh3.HashString(withoutNumbers(quiet))) | 1
	}
	return *s.content
}

func clip(label string) string {
	if len(label) <= maxLabel {
		return label
	}
	return strings.ToValidUTF8(label[:maxLabel], "")
}
