package accountstest

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

type discord struct {
	*Server
	threads map[string]string // By post.
}

func serveDiscord(s *Server) {
	d := discord{s, map[string]string{}}
	const webhook = "/api/webhooks/42/{token}"
	s.Settings = map[string]string{"url": s.URL + "/api/webhooks/42/" + Secret}
	s.limited = func(wait time.Duration) reply {
		return reply{
			status: http.StatusTooManyRequests,
			body:   object{"message": "You are being rate limited.", "retry_after": wait.Seconds()},
			header: http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset-After": {fmt.Sprintf("%.3f", wait.Seconds())}},
		}
	}
	s.route("GET "+webhook, d.signedIn(func(request) reply { return ok(object{"name": "News", "guild_id": "8", "channel_id": "9"}) }))
	s.routePost("POST "+webhook, d.signedIn(d.write))
	s.routePost("PATCH "+webhook+"/messages/{id}", d.signedIn(d.write))
	s.routePost("DELETE "+webhook+"/messages/{id}", d.signedIn(func(r request) reply {
		d.live(r.PathValue("id")).Deleted = true
		return reply{status: http.StatusNoContent}
	}))
}

func discordError(status, code int, message string) reply {
	return reply{status: status, body: object{"code": code, "message": message}}
}

func (d discord) signedIn(handle handler) handler {
	return func(r request) reply {
		switch id := r.PathValue("id"); {
		case !strings.HasPrefix(r.UserAgent(), "DiscordBot ("):
			return discordError(http.StatusForbidden, 40333, "internal network error")
		case !d.accepts(r.PathValue("token"), Secret):
			return discordError(http.StatusUnauthorized, 50027, "Invalid Webhook Token "+r.PathValue("token"))
		case id != "" && (d.live(id) == nil || d.threads[id] != r.URL.Query().Get("thread_id")):
			return discordError(http.StatusNotFound, 10008, "Unknown Message")
		}
		return handle(r)
	}
}

type discordMessage struct {
	Content, Username string
	Avatar            string `json:"avatar_url"`
	ThreadName        string `json:"thread_name"`
	Attachments       []struct{ ID int }
	Allowed           *struct{ Parse, Users, Roles []string } `json:"allowed_mentions"`
}

func (d discord) write(r request) reply {
	var message discordMessage
	image := r.file("files[0]")
	decoded := r.decode(&message) || decodeStrictly([]byte(r.FormValue("payload_json")), &message)
	switch {
	case !decoded || codeUnits(message.Content) > 2000 || codeUnits(message.ThreadName) > 100:
		return discordError(http.StatusBadRequest, 50035, "Invalid Form Body")
	case strings.TrimSpace(message.Content) == "":
		return discordError(http.StatusBadRequest, 50006, "Cannot send an empty message")
	case image != nil && !d.takesImage(image, 10<<20, 20_000):
		return discordError(http.StatusRequestEntityTooLarge, 40005, "Request entity too large")
	}
	if post := d.live(r.PathValue("id")); post != nil {
		post.edit(message.Content, message.mentions())
		if message.Attachments != nil {
			post.Image = image
		}
		return ok(object{"id": post.ID})
	}
	post := d.create(Post{Text: message.Content, Image: image, Mentions: message.mentions()})
	if d.threads[post.ID] = r.URL.Query().Get("thread_id"); message.ThreadName != "" {
		d.threads[post.ID] = "70" + post.ID
	}
	if r.URL.Query().Get("wait") != "true" {
		return reply{status: http.StatusNoContent}
	}
	return ok(object{"id": post.ID, "channel_id": cmp.Or(d.threads[post.ID], "9")})
}

var discordMention = regexp.MustCompile(`@everyone|@here|<@[!&]?(\d+)>`)

func (m discordMessage) mentions() []string {
	var pinged []string
	for _, found := range discordMention.FindAllStringSubmatch(m.Content, -1) {
		id := found[1]
		if m.Allowed == nil || id == "" && slices.Contains(m.Allowed.Parse, "everyone") ||
			slices.Contains(m.Allowed.Users, id) || slices.Contains(m.Allowed.Roles, id) {
			pinged = append(pinged, found[0])
		}
	}
	return pinged
}
