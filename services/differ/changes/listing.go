package changes

// replaceListing makes this poll the last one, and indexes what it no longer has.
func (c *check) replaceListing() {
	wasEmpty := c.Emptied || len(c.Rows) == 0
	if c.Emptied = len(c.rows) == 0; c.Emptied {
		return
	}
	shared := false
	for i := range c.Rows {
		old := &c.Rows[i]
		at, listed := c.speaker[old.serial]
		shared = shared || listed
		if !listed {
			r := c.record(old.serial)
			r.Left = c.now
			r.stopWaiting()
			c.index(old.serial, &old.print, nil)
		} else if now := &c.rows[at].print; now.keys != old.print.keys && c.remembers(old) {
			c.index(old.serial, &old.print, now)
		}
	}
	for i := range c.rows {
		// Either of an item's two rows may be the one to leave.
		if copied := &c.rows[i]; c.sightings[i].copied {
			c.indexWhole(copied)
			c.indexWhole(&c.rows[c.speaker[copied.serial]])
		}
	}
	c.result.Gap = !wasEmpty && !shared
	c.Rows = c.rows
}

// remembers reports whether a row's version is still among its item's, since
// only those keys are ever removed from the index.
func (c *check) remembers(listed *row) bool {
	return c.record(listed.serial).hasVersion(&listed.print)
}

// indexPushed makes a push's entries findable, since the listing holds only polls.
func (c *check) indexPushed() {
	for i := range c.rows {
		if !c.sightings[i].steady {
			c.indexWhole(&c.rows[i])
		}
	}
}

func (c *check) indexWhole(r *row) {
	if c.remembers(r) {
		c.index(r.serial, &r.print, nil)
	}
}
