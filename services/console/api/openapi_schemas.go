package api

import (
	"maps"
	"strings"
	"time"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/journal"
	"github.com/feedwire/feedwire/shared/schema"
)

func ref(name string) *schema.Schema { return &schema.Schema{Ref: "#/components/schemas/" + name} }

func pageOf(name string) *schema.Schema {
	page := schema.Of[admin.Page[any]]()
	page.Properties["items"] = &schema.Schema{Type: "array", Items: ref(name)}
	return page
}

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func schemaName(kind catalog.Kind) string {
	if kind == catalog.KindSettings {
		return "Settings"
	}
	return capitalised(kind.Singular())
}

// shownFields are what catalog.Show adds to an entry.
type shownFields struct {
	Source  string    `json:"source" jsonschema:"api, or file for an entry that can be changed only there"`
	Created time.Time `json:"created"`
	Updated time.Time `json:"updated"`
	Secrets []string  `json:"secrets" jsonschema:"The fields that are set but not shown; one that a request leaves out is kept"`
}

func components(accountTypes []catalog.AccountType) map[string]*schema.Schema {
	all := map[string]*schema.Schema{
		"Problem": schema.Of[Problem](), "Status": schema.Of[Status](), "ReaderURL": schema.Of[ReaderURL](),
		"SyncStarted": schema.Of[SyncStarted](), "SyncResult": schema.Of[calls.SyncResult](), "ImportResult": schema.Of[admin.ImportResult](),
		"FeedStatus": schema.Of[admin.FeedStatus](), "FeedItems": schema.Of[admin.FeedItems](),
		"FeedReport": schema.Of[feed.Report](), "Project": schema.Of[admin.Project](), "Event": schema.Of[event.Event](),
		"AccountStatus": schema.Of[calls.AccountStatus](), "AccountType": schema.Of[catalog.AccountType](), "AccountTest": schema.Of[AccountTest](),
		"OutputStatus": schema.Of[calls.OutputStatus](), "OutputItem": schema.Of[calls.OutputItem](),
		"PreviewItem": schema.Of[admin.PreviewItem](), "Post": schema.Of[calls.Post](), "JournalEntry": schema.Of[journal.Entry](),
	}
	for _, name := range []string{"last_check", "last_success", "next_check"} {
		all["FeedStatus"].Properties[name] = schema.Of[*time.Time]() // As its MarshalJSON writes them.
	}

	for _, kind := range append([]catalog.Kind{catalog.KindSettings}, catalog.Listed...) {
		name, entry, shown := schemaName(kind), schema.Entry(kind, accountTypes), schema.Of[shownFields]().Properties
		if all[name+"Status"] != nil {
			shown["status"] = ref(name + "Status")
		}
		for _, field := range shown {
			field.ReadOnly = true
		}
		maps.Copy(entry.Properties, shown)
		// A request may leave out the id and what is kept, and an answer the secrets.
		entry.Required, all[name] = nil, entry
	}
	return all
}
