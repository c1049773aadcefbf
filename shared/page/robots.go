package page

import (
	"strconv"
	"strings"
	"time"
)

const (
	productToken = "feedwire"
	// Only this much of a robots.txt is read; RFC 9309 asks for 500 KiB.
	maxRobots     = 512 << 10
	maxCrawlDelay = time.Minute
)

// Robots is what a robots.txt says to feedwire. Its zero value allows everything.
type Robots struct {
	Allow    []string      `cbor:"1,keyasint,omitempty"`
	Disallow []string      `cbor:"2,keyasint,omitempty"`
	Delay    time.Duration `cbor:"3,keyasint,omitempty"`
	Sitemaps []string      `cbor:"4,keyasint,omitempty"`
}

// ParseRobots follows RFC 9309, and also reads Crawl-delay and Sitemap.
func ParseRobots(body []byte) Robots {
	var ours, anyones Robots
	var sitemaps []string
	var named, forUs, forAnyone, inRules bool
	text := strings.TrimPrefix(string(body[:min(len(body), maxRobots)]), "\ufeff")
	for line := range strings.FieldsFuncSeq(strings.ToValidUTF8(text, ""), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		field, value, _ := strings.Cut(line, ":")
		switch field, value = strings.ToLower(strings.TrimSpace(field)), strings.TrimSpace(value); field {
		case "sitemap":
			sitemaps = append(sitemaps, value)
		case "user-agent":
			if inRules {
				forUs, forAnyone, inRules = false, false, false
			}
			product, _, _ := strings.Cut(value, "/")
			forUs, forAnyone = forUs || strings.EqualFold(product, productToken), forAnyone || value == "*"
			named = named || forUs
		case "allow", "disallow", "crawl-delay":
			if inRules = true; forUs {
				ours.add(field, value)
			} else if forAnyone {
				anyones.add(field, value)
			}
		}
	}
	if !named {
		ours = anyones
	}
	ours.Sitemaps = sitemaps
	return ours
}

func (r *Robots) add(field, value string) {
	switch {
	case value == "":
	case field == "allow":
		r.Allow = append(r.Allow, spell(value))
	case field == "disallow":
		r.Disallow = append(r.Disallow, spell(value))
	default:
		if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
			r.Delay = time.Duration(min(seconds, maxCrawlDelay.Seconds()) * float64(time.Second))
		}
	}
}

// Allows reports whether a Target may be fetched. The longest rule decides, and Allow wins a tie.
func (r *Robots) Allows(target string) bool {
	return longestMatch(r.Allow, target) >= longestMatch(r.Disallow, target)
}

func longestMatch(rules []string, target string) (length int) {
	for _, rule := range rules {
		pattern, anchored := strings.CutSuffix(rule, "$")
		if !anchored {
			pattern += "*"
		}
		if len(rule) > length && wildcardMatch(pattern, target) {
			length = len(rule)
		}
	}
	return length
}
