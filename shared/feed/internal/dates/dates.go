// Package dates reads dates as publishers write them. It recognises each part
// by its own shape instead of trying whole layouts, which is quicker and
// accepts any order and punctuation.
package dates

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const maxLength = 100

// Parse returns the instant in UTC. A time without a zone is in UTC.
// Placeholders, such as the year 1 or the first instant of 1970, are not dates.
func Parse(text string) (time.Time, bool) {
	text = strings.TrimSpace(text)
	date, err := time.Parse(likelyLayout(text), text)
	if err != nil {
		var ok bool
		if date, ok = parseLoosely(text); !ok {
			return time.Time{}, false
		}
	}
	date = date.UTC()
	if date.Year() < 1000 || date.Year() > 9999 || date.Unix() == 0 {
		return time.Time{}, false
	}
	return date, true
}

// likelyLayout spares nearly all dates the slower, loose reading.
func likelyLayout(text string) string {
	switch {
	case strings.HasSuffix(text, " GMT"):
		return "Mon, 2 Jan 2006 15:04:05 GMT"
	case strings.IndexByte(text, ',') == 3:
		return "Mon, 2 Jan 2006 15:04:05 -0700"
	}
	return time.RFC3339
}

var (
	unixTime    = regexp.MustCompile(`^(\d{9,10})(\d{3}|\.\d+)?$`)
	compactDate = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d)?)?($|[z+\- .])`)
	clock       = regexp.MustCompile(`(\d\d?)[:h时時](\d\d?)(?:[:分](\d\d?)(?:[.,](\d+))?)?(?:\s*([ap])\.?m\b\.?)?|\b(\d\d?)\s*([ap])\.?m\b\.?`)
	offset      = regexp.MustCompile(`^[\s:]*(?:[a-z]{1,5}\s*)?([+\-])-?(\d\d?):?(\d\d)?(?::00)?\b`)
	zonePath    = regexp.MustCompile(`[A-Z][a-z]+(?:/[A-Z][A-Za-z_]+)+`)
	part        = regexp.MustCompile(`\d+|[\pL\pM]+`)
)

func parseLoosely(text string) (time.Time, bool) {
	if len(text) > maxLength {
		return time.Time{}, false
	}
	if m := unixTime.FindStringSubmatch(text); m != nil {
		return time.Unix(int64(number(m[1])), 0), true
	}
	var f fields
	if path := zonePath.FindString(text); path != "" {
		f.zone, _ = time.LoadLocation(path) // An unknown place leaves the zone unset.
		text = strings.Replace(text, path, " ", 1)
	}
	text = strings.ReplaceAll(strings.ToLower(text), "−", "-")
	if m := compactDate.FindStringSubmatch(text); m != nil {
		text = m[1] + "-" + m[2] + "-" + m[3] + " " + cmp.Or(m[4], "00") + ":" + cmp.Or(m[5], "00") + ":" + cmp.Or(m[6], "00") + m[7] + text[len(m[0]):]
	}
	before, after := f.takeClock(text)
	f.takeParts(before, false)
	f.takeParts(after, true)
	return f.date()
}

// fields collects a date's parts as they are recognised.
type fields struct {
	numbers                    []string // Day, year and perhaps month, as they came.
	month                      time.Month
	hour, minute, second, nano int
	monthFirst                 bool // A 12-hour clock suggests the American order.
	zone                       *time.Location
}

// takeClock reads the time of day and its offset, and returns the text around them.
func (f *fields) takeClock(text string) (before, after string) {
	at := clock.FindStringIndex(text)
	if at == nil {
		return text, ""
	}
	m := clock.FindStringSubmatch(text)
	f.hour, f.minute, f.second = number(m[1]+m[6]), number(m[2]), number(m[3])
	f.nano = number((m[4] + "000000000")[:9])
	if half := m[5] + m[7]; half != "" && f.hour <= 12 {
		f.hour, f.monthFirst = f.hour%12, true
		if half == "p" {
			f.hour += 12
		}
	}
	before, after = text[:at[0]], text[at[1]:]
	if m := offset.FindStringSubmatch(after); m != nil && number(m[2]) <= 14 {
		seconds := number(m[2])*3600 + number(m[3])*60
		if m[1] == "-" {
			seconds = -seconds
		}
		f.zone, after = time.FixedZone("", seconds), after[len(m[0]):]
	}
	return before, after
}

func (f *fields) takeParts(text string, afterClock bool) {
	for _, word := range part.FindAllString(text, -1) {
		complete := len(f.numbers) == 3 || len(f.numbers) == 2 && f.month != 0
		switch {
		case word[0] <= '9':
			if !complete || !afterClock {
				f.numbers = append(f.numbers, word)
			}
		case afterClock && f.zone == nil && zoneNamed(word) != nil:
			f.zone = zoneNamed(word)
		case months[word] != 0 && !complete:
			f.month = months[word] // The last wins, since "mar" is also Tuesday.
		}
	}
}

func (f *fields) date() (time.Time, bool) {
	yearText, month, day := f.calendar()
	year := number(yearText)
	switch len(yearText) {
	case 2:
		year += 1900
		if year < 1970 {
			year += 100
		}
	case 4:
	default:
		return time.Time{}, false
	}
	midnight := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if int(midnight.Month()) != month || midnight.Day() != day || f.hour > 24 || f.minute > 59 || f.second > 60 {
		return time.Time{}, false
	}
	if f.zone == nil {
		f.zone = time.UTC
	}
	return time.Date(year, time.Month(month), day, f.hour, f.minute, f.second, f.nano, f.zone), true
}

// calendar decides which number is which.
func (f *fields) calendar() (year string, month, day int) {
	n := f.numbers
	switch {
	case len(n) == 2 && f.month != 0 && len(n[0]) == 4:
		return n[0], int(f.month), number(n[1])
	case len(n) == 2 && f.month != 0:
		return n[1], int(f.month), number(n[0])
	case len(n) == 2 && len(n[0]) == 4: // The W3C's year and month.
		return n[0], number(n[1]), 1
	case len(n) != 3:
		return "", 0, 0
	case len(n[0]) == 4:
		return n[0], number(n[1]), number(n[2])
	case number(n[1]) > 12 || f.monthFirst && number(n[0]) <= 12:
		return n[2], number(n[0]), number(n[1])
	default:
		return n[2], number(n[1]), number(n[0])
	}
}

var slashedDate = regexp.MustCompile(`(?:^|[^\d/-])(\d\d?)[/-](\d\d?)[/-]\d\d`)

// Doubt says what Parse had to assume to read a date, or returns "".
func Doubt(text string) string {
	if n := len(text); n < 6 || text[n-1] == 'Z' || strings.HasSuffix(text, " GMT") {
		return ""
	}
	if strings.Count(text, "/") == 2 || strings.Count(text[:6], "-") == 2 {
		if m := slashedDate.FindStringSubmatch(text); m != nil && number(m[1]) <= 12 && number(m[2]) <= 12 && number(m[1]) != number(m[2]) {
			return "day and month could be either way round"
		}
	}
	if word := text[strings.LastIndexByte(text, ' ')+1:]; len(word) >= 3 && len(word) <= 5 &&
		strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" && zoneNamed(strings.ToLower(word)) == nil {
		return "the time zone is unknown"
	}
	return ""
}

// number reads digits that a pattern has matched. Nothing is zero.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
