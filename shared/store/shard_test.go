package store

import (
	"bytes"
	"context"
	cryptorand "crypto/rand"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/bus/bustest"
)

var testLog = Log{Name: "test"}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// owner opens shard 0 on the Badger folder dir, and returns how to stop it.
func owner(t *testing.T, b *bus.Bus, log Log, dir string) (*Shard, func()) {
	t.Helper()
	db, err := Open(dir)
	must(t, err)
	s, err := db.OpenShard(t.Context(), b, log, 0)
	must(t, err)
	stop := sync.OnceFunc(func() { s.Close(); must(t, db.Close()) })
	t.Cleanup(stop)
	return s, stop
}

// noise does not compress, and differs on each call.
func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = cryptorand.Read(data)
	return data
}

func put(s *Shard, key, value string) error {
	tx := s.Begin()
	tx.Put(key, []byte(value))
	tx.Emit([]byte(key))
	return s.Commit(tx)
}

func contents(tx *Tx) map[string]string {
	all := map[string]string{}
	tx.Scan("", "", func(key string, value []byte) bool {
		all[key] = string(value)
		return true
	})
	return all
}

func expect(t *testing.T, s *Shard, want map[string]string) {
	t.Helper()
	if got := contents(s.Begin()); !maps.Equal(got, want) {
		t.Fatalf("the shard holds %d keys %.200q, want %d keys %.200q",
			len(got), fmt.Sprint(got), len(want), fmt.Sprint(want))
	}
}

// records follows the log from a cursor to its end.
func records(t *testing.T, b *bus.Bus, from Cursor) ([]string, Cursor) {
	t.Helper()
	end, err := testLog.End(t.Context(), b)
	must(t, err)
	var all []string
	reached := errors.New("reached the end")
	err = testLog.Follow(t.Context(), b, from, func(batch Batch) error {
		for _, record := range batch.Records {
			all = append(all, string(record))
		}
		if from = batch.Cursor; from.Done >= end {
			return reached
		}
		return nil
	})
	if !errors.Is(err, reached) {
		t.Fatal(err)
	}
	return all, from
}

func TestTheLogDecidesWhateverBadgerHolds(t *testing.T) {
	b, dir := bustest.New(t, 1), t.TempDir()
	s, stop := owner(t, b, testLog, dir)
	must(t, put(s, "a", "1"))
	must(t, put(s, "empty", ""))
	stop()
	older := filepath.Join(t.TempDir(), "older")
	must(t, os.CopyFS(older, os.DirFS(dir)))

	s, stop = owner(t, b, testLog, dir)
	tx := s.Begin()
	tx.Delete("a")
	tx.Put("b", []byte("2"))
	must(t, s.Commit(tx))
	stop()

	foreign := t.TempDir()
	s, stop = owner(t, bustest.New(t, 1), testLog, foreign)
	must(t, put(s, "stray", "1"))
	stop()

	for name, dir := range map[string]string{"current": dir, "deleted": t.TempDir(), "older": older, "of another log": foreign} {
		t.Run(name, func(t *testing.T) {
			s, _ := owner(t, b, testLog, dir)
			expect(t, s, map[string]string{"b": "2", "empty": ""})
		})
	}
	t.Run("newer", func(t *testing.T) {
		s, _ := owner(t, bustest.New(t, 1), testLog, dir)
		expect(t, s, map[string]string{})
	})
}

func TestANewOwnerFencesTheOld(t *testing.T) {
	b := bustest.New(t, 1)
	old, _ := owner(t, b, testLog, t.TempDir())
	must(t, put(old, "a", "1"))
	successor, _ := owner(t, b, testLog, t.TempDir())
	if put(old, "a", "stale") == nil || old.Watch(t.Context()) == nil {
		t.Fatal("the old owner can still commit")
	}
	must(t, put(successor, "b", "2"))
	expect(t, successor, map[string]string{"a": "1", "b": "2"})
}

func TestACommitBeyondEveryLimitIsAtomic(t *testing.T) {
	b := bustest.New(t, 1)
	s, stop := owner(t, b, testLog, t.TempDir())
	want := map[string]string{"large": string(noise(3 * bus.MaxChunk))}
	for i := range 30_000 {
		want[fmt.Sprint(i)] = "v"
	}
	tx := s.Begin()
	for key, value := range want {
		tx.Put(key, []byte(value))
	}
	tx.Emit([]byte("whole"))
	must(t, s.Commit(tx))
	stop()

	torn := &Tx{}
	torn.Emit([]byte("torn"))
	torn.Put("torn", noise(2*bus.MaxChunk))
	_, err := b.JS.Publish(t.Context(), testLog.subject(0), messagesOf(torn.encode())[0])
	must(t, err)

	s, _ = owner(t, b, testLog, t.TempDir())
	expect(t, s, want)
	if got, _ := records(t, b, Cursor{}); !slices.Equal(got, []string{"whole"}) {
		t.Errorf("records = %q", got)
	}
}

