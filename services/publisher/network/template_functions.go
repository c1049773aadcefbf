package network

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"text/template"
	"time"
	_ "time/tzdata" // Containers often have no zone files.
	"unicode"

	"github.com/feedwire/feedwire/services/publisher/network/prose"
	"github.com/feedwire/feedwire/shared/feed"
)

// Results whose type tells the next step what they are.
type (
	tagList   string
	jsonValue string
	plainText string
)

// Each function takes its subject last, to work in a pipeline, and accepts a missing one.
var functions = template.FuncMap{
	markFunction: mark,

	"contains": contains,
	"date":     date,
	"default":  orDefault,
	"first":    func(list any) any { return index(list, 0) },
	"hashtags": hashtags,
	"join":     join,
	"json":     asJSON,
	"lower":    onText(strings.ToLower),
	"plain":    plain,
	"replace":  func(old, with string, text any) string { return strings.ReplaceAll(asText(text), old, with) },
	"trim":     onText(strings.TrimSpace),
	"truncate": func(limit int, text any) string { return prose.Cut(asText(text), limit) },
	"upper":    onText(strings.ToUpper),
	"zone":     zone,

	// Go's own versions fail on a missing value, or print a placeholder for it.
	"html":     onText(html.EscapeString),
	"index":    index,
	"js":       onText(template.JSEscapeString),
	"print":    blankMissing(fmt.Sprint),
	"printf":   printf,
	"println":  blankMissing(fmt.Sprintln),
	"urlquery": onText(url.QueryEscape),
}

func onText(change func(string) string) func(any) string {
	return func(value any) string { return change(asText(value)) }
}

func blankMissing(show func(...any) string) func(...any) string {
	return func(values ...any) string {
		for i, value := range values {
			if value == nil {
				values[i] = ""
			}
		}
		return show(values...)
	}
}

func printf(format string, values ...any) string {
	return blankMissing(func(values ...any) string { return fmt.Sprintf(format, values...) })(values...)
}

// asList also takes a lone value, which is how an extension holds a list of one.
func asList(value any) []string {
	switch value := value.(type) {
	case nil:
		return nil
	case []string:
		return value
	case []any:
		list := make([]string, len(value))
		for i, element := range value {
			list[i] = asText(element)
		}
		return list
	default:
		return []string{asText(value)}
	}
}

func join(separator string, list any) string {
	return strings.Join(asList(list), separator)
}

func contains(part string, whole any) bool {
	switch whole.(type) {
	case []string, []any:
		return slices.Contains(asList(whole), part)
	default:
		return strings.Contains(asText(whole), part)
	}
}

func orDefault(fallback, value any) any {
	if asText(value) == "" {
		return fallback
	}
	return value
}

func index(value any, keys ...any) any {
	for _, key := range keys {
		within, found := reflect.ValueOf(value), reflect.Value{}
		switch key := key.(type) {
		case string:
			if within.Kind() == reflect.Map {
				found = within.MapIndex(reflect.ValueOf(key))
			}
		case int:
			if within.Kind() != reflect.Slice && key == 0 {
				found = within
			} else if within.Kind() == reflect.Slice && key >= 0 && key < within.Len() {
				found = within.Index(key)
			}
		}
		if !found.IsValid() {
			return nil
		}
		value = found.Interface()
	}
	return value
}

// hashtags turns "open source" into #OpenSource, which screen readers can pronounce.
func hashtags(names any) tagList {
	var tags []string
	seen := map[string]bool{}
	for _, name := range asList(names) {
		words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) })
		if len(words) > 1 {
			for i, word := range words {
				letters := []rune(word)
				words[i] = string(unicode.ToTitle(letters[0])) + string(letters[1:])
			}
		}
		tag := strings.Join(words, "")
		if folded := strings.ToLower(tag); strings.ContainsFunc(tag, unicode.IsLetter) && !seen[folded] {
			seen[folded] = true
			tags = append(tags, "#"+tag)
		}
	}
	return tagList(strings.Join(tags, " "))
}

func asJSON(value any) (jsonValue, error) {
	if list, ok := value.([]string); ok && list == nil {
		return "[]", nil
	}
	encoded, err := json.Marshal(value)
	return jsonValue(encoded), err
}

func plain(markup any) plainText {
	if text, ok := markup.(plainText); ok {
		return text
	}
	return plainText(feed.PlainText(asText(markup)))
}

// asTime also reads the dates that extensions hold as text.
func asTime(value any) (time.Time, bool) {
	if moment, ok := value.(time.Time); ok {
		return moment, true
	}
	return feed.ParseDate(asText(value))
}

func date(layout string, value any) string {
	if moment, ok := asTime(value); ok {
		return moment.Format(layout)
	}
	return asText(value)
}

func zone(name string, value any) (any, error) {
	place, err := time.LoadLocation(name)
	if moment, ok := asTime(value); ok && err == nil {
		return moment.In(place), nil
	}
	return value, err
}
