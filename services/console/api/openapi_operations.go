package api

import (
	"net/http"
	"slices"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/schema"
)

func text(name, help string) parameter   { return parameter{name, help, schema.Of[string]()} }
func toggle(name, help string) parameter { return parameter{name, help, schema.Of[bool]()} }

func choice[T any](name, help string, choices ...T) parameter {
	p := text(name, help)
	for _, value := range choices {
		p.schema.Enum = append(p.schema.Enum, value)
	}
	return p
}

func only(names ...string) (all []parameter) {
	for _, name := range names {
		all = append(all, text(name, "Only those of this "+name))
	}
	return all
}

var limitParameter = parameter{"limit", "The most to return", &schema.Schema{Type: "integer", Minimum: new(1.0), Maximum: new(float64(admin.MaxLimit))}}

func paging(more ...parameter) []parameter {
	return append(more, text("after", "The next of the page before"), limitParameter)
}

func asJSON(s *schema.Schema) content { return content{"application/json": s} }

func ok(s *schema.Schema) map[int]content { return map[int]content{http.StatusOK: asJSON(s)} }

func okOrCreated(name string) map[int]content {
	return map[int]content{http.StatusOK: asJSON(ref(name)), http.StatusCreated: asJSON(ref(name))}
}

func raw(mediaType string, s *schema.Schema) map[int]content {
	return map[int]content{http.StatusOK: {mediaType: s}}
}

func operations() []operation {
	return slices.Concat(entryOperations(), feedOperations(), syncOperations(), publishingOperations(), systemOperations())
}

var feedSearch = paging(
	text("q", "Part of an id or URL"), text("project", "Only those of this project"),
	choice("health", "Only those in this state; failing takes in rejected and gone", calls.HealthFailing, calls.HealthPaused))

func entryOperations() (all []operation) {
	for _, kind := range catalog.Listed {
		name, one, path := schemaName(kind), kind.Singular(), " /"+string(kind)
		search, check := paging(text("q", "Part of an id")), []parameter(nil)
		if kind == catalog.KindFeeds {
			search, check = feedSearch, []parameter{toggle("check", "False saves a new feed without the feed check")}
		}
		all = append(all,
			operation{"GET" + path, "list" + name + "s", "List the " + string(kind) + " in order of id", search, nil, ok(pageOf(name))},
			operation{"GET" + path + "/{id}", "get" + name, "Show one " + one + ", without its secrets", nil, nil, ok(ref(name))},
			operation{"PUT" + path + "/{id}", "put" + name, "Create or replace one " + one, check, asJSON(ref(name)), okOrCreated(name)},
			operation{"DELETE" + path + "/{id}", "delete" + name, "Remove one " + one, nil, nil, map[int]content{http.StatusNoContent: nil}},
		)
		verbs := map[catalog.Kind][]string{
			catalog.KindFeeds: {"pause", "resume"}, catalog.KindAccounts: {"disable", "enable"}, catalog.KindAutomations: {"disable", "enable"},
		}
		for _, verb := range verbs[kind] {
			all = append(all, operation{"POST" + path + "/{id}/" + verb, verb + name, capitalised(verb) + " one " + one, nil, nil, ok(ref(name))})
		}
	}
	return all
}

func feedOperations() []operation {
	list := content{"text/x-opml": schema.Of[string](), "text/plain": schema.Of[string]()}
	importing := []parameter{
		text("project", "For every feed, instead of its folder"), toggle("allow_http", "Set allow_http on every feed"),
		toggle("paused", "Add the feeds paused"), toggle("dry_run", "Save nothing"),
	}
	return []operation{
		{"POST /feeds", "addFeed", "Check and add a feed, choosing its id if it has none", nil, asJSON(ref("Feed")), okOrCreated("Feed")},
		{"POST /check", "checkFeed", "Run the feed check, and save nothing", nil, asJSON(ref("Feed")), ok(ref("FeedReport"))},
		{"GET /feeds/{id}/items", "listFeedItems", "List a feed's items, with what happened to each", nil, nil, ok(ref("FeedItems"))},
		{"POST /feeds/{id}/resubscribe", "resubscribeFeed", "Ask the feed's hub for a subscription again", nil, nil, ok(ref("Feed"))},
		{"GET /projects", "listProjects", "List the projects that have feeds", nil, nil, ok(pageOf("Project"))},
		{"POST /import", "importFeeds", "Add the feeds of an OPML file or a list of URLs", importing, list, ok(ref("ImportResult"))},
		{"GET /export", "exportFeeds", "List the feeds as OPML, without credentials", only("project"), nil, raw("text/x-opml", schema.Of[string]())},
	}
}

