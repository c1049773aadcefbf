package discord

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/markup"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/picture"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/services/publisher/network/prose"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/event"
)

const (
	maxContent    = 2000
	maxThreadName = 100
)

var style = markup.Style{Text: markup.Markdown.Text, Link: markup.Markdown.Link, Mentions: true}

type draft struct {
	Content    string
	Mentions   mentions
	ThreadName string
}

// mentions lists who may be pinged, whatever the content says.
type mentions struct {
	Parse []string `json:"parse"`
	Users []string `json:"users,omitempty"`
	Roles []string `json:"roles,omitempty"`
}

func (c *client) Compose(_ context.Context, template *network.Template, e event.Event) (network.Message, error) {
	content, spans, err := style.Write(template, e, maxContent, markup.UTF16)
	if err != nil {
		return network.Message{}, err
	}
	post := draft{Content: content, Mentions: mentionsIn(spans.Own())}
	if c.forum {
		post.ThreadName = threadName(cmp.Or(e.Data.Item.Title, e.Data.Item.Summary, e.Data.Feed.Title))
	}
	return network.Message{
		Text: content, Length: markup.UTF16(content), Limit: maxContent,
		Image: picture.Of(e, c.images), Body: codec.Marshal(post),
	}, nil
}

var userOrRole = regexp.MustCompile(`<@([!&]?)(\d+)>`)

func mentionsIn(own string) mentions {
	allowed := mentions{Parse: []string{}}
	if strings.Contains(own, "@everyone") || strings.Contains(own, "@here") {
		allowed.Parse = []string{"everyone"}
	}
	for _, found := range userOrRole.FindAllStringSubmatch(own, -1) {
		list := &allowed.Users
		if found[1] == "&" {
			list = &allowed.Roles
		}
		if !slices.Contains(*list, found[2]) {
			*list = append(*list, found[2])
		}
	}
	return allowed
}

func threadName(title string) string {
	spans, err := markup.Style{}.Fit(prose.Spans{{Kind: prose.Text, Text: title}}, maxThreadName,
		func(spans prose.Spans) int { return markup.UTF16(spans.String()) })
	if err != nil {
		return "New post"
	}
	return spans.String()
}