func TestAFollowerResumesInsideAnotherShardsCommit(t *testing.T) {
	b := bustest.New(t, 2)
	s, _ := owner(t, b, testLog, t.TempDir())
	long := &Tx{}
	long.Put("k", noise(bus.MaxChunk))
	long.Emit([]byte("long"))
	parts := messagesOf(long.encode())

	_, err := b.JS.Publish(t.Context(), testLog.subject(1), parts[0])
	must(t, err)
	must(t, put(s, "short", ""))
	first, cursor := records(t, b, Cursor{})
	_, err = b.JS.Publish(t.Context(), testLog.subject(1), parts[1])
	must(t, err)
	second, _ := records(t, b, cursor)
	if !slices.Equal(first, []string{"short"}) || !slices.Equal(second, []string{"long"}) {
		t.Errorf("records = %q, then %q", first, second)
	}
}

func TestCompactionKeepsLiveDataAndBoundsTheLog(t *testing.T) {
	b := bustest.New(t, 1)
	s, stop := owner(t, b, testLog, t.TempDir())
	var writers sync.WaitGroup
	wants := make([]map[string]string, 8)
	for w := range wants {
		wants[w] = map[string]string{}
		writers.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(w)))
			for i := range 200 {
				key, tx := fmt.Sprint(w, "/", random.IntN(12)), s.Begin()
				if random.IntN(4) == 0 {
					delete(wants[w], key)
					tx.Delete(key)
				} else {
					wants[w][key] = fmt.Sprint(i, string(noise(20_000)))
					tx.Put(key, []byte(wants[w][key]))
				}
				if err := s.Commit(tx); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	bustest.Eventually(t, "the log is compacted", func() bool {
		info, err := s.stream.Info(t.Context())
		return err == nil && info.State.Bytes <= compactFloor
	})
	stop()
	want := map[string]string{}
	for _, part := range wants {
		maps.Copy(want, part)
	}
	s, _ = owner(t, b, testLog, t.TempDir())
	expect(t, s, want)
}

func TestCompactionWaitsForFollowers(t *testing.T) {
	b, log := bustest.New(t, 1), Log{Name: testLog.Name, Followers: []string{"slow"}, MaxLead: 1000}
	s, _ := owner(t, b, log, t.TempDir())
	must(t, put(s, "a", "1"))

	ctx, cancel := context.WithCancel(t.Context())
	ended, before := make(chan error), s.position()
	go func() { ended <- s.compact(ctx) }()
	bustest.Eventually(t, "the keys are committed again", func() bool { return s.position() != before })
	got, cursor := records(t, b, Cursor{})
	must(t, s.AwaitFollowers(ctx))
	bustest.Eventually(t, "the owner is held back", func() bool { return put(s, "b", "2") == nil && s.outran.Load() })
	over, end := context.WithCancel(ctx)
	if end(); s.AwaitFollowers(over) == nil {
		t.Error("the owner may take more work")
	}
	cancel()
	if err := <-ended; err == nil || !slices.Equal(got, []string{"a"}) {
		t.Fatalf("with a follower behind: compact = %v, records = %q", err, got)
	}

	_, cursor = records(t, b, cursor)
	must(t, log.Passed(t.Context(), b, "slow", cursor))
	must(t, s.compact(t.Context()))
	if got, _ := records(t, b, Cursor{}); slices.Contains(got, "a") {
		t.Errorf("records after the purge = %q", got)
	}
}

// Otherwise each run from cron would add a copy of the live keys, and purge nothing.
func TestACompactionGoesOnAfterAStop(t *testing.T) {
	b, log, dir := bustest.New(t, 1), Log{Name: testLog.Name, Followers: []string{"slow"}, MaxLead: 1 << 30}, t.TempDir()
	s, stop := owner(t, b, log, dir)
	want := map[string]string{}
	for _, key := range []string{"a", "b", "c"} {
		want[key] = string(noise(chunkSize))
		must(t, put(s, key, want[key]))
	}
	must(t, s.commitChunk())
	stop()

	_, cursor := records(t, b, Cursor{})
	must(t, log.Passed(t.Context(), b, "slow", cursor))
	s, stop = owner(t, b, log, dir)
	must(t, s.compact(t.Context()))
	stop()

	s, _ = owner(t, b, log, t.TempDir())
	expect(t, s, want)
	end, err := log.End(t.Context(), b)
	must(t, err)
	const fences, puts, chunks = 3, 3, 3
	if got, _ := records(t, b, Cursor{}); len(got) > 0 || end != fences+puts+chunks {
		t.Errorf("the log has had %d messages, and keeps the records %q", end, got)
	}
}

func FuzzEntries(f *testing.F) {
	f.Add(appendEntry(nil, tagPut, "key", []byte("value")))
	f.Fuzz(func(t *testing.T, commit []byte) {
		var again, third []byte
		if eachEntry(commit, func(tag byte, key, value []byte) { again = appendEntry(again, tag, string(key), value) }) != nil {
			return
		}
		must(t, eachEntry(again, func(tag byte, key, value []byte) { third = appendEntry(third, tag, string(key), value) }))
		if !bytes.Equal(again, third) || len(again) > len(commit) {
			t.Errorf("%q was read as %q", commit, again)
		}
	})
}
