package matrix

import (
	"context"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/markup"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/picture"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/event"
)

// maxContent is in bytes. An event may have 65,536, and an edit carries its content twice.
const maxContent = 30_000

// The picture goes inside the message, so that a post stays one event.
var imageLimits = picture.Limits{Bytes: 1 << 20, Side: 800}

type content struct {
	Type      string   `json:"msgtype"`
	Body      string   `json:"body"`
	Format    string   `json:"format"`
	Formatted string   `json:"formatted_body"`
	Mentions  mentions `json:"m.mentions"` // Even when empty, it stops servers finding names in the body.

	Key        string   `json:"io.github.feedwire.key,omitempty"` // Lets Resume recognise the post.
	NewContent *content `json:"m.new_content,omitempty"`
	Relation   object   `json:"m.relates_to,omitempty"`
}

type mentions struct {
	Users []string `json:"user_ids,omitempty"`
	Room  bool     `json:"room,omitempty"`
}

func (c *client) content(formatted string) content {
	text, links := markup.Visible(formatted)
	return content{
		Type:      c.messageType,
		Body:      strings.Join(append([]string{text}, links...), "\n"),
		Format:    "org.matrix.custom.html",
		Formatted: strings.ReplaceAll(formatted, "\n", "<br>"),
	}
}

func (c *client) Compose(_ context.Context, template *network.Template, e event.Event) (network.Message, error) {
	length := func(formatted string) int { return len(api.JSON(c.content(formatted))) }
	formatted, spans, err := markup.HTML.Write(template, e, maxContent, length)
	if err != nil {
		return network.Message{}, err
	}
	post := c.content(formatted)
	post.Mentions = mentionsIn(spans.Own())
	return network.Message{
		Text: post.Body, Length: length(formatted), Limit: maxContent,
		Image: picture.Of(e, c.images), Body: codec.Marshal(post),
	}, nil
}

var mention = regexp.MustCompile(`\B@(?:[a-z0-9._=/+-]+:[a-zA-Z0-9.-]*[a-zA-Z0-9](?::\d+)?|room\b)`)

func mentionsIn(own string) mentions {
	var named mentions
	for _, name := range mention.FindAllString(own, -1) {
		if name == "@room" {
			named.Room = true
		} else if !slices.Contains(named.Users, name) {
			named.Users = append(named.Users, name)
		}
	}
	return named
}

// prepare completes a post with its image, uploading that unless state has it already.
func (c *client) prepare(ctx context.Context, send network.Send, state *sent) (post content, note string, err error) {
	if post, err = network.Unpack[content](send.Message.Body); err != nil {
		return post, "", err
	}
	if state.Image != send.Message.Image || state.Tag == "" {
		state.Image, state.Tag = send.Message.Image, ""
		note, err = picture.Upload(ctx, send, imageLimits, func(image picture.Picture) error {
			var stored struct {
				URI string `json:"content_uri"`
			}
			err := c.do(ctx, api.Request{Path: "_matrix/media/v3/upload", Body: image.Data, Type: image.Type(), Limit: "media"}, &stored)
			if err == nil {
				state.Tag = fmt.Sprintf(`<br><img src="%s" alt="" width="%d" height="%d">`, html.EscapeString(stored.URI), image.Width, image.Height)
			}
			return err
		})
	}
	post.Formatted += state.Tag
	return post, note, err
}
