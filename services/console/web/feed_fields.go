package web

import "github.com/feedwire/feedwire/shared/catalog"

var addressField = field{
	Name: "url", Label: "Address of the blog or feed", Example: "https://blog.example.org", Required: true,
	Help: "Given a web page, feedwire finds its feed.",
}

var projectField = field{Name: "project", Label: "Project", Help: "A name to group feeds under, such as company."}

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

// feedSections returns a feed's form, which starts with some fields.
func feedSections(first ...field) []section {
	return []section{{Fields: append(first, projectField)}, loginSection, checkingSection}
}
