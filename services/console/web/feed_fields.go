package web

import (
	"slices"

	"github.com/feedwire/feedwire/shared/catalog"
)

var addressField = field{
	Name: "url", Label: "Address of the blog or feed", Example: "https://blog.example.org", Required: true,
	Help: "Given a web page, feedwire finds its feed.",
}

var projectField = field{Name: "project", Label: "Project", Help: "Optional: a name to group feeds under, such as company."}

var loginSection = section{Title: "Login", Help: "For a private feed: a username and password, or a bearer token.", Folded: true, Fields: []field{
	{Name: "auth.username", Label: "Username"},
	{Name: "auth.password", Label: "Password", Control: secretLine},
	{Name: "auth.bearer", Label: "Bearer token", Control: secretLine},
	headersField,
}}

var headersField = field{Name: "headers", Label: "Extra headers", Control: headers, Example: "X-Api-Key: …", Help: "One on each line."}

var checkingSection = section{Title: "Checking", Folded: true, Fields: append([]field{
	{Name: "every", Label: "Interval", Control: choice, Options: []option{
		{Label: "Adaptive: follow the feed’s own rhythm"},
		{Value: "5m", Label: "Every 5 minutes"},
		{Value: "15m", Label: "Every 15 minutes"},
		{Value: "hourly", Label: "Hourly"},
		{Value: "twice-daily", Label: "Twice a day"},
		{Value: "daily", Label: "Daily"},
		{Value: "weekly", Label: "Weekly"},
	}},
	{Name: "updates", Label: "An item counts as updated", Control: choice, Options: []option{
		{Label: "When its content and its date both change"},
		{Value: catalog.UpdatesContent, Label: "Whenever its content changes"},
	}},
	{Name: "allow_http", Label: "Allow plain HTTP", Control: toggle, Help: "Anyone on the way could read or change the feed."},
}, intervalFields...)}

var kindField = field{Name: "kind", Label: "Watch", Control: choice, Options: []option{
	{Label: "Its feed"},
	{Value: catalog.WatchPage, Label: "The text of this one page"},
	{Value: catalog.WatchSite, Label: "Every page of the site"},
}}

var pageFields = []field{
	{Name: "selector", Label: "The part of a page to compare", Control: code, Help: "A CSS selector. By default, the main content."},
	{Name: "ignore", Label: "Parts to ignore", Control: lines, Help: "CSS selectors, one on each line."},
}

var siteFields = []field{
	{Name: "include", Label: "Only these pages of a site", Control: lines, Help: "Paths such as /docs/*, one on each line."},
	{Name: "exclude", Label: "Not these pages", Control: lines},
	{Name: "extensions", Label: "Only files with these extensions", Control: words},
	{Name: "depth", Label: "Most links away from the start"},
	{Name: "max_pages", Label: "Most pages"},
}

// newFeedSections returns the form of a feed of any kind, with more fields after its address.
func newFeedSections(more ...field) []section {
	return []section{
		{Fields: slices.Concat([]field{addressField}, more, []field{projectField})},
		{Title: "No feed? Watch a page or a site", Folded: true, Fields: slices.Concat([]field{kindField}, pageFields, siteFields)},
		loginSection, checkingSection,
	}
}

// feedSections returns the form of a saved feed of some kind.
func feedSections(kind any) []section {
	sections := []section{{Fields: []field{
		{Name: "url", Label: "Address", Control: fixed, Help: "A feed’s address cannot be changed. Add another feed for a new one."},
		projectField,
		{Name: "private", Label: "Private", Control: choice, Help: "A private feed’s items go into an output only behind a key, or on your word.", Options: []option{
			{Label: "If it has a login, or its address seems to hold a token"},
			{Value: "true", Label: "Yes"},
			{Value: "false", Label: "Only if it has a login"},
		}},
	}}}
	switch kind {
	case catalog.WatchPage:
		sections = append(sections, section{Title: "Page", Fields: pageFields})
	case catalog.WatchSite:
		sections = append(sections, section{Title: "Site", Fields: slices.Concat(pageFields, siteFields)})
	}
	return append(sections, loginSection, checkingSection)
}
