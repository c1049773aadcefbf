package feed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	jsonfeed "github.com/mmcdole/gofeed/json"

	"github.com/feedwire/feedwire/shared/feed/internal/htmltext"
	"github.com/feedwire/feedwire/shared/feed/internal/jsonscan"
	"github.com/feedwire/feedwire/shared/feed/internal/markup"
)

// jsonOutline is the top level of a JSON Feed, which Parse and Abridge share.
type jsonOutline struct {
	envelope []jsonscan.Member
	items    []jsonscan.Member
	listAt   int // The offset that those of the items count from.
}

var errNotJSONFeed = errors.New("this is JSON but not a JSON Feed, perhaps an error message: it lacks a jsonfeed.org version or a list of items")

func jsonStart(text []byte) []byte {
	return bytes.TrimLeft(bytes.TrimPrefix(text, []byte(utf8BOM)), " \t\r\n")
}

func isJSON(text []byte) bool {
	text = jsonStart(text)
	if bytes.HasPrefix(text, []byte("[")) { // Unless it is a log line, printed before an XML feed.
		return bytes.HasSuffix(bytes.TrimSpace(text), []byte("]"))
	}
	return bytes.HasPrefix(text, []byte("{"))
}

func outlineJSON(text []byte) (jsonOutline, error) {
	var o jsonOutline
	var list []byte
	object, versioned := jsonStart(text), false
	err := jsonscan.Each(object, func(member jsonscan.Member) bool {
		if string(member.Key) == "items" && member.Value[0] == '[' && list == nil {
			list, o.listAt = member.Value, len(text)-len(object)+member.From
		} else {
			versioned = versioned || string(member.Key) == "version" && bytes.Contains(member.Value, []byte("jsonfeed.org"))
			o.envelope = append(o.envelope, member)
		}
		return len(o.envelope) <= maxEnvelope
	})
	if err == nil && (!versioned || list == nil) {
		return o, errNotJSONFeed
	}
	if err == nil {
		err = jsonscan.Each(list, func(item jsonscan.Member) bool {
			o.items = append(o.items, item)
			return len(o.items) <= MaxItems
		})
	}
	switch {
	case errors.Is(err, jsonscan.ErrTruncated):
		return o, errTruncated
	case errors.Is(err, jsonscan.ErrTooDeep):
		return o, errTooDeep
	case len(o.items) > MaxItems:
		return o, errTooManyItems
	}
	return o, err
}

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
		if strings.EqualFold(hub.Type, "WebSub") || strings.EqualFold(hub.Type, "PubSubHubbub") {
			f.Hubs = append(f.Hubs, r.jsonAddress(hub.URL))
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

// publicJSONExtensions files "_shop": {"price": 5} as shop.price = "5".
func publicJSONExtensions(members []jsonscan.Member) Extensions {
	var public Extensions
	for _, member := range members {
		decoder := json.NewDecoder(bytes.NewReader(member.Value))
		decoder.UseNumber()
		var decoded any
		if decoder.Decode(&decoded) != nil {
			continue
		}
		decoded = withStringLeaves(decoded)
		fields, isObject := decoded.(map[string]any)
		if !isObject {
			fields = map[string]any{"value": decoded}
		}
		if public == nil {
			public = Extensions{}
		}
		public[markup.Clean(string(member.Key[1:]))] = fields
	}
	return public
}

func withStringLeaves(decoded any) any {
	switch decoded := decoded.(type) {
	case nil:
		return ""
	case []any:
		return mapped(decoded, withStringLeaves)
	case map[string]any:
		for key, field := range decoded {
			decoded[key] = withStringLeaves(field)
		}
		return decoded
	}
	return markup.Clean(fmt.Sprint(decoded))
}
