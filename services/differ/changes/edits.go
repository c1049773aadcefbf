package changes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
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
	case newer && now.Exact == r.Content.Exact && c.particularsChanged(r, now):
		reason = DatedEdit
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

// particularsChanged trusts the lesser parts of an entry only between polls of a
// site that has not moved, since hubs and new engines all write them their own way.
func (c *check) particularsChanged(r *record, now content) bool {
	return now.Particulars != r.Content.Particulars && !c.partial && !r.Content.ByPush && !c.moved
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
	s.content = &content{Exact: p.content, Title: uint32(p.keys[title]), Length: len(s.text), ByPush: c.partial, Particulars: particularsOf(s.entry)}
	if c.ContentUpdates {
		quiet := withoutNoise(s.entry.Title + "\n" + s.text)
		s.content.Quiet = uint32(xxh3.HashString(quiet)) | 1
		s.content.Wording = uint32(xxh3.HashString(withoutNumbers(quiet))) | 1
	}
	return *s.content
}

// particularsOf leaves out the hosts of the entry's own site, and the queries of
// media, which change when a site moves or signs its addresses.
func particularsOf(e *feed.Entry) uint32 {
	own, _ := splitAddress(e.URL)
	p := e.Particulars()
	hash := xxh3.HashString(own.path)
	for _, label := range p.Labels {
		hash = mix(hash, xxh3.HashString(label))
	}
	for _, link := range p.Links {
		hash = mix(hash, xxh3.HashString(strings.TrimPrefix(canonical(link), own.host)))
	}
	for _, media := range p.Media {
		media, _, _ = strings.Cut(media, "?")
		hash = mix(hash, xxh3.HashString(path.Base(media)))
	}
	return uint32(hash)
}

func clip(label string) string {
	if len(label) <= maxLabel {
		return label
	}
	return strings.ToValidUTF8(label[:maxLabel], "")
}
