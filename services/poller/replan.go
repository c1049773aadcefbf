package poller

import (
	"cmp"
	"slices"
	"time"

	"github.com/feedwire/feedwire/shared/catalog"
)

// replanAtOnce is how many feeds are planned again before the lock is let go.
const replanAtOnce = 256

func (p *poller) catalogChanged(old, current catalog.Entry) {
	switch changed := cmp.Or(current, old).(type) {
	case *catalog.Feed:
		p.locked(func() { p.feedChanged(changed, old, current) })
	case *catalog.Settings:
		p.locked(func() {
			p.hosts.SetLimits(shardLimits{p.Catalog.Settings(), p.Bus.Shards}, time.Now())
			for id := range p.roster.slots {
				p.stale[id] = struct{}{}
			}
		})
	default:
		if !p.listening.Load() {
			return // Every feed has yet to be planned.
		}
		feeds := slices.Concat(p.neededBy(old), p.neededBy(current))
		p.locked(func() {
			for _, f := range feeds {
				p.stale[f.ID] = struct{}{}
			}
		})
	}
}

// neededBy returns the feeds whose existing items an entry needs.
func (p *poller) neededBy(entry catalog.Entry) []*catalog.Feed {
	switch reader := entry.(type) {
	case *catalog.Output:
		return p.Catalog.SourcesOf(reader)
	case *catalog.Automation:
		if reader.Need() != "" {
			return p.Catalog.SourcesOf(&catalog.Output{Feeds: reader.Feeds, Projects: reader.Projects})
		}
	}
	return nil
}

func (p *poller) feedChanged(f *catalog.Feed, old, current catalog.Entry) {
	if current == nil {
		p.strike(f.ID)
		return
	}
	if s := p.roster.slots[f.ID]; s != nil && f.Paused && old != nil && !old.(*catalog.Feed).Paused {
		s.halt()
	}
	p.enrol(f)
}

// planAll reads the feeds' states in one pass, which is far quicker than looking each up. The caller holds mu.
func (p *poller) planAll() {
	tx := p.local.Begin()
	tx.Scan(statePrefix, "", func(key string, value []byte) bool {
		id := key[len(statePrefix):]
		if s, f := p.roster.slots[id], p.Catalog.Feed(id); s != nil && f != nil {
			p.plan(s, f, decodeState(tx, f, value))
		}
		return true
	})
	for id, s := range p.roster.slots {
		if f := p.Catalog.Feed(id); s.health == "" && f != nil {
			p.plan(s, f, decodeState(tx, f, nil))
		}
	}
}

// replanSome plans some of the stale feeds again, and reports whether there are more. The caller holds mu.
func (p *poller) replanSome() (more bool) {
	if len(p.stale) == 0 {
		return false
	}
	tx, left := p.local.Begin(), replanAtOnce
	for id := range p.stale {
		if left--; left < 0 {
			return true
		}
		delete(p.stale, id)
		if s, f := p.roster.slots[id], p.Catalog.Feed(id); s != nil && f != nil {
			p.plan(s, f, loadState(tx, f))
		}
	}
	p.stale = map[string]struct{}{} // An emptied map keeps its memory.
	return false
}

// replanAll returns once no feed is stale. Checks go on meanwhile.
func (p *poller) replanAll() {
	for more := true; more; {
		p.locked(func() { more = p.replanSome() })
	}
}
