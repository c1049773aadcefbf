package ntfy

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/picture"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/services/publisher/network/prose"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/event"
)

const (
	maxMessage = 4095 // Bytes. Any more becomes an attachment.
	maxTitle   = 200
	maxAddress = 2000 // Keeps the request line within what proxies take.

	noSequences = "this ntfy server is too old to change or delete a notification"
)

type draft struct{ Text, Title, Click string }

type notification struct {
	ID, Event, Message string
	Time               int64
	Sequence           string `json:"sequence_id"`
}

// receipt has no ID where the server ignored our sequence id.
func (n notification) receipt() network.Receipt { return network.Receipt{ID: n.Sequence} }

func (c *client) Compose(_ context.Context, template *network.Template, e event.Event) (network.Message, error) {
	text, _, err := c.style.Write(template, e, maxMessage, func(text string) int { return len(text) })
	if err != nil {
		return network.Message{}, err
	}
	title, err := c.title.Render(e)
	if err != nil {
		return network.Message{}, err
	}
	post := draft{Text: text, Title: prose.Cut(strings.Join(strings.Fields(title.String()), " "), maxTitle), Click: address(e.Data.Item.URL)}
	return network.Message{
		Text: text, Length: len(text), Limit: maxMessage,
		Image: address(picture.Of(e, c.images)), Body: codec.Marshal(post),
	}, nil
}

func address(link string) string {
	if _, err := url.Parse(link); err != nil || !prose.IsLink(link) || len(link) > maxAddress {
		return ""
	}
	return link
}

func (c *client) Post(ctx context.Context, send network.Send) (network.Receipt, error) {
	return c.publish(ctx, send.Key, send)
}

// Edit publishes under the post's sequence id, and apps replace the notification.
func (c *client) Edit(ctx context.Context, post network.Receipt, send network.Send) (network.Receipt, error) {
	if post.ID == "" {
		return post.WithNote("not edited: " + noSequences), nil
	}
	return c.publish(ctx, post.ID, send)
}

// publish sends the text as the body, since escaping could take it past the limit on JSON.
func (c *client) publish(ctx context.Context, sequence string, send network.Send) (network.Receipt, error) {
	post, err := network.Unpack[draft](send.Message.Body)
	if err != nil {
		return network.Receipt{}, err
	}
	query := url.Values{
		"sid": {sequence}, "title": {post.Title}, "click": {post.Click}, "attach": {send.Message.Image},
		"priority": {c.priority}, "tags": {c.tags},
	}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	if c.markdown {
		query.Set("markdown", "yes")
	}
	var published notification
	err = c.api.Do(ctx, api.Request{Path: c.topic, Query: query, Body: []byte(post.Text), Type: "text/plain; charset=utf-8"}, &published)
	return published.receipt(), err
}

func (c *client) Delete(ctx context.Context, post network.Receipt) error {
	if post.ID == "" {
		return &network.PermanentError{Err: errors.New(noSequences)}
	}
	return c.api.Do(ctx, api.Request{Method: http.MethodDelete, Path: c.topic + "/" + url.PathEscape(post.ID)}, nil)
}
