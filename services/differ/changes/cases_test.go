package changes_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/differ/changes"
	"github.com/feedwire/feedwire/shared/event"
)

type expectedEvent struct {
	Type      event.Kind
	Title     string
	URL       string
	Published time.Time
}

func (want expectedEvent) matches(got changes.Change) bool {
	return got.Kind == want.Type && got.Item.Title == want.Title &&
		(want.URL == "" || got.Item.URL == want.URL) &&
		(want.Published.IsZero() || got.Item.Published.Equal(want.Published))
}

func TestCases(t *testing.T) {
	for _, path := range glob(t, "testdata/cases/*/expect.json") {
		dir := filepath.Dir(path)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			var expect struct {
				Steps []struct {
					File   string
					Events []expectedEvent
				}
			}
			if err := json.Unmarshal(read(t, path), &expect); err != nil {
				t.Fatal(err)
			}
			w := watch(t)
			w.expect(w.pollBody(read(t, glob(t, dir+"/1.*")[0])))
			for _, step := range expect.Steps {
				got := w.pollBody(read(t, filepath.Join(dir, step.File)))
				ok := len(got.Changes) == len(step.Events)
				for i := 0; ok && i < len(step.Events); i++ {
					ok = step.Events[i].matches(got.Changes[i])
				}
				if !ok {
					t.Errorf("%s: got %q, want %v\n%v", step.File, summarise(got), step.Events, got.Decisions)
				}
			}
		})
	}
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
