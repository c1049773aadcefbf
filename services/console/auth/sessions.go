package auth

import (
	"encoding/base64"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/secret"
)

const sessionLifetime = 30 * 24 * time.Hour

// sessions are cookies that hold only their own sealed expiry, so no process has to remember them.
type sessions struct {
	key    *secret.Key
	label  string // Includes the token's hash, so that a new token ends every session.
	cookie string
}

func newSessions(key *secret.Key, tokenHash []byte) sessions {
	// Cookies ignore ports, so two systems on one host need different names.
	return sessions{key: key, label: "session " + string(tokenHash), cookie: "feedwire_" + key.Password("cookie name")[:8]}
}

func (s sessions) start(c echo.Context) {
	expiry := time.Now().Add(sessionLifetime).UTC().Format(time.RFC3339)
	SetCookie(c, s.cookie, s.key.Seal(s.label, []byte(expiry)), sessionLifetime)
}

func (s sessions) end(c echo.Context) { DeleteCookie(c, s.cookie) }

func (s sessions) valid(c echo.Context) bool {
	plain, err := s.key.Open(s.label, Cookie(c, s.cookie))
	if err != nil {
		return false
	}
	expiry, err := time.Parse(time.RFC3339, string(plain))
	return err == nil && time.Now().Before(expiry)
}

// SetCookie sets a cookie that scripts cannot read and other sites' forms do not send.
func SetCookie(c echo.Context, name string, value []byte, lifetime time.Duration) {
	c.SetCookie(&http.Cookie{
		Name: name, Value: base64.RawURLEncoding.EncodeToString(value), Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: c.Scheme() == "https",
	})
}

// DeleteCookie has the browser forget a cookie.
func DeleteCookie(c echo.Context, name string) { SetCookie(c, name, nil, -time.Second) }

// Cookie returns what SetCookie stored, or nil.
func Cookie(c echo.Context, name string) []byte {
	cookie, err := c.Cookie(name)
	if err != nil {
		return nil
	}
	value, _ := base64.RawURLEncoding.DecodeString(cookie.Value)
	return value
}
