package accountstest

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	matrixAPI  = " /_matrix/client/v3/"
	matrixRoom = "!news:example.org"
	// matrixEnvelope is about what a server adds to an event's content.
	matrixEnvelope = 1000
)

type matrix struct {
	*Server
	joined       []string
	media        uploads
	contents     map[string]json.RawMessage // By post.
	transactions map[string]matrixTransaction
}

type matrixTransaction struct {
	at     time.Time
	answer reply
}

func serveMatrix(s *Server) {
	s.logins.access = "syt_" + Secret
	s.Settings = map[string]string{"url": s.URL, "token": s.logins.access, "room": matrixRoom}
	newMatrix(s).joined = []string{matrixRoom}
}

// serveMatrixPassword has an account that knows the room by its alias, and is only invited.
func serveMatrixPassword(s *Server) {
	s.Settings = map[string]string{"url": s.URL, "user": "@bot:example.org", "password": Secret, "room": "#news:example.org"}
	m := newMatrix(s)
	s.route("POST"+matrixAPI+"login", m.signIn)
	s.route("POST"+matrixAPI+"refresh", m.refresh)
}

func newMatrix(s *Server) *matrix {
	m := &matrix{Server: s, contents: map[string]json.RawMessage{}, transactions: map[string]matrixTransaction{}}
	s.limited = func(wait time.Duration) reply {
		return reply{status: http.StatusTooManyRequests, body: object{"errcode": "M_LIMIT_EXCEEDED", "retry_after_ms": wait.Milliseconds()}}
	}
	s.route("GET"+matrixAPI+"account/whoami", m.signedIn(func(request) reply { return ok(object{"user_id": "@bot:example.org"}) }))
	s.route("GET"+matrixAPI+"joined_rooms", m.signedIn(func(request) reply { return ok(object{"joined_rooms": m.joined}) }))
	s.route("GET"+matrixAPI+"directory/room/%23news:example.org", func(request) reply { return ok(object{"room_id": matrixRoom}) })
	s.route("POST"+matrixAPI+"join/{alias}", m.signedIn(func(request) reply {
		m.joined = []string{matrixRoom}
		return ok(object{"room_id": matrixRoom})
	}))
	s.route("GET"+matrixAPI+"rooms/{room}/messages", m.signedIn(m.timeline))
	s.route("POST /_matrix/media/v3/upload", m.signedIn(m.upload))
	s.routePost("PUT"+matrixAPI+"rooms/{room}/send/m.room.message/{transaction}", m.signedIn(m.once(m.send)))
	s.routePost("PUT"+matrixAPI+"rooms/{room}/redact/{event}/{transaction}", m.signedIn(m.once(m.redact)))
	return m
}

func matrixError(status int, code, text string) reply {
	return reply{status: status, body: object{"errcode": code, "error": text}}
}

func (m *matrix) signIn(r request) reply {
	var given struct{ Type, Password string }
	if json.Unmarshal(r.body, &given) != nil || given.Type != "m.login.password" || !m.accepts(given.Password, Secret) {
		return matrixError(http.StatusForbidden, "M_FORBIDDEN", "Invalid password "+given.Password)
	}
	m.logins.signIns++
	return m.tokens()
}

func (m *matrix) refresh(r request) reply {
	var given map[string]string
	if !r.decode(&given) || !m.accepts(given["refresh_token"], m.logins.refresh) {
		return matrixError(http.StatusUnauthorized, "M_UNKNOWN_TOKEN", "Unknown refresh token")
	}
	return m.tokens()
}

func (m *matrix) tokens() reply {
	m.logins.issue()
	return ok(object{"access_token": m.logins.access, "refresh_token": m.logins.refresh})
}

func (m *matrix) signedIn(handle handler) handler {
	return func(r request) reply {
		if !m.accepts(r.bearer(), m.logins.access) {
			return matrixError(http.StatusUnauthorized, "M_UNKNOWN_TOKEN", "Invalid access token "+r.bearer())
		}
		if room := r.PathValue("room"); room != "" && (room != matrixRoom || m.joined == nil) {
			return matrixError(http.StatusForbidden, "M_FORBIDDEN", "User not in room")
		}
		return handle(r)
	}
}

