package changes

import (
	"slices"

	"github.com/feedwire/feedwire/shared/feed"
)

// likeness is how a field of an entry compares with that of a remembered version.
type likeness uint8

const (
	differs likeness = iota
	absent           // From either.
	same
	unique // The same, and no other item has it, in the document or in memory.
)

// scene is what happened to the feed as a whole.
type scene struct {
	lone     bool // It shows one item at a time, so uniqueness proves little.
	steady   bool // Some items kept their keys.
	churning bool // Items were recognised, but none by its guid.
	moved    bool // Most items changed their keys at once.
	recycled bool // A guid passed from one item to another.
}

// pair is an entry beside one version of a remembered item that it might be.
type pair struct {
	*scene
	row      int
	entry    *feed.Entry
	item     *record
	now, old *fingerprint
	is       [allFields]likeness
	repeats  [allFields]bool // Other items in the document have the entry's value.
	date     likeness
	listed   bool // The last poll had the item.
	inPlace  bool // The entry has the item's publication time, which no other has, while others stay as they were.
	chosen   bool
}

func (c *check) appendPairs(pairs []pair, i int, census census, scene *scene, vacated serial) []pair {
	now := &c.rows[i].print
	var candidates []serial
	if vacated != 0 {
		candidates = append(candidates, vacated)
	}
	for _, k := range now.keys {
		if k == 0 {
			continue
		}
		for _, s := range slices.Concat(census[k].departed, census[k].listed) {
			if !slices.Contains(candidates, s) {
				candidates = append(candidates, s)
			}
		}
	}
	// The likeliest first: the newest item, in its newest version.
	slices.Sort(candidates)
	for _, s := range slices.Backward(candidates) {
		item := c.record(s)
		for v := range slices.Backward(item.Versions) {
			p := pair{scene: scene, row: i, entry: c.sightings[i].entry, item: item, now: now, old: &item.Versions[v]}
			p.listed, p.inPlace = item.Left == 0, s == vacated
			if p.compare(census) || p.inPlace {
				pairs = append(pairs, p)
			}
		}
	}
	return pairs
}

// compare fills in the likenesses, and reports whether a rule on keys could hold:
// all need the whole face, or else a value that the document does not repeat.
func (p *pair) compare(census census) (promising bool) {
	for f, k := range p.now.keys {
		if p.is[f] = compare(k, p.old.keys[f]); p.is[f] == same && census[k].single() {
			p.is[f] = unique
		}
		p.repeats[f] = k != 0 && census[k].repeats
		promising = promising || p.is[f] >= same && (!p.repeats[f] || field(f) == face)
	}
	p.date = compare(p.now.date(), p.old.date())
	if p.date == differs && (p.now.published == 0 || p.old.published == 0) {
		// A modification date moves with every edit, so it contradicts nothing.
		p.date = absent
	}
	return promising
}

func compare[T key | int64 | uint16](a, b T) likeness {
	switch {
	case a == 0 || b == 0:
		return absent
	case a == b:
		return same
	}
	return differs
}

// sameInstant reports whether the dates agree and are too exact to do so by chance.
func (p *pair) sameInstant() bool { return p.date == same && p.now.date()%(hour/2) != 0 }

// sameTime reports whether the dates agree and name more than a day.
func (p *pair) sameTime() bool { return p.date == same && p.now.date()%(24*hour) != 0 }

// sameDayOnly reports whether one date names just a day, and the other lies in it.
func (p *pair) sameDayOnly() bool {
	a, b := p.now.date(), p.old.date()
	return a/(24*hour) == b/(24*hour) && min(a, b)%(24*hour) == 0
}

// within reports whether the dates, if both have one, are at most so far apart.
func (p *pair) within(span int64) bool {
	a, b := p.now.date(), p.old.date()
	return a == 0 || b == 0 || max(a-b, b-a) <= span
}

func (p *pair) sameLongText() bool { return p.is[text] == unique && p.now.is(longText) }

func (p *pair) sameOpening() bool { return compare(p.now.opening, p.old.opening) == same }

// similarText reports whether the text is the same, or begins or ends as it did.
func (p *pair) similarText() bool {
	return p.is[text] >= same || p.sameOpening() || compare(p.now.ending, p.old.ending) == same
}

// related reports whether the two are at least about the same thing.
func (p *pair) related() bool {
	return p.is[title] >= same || p.sameOpening() || shareWords(p.entry.Title, p.item.Title) ||
		shareArticleNumber(p.entry.URL, p.item.URL)
}

// replaced reports whether so much changed that this may be another article.
func (p *pair) replaced() bool {
	changed := 0
	for _, f := range []field{link, title, text, enclosure} {
		if p.is[f] == differs {
			changed++
		}
	}
	wordsKept := p.is[title] >= same || p.is[text] >= same
	return !p.sameTime() && (changed >= 2 || changed == 1 && p.date == differs && !wordsKept && p.is[link] != differs)
}

// guidObjects reports whether the publisher's guids say that these are two items.
func (p *pair) guidObjects() bool { return p.is[guid] == differs && !p.churning && !p.moved }

// byPush reports whether the entry was pushed, so that the item may well still be listed.
func (p *pair) byPush() bool { return p.now.is(pushed) }
