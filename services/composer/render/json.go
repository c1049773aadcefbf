package render

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/feedwire/feedwire/services/composer/edition"
)

type jsonDocument struct {
	Version     string       `json:"version"`
	Title       string       `json:"title"`
	HomePageURL string       `json:"home_page_url,omitempty"`
	FeedURL     string       `json:"feed_url,omitempty"`
	Description string       `json:"description,omitempty"`
	Icon        string       `json:"icon,omitempty"`
	Language    string       `json:"language,omitempty"`
	Authors     []jsonAuthor `json:"authors,omitempty"`
	Items       []jsonItem   `json:"items"`
}

type jsonAuthor struct {
	Name string `json:"name"`
}

type jsonItem struct {
	ID            string           `json:"id"`
	URL           string           `json:"url,omitempty"`
	Title         string           `json:"title,omitempty"`
	ContentHTML   string           `json:"content_html"`
	Summary       string           `json:"summary,omitempty"`
	Image         string           `json:"image,omitempty"`
	DatePublished time.Time        `json:"date_published"`
	DateModified  time.Time        `json:"date_modified,omitzero"`
	Authors       []jsonAuthor     `json:"authors,omitempty"`
	Tags          []string         `json:"tags,omitempty"`
	Attachments   []jsonAttachment `json:"attachments,omitempty"`
	ITunes        map[string]any   `json:"_itunes,omitempty"`
	Podcast       map[string]any   `json:"_podcast,omitempty"`
	Origin        jsonOrigin       `json:"_feedwire"`
}

type jsonAttachment struct {
	URL      string `json:"url"`
	MimeType string `json:"mime_type"`
	Size     int64  `json:"size_in_bytes,omitempty"`
}

type jsonOrigin struct {
	Title    string `json:"source_title,omitempty"`
	Link     string `json:"source_link,omitempty"`
	Orphaned bool   `json:"orphaned"`
}

func jsonAuthors(names ...string) (authors []jsonAuthor) {
	for _, name := range names {
		if name != "" {
			authors = append(authors, jsonAuthor{name})
		}
	}
	return authors
}

func jsonFeed(e *edition.Edition, self string) []byte {
	document := jsonDocument{
		Version: "https://jsonfeed.org/version/1.1", Title: e.Title, HomePageURL: e.Link, FeedURL: self, Description: e.Description,
		Icon: e.Image, Language: e.Language, Authors: jsonAuthors(e.Author), Items: make([]jsonItem, len(e.Entries)),
	}
	for i, entry := range e.Entries {
		document.Items[i] = jsonItem{
			ID: entry.GUID, URL: entry.URL, Title: entry.Title, ContentHTML: cmp.Or(entry.Content, asHTML(entry.Summary)), Summary: entry.Summary,
			Image: entry.Image, DatePublished: entry.Published, DateModified: entry.Modified, Authors: jsonAuthors(entry.Authors...), Tags: entry.Categories,
			ITunes: entry.Extensions["itunes"], Podcast: entry.Extensions["podcast"], Origin: jsonOrigin{entry.SourceTitle, entry.SourceLink, entry.Orphaned},
		}
		for _, file := range entry.Enclosures {
			document.Items[i].Attachments = append(document.Items[i].Attachments, jsonAttachment{file.URL, cmp.Or(file.Type, unknownType), file.Length})
		}
	}
	body, _ := json.Marshal(document) // Its items were read from JSON.
	return body
}
