package slack

import (
	"context"
	"regexp"
	"strings"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/markup"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/event"
)

// maxText is the most that an edit may have, and that Slack advises for a post.
const maxText = 4000

var (
	style    = markup.Style{Text: escapeText, Link: entities.Replace, Mentions: true}
	entities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

	// Slack has no escape for its marks, which format only at the edge of a word.
	marksAtEdge = regexp.MustCompile("(?:^|[^a-zA-Z0-9])[*_~`]+|[*_~`]+(?:$|[^a-zA-Z0-9*_~`][*_~`]*)")
	lookalikes  = strings.NewReplacer("*", "∗", "_", "＿", "~", "∼", "`", "ˋ")
)

func escapeText(text string) string {
	if strings.ContainsAny(text[:1], "!#") { // After the operator's "<", these address a channel.
		text = markup.Invisible + text
	}
	return entities.Replace(marksAtEdge.ReplaceAllStringFunc(text, lookalikes.Replace))
}

// composer gives both kinds of account their Compose. Slack makes the link's card itself.
type composer struct{}

func (composer) Compose(_ context.Context, template *network.Template, e event.Event) (network.Message, error) {
	text, _, err := style.Write(template, e, maxText, markup.UTF16)
	return network.Message{Text: text, Length: markup.UTF16(text), Limit: maxText, Body: []byte(text)}, err
}

type object = map[string]any

func payload(send network.Send) object {
	return object{"text": string(send.Message.Body), "unfurl_links": true}
}