func syncOperations() []operation {
	query := []parameter{toggle("wait", "Answer once the checks are done and diffed"), toggle("full", "Check all of a site's pages, due or not")}
	gives := map[int]content{http.StatusOK: asJSON(ref("SyncResult")), http.StatusAccepted: asJSON(ref("SyncStarted"))}
	return []operation{
		{"POST /sync", "syncAll", "Check every feed now", query, nil, gives},
		{"POST /feeds/{id}/sync", "syncFeed", "Check a feed now", query, nil, gives},
		{"POST /projects/{id}/sync", "syncProject", "Check a project's feeds now", query, nil, gives},
		{"POST /tick", "tick", "Check the feeds that are due", query[:1], nil, gives},
	}
}

func publishingOperations() []operation {
	previewing := []parameter{text("feed", "Use this feed's items"), limitParameter}
	picking := paging(text("feed", "Only those of this feed"), text("q", "Part of a title"), toggle("chosen", "Only those that the output has"))
	posts := paging(append(only("feed", "item", "automation", "account"), choice("state", "Only those in this state", calls.PostStates...))...)
	return []operation{
		{"GET /account-types", "listAccountTypes", "List the networks and their settings", nil, nil, ok(pageOf("AccountType"))},
		{"POST /accounts/{id}/test", "testAccount", "Check an account's credentials, without posting", nil, nil, ok(ref("AccountTest"))},
		{"POST /accounts/{id}/resume", "resumeAccount", "Lift the pause that rejected credentials put on an account", nil, nil, ok(ref("Account"))},
		{"GET /automations/{id}/preview", "previewAutomation", "Show what an automation would send", previewing, nil, ok(pageOf("PreviewItem"))},
		{"POST /preview", "previewDraft", "Show what an unsaved automation would send", previewing, asJSON(ref("Automation")), ok(pageOf("PreviewItem"))},
		{"GET /outputs/{id}/items", "listOutputItems", "List the items that an output has or could have", picking, nil, ok(pageOf("OutputItem"))},
		{"GET /posts", "listPosts", "List posts, newest first", posts, nil, ok(pageOf("Post"))},
		{"POST /posts/{id}/retry", "retryPost", "Send a post as soon as its account can", nil, nil, ok(ref("Post"))},
		{"POST /posts/{id}/discard", "discardPost", "Give a post up", nil, nil, ok(ref("Post"))},
	}
}

func systemOperations() []operation {
	following := append(only("feed"), text("after", "The id of the last event received, or 0 for all that are kept"))
	decisions := paging(only("feed", "item", "automation", "account", "outcome")...)
	return []operation{
		{"GET /settings", "getSettings", "Show the settings", nil, nil, ok(ref("Settings"))},
		{"PUT /settings", "putSettings", "Replace the settings", nil, asJSON(ref("Settings")), ok(ref("Settings"))},
		{"GET /status", "getStatus", "Show the state of the whole system", nil, nil, ok(ref("Status"))},
		{"GET /journal", "listJournal", "List decisions and their reasons, newest first", decisions, nil, ok(pageOf("JournalEntry"))},
		{"GET /events", "followEvents", "Stream server-sent events, each with an Event as its data", following, nil, raw("text/event-stream", schema.Of[string]())},
		{"GET /nats-url", "getNATSURL", "Show a NATS URL that can only read the events", nil, nil, ok(ref("ReaderURL"))},
		{"GET /backup", "getBackup", "Stream a backup", nil, nil, raw("application/zstd", &schema.Schema{Type: "string", Format: "binary"})},
		{"GET /openapi.json", "getOpenAPI", "Show this document", nil, nil, ok(&schema.Schema{Type: "object"})},
	}
}
