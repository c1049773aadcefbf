package changes

import "slices"

// census knows, for each key of the rows to be identified, who else has it.
type census map[key]*holders

type holders struct {
	first    uint64   // Stands for the first item in the document to have the key.
	rows     int      // How many rows of the document have it.
	repeats  bool     // Different items in the document have it.
	taken    serial   // A remembered item that has it and is still listed as it was.
	listed   []serial // Other items of the last poll that have it.
	departed []serial // Items that had it earlier.
}

// single reports whether the key can stand for one item.
func (h *holders) single() bool {
	owners := len(h.listed) + len(h.departed)
	return !h.repeats && (owners == 0 || owners == 1 && h.taken == 0)
}

func (c *check) takeCensus(open []int) census {
	all := make(census, len(open)*int(allFields))
	var wanted sieve
	for _, i := range open {
		for _, k := range c.rows[i].print.keys {
			if k != 0 && all[k] == nil {
				all[k] = &holders{}
				wanted.add(uint64(k))
			}
		}
	}
	visit := func(rows rowList, note func(*holders, *row, field)) {
		for i := range rows {
			for f, k := range &rows[i].print.keys {
				if k != 0 && wanted.mayHave(uint64(k)) {
					if h := all[k]; h != nil {
						note(h, &rows[i], field(f))
					}
				}
			}
		}
	}
	visit(c.rows, (*holders).noteRow)
	if !c.hasBaseline() {
		return all
	}
	visit(c.Rows, func(h *holders, old *row, _ field) {
		if c.claimed(old.serial) {
			h.taken = old.serial
		} else if len(h.listed) < maxOwners && !slices.Contains(h.listed, old.serial) {
			h.listed = append(h.listed, old.serial)
		}
	})
	for k, h := range all {
		h.departed = slices.DeleteFunc(c.owners(k), func(s serial) bool { return slices.Contains(h.listed, s) })
	}
	return all
}

// vacatedTimes finds, by publication time, the items of the last poll that an open
// row may have replaced: no other row of either poll has that time.
func (c *check) vacatedTimes(open []int) map[int64]serial {
	if c.partial || len(open) == 0 || len(open) == len(c.rows) {
		return nil
	}
	now, before := make(map[int64]int, len(open)), map[int64]int{}
	for _, i := range open {
		now[c.rows[i].print.published] = 0
	}
	for i := range c.rows {
		if n, wanted := now[c.rows[i].print.published]; wanted {
			now[c.rows[i].print.published] = n + 1
		}
	}
	vacated := map[int64]serial{}
	for i := range c.Rows {
		if at := c.Rows[i].print.published; at != 0 && now[at] == 1 {
			if before[at]++; before[at] == 1 {
				vacated[at] = c.Rows[i].serial
			} else {
				delete(vacated, at)
			}
		}
	}
	return vacated
}

func (h *holders) noteRow(r *row, f field) {
	keys := &r.print.keys
	if f == link && keys[link] == keys[guid] {
		return
	}
	// Copies of one entry count once. Only a guid tells those from items with one face.
	item := mix(uint64(keys[face]), uint64(keys[link]), uint64(keys[enclosure]))
	if f == face {
		item = mix(item, uint64(keys[guid]))
	}
	if h.rows++; h.rows == 1 {
		h.first = item
	}
	h.repeats = h.repeats || h.first != item
}
