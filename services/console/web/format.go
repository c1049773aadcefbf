package web

import (
	"fmt"
	"html/template"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/shared/fetch"
	"github.com/feedwire/feedwire/shared/version"
)

var functions = template.FuncMap{
	"asset":    func(name string) string { return assetURLs[name] },
	"version":  version.String,
	"relative": func(t time.Time) string { return relative(time.Until(t)) },
	"number":   number,
	"count":    count,
	"sentence": sentence,
	"capital":  func(text any) string { return capital(fmt.Sprint(text)) },
	"tone":     func(state any) string { return tones[fmt.Sprint(state)] },
	"label":    admin.Label,
	"host":     fetch.Host,
	"join":     strings.Join,
	"list":     func(values ...any) []any { return values },
	"dict":     dict,
}

// tones colours the states of feeds, checks, posts, events and journal entries. Any other is neutral.
var tones = map[string]string{
	"ok": "good", "posted": "good", "edited": "good", "active": "good", "new": "good", "check recovered": "good",
	"failing": "bad", "failed": "bad", "rejected credentials": "bad", "gone": "bad", "denied": "bad", "check failed": "bad",
	"unsure": "warn", "skipped": "warn", "possible gap": "warn", "hub missed": "warn", "deleted": "warn",
	"waiting": "info", "pending": "info", "updated": "info", "changed": "info",
}

func relative(ahead time.Duration) string {
	var span string
	switch length := ahead.Abs(); {
	case length < 10*time.Second && ahead > 0:
		return "now"
	case length < 10*time.Second:
		return "just now"
	case length < time.Minute:
		span = fmt.Sprintf("%d s", length/time.Second)
	case length < 90*time.Minute:
		span = fmt.Sprintf("%.0f min", length.Minutes())
	case length < 48*time.Hour:
		span = fmt.Sprintf("%.0f h", length.Hours())
	default:
		span = fmt.Sprintf("%.0f days", length.Hours()/24)
	}
	if ahead > 0 {
		return "in " + span
	}
	return span + " ago"
}

func number(n int) string { return humanize.Comma(int64(n)) }

func count(n int, noun string) string { return number(n) + " " + english.PluralWord(n, noun, "") }

func capital(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// sentence gives an error or a reason its capital and full stop.
func sentence(text string) string {
	if text == "" || strings.HasSuffix(text, ".") || strings.HasSuffix(text, "…") {
		return capital(text)
	}
	return capital(text) + "."
}

// dict lets a template pass several values to a part.
func dict(namesAndValues ...any) data {
	d := data{}
	for i := 1; i < len(namesAndValues); i += 2 {
		d[namesAndValues[i-1].(string)] = namesAndValues[i]
	}
	return d
}
