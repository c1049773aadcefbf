package accountstest

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

const slackChannel = "C0NEWS"

type slack struct{ *Server }

type slackMessage struct {
	Channel, TS, Text string
	Unfurl            bool `json:"unfurl_links"`
	Metadata          struct {
		Type    string               `json:"event_type"`
		Payload struct{ Key string } `json:"event_payload"`
	}
}

var slackMention = regexp.MustCompile(`<[@!][A-Za-z][^>]*>`)

func (m slackMessage) mentions() []string { return slackMention.FindAllString(m.Text, -1) }

func serveSlackWebhook(s *Server) {
	s.Settings = map[string]string{"url": s.URL + "/services/T0/B0/" + Secret}
	s.limited = reply{status: http.StatusTooManyRequests, body: "rate_limited"}.retryAfter
	s.routePost("POST /services/T0/B0/{token}", func(r request) reply {
		var message slackMessage
		switch {
		case !s.accepts(r.PathValue("token"), Secret):
			return reply{status: http.StatusForbidden, body: "invalid_token"}
		case !r.decode(&message) || codeUnits(message.Text) > 4000:
			return reply{status: http.StatusBadRequest, body: "invalid_payload"}
		case message.Text == "":
			return reply{status: http.StatusBadRequest, body: "no_text"}
		}
		s.create(Post{Text: message.Text, Mentions: message.mentions()})
		return ok("ok")
	})
}

func serveSlackBot(s *Server) {
	api := slack{s}
	s.logins.access = "xoxb-" + Secret
	s.Settings = map[string]string{"url": s.URL + "/api", "token": s.logins.access, "channel": slackChannel}
	s.limited = reply{status: http.StatusTooManyRequests, body: object{"ok": false, "error": "ratelimited"}}.retryAfter
	s.route("POST /api/auth.test", api.signedIn(func(request) reply { return ok(object{"ok": true, "user": "bot", "team": "Acme"}) }))
	s.route("GET /api/conversations.history", api.signedIn(api.history))
	s.routePost("POST /api/chat.postMessage", api.signedIn(api.write))
	s.routePost("POST /api/chat.update", api.signedIn(api.write))
	s.routePost("POST /api/chat.delete", api.signedIn(api.write))
}

func serveSlackRotating(s *Server) {
	serveSlackBot(s)
	s.logins.issue()
	delete(s.Settings, "token")
	s.Settings["refresh_token"], s.Settings["client_id"], s.Settings["client_secret"] = s.logins.refresh, "1.2", Secret
	s.route("POST /api/oauth.v2.access", func(r request) reply {
		if r.FormValue("grant_type") != "refresh_token" || r.FormValue("client_secret") != Secret || !s.accepts(r.FormValue("refresh_token"), s.logins.refresh) {
			return slackError("invalid_refresh_token")
		}
		s.logins.issue()
		return ok(object{"ok": true, "access_token": s.logins.access, "refresh_token": s.logins.refresh})
	})
}

func slackError(name string) reply { return ok(object{"ok": false, "error": name}) }

func (s slack) signedIn(handle handler) handler {
	return func(r request) reply {
		switch {
		case s.has(BadCredentials):
			return slackError("invalid_auth")
		case !s.accepts(r.bearer(), s.logins.access):
			return slackError("token_expired")
		}
		return handle(r)
	}
}

func slackTimestamp(post *Post) string {
	number, _ := strconv.Atoi(post.ID)
	return fmt.Sprintf("%d.%06d", post.At.Unix(), number)
}

func (s slack) write(r request) reply {
	var message slackMessage
	decoded, method := r.decode(&message), strings.TrimPrefix(r.URL.Path, "/api/chat.")
	_, id, _ := strings.Cut(message.TS, ".")
	post := s.live(id)
	switch {
	case !decoded:
		return slackError("invalid_arguments")
	case message.Channel != slackChannel:
		return slackError("channel_not_found")
	case method != "postMessage" && post == nil:
		return slackError("message_not_found")
	case method == "delete":
		post.Deleted = true
	case message.Text == "":
		return slackError("no_text")
	case codeUnits(message.Text) > 4000:
		return slackError("msg_too_long")
	case method == "update":
		post.edit(message.Text, message.mentions())
	default:
		post = s.create(Post{Key: message.Metadata.Payload.Key, Text: message.Text, Mentions: message.mentions()})
	}
	return ok(object{"ok": true, "channel": slackChannel, "ts": slackTimestamp(post)})
}

var slackBareLink = regexp.MustCompile(`(^|\s)(https?://\S+)`)

func (s slack) history(r request) reply {
	if s.has(Unreadable) {
		return slackError("missing_scope")
	}
	messages, next := []object{}, ""
	for _, post := range s.newest(r.FormValue("cursor"), 15) {
		message := object{"ts": slackTimestamp(post), "bot_id": "B0", "text": slackBareLink.ReplaceAllString(post.Current(), "$1<$2>")}
		if r.FormValue("include_all_metadata") == "true" && !s.has(IgnoresKeys) {
			message["metadata"] = object{"event_payload": object{"key": post.Key}}
		}
		messages, next = append(messages, message), post.ID
	}
	return ok(object{"ok": true, "messages": messages, "response_metadata": object{"next_cursor": next}})
}
