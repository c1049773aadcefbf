package opml

import (
	"encoding/xml"
	"io"
)

// ContentType is the usual media type of OPML.
const ContentType = "text/x-opml; charset=utf-8"

type document struct {
	XMLName  xml.Name   `xml:"opml"`
	Version  string     `xml:"version,attr"`
	Title    string     `xml:"head>title"`
	Outlines []*outline `xml:"body>outline"`
}

type outline struct {
	Type     string     `xml:"type,attr,omitempty"`
	Text     string     `xml:"text,attr"`
	Title    string     `xml:"title,attr"`
	URL      string     `xml:"xmlUrl,attr,omitempty"`
	Outlines []*outline `xml:"outline"`
}

// Write writes OPML 2.0, with each folder where its first subscription is.
func Write(out io.Writer, subscriptions []Subscription) error {
	root := &outline{}
	folders := map[string]*outline{"": root}
	for _, s := range subscriptions {
		folder := folders[s.Folder]
		if folder == nil {
			folder = &outline{Text: s.Folder, Title: s.Folder}
			folders[s.Folder], root.Outlines = folder, append(root.Outlines, folder)
		}
		folder.Outlines = append(folder.Outlines, &outline{Type: "rss", Text: s.Title, Title: s.Title, URL: s.URL})
	}
	if _, err := io.WriteString(out, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(out)
	encoder.Indent("", "  ")
	if err := encoder.Encode(document{Version: "2.0", Title: "feedwire", Outlines: root.Outlines}); err != nil {
		return err
	}
	_, err := io.WriteString(out, "\n")
	return err
}
