package accountstest

import (
	"html"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/rivo/uniseg"
)

type mastodon struct {
	*Server
	media     uploads
	processed map[string]bool
	mediaOf   map[string][]string // By post.
}

func serveMastodon(s *Server) {
	m := &mastodon{Server: s, processed: map[string]bool{}, mediaOf: map[string][]string{}}
	s.Settings = map[string]string{"url": s.URL, "token": Secret}
	s.limited = func(wait time.Duration) reply {
		limited := mastodonError(http.StatusTooManyRequests, "Too many requests")
		reset := s.Now().Add(wait).UTC().Format(time.RFC3339Nano)
		limited.header = http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {reset}}
		return limited
	}
	s.route("GET /api/v2/instance", m.instance)
	s.route("GET /api/v1/accounts/verify_credentials", m.signedIn(func(request) reply { return ok(object{"id": "7", "username": "bot"}) }))
	s.route("GET /api/v1/accounts/7/statuses", m.signedIn(m.list))
	s.route("POST /api/v2/media", m.signedIn(m.upload))
	s.route("GET /api/v1/media/{id}", m.signedIn(m.finishUpload))
	s.routePost("POST /api/v1/statuses", m.signedIn(m.write))
	s.routePost("PUT /api/v1/statuses/{id}", m.signedIn(m.write))
	s.routePost("DELETE /api/v1/statuses/{id}", m.signedIn(m.remove))
}

func mastodonError(status int, text string) reply {
	return reply{status: status, body: object{"error": text}}
}

func (m *mastodon) signedIn(handle handler) handler {
	return func(r request) reply {
		if !m.accepts(r.bearer(), Secret) {
			return mastodonError(http.StatusUnauthorized, "The access token "+r.bearer()+" is invalid")
		}
		return handle(r)
	}
}

func (m *mastodon) instance(request) reply {
	version := "4.5.0"
	if m.has(IgnoresKeys) {
		version = "4.0.0 (compatible)"
	}
	return ok(object{"version": version, "configuration": object{
		"statuses":          object{"max_characters": 500, "characters_reserved_per_url": 23},
		"media_attachments": object{"image_size_limit": 16 << 20},
	}})
}

var (
	mastodonLink    = regexp.MustCompile(`https?://[^\s<>]*[\w/=]`)
	mastodonMention = regexp.MustCompile(`(^|[^=/\pL\pN_])(@\w+)(@[\w.-]+\w)?`)
)

func (m *mastodon) write(r request) reply {
	var status struct {
		Status, Visibility, Language string
		Type                         string   `json:"content_type"`
		Warning                      string   `json:"spoiler_text"`
		Media                        []string `json:"media_ids"`
	}
	if !r.decode(&status) || strings.TrimSpace(status.Status) == "" {
		return mastodonError(http.StatusUnprocessableEntity, "Validation failed: Text can't be blank")
	}
	counted := mastodonMention.ReplaceAllString(mastodonLink.ReplaceAllString(status.Status, strings.Repeat("x", 23)), "$1$2")
	if uniseg.GraphemeClusterCount(status.Warning+counted) > 500 {
		return mastodonError(http.StatusUnprocessableEntity, "Validation failed: Text character limit of 500 exceeded")
	}
	var image []byte
	for _, id := range status.Media {
		if image = m.media.get(id); !m.processed[id] {
			return mastodonError(http.StatusUnprocessableEntity, "Cannot attach files that have not finished processing. Try again in a moment!")
		}
	}
	var mentions []string
	for _, found := range mastodonMention.FindAllStringSubmatch(status.Status, -1) {
		mentions = append(mentions, found[2]+found[3])
	}
	key := r.Header.Get("Idempotency-Key")
	post := m.live(r.PathValue("id"))
	switch earlier := m.byKey(key, time.Hour); {
	case post != nil:
		post.edit(status.Status, mentions)
	case r.Method == http.MethodPut:
		return mastodonError(http.StatusNotFound, "Record not found")
	case earlier != nil && !m.has(IgnoresKeys):
		return ok(m.status(earlier))
	default:
		post = m.create(Post{Key: key, Text: status.Status, Mentions: mentions})
	}
	post.Image, m.mediaOf[post.ID] = image, status.Media
	return ok(m.status(post))
}

func (m *mastodon) status(post *Post) object {
	content := mastodonMention.ReplaceAllString(html.EscapeString(post.Current()), `$1<span class="h-card">$2</span>`)
	content = "<p>" + strings.NewReplacer("\n\n", "</p><p>", "\n", "<br />").Replace(content) + "</p>"
	media := []object{}
	for _, id := range m.mediaOf[post.ID] {
		media = append(media, object{"id": id})
	}
	return object{"id": post.ID, "url": m.URL + "/@bot/" + post.ID, "content": content, "created_at": post.At, "media_attachments": media}
}

func (m *mastodon) remove(r request) reply {
	post := m.live(r.PathValue("id"))
	if post == nil {
		return mastodonError(http.StatusNotFound, "Record not found")
	}
	post.Deleted = true
	return ok(m.status(post))
}

func (m *mastodon) list(r request) reply {
	if m.has(Unreadable) {
		return mastodonError(http.StatusForbidden, "This action is outside the authorized scopes")
	}
	statuses := []object{}
	for _, post := range m.newest(r.FormValue("max_id"), 40) {
		statuses = append(statuses, m.status(post))
	}
	return ok(statuses)
}

func (m *mastodon) upload(r request) reply {
	image := r.file("file")
	if !m.takesImage(image, 16<<20, 12_000) {
		return mastodonError(http.StatusUnprocessableEntity, "Validation failed: File is invalid")
	}
	r.SetPathValue("id", m.media.add(image))
	if m.has(SlowImages) {
		return reply{status: http.StatusAccepted, body: object{"id": r.PathValue("id"), "url": nil}}
	}
	return m.finishUpload(r)
}

func (m *mastodon) finishUpload(r request) reply {
	id := r.PathValue("id")
	m.processed[id] = true
	return ok(object{"id": id, "url": m.URL + "/media/" + id})
}
