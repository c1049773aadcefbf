package slack

import (
	"context"
	"html"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/readback"
	"github.com/feedwire/feedwire/services/publisher/network"
)

const messageNotFound = "message_not_found"

// metadata is unseen by readers, and lets Resume recognise a post.
type metadata struct {
	Type    string `json:"event_type"`
	Payload struct {
		Key string `json:"key"`
	} `json:"event_payload"`
}

func receipt(channel, timestamp string) network.Receipt {
	link := "https://slack.com/archives/" + channel + "/p" + strings.ReplaceAll(timestamp, ".", "")
	return network.Receipt{ID: timestamp, URL: link, State: []byte(channel)}
}

func (b *bot) Post(ctx context.Context, send network.Send) (network.Receipt, error) {
	marker := metadata{Type: "feedwire_post"}
	marker.Payload.Key = send.Key
	body := payload(send)
	body["channel"], body["metadata"] = *b.channel.Load(), marker
	var posted struct{ Channel, TS string }
	if err := b.call(ctx, api.Request{Path: "chat.postMessage", JSON: body}, &posted); err != nil {
		return network.Receipt{}, err
	}
	if posted.Channel != "" {
		b.channel.Store(&posted.Channel)
	}
	return receipt(posted.Channel, posted.TS), nil
}

func (b *bot) Edit(ctx context.Context, post network.Receipt, send network.Send) (network.Receipt, error) {
	body := object{"channel": string(post.State), "ts": post.ID, "text": string(send.Message.Body)}
	err := b.call(ctx, api.Request{Path: "chat.update", JSON: body}, nil)
	if api.Refused(err).Code == messageNotFound {
		return post.WithNote(network.Gone), nil
	}
	return post.WithNote(""), err
}

func (b *bot) Delete(ctx context.Context, post network.Receipt) error {
	err := b.call(ctx, api.Request{Path: "chat.delete", JSON: object{"channel": string(post.State), "ts": post.ID}}, nil)
	if api.Refused(err).Code == messageNotFound {
		return nil
	}
	return err
}

// Resume reads the channel's history, since Slack has no idempotency key.
func (b *bot) Resume(ctx context.Context, send network.Send) (network.Receipt, error) {
	return b.reader.Resume(ctx, b, send, html.UnescapeString(string(send.Message.Body)))
}

func (b *bot) page(ctx context.Context, _ time.Time, cursor string) ([]readback.Seen, string, error) {
	channel := *b.channel.Load()
	query := url.Values{"channel": {channel}, "include_all_metadata": {"true"}, "limit": {"200"}}
	if cursor != "" {
		query.Set("cursor", cursor)
	}
	var history struct {
		Messages []struct {
			TS, Text string
			Bot      string `json:"bot_id"`
			Metadata metadata
		}
		Paging struct {
			Next string `json:"next_cursor"`
		} `json:"response_metadata"`
	}
	err := b.call(ctx, api.Read("conversations.history", query), &history)
	posts := make([]readback.Seen, len(history.Messages))
	for i, message := range history.Messages {
		seconds, _ := strconv.ParseFloat(message.TS, 64)
		posts[i] = readback.Seen{Receipt: receipt(channel, message.TS), At: time.Unix(int64(seconds), 0), Key: message.Metadata.Payload.Key}
		if message.Bot != "" { // Slack may drop metadata that an app has not declared.
			posts[i].Text = html.UnescapeString(message.Text)
		}
	}
	return posts, history.Paging.Next, err
}
