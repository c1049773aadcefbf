package schema

import "github.com/feedwire/feedwire/shared/catalog"

// A note is what a field's Go type cannot say.
type note struct {
	help    string
	choices []string
}

func says(help string, choices ...string) note { return note{help, choices} }

var (
	id       = says("A name of a-z, 0-9, _ and -")
	projects = says("Projects whose feeds are read")
	filter   = says(`An expression that selects items, such as "go" in categories`)
	headers  = says("More request headers, by name; they are secret, so give all of them together")
	shortest = says("The shortest time between two checks")
	longest  = says("The longest time between two checks")
	initial  = says("The time between checks until a rhythm is learnt")
)

var notes = map[catalog.Kind]map[string]note{
	catalog.KindSettings: {
		"public_url":           says("How the world reaches this feedwire; it switches WebSub on"),
		"schedule.mode":        says("What sets off a fetch", string(catalog.Auto), string(catalog.OnRequest), string(catalog.Manual)),
		"schedule.default":     initial,
		"schedule.min":         shortest,
		"schedule.max":         longest,
		"network.allow":        says("Private ranges and hosts that may be fetched, also over plain HTTP"),
		"network.concurrency":  says("Requests to one host at once"),
		"network.spacing":      says("The least time between two requests to one host"),
		"network.hosts":        says("A concurrency and spacing by host name"),
		"network.cap.requests": says("The most checks that start within network.cap.per"),
		"network.cap.per":      says("The window of network.cap.requests"),
		"retention.items":      says("How long events stay in ITEMS"),
	},
	catalog.KindFeeds: {
		"id":               id,
		"url":              says("The address; fixed once created"),
		"kind":             says("What is at the address", catalog.WatchFeed, catalog.WatchPage, catalog.WatchSite),
		"project":          says("A group of feeds to join"),
		"auth.username":    says("For basic authentication"),
		"auth.password":    says("For basic authentication (secret)"),
		"auth.bearer":      says("A token, instead of a username and password (secret)"),
		"headers":          headers,
		"allow_http":       says("Fetch over plain HTTP"),
		"every":            says("hourly, twice-daily, daily, weekly or a duration; left out, it is learnt"),
		"schedule.default": initial,
		"schedule.min":     shortest,
		"schedule.max":     longest,
		"updates":          says("Which edits count", "dated", catalog.UpdatesContent),
		"paused":           says("Stop checking"),
		"private":          says("Whether the address and items are secret; left out, the URL decides"),
		"selector":         says("Page or site: the CSS selector of the part to compare"),
		"ignore":           says("Page or site: CSS selectors of parts to leave out"),
		"include":          says("Site: patterns of the paths to watch"),
		"exclude":          says("Site: patterns of the paths to leave out"),
		"extensions":       says("Site: the file extensions to watch"),
		"depth":            says("Site: how many links deep to go"),
		"max_pages":        says("Site: the most pages to watch"),
	},
	catalog.KindAccounts: {
		"id":       id,
		"type":     says("The network"),
		"spacing":  says("The least time between two posts"),
		"disabled": says("Stop posting"),
		"headers":  headers,
	},
	catalog.KindAutomations: {
		"id":             id,
		"feeds":          says("Feeds to read; * is every feed"),
		"projects":       projects,
		"filter":         filter,
		"accounts":       says("Accounts to post to"),
		"template":       says("A Go template, such as {{.title}} {{.url}}"),
		"events":         says("The events to act on", "new", "updated", "deleted"),
		"remove_deleted": says("Delete the post when its item is deleted"),
		"import":         says("Also post the existing items of this window, such as 7d"),
		"max_per_check":  says("The most posts from one check of a feed; 0 is no cap"),
		"max_age":        says("Skip items that are older; 0 is no limit"),
		"when.after":     says("Post this long after the item's date"),
		"when.before":    says("Post this long before the item's date"),
		"when.date":      says("An expression for that date; published by default"),
		"when.window":    says("How late the post may still go out"),
		"when.lock":      says("How long until an item can fire again: forever or a duration"),
		"disabled":       says("Stop acting on events"),
	},
	catalog.KindOutputs: {
		"id":          id,
		"feeds":       says("Feeds to draw on; * is every feed"),
		"projects":    projects,
		"filter":      filter,
		"limit":       says("The most items that the rule takes"),
		"include":     says("Items to add, each with a feed and an item"),
		"exclude":     says("Items to leave out, each with a feed and an item"),
		"overrides":   says("Fields to replace, each with a feed and an item"),
		"orphans":     says("What becomes of items that a source no longer lists", "keep", catalog.OrphansDrop),
		"title":       says("The feed's title"),
		"description": says("The feed's description"),
		"link":        says("The address of its web page"),
		"language":    says("A language tag, such as en-GB"),
		"author":      says("The feed's author"),
		"image":       says("The address of its picture"),
		"category":    says("The feed's category"),
		"explicit":    says("Mark it as explicit"),
		"podcast":     says("Write and check podcast tags"),
		"guid":        says("The podcast's GUID, if it has one already"),
		"cache":       says("How long a built copy may be served"),
		"key":         says("Serve it only with ?key= (secret)"),
		"public":      says("Allow private feeds in it without a key"),
	},
}
