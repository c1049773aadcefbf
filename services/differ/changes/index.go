package changes

import "slices"

const (
	// maxOwners bounds the items kept under one key. A key that more have had
	// says nothing about any of them.
	maxOwners = 4
	// maxVersions bounds the sets of keys kept for one item.
	maxVersions = 8
)

// owners returns the latest items to have had a key, other than in their listed version.
func (m *memory) owners(k key) []serial {
	var owners []serial
	m.tx.Load(m.ownersKey(k), &owners)
	return owners
}

func (m *memory) ownersKey(k key) string { return m.prefix + ownersPrefix + sortable(uint64(k)) }

// index makes a version findable once the listing no longer has it. The keys
// that the item's listed version has too can wait until that one leaves.
func (m *memory) index(s serial, version, listed *fingerprint) {
	for f, k := range version.keys {
		if k == 0 || listed != nil && listed.keys[f] == k {
			continue
		}
		if owners := m.owners(k); !slices.Contains(owners, s) {
			m.tx.Save(m.ownersKey(k), append(owners[max(0, len(owners)-maxOwners+1):], s))
		}
	}
}

// unindex removes the keys of a version that none of the kept ones has.
func (m *memory) unindex(s serial, version *fingerprint, kept []fingerprint) {
	for _, k := range version.keys {
		if k == 0 || slices.ContainsFunc(kept, func(p fingerprint) bool { return slices.Contains(p.keys[:], k) }) {
			continue
		}
		owners := m.owners(k)
		switch at := slices.Index(owners, s); {
		case at < 0:
		case len(owners) == 1:
			m.tx.Delete(m.ownersKey(k))
		default:
			m.tx.Save(m.ownersKey(k), slices.Delete(owners, at, at+1))
		}
	}
}

// addVersion remembers a version's keys, unless the item already had them.
func (m *memory) addVersion(r *record, version *fingerprint) {
	if r.hasVersion(version) {
		return
	}
	r.Versions = append(r.Versions, *version)
	if len(r.Versions) > maxVersions {
		at := leastTelling(r.Versions)
		dropped := r.Versions[at]
		r.Versions = slices.Delete(r.Versions, at, at+1)
		m.unindex(r.serial, &dropped, r.Versions)
	}
}

func (r *record) hasVersion(version *fingerprint) bool {
	return slices.ContainsFunc(r.Versions, func(p fingerprint) bool { return p.keys == version.keys })
}

// leastTelling picks the version to drop, so that guids or dates that change on
// every fetch do not push out a former link or title. The first always stays.
func leastTelling(versions []fingerprint) int {
	for i := 1; i < len(versions)-1; i++ {
		if a, b := &versions[i].keys, &versions[i+1].keys; a[link] == b[link] && a[title] == b[title] {
			return i
		}
	}
	return 1
}
