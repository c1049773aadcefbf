package ntfy

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/readback"
	"github.com/feedwire/feedwire/services/publisher/network"
)

// Resume reads the topic's cache, because ntfy stores a repeated sequence id twice.
func (c *client) Resume(ctx context.Context, send network.Send) (network.Receipt, error) {
	post, err := network.Unpack[draft](send.Message.Body)
	if err != nil {
		return network.Receipt{}, err
	}
	return c.reader.Resume(ctx, c, send, post.Text)
}

func (c *client) page(ctx context.Context, since time.Time, _ string) ([]readback.Seen, string, error) {
	const margin = time.Minute
	me, err := c.user(ctx)
	if err != nil {
		return nil, "", err
	}
	if c.api.Now().Sub(since)+margin > api.Seconds(me.Limits.CacheSeconds) {
		return nil, "", fmt.Errorf("%w: the server does not keep messages for so long", network.ErrUnsure)
	}
	query := url.Values{"poll": {"1"}, "since": {strconv.FormatInt(c.api.OnServerClock(since).Add(-margin).Unix(), 10)}}
	var lines []byte
	if err := c.api.Get(ctx, c.topic+"/json", query, &lines); err != nil {
		return nil, "", err
	}
	var posts []readback.Seen
	for line := range bytes.Lines(lines) {
		var cached notification
		if json.Unmarshal(line, &cached) != nil {
			return nil, "", fmt.Errorf("%w: the topic's messages could not all be read", network.ErrUnsure)
		}
		posts = append(posts, readback.Seen{Receipt: cached.receipt(), At: time.Unix(cached.Time, 0), Key: cached.Sequence, Text: cached.Message})
	}
	slices.Reverse(posts)
	return posts, "", nil
}
