package changes

import "slices"

// identify gives every row a serial, and every item one row that speaks for it.
func (c *check) identify() {
	c.speaker = make(map[serial]int, len(c.rows))
	var open []int
	for i := range c.rows {
		if c.sightings[i].steady {
			c.seat(i)
		} else {
			open = append(open, i)
		}
	}
	if len(c.rows) == 0 {
		return
	}
	census := c.takeCensus(open)
	c.recognise(open, census)
	c.oldestFirst = c.listsOldestFirst()
	if !c.oldestFirst {
		slices.Reverse(open)
	}
	twins := c.findTwins(open, census)
	for _, i := range open {
		row := &c.rows[i]
		if row.serial == 0 {
			if twin, found := twins.of(i); found {
				c.assign(i, c.rows[twin].serial, Twin)
			} else {
				r := c.newRecord(row.print)
				if c.partial {
					r.Left = c.now
				}
				c.assign(i, r.serial, "")
			}
			twins.add(i)
		}
		r := c.record(row.serial)
		c.addVersion(r, &row.print)
		if !c.partial {
			r.Left = 0
		}
	}
}

func (c *check) assign(i int, s serial, match Match) {
	c.rows[i].serial, c.sightings[i].match = s, match
	c.seat(i)
}

// seat lets a row speak for its item, unless another one does that is no older.
func (c *check) seat(i int) {
	s := c.rows[i].serial
	other, taken := c.speaker[s]
	if taken && c.rows[other].print.modified >= c.rows[i].print.modified {
		c.sightings[i].copied = true
		return
	}
	if taken {
		c.sightings[other].copied = true
		if c.sightings[other].match == "" {
			c.sightings[other].match, c.sightings[i].match = Twin, ""
		}
	}
	c.speaker[s] = i
}

func (c *check) claimed(s serial) bool {
	_, taken := c.speaker[s]
	return taken
}

// recognise applies each rule to all open rows before the next, so that a weak
// likeness never takes an item from a strong one.
func (c *check) recognise(open []int, census census) {
	scene := &scene{lone: len(c.rows) == 1 && len(c.Rows) <= 1}
	var pairs []pair
	vacated := c.vacatedTimes(open)
	for _, i := range open {
		pairs = c.appendPairs(pairs, i, census, scene, vacated[c.rows[i].print.published])
	}
	if len(pairs) == 0 {
		return
	}
	c.apply(firmRules, pairs)
	c.survey(scene, pairs)
	c.apply(looseRules, pairs)
}

func (c *check) apply(rules []rule, pairs []pair) {
	for _, rule := range rules {
		for i := range pairs {
			p := &pairs[i]
			// An item is renamed only when its old self has left.
			free := rule.match == Identical || !c.claimed(p.item.serial)
			if c.rows[p.row].serial == 0 && free && rule.holds(p) {
				c.assign(p.row, p.item.serial, rule.match)
				p.chosen = true
			}
		}
	}
}

// survey works out what happened to the feed as a whole.
func (c *check) survey(s *scene, pairs []pair) {
	var kept, lost, redated int
	for i := range c.rows {
		if c.sightings[i].steady {
			kept++
		}
	}
	counted := -1
	for i := range pairs {
		p := &pairs[i]
		holder := c.rows[p.row].serial
		if holder != 0 && holder != p.item.serial && p.is[guid] >= same && !p.repeats[guid] {
			s.recycled = true
		}
		likely := p.chosen || holder == 0 && !c.claimed(p.item.serial) && p.listed && p.is[title] == unique
		if !likely || p.row == counted {
			continue
		}
		counted = p.row
		switch {
		case p.is[guid] == differs || p.is[guid] != unique && p.is[link] == differs:
			lost++
		case p.is[guid] != unique && p.date == differs:
			lost++
			redated++
		default:
			kept++
		}
	}
	s.steady = kept > 0
	s.churning = lost > 0 && kept == 0 && len(c.speaker) > 0
	s.moved = !c.partial && lost >= 2 && lost > kept
	// New dates alone are no sign of a new engine.
	c.moved = s.moved && lost-redated >= 2
}
