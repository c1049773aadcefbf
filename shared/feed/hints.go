package feed

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

var periods = map[string]time.Duration{
	"": day, "hourly": time.Hour, "daily": day, "weekly": 7 * day, "monthly": 30 * day, "yearly": 365 * day,
}

func updatePeriod(period, frequency string) time.Duration {
	if period == "" && frequency == "" {
		return 0
	}
	return periods[strings.ToLower(period)] / time.Duration(max(1, smallNumber(frequency)))
}

// smallNumber returns 0 for what is not a number that minutes can be multiplied by.
func smallNumber(text string) int {
	n, err := strconv.ParseUint(text, 10, 24)
	if err != nil {
		return 0
	}
	return int(n)
}

// skipHours ignores a list that leaves no hour to fetch in.
func skipHours(texts []string) []int {
	var hours []int
	for _, text := range texts {
		if hour, err := strconv.Atoi(text); err == nil && hour >= 0 && hour <= 24 {
			hours = append(hours, hour%24)
		}
	}
	slices.Sort(hours)
	if hours = slices.Compact(hours); len(hours) == 24 {
		return nil
	}
	return hours
}

// skipDays ignores a list that leaves no day to fetch on.
func skipDays(texts []string) []time.Weekday {
	var days []time.Weekday
	for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.EqualFold(text, weekday.String()) }) {
			days = append(days, weekday)
		}
	}
	if len(days) == 7 {
		return nil
	}
	return days
}

// String describes the hints in words.
func (h Hints) String() string {
	var wishes []string
	if h.TTL > 0 {
		wishes = append(wishes, "may be cached for "+inWords(h.TTL))
	}
	if h.UpdatePeriod > 0 {
		wishes = append(wishes, "updated every "+inWords(h.UpdatePeriod))
	}
	if len(h.SkipHours) > 0 {
		wishes = append(wishes, "skip the UTC hours "+strings.Join(mapped(h.SkipHours, strconv.Itoa), ", "))
	}
	if len(h.SkipDays) > 0 {
		wishes = append(wishes, "skip "+strings.Join(mapped(h.SkipDays, time.Weekday.String), ", "))
	}
	if h.Finished {
		wishes = append(wishes, "finished")
	}
	return strings.Join(wishes, "; ")
}

func inWords(period time.Duration) string {
	switch {
	case period%day == 0:
		return fmt.Sprintf("%dd", period/day)
	case period%time.Hour == 0:
		return fmt.Sprintf("%dh", period/time.Hour)
	}
	return fmt.Sprintf("%dm", max(1, period/time.Minute))
}
