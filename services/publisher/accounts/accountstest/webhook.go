package accountstest

import (
	"encoding/base64"
	"net/http"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

func serveWebhook(s *Server) {
	key := []byte(Secret + Secret)
	const path = "/hook/6f1c2a9e-4b7d-4e35-9a08-c3d5e7f90b12/" + Secret // As hosted receivers make theirs.
	s.Settings = map[string]string{"url": s.URL + path, "secret": "whsec_" + base64.StdEncoding.EncodeToString(key)}
	s.limited = reply{status: http.StatusTooManyRequests}.retryAfter
	verifier, _ := standardwebhooks.NewWebhookRaw(key)
	s.routePost("POST "+path, func(r request) reply {
		if s.has(BadCredentials) {
			return reply{status: http.StatusGone, body: r.URL.Path + " is switched off"}
		}
		if err := verifier.Verify(r.body, r.Header); err != nil {
			return reply{status: http.StatusUnauthorized, body: err.Error()}
		}
		s.create(Post{Key: r.Header.Get("Webhook-Id"), Text: string(r.body)})
		return reply{status: http.StatusNoContent}
	})
}
