// Package auth decides who is the operator: whoever has the admin token, or a
// session cookie that was given for it.
package auth

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/secret"
)

// The ways a request is refused.
var (
	ErrSignedOut = echo.NewHTTPError(http.StatusUnauthorized,
		"send the admin token as Authorization: Bearer; it is FEEDWIRE_TOKEN, or in the data folder's token file")
	ErrCrossOrigin = echo.NewHTTPError(http.StatusForbidden,
		"this request came from another site, so nothing was changed; a proxy must pass the Host header on")
)

// Guard checks requests.
type Guard struct {
	tokenHash [sha256.Size]byte
	sessions  sessions
	guesses   *throttle
	origins   http.CrossOriginProtection
}

// New returns a guard. Those with the same token and key accept each other's cookies.
func New(token string, key *secret.Key) *Guard {
	hash := sha256.Sum256([]byte(token))
	return &Guard{tokenHash: hash, sessions: newSessions(key, hash[:]), guesses: newThrottle()}
}

// Require is middleware that lets only the operator through.
func (g *Guard) Require(next echo.HandlerFunc) echo.HandlerFunc {
	sameOrigin := g.SameOrigin(next)
	return func(c echo.Context) error {
		// A browser sends the cookie by itself, and a token only when a script that knows it asks.
		scheme, token, _ := strings.Cut(c.Request().Header.Get("Authorization"), " ")
		if strings.EqualFold(scheme, "Bearer") && g.isToken(c.Request(), token) {
			return next(c)
		}
		if g.SignedIn(c) {
			return sameOrigin(c)
		}
		c.Response().Header().Set("WWW-Authenticate", "Bearer")
		return ErrSignedOut
	}
}

// SameOrigin is middleware that refuses a change which another site's page asked for.
func (g *Guard) SameOrigin(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if g.origins.Check(c.Request()) != nil {
			return ErrCrossOrigin
		}
		return next(c)
	}
}

// SignedIn reports whether the request has a session.
func (g *Guard) SignedIn(c echo.Context) bool { return g.sessions.valid(c) }

// SignIn starts a session if the token is right.
func (g *Guard) SignIn(c echo.Context, token string) bool {
	right := g.isToken(c.Request(), token)
	if right {
		g.sessions.start(c)
	}
	return right
}

// SignOut has the browser forget its session.
func (g *Guard) SignOut(c echo.Context) { g.sessions.end(c) }

func (g *Guard) isToken(r *http.Request, given string) bool {
	return g.guesses.try(r, func() bool {
		hash := sha256.Sum256([]byte(strings.TrimSpace(given)))
		return subtle.ConstantTimeCompare(hash[:], g.tokenHash[:]) == 1
	})
}
