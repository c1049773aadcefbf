package catalog

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/fetch"
)

var notInID = regexp.MustCompile(`[^a-z0-9_]+`)

// Slug turns a name into an id. It is empty if the name has nothing that an id can hold.
func Slug(name string) string {
	const room = 48
	slug := strings.Trim(notInID.ReplaceAllString(strings.ToLower(name), "-"), "-")
	return strings.TrimRight(slug[:min(len(slug), room)], "-")
}

// FeedID names a feed after its host, since ids are public and the rest of a URL
// may be secret. If that id is taken, it adds a hash of the URL.
func FeedID(address string, taken func(id string) bool) string {
	id := Slug(strings.TrimPrefix(fetch.Host(address), "www."))
	for seed, base := uint64(0), id; id == "" || taken(id); seed++ {
		id = strings.TrimPrefix(fmt.Sprintf("%s-%06x", base, xxh3.HashStringSeed(address, seed)>>40), "-")
	}
	return id
}
