package store

import (
	"slices"
	"strings"
)

// Memory holds state for one goroutine and one run, with no log and no disk.
// Its zero value is ready to use.
type Memory struct {
	values map[string][]byte
	sorted []string // The keys; nil when a commit has outdated them.
}

// Begin starts a transaction.
func (m *Memory) Begin() *Tx { return &Tx{source: m} }

// Commit applies a transaction's writes and drops its records.
func (m *Memory) Commit(tx *Tx) error {
	if tx.err != nil {
		return tx.err
	}
	if m.values == nil {
		m.values = map[string][]byte{}
	}
	for key, value := range tx.writes {
		if _, had := m.values[key]; had != (value != nil) {
			m.sorted = nil
		}
		if value == nil {
			delete(m.values, key)
		} else {
			m.values[key] = value
		}
	}
	return nil
}

func (m *Memory) get(key string) ([]byte, bool, error) {
	value, found := m.values[key]
	return value, found, nil
}

func (m *Memory) scan(prefix, from string, visit func(string, []byte) bool) error {
	if m.sorted == nil {
		for key := range m.values {
			m.sorted = append(m.sorted, key)
		}
		slices.Sort(m.sorted)
	}
	start, _ := slices.BinarySearch(m.sorted, from)
	for _, key := range m.sorted[start:] {
		if !strings.HasPrefix(key, prefix) || !visit(key, m.values[key]) {
			break
		}
	}
	return nil
}
