// Package terminal prints for people and scripts. Whatever passes through it
// cannot move the cursor or reorder a line, whoever wrote it.
package terminal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
)

func isControl(r rune) bool {
	return r < ' ' || r > '~' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Line makes text safe to print, on one line.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		if isControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Lines makes text safe to print, and indents each line after the first.
func Lines(text, indent string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n"+indent)
}

// Short cuts text to a number of letters.
func Short(text string, limit int) string {
	if letters := []rune(text); len(letters) > limit {
		return string(letters[:limit]) + "…"
	}
	return text
}

// Time gives a time in the local zone, or nothing if there is none.
func Time(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format(time.DateTime)
}

// Relative gives a time as in "3 minutes ago", or nothing if there is none.
func Relative(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return humanize.Time(t)
}

// JSON prints a value, indented.
func JSON(out io.Writer, value any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return RawJSON(out, text.Bytes())
}

// RawJSON prints JSON and a line break, escaping the controls that JSON allows in a string.
func RawJSON(out io.Writer, text []byte) error {
	safe := bytes.NewBuffer(make([]byte, 0, len(text)+1))
	for _, r := range string(bytes.TrimSpace(text)) {
		if r > '~' && isControl(r) {
			fmt.Fprintf(safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	safe.WriteByte('\n')
	_, err := safe.WriteTo(out)
	return err
}
