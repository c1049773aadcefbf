package changes

// readRows lays out the document in order, taking omitted entries from the last
// poll. It returns the raw hashes of the elements that gave no entry.
func (c *check) readRows(doc Document) (discarded []uint64, err error) {
	entries := doc.Feed.Entries
	size := max(len(doc.Hashes), len(entries))
	c.rows, c.sightings = make(rowList, 0, size), make([]sighting, 0, size)
	addEntry := func(raw uint64) {
		words := entries[0].Text()
		c.rows = append(c.rows, row{raw: raw, print: c.fingerprintOf(&entries[0], words)})
		c.sightings = append(c.sightings, sighting{entry: &entries[0], text: words})
		entries = entries[1:]
	}
	last := rawFinder{listing: &c.listing}
	position := 0
	for i, raw := range doc.Hashes {
		if i >= len(doc.Omitted) || !doc.Omitted[i] {
			if len(entries) > 0 && entries[0].Position == position {
				addEntry(raw)
			} else {
				discarded = append(discarded, raw)
			}
			position++
			continue
		}
		switch known, found := last.find(raw); {
		case !found:
			return nil, ErrNeedWhole
		case known == nil:
			discarded = append(discarded, raw)
		default:
			c.rows = append(c.rows, *known)
			c.sightings = append(c.sightings, sighting{match: Identical, steady: true})
		}
	}
	for len(entries) > 0 {
		addEntry(0)
	}
	c.findSteady()
	return discarded, nil
}

// rawFinder finds the last poll's rows by raw hash. They mostly come in order,
// which needs no map.
type rawFinder struct {
	*listing
	next  int
	byRaw map[uint64]int
}

// find returns nil and true for an element that gave no entry.
func (f *rawFinder) find(raw uint64) (*row, bool) {
	at := f.next
	if at >= len(f.Rows) || f.Rows[at].raw != raw {
		if f.byRaw == nil {
			f.byRaw = make(map[uint64]int, len(f.Rows))
			for _, discarded := range f.Discarded {
				f.byRaw[discarded] = -1
			}
			for i := range f.Rows {
				f.byRaw[f.Rows[i].raw] = i
			}
		}
		var found bool
		if at, found = f.byRaw[raw]; !found || at < 0 {
			return nil, found
		}
	}
	f.next = at + 1
	return &f.Rows[at], true
}

// findSteady treats a parsed entry that the last poll had just as it would an
// omitted one, so that abridging cannot change the outcome. That also makes a
// push of the whole feed cheap.
func (c *check) findSteady() {
	if len(c.Rows) == 0 {
		return
	}
	parsed := map[fingerprint]*row{}
	var contents sieve
	for i := range c.rows {
		if !c.sightings[i].steady {
			parsed[c.rows[i].print.asPolled()] = nil
			contents.add(uint64(c.rows[i].print.content))
		}
	}
	for i := range c.Rows {
		if old := &c.Rows[i]; contents.mayHave(uint64(old.print.content)) {
			if _, wanted := parsed[old.print]; wanted {
				parsed[old.print] = old
			}
		}
	}
	for i := range c.rows {
		if s := &c.sightings[i]; !s.steady {
			if old := parsed[c.rows[i].print.asPolled()]; old != nil && (!c.partial || old.state == 0) {
				c.rows[i].serial, c.rows[i].state = old.serial, old.state
				s.match, s.steady = Identical, true
			}
		}
	}
}

// sieve spares a map the look-ups of most hashes that it lacks.
type sieve [16]uint64

func (s *sieve) add(hash uint64)          { s[hash>>6%16] |= 1 << (hash % 64) }
func (s *sieve) mayHave(hash uint64) bool { return s[hash>>6%16]&(1<<(hash%64)) != 0 }
