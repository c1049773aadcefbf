package changes

// A rule says when an entry is a remembered item.
type rule struct {
	match Match
	holds func(*pair) bool
}

// firmRules need no knowledge of the rest of the feed. Content comes before the
// guid, since some feeds number their guids by position.
var firmRules = []rule{
	{Identical, func(p *pair) bool { return p.now.keys == p.old.keys }},
	{ByContent, sameFaceAndKey},
	{ByContent, sameFace},
}

// looseRules weigh partial likenesses, the strongest first.
var looseRules = []rule{
	{ByGUID, sameGUID},
	{ByLink, sameLink},
	{ByTextAndDate, sameTextAndDate},
	{ByTitleDate, sameTitleAndDate},
	{ByEnclosure, sameEnclosure},
	{BySlug, sameSlug},
	{Redated, redated},
	{MovedTogether, movedTogether},
	{Rewritten, rewritten},
	{InPlace, editedInPlace},
}

const (
	// newsCycle is how far a story's date moves while it is being reworked.
	newsCycle = 48 * hour
	// sameDay is short of a day, so that a daily post is not taken for yesterday's.
	sameDay = 20 * hour
)

func sameFaceAndKey(p *pair) bool {
	return p.is[face] >= same && (p.is[guid] == unique || p.is[link] == unique || p.is[enclosure] == unique)
}

func sameFace(p *pair) bool {
	if p.is[face] < same || p.is[title] < same && p.is[text] < same {
		return false
	}
	if p.is[link] != differs && p.is[enclosure] != differs && p.date == same {
		return true
	}
	// Under another link, the words must be more than a label such as "New photo".
	return p.is[face] == unique && (p.is[link] != differs && p.is[enclosure] != differs ||
		p.sameTime() || p.date == same && p.is[text] >= same || p.now.is(longText) && p.is[enclosure] != differs)
}

func sameGUID(p *pair) bool {
	if p.is[guid] != unique {
		return false
	}
	onlyATombstone := p.old.keys == [allFields]key{guid: p.old.keys[guid]}
	if onlyATombstone || !p.replaced() && (!p.recycled || p.is[title] == unique || p.is[link] == unique) {
		return true
	}
	if p.lone {
		return p.is[link] == unique && p.date != differs && (p.now.modified != 0 || p.related())
	}
	return p.is[link] == unique
}

func sameLink(p *pair) bool {
	if p.is[link] != unique {
		return false
	}
	sameTitle, sameText := p.is[title] >= same, p.is[text] >= same
	switch {
	case p.is[guid] == absent && !p.lone && isArticleNumber(slug(p.entry.URL)) && (p.listed || p.within(newsCycle) || p.related()):
		// Where guids are lacking, a numbered link is the publisher's id.
		return true
	case p.date == same:
		return sameTitle || sameText || p.similarText() && p.related() ||
			p.sameTime() && (!p.guidObjects() && !p.lone || p.related())
	case p.guidObjects() && p.now.is(pushed) != p.old.is(pushed):
		// Some hubs invent ids.
		return sameTitle && p.date == absent && !p.lone
	case p.guidObjects() && p.date == absent:
		return sameTitle && (p.is[text] == absent || p.similarText()) && (!p.lone || p.within(0) || p.now.is(longText)) ||
			p.sameLongText()
	case p.guidObjects():
		return sameTitle && p.sameLongText() && p.listed && !p.lone && !p.byPush()
	case sameTitle && p.is[text] != differs, sameText && p.is[title] != differs:
		return true
	case p.date == absent:
		return p.similarText() || p.is[title] == absent && p.is[text] == absent || !p.lone && p.related()
	}
	// With a new date and other words, it may be the next event at the same address.
	return !p.lone && (p.is[text] == unique || sameTitle && p.similarText() || p.within(newsCycle) && p.related())
}

func sameTextAndDate(p *pair) bool {
	if p.is[text] != unique {
		return false
	}
	if p.date == absent && p.within(0) {
		return p.now.is(longText) && p.is[enclosure] != differs && p.listed && !p.lone && !p.byPush()
	}
	return p.sameInstant() || p.date == same && p.is[enclosure] != differs && (p.now.is(longText) || p.sameTime())
}

func sameTitleAndDate(p *pair) bool {
	if p.is[title] < same || p.repeats[title] {
		return false
	}
	uncontested := !p.guidObjects() && p.is[link] != differs
	if p.date == absent {
		return uncontested && p.is[title] == unique && p.similarText()
	}
	return p.date == same && (uncontested && (!p.byPush() || p.sameTime()) ||
		p.sameInstant() && (!p.lone || p.is[text] != differs) || p.sameTime() && p.sameOpening())
}

func sameEnclosure(p *pair) bool {
	if p.is[enclosure] != unique {
		return false
	}
	sameWords := p.is[title] == unique || p.is[text] == unique
	wordless := p.is[title] == absent && p.is[text] == absent
	return p.sameInstant() || sameWords && (p.date == same || !p.lone && (p.moved || p.within(sameDay))) ||
		wordless && p.date != differs && !p.guidObjects()
}

func sameSlug(p *pair) bool {
	ownGUID := p.is[guid] == differs && p.now.keys[guid] != p.now.keys[link] && p.guidObjects()
	return p.is[linkSlug] == unique && p.is[link] == differs && !ownGUID && !p.lone &&
		p.within(newsCycle) && (p.related() || p.is[text] == unique || p.sameInstant())
}

// redated takes the same words under a new date for the same article only where
// they cannot be a recurring notice.
func redated(p *pair) bool {
	if p.is[title] != unique || p.is[text] == differs || !p.listed || p.byPush() {
		return false
	}
	if !p.guidObjects() && p.is[link] != differs && p.is[enclosure] != differs {
		return p.is[link] == absent || !p.lone && !p.repeats[link] || p.sameLongText()
	}
	return p.sameLongText() && p.is[link] == differs && !p.lone && p.within(sameDay)
}

// movedTogether lets a title count for more when the whole feed has changed keys.
func movedTogether(p *pair) bool {
	if !p.moved || p.is[title] != unique && !p.sameLongText() {
		return false
	}
	if p.is[title] != unique {
		return p.within(sameDay)
	}
	return p.is[text] >= same || p.sameOpening() || p.date == same || (p.within(0) || p.sameDayOnly()) && p.is[text] == absent ||
		p.within(newsCycle) && !sameSite(p.entry.URL, p.item.URL)
}

// rewritten trusts a guid alone, in a feed whose other items show that its guids hold.
func rewritten(p *pair) bool {
	if p.is[guid] != unique || p.recycled {
		return false
	}
	if p.lone {
		return shareArticleNumber(p.entry.URL, p.item.URL)
	}
	dated := p.now.date() != 0 && p.old.date() != 0
	vouched := p.steady || p.byPush()
	return p.related() && (vouched || p.within(newsCycle)) ||
		vouched && (p.date == absent && p.listed || dated && p.within(newsCycle))
}

// editedInPlace covers one edit to title and text where the guid follows the title.
func editedInPlace(p *pair) bool {
	ownGUID := p.is[guid] == differs && p.now.keys[guid] != p.now.keys[link]
	return p.inPlace && p.sameTime() && !ownGUID && p.is[enclosure] != differs &&
		(p.sameOpening() || p.sameInstant() && shareWords(p.entry.Title, p.item.Title))
}
