package matrix

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/readback"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/codec"
)

// transactionLifetime is within the shortest time for which a homeserver remembers
// a transaction id: half an hour for Dendrite, against a day for Synapse.
const transactionLifetime = 25 * time.Minute

// sent is kept with a receipt.
type sent struct {
	Room       string
	Image, Tag string   // The image's address, and the element that shows our upload of it.
	Edits      []string // They keep their text until they too are redacted.
}

func receipt(id string, state sent) network.Receipt {
	link := "https://matrix.to/#/" + url.PathEscape(state.Room) + "/" + url.PathEscape(id)
	return network.Receipt{ID: id, URL: link, State: codec.Marshal(state)}
}

func inRoom(room, path string) string {
	return clientAPI + "rooms/" + url.PathEscape(room) + "/" + path
}

func (c *client) Post(ctx context.Context, send network.Send) (network.Receipt, error) {
	room, err := c.resolveRoom(ctx)
	if err != nil {
		return network.Receipt{}, err
	}
	state := sent{Room: room}
	post, note, err := c.prepare(ctx, send, &state)
	if err != nil {
		return network.Receipt{}, err
	}
	post.Key = send.Key
	id, err := c.send(ctx, room, send.Key, post)
	if api.Refused(err).Status == http.StatusForbidden { // Perhaps we are invited, or the room is public.
		joinErr := c.do(ctx, api.Request{Path: clientAPI + "join/" + url.PathEscape(c.room), JSON: object{}, Limit: "join"}, nil)
		if joinErr == nil {
			id, err = c.send(ctx, room, send.Key, post)
		} else if !api.Final(joinErr) {
			err = api.Preparing(joinErr)
		}
	}
	return receipt(id, state).WithNote(note), err
}

func (c *client) send(ctx context.Context, room, transaction string, message content) (string, error) {
	var event struct {
		ID string `json:"event_id"`
	}
	err := c.do(ctx, api.Request{Method: http.MethodPut, Path: inRoom(room, "send/m.room.message/"+transaction), JSON: message}, &event)
	return event.ID, err
}

func (c *client) Edit(ctx context.Context, post network.Receipt, send network.Send) (network.Receipt, error) {
	state, err := network.Unpack[sent](post.State)
	if err != nil {
		return post, err
	}
	replacement, note, err := c.prepare(ctx, send, &state)
	if err != nil {
		return post, err
	}
	// The outer content is for clients that know no edits, and notifies nobody again.
	edit := replacement
	edit.Body, edit.Formatted, edit.Mentions = "* "+edit.Body, "* "+edit.Formatted, mentions{}
	edit.NewContent, edit.Relation = &replacement, object{"rel_type": "m.replace", "event_id": post.ID}
	// The item may have changed again since an attempt whose answer was lost.
	id, err := c.send(ctx, state.Room, fmt.Sprintf("%s-%x", send.Key, xxh3.Hash(send.Message.Body)), edit)
	if err != nil {
		return post, err
	}
	if !slices.Contains(state.Edits, id) {
		state.Edits = append(state.Edits, id)
	}
	return receipt(post.ID, state).WithNote(note), nil
}

func (c *client) Delete(ctx context.Context, post network.Receipt) error {
	state, err := network.Unpack[sent](post.State)
	if err != nil {
		return err
	}
	for _, id := range append([]string{post.ID}, state.Edits...) {
		path := inRoom(state.Room, fmt.Sprintf("redact/%s/redact-%x", url.PathEscape(id), xxh3.HashString(id)))
		err := c.do(ctx, api.Request{Method: http.MethodPut, Path: path, JSON: object{}}, nil)
		if err != nil && api.Refused(err).Code != "M_NOT_FOUND" {
			return err
		}
	}
	return nil
}

// Resume reads back first, because a homeserver forgets transaction ids in time.
func (c *client) Resume(ctx context.Context, send network.Send) (network.Receipt, error) {
	found, err := c.reader.Find(ctx, send, "")
	remembered := c.api.Now().Sub(send.Started) < transactionLifetime
	switch {
	case found != nil:
		return *found, nil
	case err == nil, remembered && errors.Is(err, network.ErrUnsure):
		return c.Post(ctx, send)
	default:
		return network.Receipt{}, err
	}
}

func (c *client) page(ctx context.Context, _ time.Time, cursor string) ([]readback.Seen, string, error) {
	room, err := c.resolveRoom(ctx)
	if err != nil {
		return nil, "", err
	}
	query := url.Values{"dir": {"b"}, "limit": {"100"}}
	if cursor != "" {
		query.Set("from", cursor)
	}
	var timeline struct {
		End   string
		Chunk []struct {
			ID      string `json:"event_id"`
			Content object // Anyone in the room may put anything here.
			At      int64  `json:"origin_server_ts"`
		}
	}
	if err := c.do(ctx, api.Read(inRoom(room, "messages"), query), &timeline); err != nil {
		return nil, "", err
	}
	posts := make([]readback.Seen, len(timeline.Chunk))
	for i, event := range timeline.Chunk {
		key, _ := event.Content["io.github.feedwire.key"].(string)
		posts[i] = readback.Seen{Receipt: receipt(event.ID, sent{Room: room}), At: time.UnixMilli(event.At), Key: key}
	}
	if timeline.End == cursor {
		return posts, "", nil
	}
	return posts, timeline.End, nil
}
