package telegram

import (
	"context"
	"html"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/feedwire/feedwire/services/publisher/accounts/internal/markup"
	"github.com/feedwire/feedwire/services/publisher/accounts/internal/picture"
	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/event"
)

const (
	maxText    = 4096
	maxCaption = 1024
)

type draft struct {
	Text string
	// Caption is Text within a photo's limit, which a post that has one must keep to when edited.
	Caption string
}

var style = func() markup.Style {
	style := markup.HTML
	style.Text, style.Link = escapeText, escapeLink
	return style
}()

var userLink = regexp.MustCompile(`(?i)\btg:`)

// escapeText also breaks tg://user links, which are mentions.
func escapeText(text string) string {
	return html.EscapeString(userLink.ReplaceAllString(text, "tg"+markup.Invisible+":"))
}

// escapeLink knows that Telegram reads a URL on an unknown domain as text, mentions and all.
func escapeLink(link string) string {
	if address, err := url.Parse(link); err != nil || !isKnownDomain(address.Hostname()) {
		link = strings.ReplaceAll(link, "@", "%40")
	}
	return html.EscapeString(link)
}

func isKnownDomain(host string) bool {
	dot := strings.LastIndexByte(host, '.')
	_, known := publicsuffix.PublicSuffix("example" + host[max(dot, 0):])
	return dot > 0 && known
}

func length(text string) int {
	visible, _ := markup.Visible(text)
	return markup.UTF16(visible)
}

func (c *client) Compose(_ context.Context, template *network.Template, e event.Event) (network.Message, error) {
	text, _, err := style.Write(template, e, maxText, length)
	if err != nil {
		return network.Message{}, err
	}
	message := network.Message{Length: length(text), Limit: maxText}
	message.Text, _ = markup.Visible(text)
	post := draft{Text: text, Caption: text}
	if message.Length <= maxCaption {
		message.Image = picture.Of(e, c.images)
	} else if caption, _, err := style.Write(template, e, maxCaption, length); err == nil {
		post.Caption = caption
	}
	message.Body = codec.Marshal(post)
	return message, nil
}
