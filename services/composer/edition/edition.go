// Package edition decides what an output holds, and what is wrong with it. It
// reads the index through a transaction, and no clock.
package edition

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/feed"
)

// Edition is an output's content at one time, in no particular format.
type Edition struct {
	Title, Description, Link, Language, Author, Image string

	Category          []string // A category, and perhaps a subcategory.
	Explicit, Podcast bool
	GUID              string
	Entries           []Entry

	// Address is where the output is served, less the format's ending. It is empty without public_url.
	Address, Key string

	Changed time.Time `json:"-"`
}

// Entry is an item as an output shows it. It always has a date, and its GUID is ours.
type Entry struct {
	feed.Item
	Feed                    string
	SourceTitle, SourceLink string
	Orphaned                bool
}

// Path returns where an output is served, less the format's ending.
func Path(outputID string) string { return "/out/" + outputID }

// Self returns the edition's own URL in one format, or "" if that is not known.
func (e *Edition) Self(ending string) string {
	switch {
	case e.Address == "":
		return ""
	case e.Key == "":
		return e.Address + ending
	}
	return e.Address + ending + "?key=" + url.QueryEscape(e.Key)
}

// Hash identifies the content.
func (e *Edition) Hash() uint64 {
	hasher := xxh3.New()
	_ = json.NewEncoder(hasher).Encode(e) // Its items were read from JSON.
	return hasher.Sum64()
}

// Compose makes the selection's edition, and its status but for what only the caller knows.
func (s *Selection) Compose(publicURL, guid string) (*Edition, calls.OutputStatus) {
	o := s.output
	e := &Edition{
		Title: cmp.Or(strings.TrimSpace(o.Title), o.ID), Description: strings.TrimSpace(o.Description), Link: cmp.Or(o.Link, publicURL),
		Language: o.Language, Author: strings.TrimSpace(o.Author), Image: o.Image,
		Explicit: o.Explicit, Podcast: o.Podcast, GUID: guid, Key: o.Key,
	}
	if publicURL != "" {
		e.Address = publicURL + Path(o.ID)
	}
	for name := range strings.SplitSeq(o.Category, ">") {
		if name = strings.TrimSpace(name); name != "" {
			e.Category = append(e.Category, name)
		}
	}
	status := calls.OutputStatus{GUID: guid, Unread: s.unread}
	var left leftOut
	for c := range s.Candidates(true) {
		if !c.Reason.Chosen() {
			left.note(c)
			continue
		}
		if e.Entries = append(e.Entries, s.Entry(c)); c.Orphaned {
			status.Orphans++
		}
	}
	status.Items, status.Validation = len(e.Entries), s.validate(e, left)
	return e, status
}

// Entry loads a candidate.
func (s *Selection) Entry(c *Candidate) Entry {
	item, _ := c.source.Item(s.tx, c.ID)
	item.GUID, item.Published = "urn:feedwire:"+c.Feed()+":"+c.ID, time.UnixMilli(c.date).UTC()
	item.Extensions = episodeTags(item.Extensions)
	if c.Override != nil {
		override(&item, c.Override)
	}
	channel := c.source.Channel
	if len(item.Authors) == 0 && channel.Author != "" {
		item.Authors = []string{channel.Author}
	}
	return Entry{Item: item, Feed: c.Feed(), SourceTitle: channel.Title, SourceLink: channel.Link, Orphaned: c.Orphaned}
}

// Enclosure returns the file for formats that take only one: the first sound or video, or else the first.
func (e *Entry) Enclosure() (first feed.Enclosure) {
	for _, file := range e.Enclosures {
		if strings.HasPrefix(file.Type, "audio/") || strings.HasPrefix(file.Type, "video/") {
			return file
		}
		first = cmp.Or(first, file)
	}
	return first
}
