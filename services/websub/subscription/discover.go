package subscription

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/fetch"
)

// offer is where a feed can be subscribed to.
type offer struct {
	Hubs  []string // In the order in which to try them.
	Topic string
}

const youTubeHub = "https://pubsubhubbub.appspot.com/"

var (
	errNoHub  = errors.New("the feed names no hub")
	errNoSelf = errors.New("the feed is private and names no self address, so its hub would learn the private one")
)

// discover applies WebSub's order: headers before the document. A hub learns a
// private feed's address only if the feed itself names both.
func discover(advert calls.Advert, private bool) (offer, error) {
	hubs, selves := headerLinks(advert.Links, "hub"), headerLinks(advert.Links, "self")
	if hubs = absolute(advert.URL, hubs); len(hubs) > 0 {
		selves = append(selves, advert.Self)
	} else {
		hubs, selves = absolute(advert.URL, advert.Hubs), slices.Insert(selves, 0, advert.Self)
	}
	if topic := youTubeTopic(advert.URL); topic != "" && !private {
		return offer{[]string{youTubeHub}, topic}, nil
	}
	if len(hubs) == 0 {
		return offer{}, errNoHub
	}
	if selves = absolute(advert.URL, selves); len(selves) == 0 && private {
		return offer{}, errNoSelf
	}
	return offer{secureFirst(hubs), append(selves, advert.URL)[0]}, nil
}

// secureFirst also drops repeats.
func secureFirst(hubs []string) (ordered []string) {
	for _, secure := range []bool{true, false} {
		for _, hub := range hubs {
			if strings.HasPrefix(hub, "https:") == secure && !slices.Contains(ordered, hub) {
				ordered = append(ordered, hub)
			}
		}
	}
	return ordered
}

// youTubeTopic returns the topic of a channel's feed, which names neither it nor its hub.
func youTubeTopic(address string) string {
	u, err := url.Parse(address)
	if err != nil || strings.TrimPrefix(fetch.Host(address), "www.") != "youtube.com" || strings.TrimPrefix(u.Path, "/xml") != "/feeds/videos.xml" {
		return ""
	}
	channel := u.Query().Get("channel_id")
	if channel == "" {
		return ""
	}
	return "https://www.youtube.com/xml/feeds/videos.xml?channel_id=" + url.QueryEscape(channel)
}

// Commas and semicolons may occur inside a link's address and its quoted values.
var (
	linkPattern      = regexp.MustCompile(`<([^>]*)>((?:[^,"]|"(?:[^"\\]|\\.)*")*)`)
	parameterPattern = regexp.MustCompile(`;\s*([^\s=;]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]*))`)
)

// headerLinks returns the addresses that Link headers (RFC 8288) give a relation.
func headerLinks(headers []string, relation string) (addresses []string) {
	for _, header := range headers {
		for _, link := range linkPattern.FindAllStringSubmatch(header, -1) {
			for _, parameter := range parameterPattern.FindAllStringSubmatch(link[2], -1) {
				relations := strings.Fields(strings.ToLower(cmp.Or(parameter[2], parameter[3])))
				if strings.EqualFold(parameter[1], "rel") && slices.Contains(relations, relation) {
					addresses = append(addresses, link[1])
				}
			}
		}
	}
	return addresses
}

// absolute keeps the web addresses. Hubs compare topics as text, so one that is
// absolute already stays exactly as it was written.
func absolute(base string, addresses []string) (kept []string) {
	from, err := url.Parse(base)
	if err != nil {
		return nil
	}
	for _, address := range addresses {
		address = strings.TrimSpace(address)
		if u, err := url.Parse(address); err == nil && address != "" && !u.IsAbs() {
			address = from.ResolveReference(u).String()
		}
		if _, err := fetch.ParseURL(address); err == nil {
			kept = append(kept, address)
		}
	}
	return kept
}
