package terminal

import (
	"encoding/json"
	"strings"
	"testing"
)

const hostile = "a\x1b[2J\u009bb\u202ec\x7f\td"

func TestTableAlignsWideLettersAndDropsControls(t *testing.T) {
	var out strings.Builder
	if err := Table(&out, [][]string{{"ID", "TITLE"}, {"日本語", hostile}, {"", ""}}); err != nil {
		t.Fatal(err)
	}
	if want := "ID      TITLE\n日本語  a [2J b c  d\n-       -\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}

func TestJSONEscapesControlsAndKeepsTheValue(t *testing.T) {
	var out strings.Builder
	if err := JSON(&out, hostile); err != nil {
		t.Fatal(err)
	}
	var value string
	if err := json.Unmarshal([]byte(out.String()), &value); err != nil || value != hostile || strings.ContainsAny(out.String(), "\x1b\u009b\u202e\x7f") {
		t.Errorf("got %q, %v", &out, err)
	}
}
