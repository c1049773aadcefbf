package changes

import (
	"cmp"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/feed"
)

// A field is one of the things that an item can be recognised by.
type field int

const (
	guid field = iota
	link
	title
	text
	enclosure
	linkSlug
	storedFields

	face      = storedFields // Title, text and date together.
	allFields = face + 1
)

// A key is the hash of a field's value, in keyBytes bytes. Zero means absent.
type key uint64

const keyBytes = 6

// A trait is a yes-or-no fact about a version.
type trait uint8

const (
	longText  trait = 1 << iota // Too long to recur by chance.
	withdrawn                   // The entry says that it is deleted.
	anchored                    // The guid has a fragment.
	pushed                      // Seen in a push.
)

const (
	longTextBytes = 64
	edgeBytes     = 32
)

// fingerprint is all that is kept of one version of an item.
type fingerprint struct {
	keys                         [allFields]key
	published, modified, expires int64
	content                      uint32 // Of the exact words, where keys hash folded ones.
	opening, ending              uint16 // Of the text's edges, one of which outlives most edits.
	traits                       trait
}

func (c *check) fingerprintOf(e *feed.Entry, words string) fingerprint {
	folded := fold(words, c.ExactNumbers)
	p := fingerprint{published: millis(e.Published), modified: millis(e.Modified), expires: millis(e.Expires)}
	// Guids and links hash alike, since they are often equal and then need one index key.
	p.keys[guid] = keyOf(link, []byte(canonical(e.GUID)))
	p.keys[link] = keyOf(link, []byte(canonical(e.URL)))
	p.keys[linkSlug] = keyOf(linkSlug, []byte(slug(e.URL)))
	p.keys[title] = keyOf(title, fold(e.Title, c.ExactNumbers))
	p.keys[text] = keyOf(text, folded)
	if len(e.Enclosures) > 0 {
		p.keys[enclosure] = keyOf(enclosure, []byte(fileName(e.Enclosures[0].URL)))
	}
	p.deriveFace()
	p.content = uint32(mix(xxh3.HashString(e.Title), xxh3.HashString(words), uint64(p.keys[enclosure])))
	if len(folded) >= edgeBytes {
		p.opening = uint16(xxh3.Hash(folded[:edgeBytes])) | 1
		p.ending = uint16(xxh3.Hash(folded[len(folded)-edgeBytes:])) | 1
	}
	p.mark(longText, len(folded) >= longTextBytes)
	p.mark(withdrawn, e.Withdrawn)
	p.mark(anchored, strings.Contains(e.GUID, "#"))
	p.mark(pushed, c.partial)
	return p
}

func (p *fingerprint) deriveFace() {
	if p.keys[title] != 0 || p.keys[text] != 0 || p.date() != 0 {
		p.keys[face] = shorten(mix(uint64(p.keys[title]), uint64(p.keys[text]), uint64(p.date())))
	}
}

func (p *fingerprint) mark(t trait, set bool) {
	if set {
		p.traits |= t
	}
}

func (p *fingerprint) is(t trait) bool { return p.traits&t != 0 }

func (p fingerprint) asPolled() fingerprint {
	p.traits &^= pushed
	return p
}

// date is the date that the item is known by, in whole seconds, since RSS has no less.
func (p *fingerprint) date() int64 { return cmp.Or(p.published, p.modified) / second * second }

func (p *fingerprint) latestDate() int64 { return max(p.published, p.modified) }

// dead reports whether the version itself says that the item is gone.
func (p *fingerprint) dead(now int64) bool { return p.is(withdrawn) || passed(p.expires, now) }

func passed(deadline, now int64) bool { return deadline != 0 && deadline <= now }

func keyOf(f field, value []byte) key {
	if len(value) == 0 {
		return 0
	}
	return shorten(xxh3.HashSeed(value, uint64(f)))
}

func shorten(hash uint64) key { return key(max(hash>>(64-8*keyBytes), 1)) }

func mix(values ...uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	var hash uint64
	for _, value := range values {
		hash = (hash ^ value + 1) * odd
		hash ^= hash >> 29
	}
	return hash * odd
}

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func instant(unix int64) time.Time {
	if unix == 0 {
		return time.Time{}
	}
	return time.UnixMilli(unix).UTC()
}
