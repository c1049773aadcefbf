package feed_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/feedwire/feedwire/shared/feed"
)

const corpus = "../../../shared/data/corpus"

type corpusFile struct {
	File  string
	Items int
	First struct {
		Title, URL *string
		Published  *time.Time
	}
	body []byte
}

// readCorpus loads other parsers' test feeds, which are kept outside the project.
func readCorpus(t *testing.T) []corpusFile {
	t.Helper()
	lines, err := os.ReadFile(filepath.Join(corpus, "expected.jsonl"))
	if err != nil {
		t.Skip("the corpus is not beside the project")
	}
	var files []corpusFile
	for line := range bytes.Lines(lines) {
		var file corpusFile
		if err := json.Unmarshal(line, &file); err != nil {
			t.Fatal(err)
		}
		if file.body, err = os.ReadFile(filepath.Join(corpus, file.File)); err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

func TestCorpus(t *testing.T) {
	for _, want := range readCorpus(t) {
		t.Run(want.File, func(t *testing.T) {
			parsed, err := feed.Parse(want.body, feed.Source{})
			if err != nil {
				t.Fatal(err)
			}
			items := parsed.Report().Items
			if len(items) != want.Items {
				t.Fatalf("%d items, want %d", len(items), want.Items)
			}
			got := items[0]
			if title := want.First.Title; title != nil && got.Title != *title {
				t.Errorf("title %q, want %q", got.Title, *title)
			}
			if url := want.First.URL; url != nil && got.URL != *url {
				t.Errorf("url %q, want %q", got.URL, *url)
			}
			// The other parsers let a modification date stand in for a missing publication date.
			if got.Published.IsZero() {
				got.Published = got.Modified
			}
			if date := want.First.Published; date != nil && !got.Published.Truncate(time.Second).Equal(*date) {
				t.Errorf("published %v, want %v", got.Published, *date)
			}
		})
	}
}