// once repeats the answer to a transaction of the last half hour.
func (m *matrix) once(handle handler) handler {
	return func(r request) reply {
		earlier, seen := m.transactions[r.URL.Path]
		if seen && m.Now().Sub(earlier.at) < 30*time.Minute && !m.has(IgnoresKeys) {
			return earlier.answer
		}
		answer := handle(r)
		if answer.status == http.StatusOK {
			m.transactions[r.URL.Path] = matrixTransaction{m.Now(), answer}
		}
		return answer
	}
}

type matrixContent struct {
	Msgtype, Body string
	Formatted     string `json:"formatted_body"`
	Mentions      *struct {
		Users []string `json:"user_ids"`
		Room  bool
	} `json:"m.mentions"`
	NewContent *matrixContent `json:"m.new_content"`
	Relation   struct {
		Type  string `json:"rel_type"`
		Event string `json:"event_id"`
	} `json:"m.relates_to"`
}

var (
	matrixName  = regexp.MustCompile(`@room|@\w+:\w[\w.]*`)
	matrixImage = regexp.MustCompile(`<br><img src="mxc://example.org/(\d+)"[^>]*>`)
)

func (c matrixContent) mentions() []string {
	switch {
	case c.Mentions == nil:
		return matrixName.FindAllString(c.Body, -1)
	case c.Mentions.Room:
		return append(c.Mentions.Users, "@room")
	default:
		return c.Mentions.Users
	}
}

// shown splits a message into its text and its picture.
func (m *matrix) shown(content matrixContent) (string, []byte) {
	if found := matrixImage.FindStringSubmatch(content.Formatted); found != nil {
		return strings.Replace(content.Formatted, found[0], "", 1), m.media.get(found[1])
	}
	return content.Formatted, nil
}

func (m *matrix) send(r request) reply {
	var content matrixContent
	if len(r.body)+matrixEnvelope > 65_536 {
		return matrixError(http.StatusRequestEntityTooLarge, "M_TOO_LARGE", "The event is too large")
	}
	if json.Unmarshal(r.body, &content) != nil || content.Msgtype == "" || content.Body == "" {
		return matrixError(http.StatusBadRequest, "M_BAD_JSON", "A message needs msgtype and body")
	}
	if content.Relation.Type != "m.replace" || content.NewContent == nil {
		text, image := m.shown(content)
		post := m.create(Post{Key: r.PathValue("transaction"), Text: text, Image: image, Mentions: content.mentions()})
		m.contents[post.ID] = r.body
		return ok(object{"event_id": "$" + post.ID})
	}
	if post := m.live(strings.TrimPrefix(content.Relation.Event, "$")); post != nil {
		var text string
		text, post.Image = m.shown(*content.NewContent)
		post.edit(text, content.mentions())
	}
	return ok(object{"event_id": "$edit" + strconv.Itoa(len(m.transactions))})
}

func (m *matrix) redact(r request) reply {
	if post := m.live(strings.TrimPrefix(r.PathValue("event"), "$")); post != nil {
		post.Deleted = true
	}
	return ok(object{"event_id": "$redaction"})
}

func (m *matrix) timeline(r request) reply {
	if m.has(Unreadable) {
		return matrixError(http.StatusForbidden, "M_FORBIDDEN", "You may not read this room")
	}
	events, end := []object{}, ""
	for _, post := range m.newest(r.FormValue("from"), 20) {
		events = append(events, object{"event_id": "$" + post.ID, "origin_server_ts": post.At.UnixMilli(), "content": m.contents[post.ID]})
		end = post.ID
	}
	return ok(object{"chunk": events, "end": end})
}

func (m *matrix) upload(r request) reply {
	if !m.takesImage(r.body, 10<<20, 20_000) {
		return matrixError(http.StatusRequestEntityTooLarge, "M_TOO_LARGE", "The upload is too large")
	}
	return ok(object{"content_uri": "mxc://example.org/" + m.media.add(r.body)})
}
