package changes

// twins finds entries that repeat another entry of the same document.
type twins struct {
	*check
	census census
	first  map[key]int // The first identified row under each twin key.
}

func (c *check) findTwins(open []int, census census) twins {
	t := twins{check: c, census: census}
	for _, i := range open {
		if p := &c.rows[i].print; c.rows[i].serial == 0 && (t.shared(p.keys[face]) || t.shared(p.keys[guid]) || p.keys[face] == 0) {
			t.first = map[key]int{}
			break
		}
	}
	for i := range c.rows {
		if c.rows[i].serial != 0 {
			t.add(i)
		}
	}
	return t
}

func (t twins) shared(k key) bool { return k != 0 && t.census[k].rows > 1 }

func twinKeys(p *fingerprint) [4]key {
	placed := mix(uint64(p.keys[face]), uint64(p.keys[link]), uint64(p.keys[enclosure]))
	return [...]key{key(mix(placed, uint64(p.keys[guid]))), key(placed), p.keys[face], p.keys[guid]}
}

func (t twins) add(i int) {
	if t.first == nil {
		return
	}
	for _, k := range twinKeys(&t.rows[i].print) {
		if _, taken := t.first[k]; !taken && k != 0 {
			t.first[k] = i
		}
	}
}

func (t twins) of(i int) (int, bool) {
	p := &t.rows[i].print
	for _, k := range twinKeys(p) {
		if other, found := t.first[k]; found && (isCopy(p, &t.rows[other].print) || t.isRevision(p, &t.rows[other].print)) {
			return other, true
		}
	}
	return 0, false
}

// isCopy is stricter than the rules for an item that has left, since being
// listed side by side suggests two items.
func isCopy(a, b *fingerprint) bool {
	if a.keys[face] != b.keys[face] || a.keys[enclosure] != b.keys[enclosure] {
		return false
	}
	sameGUID := compare(a.keys[guid], b.keys[guid]) != differs
	hasWords := a.keys[title] != 0 || a.keys[text] != 0
	if a.keys[link] == b.keys[link] {
		return sameGUID || hasWords && (a.date() != 0 || a.is(anchored) && a.is(longText))
	}
	// One story in two sections.
	return a.is(longText) && a.date()%(24*hour) != 0
}

// isRevision covers Atom's way of listing an entry's history under one id.
func (t twins) isRevision(a, b *fingerprint) bool {
	if compare(a.keys[guid], b.keys[guid]) != same || a.keys[link] != b.keys[link] || a.published != b.published {
		return false
	}
	sameTitle := compare(a.keys[title], b.keys[title]) == same
	if a.published == 0 {
		return sameTitle && a.modified != b.modified && t.census[a.keys[guid]].rows == 2
	}
	return a.modified != b.modified && (sameTitle || compare(a.keys[text], b.keys[text]) == same)
}
