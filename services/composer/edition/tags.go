package edition

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/feed"
)

// carried lists the tags that describe an episode wherever it is. Its numbers
// belong to its own show, and a channel's tag could take our subscribers away.
var carried = map[string][]string{
	"itunes": {"author", "block", "duration", "episodeType", "explicit", "image", "isClosedCaptioned", "keywords", "subtitle", "summary", "title"},
	"podcast": {
		"alternateEnclosure", "chapters", "chat", "contentLink", "funding", "image", "images", "license", "location",
		"person", "socialInteract", "soundbite", "transcript", "txt", "value",
	},
}

var explicitValues = map[string]string{"true": "true", "yes": "true", "explicit": "true", "false": "false", "no": "false", "clean": "false"}

// episodeTags returns the extensions that an output carries over.
func episodeTags(source feed.Extensions) feed.Extensions {
	tags := feed.Extensions{}
	for prefix, names := range carried {
		tags[prefix] = map[string]any{}
		for name, value := range source[prefix] {
			if i := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) }); i >= 0 && value != "" {
				tags[prefix][names[i]] = disarmed(value)
			}
		}
	}
	itunes := tags["itunes"]
	// Readers take these for HTML, which nobody has sanitised.
	rewrite(itunes, "summary", plainWords)
	rewrite(itunes, "subtitle", plainWords)
	rewrite(itunes, "explicit", func(text string) string { return explicitValues[strings.ToLower(text)] })
	return tags
}

var activeAddress = regexp.MustCompile(`(?i)^(javascript|vbscript|data|file):`)

// disarmed removes the attributes that would run or read something where an app follows them.
func disarmed(element any) any {
	switch element := element.(type) {
	case []any:
		for _, one := range element {
			disarmed(one)
		}
	case map[string]any:
		for key, value := range element {
			if text, _ := disarmed(value).(string); key != feed.TextKey && activeAddress.MatchString(strings.Join(strings.Fields(text), "")) {
				delete(element, key)
			}
		}
	}
	return element
}

var angleBrackets = strings.NewReplacer("<", "‹", ">", "›")

func plainWords(html string) string { return angleBrackets.Replace(feed.PlainText(html)) }

func rewrite(tags map[string]any, name string, change func(string) string) {
	text, _ := tags[name].(string)
	if text = change(text); text == "" {
		delete(tags, name)
	} else {
		tags[name] = text
	}
}

// override also drops the tags that podcast apps would show instead of the new values.
func override(item *feed.Item, o *catalog.Override) {
	itunes := item.Extensions["itunes"]
	if o.Title != "" {
		item.Title = o.Title
		delete(itunes, "title")
	}
	if o.Summary != "" || o.Content != "" {
		item.Summary, item.Content = o.Summary, o.Content
		delete(itunes, "summary")
		delete(itunes, "subtitle")
	}
	if o.Image != "" {
		item.Image, itunes["image"] = o.Image, map[string]any{feed.AttributeMark + "href": o.Image}
	}
	if o.Authors != nil {
		item.Authors = o.Authors
		delete(itunes, "author")
	}
	if o.Categories != nil {
		item.Categories = o.Categories
	}
	for name, number := range map[string]int{"season": o.Season, "episode": o.Episode} {
		if number > 0 {
			itunes[name] = strconv.Itoa(number)
		}
	}
	item.URL, item.Modified = cmp.Or(o.URL, item.URL), dateOr(o.Modified, item.Modified)
}
