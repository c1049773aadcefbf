package feed

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/mmcdole/gofeed/rss"
)

func (r *reader) readRSS(channel *rss.Feed) {
	f, v := r.feed, r.values
	f.Title = v.label(channel.Title)
	f.Link = v.address(channel.Link)
	f.Description = v.at(channel.Description).prose().plain()
	f.Language = cmp.Or(v.text(channel.Language), f.Language)
	f.Author = personName(v.label(channel.ManagingEditor))
	if channel.Image != nil {
		f.Image = v.address(channel.Image.URL)
	}
	f.Hints.TTL = time.Duration(smallNumber(v.text(channel.TTL))) * time.Minute
	f.Hints.SkipHours = skipHours(mapped(channel.SkipHours, v.text))
	f.Hints.SkipDays = skipDays(mapped(channel.SkipDays, v.text))
	r.completeFeed(r.extensions(channel.Extensions))

	f.Entries = make([]Entry, 0, len(channel.Items))
	for position, item := range channel.Items {
		r.add(r.rssEntry(position, item))
	}
}

func (r *reader) rssEntry(position int, item *rss.Item) *Entry {
	v := r.values
	x := r.extensions(item.Extensions)
	e := &Entry{
		Position: position,
		Title:    v.label(item.Title),
		content:  v.at(item.Content).prose(),
		summary:  v.at(item.Description).prose(),
		authors:  []string{personName(v.label(item.Author))},
	}
	for _, link := range item.Links {
		e.URL = cmp.Or(e.URL, v.address(link))
	}
	for _, category := range item.Categories {
		e.categories = append(e.categories, v.label(category.Value))
	}
	for _, file := range item.Enclosures {
		e.Enclosures = append(e.Enclosures, v.enclosure(file.URL, file.Type, file.Length))
	}
	r.completeEntry(e, x)

	permalink := ""
	if item.GUID != nil {
		e.GUID = v.text(item.GUID.Value)
		if !strings.EqualFold(v.text(item.GUID.IsPermalink), "false") {
			permalink = webAddress(e.GUID)
			if strings.HasPrefix(e.GUID, "/") {
				permalink = v.address(item.GUID.Value)
			}
		}
	}
	about := x.text(itemPrefix, "about")
	e.GUID = cmp.Or(e.GUID, about, x.text("atom", "id"))
	e.URL = cmp.Or(e.URL, permalink, webAddress(about))
	return e
}

var mailbox = regexp.MustCompile(`^\S+@\S+\s*\((.+)\)$|^(.+?)\s*[(<]\S+@\S+[)>]$`)

// personName takes the name from "jo@example.org (Jo)" or "Jo <jo@example.org>".
func personName(text string) string {
	if strings.Contains(text, "@") {
		if m := mailbox.FindStringSubmatch(text); m != nil {
			return m[1] + m[2]
		}
	}
	return text
}
