package web

import (
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
)

var (
	allEvents = []string{string(event.New), string(event.Updated), string(event.Deleted)}

	eventFields = []field{
		{Name: "events", Label: "Act on", Control: checks, Options: []option{
			{Value: string(event.New), Label: "New items", Note: "are posted"},
			{Value: string(event.Updated), Label: "Updates", Note: "edit the post"},
			{Value: string(event.Deleted), Label: "Deletions", Note: "move the post to the trash"},
		}},
		{Name: "remove_deleted", Label: "Also delete the post on the network when its item is deleted", Control: toggle},
	}

	importField = field{Name: "import", Label: "Items that the feed has already", Control: choice, Options: []option{
		{Label: "Leave them, and post only new ones"},
		{Value: "1d", Label: "Post those of the last day"},
		{Value: "7d", Label: "Post those of the last week"},
		{Value: "30d", Label: "Post those of the last 30 days"},
		{Value: "365d", Label: "Post those of the last year"},
	}}

	sourceFields = []field{
		{Name: "feeds", Label: "Feeds", Control: words, Help: "Their names, or * for every feed."},
		{Name: "projects", Label: "Projects", Control: words, Help: "Every feed of these projects, as well."},
	}

	filterField = field{
		Name: "filter", Label: "Filter", Control: code, Example: `"go" in categories`,
		Help: "Leave it empty to take every item.",
	}

	templateField = field{
		Name: "template", Label: "Template", Control: area, Example: "{{.title}} {{.url}}",
		Help: "Leave it empty for each network’s own default. A post that is too long is shortened, never in its link.",
	}

	limitsSection = section{Title: "Limits", Help: "Left empty, social accounts have these defaults and webhooks have no limit. 0 lifts a limit.", Folded: true, Fields: []field{
		{Name: "max_per_check", Label: "Most posts for one check", Example: "20", Help: "The rest wait; none is dropped."},
		{Name: "max_age", Label: "Skip items older than", Example: "14d"},
	}}

	triggerSection = section{Title: "Timed trigger", Help: "Post some time after or before an item’s date, and not when it appears.", Folded: true, Fields: []field{
		{Name: "when.after", Label: "After the date", Help: "Such as 7d."},
		{Name: "when.before", Label: "Or before the date"},
		{Name: "when.date", Label: "The date", Control: code, Example: "published", Help: "published, modified, expires, seen, or an expression."},
		{Name: "when.window", Label: "Post at most this late", Example: "1d"},
		{Name: "when.lock", Label: "Do not post it again for", Example: "forever"},
	}}
)

func (s site) accountsField() field {
	f, names := field{Name: "accounts", Label: "Post to", Control: checks}, s.networkNames()
	for entry := range s.Catalog.After(catalog.KindAccounts, "") {
		account := entry.(*catalog.Account)
		note := names[account.Type]
		if account.Disabled {
			note += ", disabled"
		}
		f.Options = append(f.Options, option{Value: account.ID, Label: account.ID, Note: note})
	}
	return f
}
