package webhook

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strings"

	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/services/publisher/network/prose"
	"github.com/feedwire/feedwire/shared/event"
)

// body is the operator's replacement for the CloudEvent.
type body struct {
	template    *network.Template
	contentType string
}

func parseBody(account network.Account) (*body, error) {
	text := account.Settings["body"]
	if text == "" {
		return nil, nil
	}
	template, err := network.ParseBody(text)
	if err != nil {
		return nil, &network.SettingError{Field: "body", Problem: err.Error()}
	}
	b := &body{template: template, contentType: "application/json"}
	for name, value := range account.Headers {
		if strings.EqualFold(name, "Content-Type") {
			b.contentType = strings.ToLower(value)
		}
	}
	// A body with no branches has one shape, so an empty event shows its mistakes.
	if _, err := b.render(event.Event{}); err != nil && !template.Branches() {
		return nil, &network.SettingError{Field: "body", Problem: err.Error()}
	}
	return b, nil
}

// render escapes feed text for the body's content type.
func (b *body) render(e event.Event) ([]byte, error) {
	spans, err := b.template.RenderData(e)
	if err != nil {
		return nil, err
	}
	switch {
	case strings.Contains(b.contentType, "json"):
		return checkJSON(spans.JSON())
	case strings.Contains(b.contentType, "x-www-form-urlencoded"):
		escapeFeedText(spans, url.QueryEscape)
	case strings.Contains(b.contentType, "xml"), strings.Contains(b.contentType, "html"):
		escapeFeedText(spans, html.EscapeString)
	}
	return []byte(spans.String()), nil
}

func checkJSON(body []byte) ([]byte, error) {
	if err := json.Unmarshal(body, new(json.RawMessage)); err != nil {
		return nil, &network.PermanentError{Err: fmt.Errorf("the body is not JSON (%w); for another format set a Content-Type header", err)}
	}
	return body, nil
}

func escapeFeedText(spans prose.Spans, escape func(string) string) {
	for i, span := range spans {
		if span.Kind != prose.Own {
			spans[i].Text = escape(span.Text)
		}
	}
}
