package prose_test

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"pgregory.net/rapid"

	"github.com/feedwire/feedwire/services/publisher/network/prose"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func links(text string) []string {
	var found []string
	for _, at := range prose.Links(text) {
		found = append(found, text[at[0]:at[1]])
	}
	return found
}

func TestLinksLeaveOutTheSentencesPunctuation(t *testing.T) {
	got := links(`See https://a.org/x, (https://a.org/y_(1)). "http://a.org/z"。https://a.org/例。次`)
	if want := []string{"https://a.org/x", "https://a.org/y_(1)", "http://a.org/z", "https://a.org/例"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCut(t *testing.T) {
	for _, c := range []struct {
		text  string
		limit int
		want  string
	}{
		{"one two three", 13, "one two three"},
		{"one two, three", 12, "one two…"},
		{"漢字漢字漢字", 4, "漢字漢…"},
		{"👩‍👩‍👧‍👦👩‍👩‍👧‍👦👩‍👩‍👧‍👦", 2, "👩‍👩‍👧‍👦…"},
		{"at https://example.org/a/long/path/that/goes/on/and/on now", 45, "at…"},
		{"https://example.org/ and then more", 23, "https://example.org/ …"},
		{"anything", 0, ""},
	} {
		if got := prose.Cut(c.text, c.limit); got != c.want {
			t.Errorf("Cut(%q, %d) = %q, want %q", c.text, c.limit, got, c.want)
		}
	}
}

func TestCutKeepsToItsLimitAndBreaksNoLink(t *testing.T) {
	words := rapid.SampledFrom([]string{"a", "word ", " ", "\n", "é", "👩‍👩‍👧‍👦", "漢字", "。", ", ", "https://example.org/a.b?c=d", "(http://x.org/(y)) "})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(words).Draw(t, "words"), "")
		for limit := range uniseg.GraphemeClusterCount(text) + 1 {
			cut := prose.Cut(text, limit)
			kept := links(cut)
			if uniseg.GraphemeClusterCount(cut) > limit || !slices.Equal(kept, links(text)[:len(kept)]) {
				t.Fatalf("Cut(%q, %d) = %q", text, limit, cut)
			}
		}
	})
}

func TestJSONHoldsAnyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := prose.Span{Kind: prose.Text, Text: rapid.String().Draw(t, "text")}
		own := func(text string) prose.Span { return prose.Span{Kind: prose.Own, Text: text} }
		body := prose.Spans{own(`["\"\\`), text, own(`", `), text, own(`, "\`), text, own(`"]`)}.JSON()
		var got []string
		if err := json.Unmarshal(body, &got); err != nil || !slices.Equal(got, []string{`"\` + text.Text, text.Text, `\` + text.Text}) {
			t.Fatalf("%s gave %q, %v", body, got, err)
		}
	})
}
