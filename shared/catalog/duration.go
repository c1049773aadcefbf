package catalog

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Duration is a length of time written with the units ms, s, m, h, d and w, as in 1h30m.
type Duration time.Duration

// Day is 24 hours.
const Day = 24 * time.Hour

var (
	durationPart = regexp.MustCompile(`^(\d+(?:\.\d+)?) *(ms|[smhdw]) *`)
	unitLengths  = map[string]time.Duration{"ms": time.Millisecond, "s": time.Second, "m": time.Minute, "h": time.Hour, "d": Day, "w": 7 * Day}
)

// ParseDuration reads a duration.
func ParseDuration(text string) (Duration, error) {
	rest, total := strings.TrimSpace(text), 0.0
	for more := rest != "0"; more; more = rest != "" {
		part := durationPart.FindStringSubmatch(rest)
		if part == nil {
			return 0, fmt.Errorf("%q is not a duration; write one like 30m, with ms, s, m, h, d or w", text)
		}
		count, _ := strconv.ParseFloat(part[1], 64)
		total, rest = total+count*float64(unitLengths[part[2]]), rest[len(part[0]):]
	}
	if total > float64(100*365*Day) {
		return 0, fmt.Errorf("%q is longer than 100 years", text)
	}
	return Duration(math.Round(total)), nil
}

// D returns the standard library's form.
func (d Duration) D() time.Duration { return time.Duration(d) }

func (d Duration) String() string {
	text, rest := "", d.D()
	for _, unit := range []string{"d", "h", "m", "s", "ms"} {
		if count := rest / unitLengths[unit]; count > 0 {
			text, rest = text+strconv.FormatInt(int64(count), 10)+unit, rest%unitLengths[unit]
		}
	}
	if text == "" {
		return "0s"
	}
	return text
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDuration(string(text))
	return err
}
