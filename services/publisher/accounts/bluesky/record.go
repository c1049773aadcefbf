package bluesky

import (
	"context"
	"encoding/json"
	"net/url"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/api"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/picture"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/services/publisher/network/prose"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/event"
)

const (
	collection  = "app.bsky.feed.post"
	maxCardText = 300
)

var imageLimits = picture.Limits{Bytes: 1_000_000, Side: 2000}

type object = map[string]any

type draft struct {
	Rich                     richText
	Link, Title, Description string // For the card, which Bluesky leaves to us.
}

// attached is kept with a receipt, so that an edit need not upload the image again.
type attached struct {
	Image         string
	Blob          json.RawMessage
	Width, Height int
}

func (c *client) Compose(_ context.Context, template *network.Template, e event.Event) (network.Message, error) {
	spans, err := template.Render(e)
	if err == nil {
		spans, err = style.Fit(spans, maxGraphemes, func(spans prose.Spans) int { return newRichText(spans).length() })
	}
	if err != nil {
		return network.Message{}, err
	}
	item := e.Data.Item
	post := draft{Rich: newRichText(spans), Title: prose.Cut(item.Title, maxCardText)}
	if prose.IsLink(item.URL) {
		post.Link, post.Description = prose.EncodeLink(item.URL, ""), prose.Cut(item.Summary, maxCardText)
	}
	return network.Message{
		Text: post.Rich.Text, Length: post.Rich.length(), Limit: maxGraphemes,
		Image: picture.Of(e, c.images), Body: codec.Marshal(post),
	}, nil
}

// record builds a post, and brings its receipt's state and note up to date.
func (c *client) record(ctx context.Context, receipt *network.Receipt, send network.Send, createdAt string) (object, error) {
	post, err := network.Unpack[draft](send.Message.Body)
	if err != nil {
		return nil, err
	}
	image, err := c.attach(ctx, receipt, send)
	if err != nil {
		return nil, err
	}
	facets, err := c.facets(ctx, receipt, post.Rich.Marks)
	if err != nil {
		return nil, err
	}
	record := object{"$type": collection, "text": post.Rich.Text, "createdAt": createdAt}
	if len(facets) > 0 {
		record["facets"] = facets
	}
	if len(c.languages) > 0 {
		record["langs"] = c.languages
	}
	if embed := embed(post, image); embed != nil {
		record["embed"] = embed
	}
	return record, nil
}

func embed(post draft, image attached) object {
	switch {
	case post.Link != "":
		card := object{"uri": post.Link, "title": post.Title, "description": post.Description}
		if image.Blob != nil {
			card["thumb"] = image.Blob
		}
		return object{"$type": "app.bsky.embed.external", "external": card}
	case image.Blob != nil:
		shape := object{"width": image.Width, "height": image.Height}
		return object{"$type": "app.bsky.embed.images", "images": []object{{"image": image.Blob, "alt": post.Title, "aspectRatio": shape}}}
	default:
		return nil
	}
}

func (c *client) attach(ctx context.Context, receipt *network.Receipt, send network.Send) (attached, error) {
	image, err := network.Unpack[attached](receipt.State)
	if err != nil || image.Image == send.Message.Image && image.Blob != nil {
		return image, err
	}
	image = attached{Image: send.Message.Image}
	receipt.Note, err = picture.Upload(ctx, send, imageLimits, func(upload picture.Picture) error {
		var answer struct{ Blob json.RawMessage }
		err := c.login.Do(ctx, c.api, api.Request{Path: xrpc + "repo.uploadBlob", Body: upload.Data, Type: upload.Type(), Limit: "media"}, &answer)
		image.Blob, image.Width, image.Height = answer.Blob, upload.Width, upload.Height
		return err
	})
	receipt.State = codec.Marshal(image)
	return image, err
}

func (c *client) facets(ctx context.Context, receipt *network.Receipt, marks []mark) ([]object, error) {
	var facets []object
	for _, m := range marks {
		feature := object{"$type": m.Feature}
		switch m.Feature {
		case linkFeature:
			feature["uri"] = m.Value
		case tagFeature:
			feature["tag"] = m.Value
		case mentionFeature:
			var named struct{ DID string }
			err := c.api.Get(ctx, xrpc+"identity.resolveHandle", url.Values{"handle": {m.Value}}, &named)
			if api.Final(err) {
				addNote(receipt, "@"+m.Value+" is nobody's handle, so it stays plain text")
				continue
			} else if err != nil {
				return nil, api.Preparing(err)
			}
			feature["did"] = named.DID
		}
		facets = append(facets, object{"index": object{"byteStart": m.Start, "byteEnd": m.End}, "features": []object{feature}})
	}
	return facets, nil
}

func addNote(receipt *network.Receipt, note string) {
	if receipt.Note != "" {
		receipt.Note += "; "
	}
	receipt.Note += note
}
