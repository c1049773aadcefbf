package changes

import "strings"

const (
	keptItems = 10_000
	keptFor   = 366 * 24 * hour

	// Each time that sweepEvery items have been added, sweepFactor times as many
	// are looked at, in a circle. So pruning outruns growth at a constant cost per item.
	sweepEvery  = 64
	sweepFactor = 4
)

// prune forgets some of the items that left over a year ago and are not among
// the feed's latest. before is the last serial as of the previous check.
func (m *memory) prune(before serial, now int64) {
	budget := (m.Last/sweepEvery - before/sweepEvery) * sweepEvery * sweepFactor
	if budget == 0 || m.Last <= keptItems {
		return
	}
	prefix, from := m.prefix+recordPrefix, m.recordKey(m.Swept)
	m.Swept = 0
	m.tx.Scan(prefix, from, func(key string, value []byte) bool {
		s := serial(parseSortable(m.tx, strings.TrimPrefix(key, prefix)))
		if s > m.Last-keptItems {
			return false
		}
		if budget == 0 {
			m.Swept = s
			return false
		}
		budget--
		var r record
		if m.records[s] == nil && m.tx.Decode(value, &r) && r.Left != 0 && now-r.Left > keptFor {
			m.drop(s, &r)
		}
		return true
	})
}

func (m *memory) drop(s serial, r *record) {
	for i := range r.Versions {
		m.unindex(s, &r.Versions[i], nil)
	}
	if expiry := r.liveExpiry(); expiry != 0 {
		m.tx.Delete(m.itemExpiryKey(expiry, s))
	}
	m.tx.Delete(m.recordKey(s))
}
