package network

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/feedwire/feedwire/services/publisher/network/prose"
)

// A value is printed as spanMark, its kind, its text and spanMark again. Neither
// a template nor a value can hold the mark itself.
const (
	spanMark     = "\x00"
	markFunction = "_mark"
)

func mark(value any) string {
	kind := prose.Text
	switch value.(type) {
	case tagList:
		kind = prose.Tags
	case jsonValue, bool, int, int64:
		kind = prose.JSON
	}
	return spanMark + string(rune(kind)) + strings.Map(dropControl, asText(value)) + spanMark
}

func dropControl(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return -1
	}
	return r
}

func splitSpans(marked string) prose.Spans {
	spans := make(prose.Spans, 0, strings.Count(marked, spanMark)+1)
	for marked != "" {
		var own, value string
		own, marked, _ = strings.Cut(marked, spanMark)
		if own != "" {
			spans = append(spans, prose.Span{Kind: prose.Own, Text: own})
		}
		if value, marked, _ = strings.Cut(marked, spanMark); value == "" {
			continue
		}
		span := prose.Span{Kind: prose.Kind(value[0]), Text: value[1:]}
		if prose.IsLink(span.Text) || spans.EndsInsideLink() {
			span.Kind = prose.Link
		}
		spans = append(spans, span)
	}
	return spans
}

// asText prints a value as a reader would expect it, and a missing one as nothing.
func asText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case time.Time:
		return value.Format(time.RFC3339)
	case []string, []any:
		return join(", ", value)
	default:
		return fmt.Sprint(value)
	}
}
