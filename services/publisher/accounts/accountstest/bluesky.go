package accountstest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

const blueskyDID = "did:plc:bot"

type bluesky struct {
	*Server
	blobs   uploads
	records map[string]blueskyStored // By record key.
}

type blueskyStored struct {
	post *Post
	json json.RawMessage
}

func (b blueskyStored) cid() string { return fmt.Sprintf("%x", sha256.Sum256(b.json)) }

func serveBluesky(s *Server) {
	b := &bluesky{Server: s, records: map[string]blueskyStored{}}
	s.Settings = map[string]string{"url": s.URL, "handle": "bot.test", "password": Secret}
	s.limited = func(wait time.Duration) reply {
		limited := reply{status: http.StatusTooManyRequests, body: object{"error": "RateLimitExceeded", "message": "Rate Limit Exceeded"}}
		reset := strconv.FormatInt(s.Now().Add(wait).Unix()+1, 10)
		limited.header = http.Header{"Ratelimit-Remaining": {"0"}, "Ratelimit-Reset": {reset}}
		return limited
	}
	const xrpc = " /xrpc/com.atproto."
	s.route("POST"+xrpc+"server.createSession", b.signIn)
	s.route("POST"+xrpc+"server.refreshSession", b.refresh)
	s.route("GET"+xrpc+"server.getSession", b.signedIn(func(request) reply { return ok(object{"handle": "bot.test", "did": blueskyDID}) }))
	s.route("GET"+xrpc+"identity.resolveHandle", resolveHandle)
	s.route("GET"+xrpc+"repo.getRecord", b.get)
	s.route("POST"+xrpc+"repo.uploadBlob", b.signedIn(b.upload))
	s.routePost("POST"+xrpc+"repo.putRecord", b.signedIn(b.put))
	s.routePost("POST"+xrpc+"repo.deleteRecord", b.signedIn(b.remove))
}

func blueskyError(name, message string) reply {
	return reply{status: http.StatusBadRequest, body: object{"error": name, "message": message}}
}

func (b *bluesky) signIn(r request) reply {
	var given struct{ Identifier, Password string }
	if !r.decode(&given) || given.Identifier != "bot.test" || !b.accepts(given.Password, Secret) {
		return reply{status: http.StatusUnauthorized, body: object{"error": "AuthenticationRequired", "message": "Invalid password " + given.Password}}
	}
	b.logins.signIns++
	return b.session()
}

func (b *bluesky) refresh(r request) reply {
	if !b.accepts(r.bearer(), b.logins.refresh) {
		return blueskyError("ExpiredToken", "Token has been revoked")
	}
	return b.session()
}

func (b *bluesky) session() reply {
	b.logins.issue()
	return ok(object{"did": blueskyDID, "accessJwt": b.logins.access, "refreshJwt": b.logins.refresh})
}

func (b *bluesky) signedIn(handle handler) handler {
	return func(r request) reply {
		if !b.accepts(r.bearer(), b.logins.access) {
			return blueskyError("ExpiredToken", "Token has expired")
		}
		return handle(r)
	}
}

func resolveHandle(r request) reply {
	if handle := r.FormValue("handle"); handle != "nobody.test" {
		return ok(object{"did": "did:web:" + handle})
	}
	return blueskyError("InvalidRequest", "Unable to resolve handle")
}

func (b *bluesky) upload(r request) reply {
	if !b.takesImage(r.body, 5<<20, 20_000) {
		return blueskyError("InvalidRequest", "The file is too large")
	}
	return ok(object{"blob": object{"$type": "blob", "ref": object{"$link": b.blobs.add(r.body)}, "size": len(r.body)}})
}

type blueskyBlob struct {
	Ref struct {
		Link string `json:"$link"`
	}
}

