package accountstest

import (
	"encoding/base64"
	"net/http"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

func serveWebhook(s *Server) {
	key := []byte(Secret + Secret)
	s.Settings = map[string]string{"url": s.URL + "/hook/" + Secret, "secret": "whsec_" + base64.StdEncoding.EncodeToString(key)}
	s.limited = reply{status: http.StatusTooManyRequests}.retryAfter
	verifier, _ := standardwebhooks.NewWebhookRaw(key)
	s.routePost("POST /hook/"+Secret, func(r request) reply {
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
