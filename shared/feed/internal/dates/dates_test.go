package dates_test

import (
	"testing"
	"time"

	"github.com/feedwire/feedwire/shared/feed/internal/dates"
)

var spellings = map[string][]string{
	"2026-03-06T09:00:00Z": {
		"Fri, 06 Mar 2026 09:00:00 GMT", "Fri, 06 Mar 2026 09:00:00 Z", "Fri, 06 Mar 2026 09:00:00Z", "Fri, 6 Mar 26 09:00 UT",
		"Mon, 06 Mar 2026 10:00:00 +0100", "Fri, 06 Mar 2026 05:00:00 EDT", "Fri, 06 Mar 2026 04:00:00 est", "06 Mar 2026 18:00 JST",
		"6 March 2026 12:00:00 MSK", "Fri, 06 Mar 2026 19:00:00 AEST", "Fri, 06 Mar 2026 11:00:00 GMT+2", "6 Mar 2026 14:30 +05:30",
		"6 Mar 2026 14:30 +530", "Fri, 06 Mar 2026 02:00:00 --0700", "Fri, 06 Mar 2026 01:00:00 -0800 (PST)", "Fri, 06 Mar 2026 09:00:00 00",
		"Friday, 06-Mar-26 09:00:00 GMT", "Fri Mar  6 04:00:00 EST 2026", "Fri Mar 06 10:00:00 +0100 2026", "Fri Mar 6 09:00:00 2026",
		"Fri Mar 06 2026 10:00:00 GMT+0100 (Central European Time)", "March 6th, 2026 at 9:00 a.m.", "Mar 6, 2026 9am", "3/6/2026 9:00:00 AM",
		"Fr, 06 Mär 2026 10:00:00 MEZ", "ven., 06 mars 2026 10:00:00 +0100", "mar, 06 marzo 2026 09:00", "6 марта 2026 12:00 +0300",
		"2026-03-06T09:00:00", "2026-03-06 09:00", "2026-3-6t9:00z", "2026-03-06T10:00:00+0100", "2026-03-06T10:00+01", "2026-03-06 09:00:00 UTC",
		"2026-03-06T10:00:00.000+01:00[Europe/Paris]", "20260306T090000Z", "20260306100000+0100", "2026/03/06 09:00:00", "06.03.2026 09:00",
		"2026年3月6日 09:00", "1772787600", "1772787600000", "\n 2026-03-06T09:00:00Z ",
	},
	"2026-03-06T00:00:00Z":    {"2026-03-06", "20260306", "6 Mar 2026", "06/03/2026", "2026-03-05T24:00:00Z", "Mar 6, 2026 12:00 AM"},
	"2026-03-25T00:00:00Z":    {"03/25/2026", "25/03/2026"},
	"2026-03-01T00:00:00Z":    {"2026-03"},
	"1999-03-06T21:00:00Z":    {"6 Mar 99 9:00 PM"},
	"2026-03-06T09:00:00.25Z": {"2026-03-06 09:00:00.25"},
}

func TestSpellings(t *testing.T) {
	for want, texts := range spellings {
		for _, text := range texts {
			if date, ok := dates.Parse(text); !ok || date.Format(time.RFC3339Nano) != want {
				t.Errorf("%q reads as %v, want %s", text, date, want)
			}
		}
	}
}

func TestWhatIsNoDate(t *testing.T) {
	for _, text := range []string{
		"", "Invalid Date", "yesterday", "3 days ago", "12", "0000-00-00 00:00:00", "0001-01-01T00:00:00Z", "Thu, 01 Jan 1970 00:00:00 +0000",
		"Mon, 30 Nov -0001 00:00:00 +0000", "30 Feb 2026", "2026-13-01", "6 Mar 2026 25:00", "9999-12-31T23:00:00-05:00", "Fri, 06 Mar 09:00 GMT",
	} {
		if date, ok := dates.Parse(text); ok {
			t.Errorf("%q reads as %v", text, date)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, texts := range spellings {
		for _, text := range texts {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		dates.Doubt(text)
		date, ok := dates.Parse(text)
		if again, _ := dates.Parse(date.Format(time.RFC3339Nano)); ok && (again != date || date.Location() != time.UTC) {
			t.Errorf("%q reads as %v, which reads as %v", text, date, again)
		}
	})
}
