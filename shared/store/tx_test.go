package store

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestATransactionReadsLikeAMap(t *testing.T) {
	db, err := Open(t.TempDir())
	must(t, err)
	defer db.Close()
	for name, s := range map[string]interface {
		Begin() *Tx
		Commit(*Tx) error
	}{"memory": &Memory{}, "local": db.Local("test", 0)} {
		random, model, tx := rand.New(rand.NewPCG(1, 2)), map[string]string{}, s.Begin()
		key := func() string { return string([]byte{"ab"[random.IntN(2)], "01234"[random.IntN(5)]}) }
		for step := range 1000 {
			switch k := key(); random.IntN(6) {
			case 0, 1:
				model[k] = key()
				tx.Put(k, []byte(model[k]))
			case 2:
				delete(model, k)
				tx.Delete(k)
			case 3:
				must(t, s.Commit(tx))
				tx = s.Begin()
			case 4:
				if got, found := tx.Get(k); string(got) != model[k] || found != (model[k] != "") {
					t.Fatalf("%s, step %d: Get(%s) = %q, want %q", name, step, k, got, model[k])
				}
			case 5:
				var got, want []string
				for _, other := range slices.Sorted(maps.Keys(model)) {
					if strings.HasPrefix(other, k[:1]) && other >= k && len(want) < 3 {
						want = append(want, other+model[other])
					}
				}
				tx.Scan(k[:1], k, func(key string, value []byte) bool {
					got = append(got, key+string(value))
					return len(got) < 3
				})
				if !slices.Equal(got, want) {
					t.Fatalf("%s, step %d: Scan from %s = %q, want %q", name, step, k, got, want)
				}
			}
		}
	}
}

func TestAFailedReadSpoilsTheCommit(t *testing.T) {
	var m Memory
	tx := m.Begin()
	tx.Put("k", []byte{0xff})
	if tx.Load("k", new(int)) || m.Commit(tx) == nil || len(contents(m.Begin())) > 0 {
		t.Error("a transaction that could not read was committed")
	}
}
