package accountstest

import (
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

const ntfyCacheTime = 12 * time.Hour

type ntfy struct{ *Server }

func serveNtfy(s *Server) {
	n := ntfy{s}
	s.Settings = map[string]string{"url": s.URL, "topic": "news", "token": "tk_" + Secret}
	s.limited = func(time.Duration) reply { return ntfyError(42901, "limit reached: too many requests") }
	s.route("GET /v1/account", n.signedIn(func(request) reply {
		return ok(object{"username": "bot", "limits": object{"messages_expiry_duration": ntfyCacheTime.Seconds()}})
	}))
	s.route("GET /news/json", n.signedIn(n.poll))
	s.routePost("POST /news", n.signedIn(n.publish))
	s.routePost("DELETE /news/{sequence}", n.signedIn(func(r request) reply {
		if post := n.byKey(r.PathValue("sequence"), math.MaxInt64); post != nil {
			post.Deleted = true
		}
		return ok(object{"event": "message_delete"})
	}))
}

func ntfyError(code int, text string) reply {
	return reply{status: code / 100, body: object{"code": code, "error": text}}
}

func (n ntfy) signedIn(handle handler) handler {
	return func(r request) reply {
		if !n.accepts(r.bearer(), "tk_"+Secret) {
			return ntfyError(40101, "unauthorized: "+r.bearer())
		}
		return handle(r)
	}
}

var ntfySequence = regexp.MustCompile(`^[\w-]{0,64}$`)

func (n ntfy) publish(r request) reply {
	query, text := r.URL.Query(), string(r.body)
	sequence := query.Get("sid")
	switch {
	case len(text) > 4095 || !utf8.ValidString(text):
		return ntfyError(40014, "invalid request: attachments not allowed")
	case !ntfySequence.MatchString(sequence):
		return ntfyError(40049, "invalid request: sequence ID invalid")
	case n.has(IgnoresKeys):
		sequence = ""
	}
	// ntfy stores a repeat as one more message, and so it counts here as a second post.
	post := n.byKey(sequence, math.MaxInt64)
	if post == nil || post.Edits == nil && post.Text == text && string(post.Image) == query.Get("attach") {
		post = n.create(Post{Key: sequence, Text: text})
	}
	post.edit(text, nil)
	post.Image, post.Links = []byte(query.Get("attach")), strings.Fields(query.Get("click"))
	return ok(ntfyMessage(post))
}

func ntfyMessage(post *Post) object {
	return object{"id": post.ID, "event": "message", "time": post.At.Unix(), "sequence_id": post.Key, "message": post.Text}
}

func (n ntfy) poll(r request) reply {
	if n.has(Unreadable) {
		return ntfyError(40301, "forbidden")
	}
	since, _ := strconv.ParseInt(r.FormValue("since"), 10, 64)
	var lines strings.Builder
	for _, post := range n.posts {
		if post.At.Unix() >= since && n.Now().Sub(post.At) < ntfyCacheTime {
			_ = json.NewEncoder(&lines).Encode(ntfyMessage(post))
		}
	}
	return ok(lines.String())
}
