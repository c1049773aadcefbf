package catalog

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
)

// What a Feed's Kind can be. Left out, it is WatchFeed.
const (
	WatchFeed = "feed"
	WatchPage = "page"
	WatchSite = "site"
)

const (
	defaultDepth    = 50
	defaultMaxPages = 10_000
	mostPages       = 1_000_000
	mostRules       = 100
	longestRule     = 1000
)

var extensionPattern = regexp.MustCompile(`^[a-z0-9]{1,10}$`)

// IsPage reports whether one web page is watched.
func (f *Feed) IsPage() bool { return f.Kind == WatchPage }

// IsSite reports whether a site is walked, and each of its pages watched.
func (f *Feed) IsSite() bool { return f.Kind == WatchSite }

// HasPages reports whether the items are web pages, rather than the entries of a feed.
func (f *Feed) HasPages() bool { return f.IsPage() || f.IsSite() }

// MaxDepth returns how many links away from its URL or a sitemap a site is walked.
func (f *Feed) MaxDepth() int { return *cmp.Or(f.Depth, new(defaultDepth)) }

// PageLimit returns the most pages of a site that are watched.
func (f *Feed) PageLimit() int { return cmp.Or(f.MaxPages, defaultMaxPages) }

func (f *Feed) validateKind() error {
	if err := checkChoice("kind", f.Kind, WatchFeed, WatchPage, WatchSite); err != nil {
		return err
	}
	for _, setting := range []struct {
		name      string
		misplaced bool
		kinds     string
	}{
		{"updates", f.Updates != "" && f.HasPages(), "feed: a page is always compared by its text"},
		{"selector", f.Selector != "" && !f.HasPages(), "page or site"},
		{"ignore", len(f.Ignore) > 0 && !f.HasPages(), "page or site"},
		{"include", len(f.Include) > 0 && !f.IsSite(), "site"},
		{"exclude", len(f.Exclude) > 0 && !f.IsSite(), "site"},
		{"extensions", len(f.Extensions) > 0 && !f.IsSite(), "site"},
		{"depth", f.Depth != nil && !f.IsSite(), "site"},
		{"max_pages", f.MaxPages != 0 && !f.IsSite(), "site"},
	} {
		if setting.misplaced {
			return invalid(setting.name, "is only for kind %s", setting.kinds)
		}
	}
	switch {
	case f.MaxDepth() < 0:
		return invalid("depth", "cannot be negative")
	case f.MaxPages < 0 || f.MaxPages > mostPages:
		return invalid("max_pages", "must be between 1 and %d", mostPages)
	}
	for i, extension := range f.Extensions {
		f.Extensions[i] = strings.ToLower(strings.TrimPrefix(extension, "."))
	}
	if f.Selector = strings.TrimSpace(f.Selector); f.Selector != "" {
		if err := checkRules("selector", []string{f.Selector}, selectorProblem); err != nil {
			return err
		}
	}
	return cmp.Or(
		checkRules("ignore", f.Ignore, selectorProblem),
		checkRules("include", f.Include, patternProblem),
		checkRules("exclude", f.Exclude, patternProblem),
		checkRules("extensions", f.Extensions, extensionProblem),
	)
}

func checkRules(field string, rules []string, problemOf func(string) string) error {
	if len(rules) > mostRules {
		return invalid(field, "has more than %d entries", mostRules)
	}
	for _, rule := range rules {
		if len(rule) > longestRule {
			return invalid(field, "%.70q is longer than %d bytes", rule, longestRule)
		}
		if problem := problemOf(rule); problem != "" {
			return invalid(field, "%.70q %s", rule, problem)
		}
	}
	return nil
}

func selectorProblem(selector string) string {
	if _, err := cascadia.ParseGroup(selector); err != nil {
		return "is not a CSS selector: " + err.Error()
	}
	return ""
}

func patternProblem(pattern string) string {
	if !strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "*") {
		return "must start with / or *, as in /docs/old/* or *.txt"
	}
	return ""
}

func extensionProblem(extension string) string {
	if !extensionPattern.MatchString(extension) {
		return "is not a file extension, such as html"
	}
	return ""
}
