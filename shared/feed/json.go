package feed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	jsonfeed "github.com/mmcdole/gofeed/json"

	"github.com/feedwire/feedwire/shared/feed/internal/htmltext"
	"github.com/feedwire/feedwire/shared/feed/internal/jsonscan"
	"github.com/feedwire/feedwire/shared/feed/internal/markup"
)

func (r *reader) readJSON(text []byte) error {
	o, err := outlineJSON(text)
	if err != nil {
		return err
	}
	parsed := decodeMembers[jsonfeed.Feed](r, o.envelope)
	authors := jsonNames(parsed.Authors, parsed.Author)
	f := r.feed
	f.Format = formatJSON
	f.Title = jsonLabel(parsed.Title)
	f.Link = r.jsonAddress(parsed.HomePageURL)
	f.Self = r.jsonAddress(parsed.FeedURL)
	f.Description = jsonText(parsed.Description)
	f.Language = jsonLabel(parsed.Language)
	f.Author = cmp.Or(authors...)
	f.Image = r.jsonAddress(parsed.Icon, parsed.Favicon)
	f.Hints.Finished = parsed.Expired
	for _, hub := range decodeMembers[struct{ Hubs []struct{ Type, URL string } }](r, o.envelope).Hubs {
		if kind := strings.ToLower(jsonText(hub.Type)); kind == "websub" || kind == "pubsubhubbub" {
			f.Hubs = append(f.Hubs, r.jsonAddress(hub.URL))
		} else {
			f.note("hubs that are not WebSub are ignored", hub.Type)
		}
	}
	f.Hubs = distinct(f.Hubs)

	for position, item := range o.items {
		var members []jsonscan.Member
		err := jsonscan.Each(item.Value, func(member jsonscan.Member) bool {
			members = append(members, member)
			return len(members) <= maxJSONMembers
		})
		if err != nil || item.Value[0] != '{' {
			f.note("items that are not JSON objects are ignored", "")
			continue
		}
		e := r.jsonEntry(position, members)
		e.inheritedAuthors = authors
		r.add(e)
	}
	return nil
}

// maxJSONMembers bounds the work that one item's bad fields can cause.
const maxJSONMembers = 1000

func (r *reader) jsonEntry(position int, members []jsonscan.Member) *Entry {
	item := decodeMembers[jsonfeed.Item](r, members)
	e := &Entry{
		Position:   position,
		GUID:       jsonText(item.ID),
		Title:      jsonLabel(item.Title),
		Published:  r.date(item.DatePublished),
		Modified:   r.date(item.DateModified),
		content:    prose{source: jsonText(item.ContentHTML), isHTML: true, base: r.base}.or(prose{source: jsonText(item.ContentText)}),
		summary:    prose{source: jsonText(item.Summary)},
		image:      r.jsonAddress(item.Image, item.BannerImage),
		categories: mapped(item.Tags, jsonLabel),
		authors:    jsonNames(item.Authors, item.Author),
	}
	e.URL = r.jsonAddress(item.URL, item.ExternalURL, webAddress(e.GUID))
	if item.Attachments != nil {
		e.Enclosures = distinctFiles(mapped(*item.Attachments, func(file jsonfeed.Attachments) Enclosure {
			return Enclosure{URL: r.jsonAddress(file.URL), Type: jsonText(file.MimeType), Length: max(0, file.SizeInBytes)}
		}))
	}
	e.jsonExtensions = slices.DeleteFunc(members, func(member jsonscan.Member) bool { return !bytes.HasPrefix(member.Key, []byte("_")) })
	return e
}

// rawBreaks mends a string that a template filled without escaping it.
var rawBreaks = strings.NewReplacer("\n", `\n`, "\t", `\t`)

// decodeMembers decodes an object, less any members that would fail it.
func decodeMembers[T any](r *reader, members []jsonscan.Member) *T {
	decoded := new(T)
	if json.Unmarshal(jsonObject(members...), decoded) == nil {
		return decoded
	}
	var sound []jsonscan.Member
	for _, member := range members {
		if member.Value[0] == '"' {
			member.Value = []byte(rawBreaks.Replace(markup.Clean(string(member.Value))))
		}
		if json.Unmarshal(jsonObject(member), new(T)) == nil {
			sound = append(sound, member)
		} else {
			r.feed.note("fields with a value of the wrong kind are ignored", string(member.Key))
		}
	}
	decoded = new(T)
	_ = json.Unmarshal(jsonObject(sound...), decoded) // Each member has just been decoded alone.
	return decoded
}

func jsonObject(members ...jsonscan.Member) []byte {
	object := []byte{'{'}
	for i, member := range members {
		if i > 0 {
			object = append(object, ',')
		}
		object = fmt.Appendf(object, `"%s":%s`, member.Key, member.Value)
	}
	return append(object, '}')
}

func jsonText(text string) string { return strings.TrimSpace(markup.Clean(text)) }

func jsonLabel(text string) string { return htmltext.Collapse(markup.Clean(text)) }

// jsonAddress returns the first usable address.
func (r *reader) jsonAddress(candidates ...string) string {
	return cmp.Or(mapped(candidates, func(text string) string { return r.base.resolve(jsonText(text)) })...)
}

// jsonNames prefers version 1.1's list to version 1's single author.
func jsonNames(authors []*jsonfeed.Author, author *jsonfeed.Author) []string {
	if len(authors) == 0 {
		authors = []*jsonfeed.Author{author}
	}
	return distinct(mapped(authors, func(author *jsonfeed.Author) string {
		if author == nil {
			return ""
		}
		return jsonLabel(author.Name)
	}))
}
