package edition

import (
	"cmp"
	"math"
	"time"

	"github.com/feedwire/feedwire/services/composer/index"
	"github.com/feedwire/feedwire/services/composer/lazy"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/store"
)

// Candidate is an item of one of an output's sources.
type Candidate struct {
	*index.Row
	Reason   Reason
	Override *catalog.Override

	source           *source
	date             int64
	picked, excluded bool
	failure          error // Of the filter.
}

// Feed returns the id of the candidate's feed.
func (c *Candidate) Feed() string { return c.source.Feed }

type source struct {
	*index.Source
	position int64 // Among the output's sources.
	project  string
	byRule   bool
}

// Selection is an output's candidates, most of them unread. The index must not change while it is in use.
type Selection struct {
	output            *catalog.Output
	tx                *store.Tx
	candidates, picks []part

	included, excluded map[pickKey]*catalog.Pick
	overrides          map[pickKey]*catalog.Override

	unread, withheld []string
	matched          map[pickKey]bool // The picks that name an item.
}

// A part's rank is its date, newest first, and then its source, block and row.
type part = lazy.Part[Candidate]

type pickKey struct {
	feed string
	name uint64
}

func keyOf(pick catalog.Pick) pickKey { return pickKey{pick.Feed, index.Name(pick.Item)} }

func byKey[T any](list []T, pick func(T) catalog.Pick) map[pickKey]*T {
	keyed := make(map[pickKey]*T, len(list))
	for i := range list {
		keyed[keyOf(pick(list[i]))] = &list[i]
	}
	return keyed
}

// Select gathers an output's candidates from its sources.
func Select(tx *store.Tx, o *catalog.Output, sources []*catalog.Feed) *Selection {
	itself := func(pick catalog.Pick) catalog.Pick { return pick }
	s := &Selection{
		output: o, tx: tx, matched: map[pickKey]bool{},
		included: byKey(o.Include, itself), excluded: byKey(o.Exclude, itself), overrides: byKey(o.Overrides, catalog.Override.Pick),
	}
	// A pick or a new date can bring up an item from anywhere in its source.
	readWhole := map[string]bool{}
	for _, pick := range o.Include {
		readWhole[pick.Feed] = true
	}
	for _, override := range o.Overrides {
		readWhole[override.Feed] = readWhole[override.Feed] || override.Published != ""
	}
	for position, f := range sources {
		if o.MayShow(f) {
			s.addSource(f, int64(position), readWhole[f.ID])
		} else {
			s.withheld = append(s.withheld, f.ID)
		}
	}
	return s
}

func (s *Selection) addSource(f *catalog.Feed, position int64, readWhole bool) {
	stored := index.Load(s.tx, f)
	if (stored == nil || !stored.Whole) && len(s.unread) < maxFindings {
		s.unread = append(s.unread, f.ID)
	}
	switch {
	case stored == nil:
	case readWhole:
		for _, block := range s.blocksOf(f, position) {
			s.candidates = append(s.candidates, block.Open()...)
		}
	default:
		// Only its date is kept, since most of a great many sources never have their turn.
		newest := int64(-math.MaxInt64)
		for _, block := range stored.Summaries {
			newest = max(newest, block.Newest)
		}
		s.candidates = append(s.candidates, part{Rank: lazy.Rank{-newest, position}, Open: func() []part { return s.blocksOf(f, position) }})
	}
}

func (s *Selection) blocksOf(f *catalog.Feed, position int64) (blocks []part) {
	from := &source{index.Load(s.tx, f), position, f.Project, s.output.RuleReads(f)}
	for block := 0; from.Source != nil && block < len(from.Blocks); block++ {
		rank := lazy.Rank{-from.Summaries[block].Newest, position, int64(block)}
		blocks = append(blocks, part{Rank: rank, Open: func() []part { return s.rowsOf(from, block) }})
	}
	return blocks
}

func (s *Selection) rowsOf(from *source, block int) (rows []part) {
	for i, row := range from.Rows(s.tx, block) {
		c := &Candidate{Row: &row, source: from, date: row.Date}
		for _, name := range c.AllNames() {
			key := pickKey{from.Feed, name}
			if s.included[key] != nil {
				c.picked, s.matched[key] = true, true
			}
			c.excluded, c.Override = c.excluded || s.excluded[key] != nil, cmp.Or(c.Override, s.overrides[key])
		}
		if c.Override != nil {
			c.date = dateOr(c.Override.Published, time.UnixMilli(c.date)).UnixMilli()
		}
		if rows = append(rows, part{Rank: lazy.Rank{-c.date, from.position, int64(block), int64(i)}, Value: c}); c.picked {
			s.picks = append(s.picks, rows[i])
		}
	}
	return rows
}

func dateOr(text string, otherwise time.Time) time.Time {
	if date, ok := feed.ParseDate(text); ok {
		return date
	}
	return otherwise.UTC()
}
