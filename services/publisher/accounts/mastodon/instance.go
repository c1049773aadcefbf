package mastodon

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/network/prose"
)

// instance is what a server says about itself.
type instance struct {
	Version       string
	MaxTootChars  int `json:"max_toot_chars"` // Pleroma's name for the limit.
	Configuration struct {
		Statuses struct {
			MaxCharacters int `json:"max_characters"`
			URLCharacters int `json:"characters_reserved_per_url"`
		}
		Media struct {
			ImageBytes int `json:"image_size_limit"`
		} `json:"media_attachments"`
	}
}

// describe asks once. A server that will not say has Mastodon's default limits.
func (c *client) describe(ctx context.Context) (*instance, error) {
	if known := c.instance.Load(); known != nil {
		return known, nil
	}
	var server instance
	err := c.api.Get(ctx, "api/v2/instance", nil, &server)
	if api.Final(err) {
		err = c.api.Get(ctx, "api/v1/instance", nil, &server)
	}
	if err != nil && !api.Final(err) {
		return nil, api.Preparing(err)
	}
	c.instance.Store(&server)
	return &server, nil
}

func (i *instance) limit() int {
	return cmp.Or(i.Configuration.Statuses.MaxCharacters, i.MaxTootChars, 500)
}

var remoteMention = regexp.MustCompile(`(^|[^\w=/])(@\w+)@[\w.-]*\w`)

// length counts graphemes, with every URL at one length and a mention's domain free.
func (i *instance) length(text string) int {
	words := func(text string) int {
		return uniseg.GraphemeClusterCount(remoteMention.ReplaceAllString(text, "$1$2"))
	}
	length, done := 0, 0
	for _, link := range prose.Links(text) {
		length += words(text[done:link[0]]) + cmp.Or(i.Configuration.Statuses.URLCharacters, 23)
		// Servers differ on whether a last bracket or dash belongs to the URL.
		done = link[0] + len(strings.TrimRightFunc(text[link[0]:link[1]], func(r rune) bool { return r != '/' && unicode.In(r, unicode.P, unicode.S) }))
	}
	return length + words(text[done:])
}

// honoursKeys is true of Mastodon itself. Other servers put "compatible" in their
// version, or count from zero, and may ignore Idempotency-Key.
func (i *instance) honoursKeys() bool {
	return strings.HasPrefix(i.Version, "4.") && !strings.ContainsAny(i.Version, " (")
}