type blueskyRecord struct {
	Type      string `json:"$type"`
	Text      string
	CreatedAt time.Time
	Facets    []struct {
		Index    struct{ ByteStart, ByteEnd int }
		Features []struct{ URI, DID, Tag string }
	}
	Embed struct {
		External struct {
			URI   string
			Thumb blueskyBlob
		}
		Images []struct{ Image blueskyBlob }
	}
}

type blueskyWrite struct {
	Repo, Collection, Rkey string
	Record, SwapRecord     json.RawMessage
}

var timestampID = regexp.MustCompile(`^[2-7a-j][2-7a-z]{12}$`)

func (w *blueskyWrite) read(r request) bool {
	return r.decode(w) && w.Repo == blueskyDID && w.Collection == "app.bsky.feed.post" && timestampID.MatchString(w.Rkey)
}

func (b *bluesky) put(r request) reply {
	var write blueskyWrite
	if !write.read(r) {
		return blueskyError("InvalidRequest", "Invalid repo, collection or record key")
	}
	post, problem := b.validate(write.Record)
	if problem != "" {
		return blueskyError("InvalidRequest", "Invalid app.bsky.feed.post record: "+problem)
	}
	stored, exists := b.records[write.Rkey]
	current := "null"
	if exists {
		current = strconv.Quote(stored.cid())
	}
	switch {
	case string(stored.json) == string(write.Record):
	case write.SwapRecord != nil && string(write.SwapRecord) != current:
		return blueskyError("InvalidSwap", "Record was at "+current)
	case exists:
		stored.post.edit(post.Text, post.Mentions)
		stored.post.Image, stored.post.Links = post.Image, post.Links
	default:
		post.Key = write.Rkey
		stored.post = b.create(post)
	}
	stored.json = write.Record
	b.records[write.Rkey] = stored
	return ok(object{"uri": "at://" + blueskyDID + "/app.bsky.feed.post/" + write.Rkey, "cid": stored.cid()})
}

// validate is stricter than a real server, which takes facets that no app can show.
func (b *bluesky) validate(data []byte) (post Post, problem string) {
	var record blueskyRecord
	if json.Unmarshal(data, &record) != nil || record.Type != "app.bsky.feed.post" || record.CreatedAt.IsZero() {
		return post, "it needs $type and createdAt"
	}
	if uniseg.GraphemeClusterCount(record.Text) > 300 || len(record.Text) > 3000 {
		return post, "text is too long"
	}
	post.Text = record.Text
	for _, facet := range record.Facets {
		start, end := facet.Index.ByteStart, facet.Index.ByteEnd
		if start < 0 || start >= end || end > len(record.Text) || !utf8.ValidString(record.Text[start:end]) || len(facet.Features) != 1 {
			return post, "a facet is out of range"
		}
		switch label, feature := record.Text[start:end], facet.Features[0]; {
		case feature.URI != "":
			post.Links = append(post.Links, feature.URI)
		case feature.DID == "did:web:"+label[1:]:
			post.Mentions = append(post.Mentions, label)
		case "#"+feature.Tag != label:
			return post, "a facet does not match its text"
		}
	}
	blob := record.Embed.External.Thumb
	for _, image := range record.Embed.Images {
		blob = image.Image
	}
	if card := record.Embed.External.URI; card != "" {
		post.Links = append(post.Links, card)
	}
	if post.Image = b.blobs.get(blob.Ref.Link); len(post.Image) > 1_000_000 {
		return post, "the blob is too large"
	}
	return post, ""
}

func (b *bluesky) get(r request) reply {
	stored, exists := b.records[r.FormValue("rkey")]
	if !exists {
		return blueskyError("RecordNotFound", "Could not locate record")
	}
	return ok(object{"cid": stored.cid(), "value": stored.json})
}

func (b *bluesky) remove(r request) reply {
	var write blueskyWrite
	if !write.read(r) {
		return blueskyError("InvalidRequest", "Invalid repo, collection or record key")
	}
	if stored, exists := b.records[write.Rkey]; exists {
		stored.post.Deleted = true
		delete(b.records, write.Rkey)
	}
	return ok(object{})
}
