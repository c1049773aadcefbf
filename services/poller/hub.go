package poller

import (
	"net/url"
	"slices"
	"strings"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/fetch"
)

const (
	maxLinks      = 8
	maxLinkLength = 4096
)

// hubState is what the poller knows of a feed's WebSub hub.
type hubState struct {
	Advert advert `cbor:"1,keyasint,omitzero"`
	Untold bool   `cbor:"2,keyasint,omitempty"` // The websub service has yet to hear of Advert or Missed.
	Missed bool   `cbor:"3,keyasint,omitempty"`

	State   calls.PushState `cbor:"4,keyasint,omitempty"`
	Reason  string          `cbor:"5,keyasint,omitempty"`
	Until   int64           `cbor:"6,keyasint,omitempty"` // In Unix seconds.
	Notices uint32          `cbor:"7,keyasint,omitempty"` // Counts the PushChanged calls.

	Distrusted bool `cbor:"8,keyasint,omitempty"` // It missed something, and has announced nothing new since.
}

// advert is what a poll said about WebSub. It is zero for a feed with no sign of a hub.
type advert struct {
	URL   string   `cbor:"1,keyasint,omitempty"`
	Links []string `cbor:"2,keyasint,omitempty"`
	Hubs  []string `cbor:"3,keyasint,omitempty"`
	Self  string   `cbor:"4,keyasint,omitempty"`
}

func (a advert) equal(b advert) bool {
	return a.URL == b.URL && a.Self == b.Self && slices.Equal(a.Links, b.Links) && slices.Equal(a.Hubs, b.Hubs)
}

// after returns the advert that a successful poll leaves. Read is nil unless the differ parsed a document.
func (a advert) after(resp *fetch.Response, read *bus.Outcome) advert {
	a.URL = resp.URL
	if read != nil {
		a.Hubs, a.Self = read.Hubs, read.Self
	}
	// A 304 need not repeat the headers.
	if links := webSubLinks(resp.Header["Link"]); len(links) > 0 || resp.Status/100 == 2 {
		a.Links = links
	}
	namesHub := func(link string) bool { return hasRelation(link, "hub") }
	if len(a.Hubs) == 0 && !slices.ContainsFunc(a.Links, namesHub) && !isYouTube(a.URL) {
		return advert{}
	}
	return a
}

func webSubLinks(headers []string) (links []string) {
	for _, link := range headers {
		if len(links) < maxLinks && len(link) <= maxLinkLength && (hasRelation(link, "hub") || hasRelation(link, "self")) {
			links = append(links, link)
		}
	}
	return links
}

// hasRelation errs towards yes: the websub service parses the header.
func hasRelation(link, relation string) bool {
	for part := range strings.SplitSeq(strings.ToLower(link), "<") {
		if _, parameters, _ := strings.Cut(part, ">"); strings.Contains(parameters, relation) {
			return true
		}
	}
	return false
}

// isYouTube recognises the feeds that have a hub and name none.
func isYouTube(address string) bool {
	if !strings.Contains(address, "/feeds/videos.xml") {
		return false
	}
	u, err := url.Parse(address)
	return err == nil && strings.HasSuffix("."+strings.ToLower(u.Hostname()), ".youtube.com")
}

func (h *hubState) advertise(a advert) {
	if !a.equal(h.Advert) {
		h.Advert, h.Untold = a, true
	}
}

func (h *hubState) set(status calls.PushStatus) {
	h.State, h.Reason, h.Until = status.State, status.Reason, max(status.Until.Unix(), 0)
}
