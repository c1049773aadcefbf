package mastodon

import (
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/markup"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/readback"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/codec"
)

// keyLifetime is safely within the hour for which Mastodon remembers a key.
const keyLifetime = 50 * time.Minute

// Resume reads back before it trusts the key: some servers ignore it, and some
// releases answer a repeated one with 500.
func (c *client) Resume(ctx context.Context, send network.Send) (network.Receipt, error) {
	body, err := network.Unpack[draft](send.Message.Body)
	if err != nil {
		return network.Receipt{}, err
	}
	server, err := c.describe(ctx)
	if err != nil {
		return network.Receipt{}, err
	}
	keyHolds := server.honoursKeys() && c.api.Now().Sub(send.Started) < keyLifetime
	found, err := c.reader.Find(ctx, send, body.Status.Text)
	switch {
	case found != nil:
		state, err := network.Unpack[attached](found.State)
		found.State = codec.Marshal(attached{Image: send.Message.Image, Media: state.Media})
		return *found, err
	case keyHolds && (err == nil || errors.Is(err, network.ErrUnsure)):
		return c.Post(ctx, send)
	case err != nil:
		return network.Receipt{}, err
	default:
		return c.reader.PostOnceSettled(ctx, c, send)
	}
}

func (c *client) page(ctx context.Context, _ time.Time, cursor string) ([]readback.Seen, string, error) {
	me, err := c.profile(ctx)
	if err != nil {
		return nil, "", err
	}
	query := url.Values{"limit": {"40"}, "exclude_reblogs": {"true"}}
	if cursor != "" {
		query.Set("max_id", cursor)
	}
	var listed []struct {
		ID, URL, Content string
		CreatedAt        time.Time             `json:"created_at"`
		Media            []struct{ ID string } `json:"media_attachments"`
	}
	if err := c.api.Get(ctx, "api/v1/accounts/"+url.PathEscape(me.ID)+"/statuses", query, &listed); err != nil || len(listed) == 0 {
		return nil, "", err
	}
	posts := make([]readback.Seen, len(listed))
	for i, post := range listed {
		var state attached
		for _, media := range post.Media {
			state.Media = append(state.Media, media.ID)
		}
		text, _ := markup.Visible(post.Content)
		posts[i] = readback.Seen{Receipt: network.Receipt{ID: post.ID, URL: post.URL, State: codec.Marshal(state)}, At: post.CreatedAt, Text: text}
	}
	next := listed[len(listed)-1].ID
	if next == cursor { // A server without paging has listed them all.
		next = ""
	}
	return posts, next, nil
}
