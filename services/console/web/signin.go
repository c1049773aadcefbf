package web

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"
)

const signInPath = "/login"

// signIn takes the token from the form, or from the link that serve prints.
func (s site) signIn(c echo.Context) error {
	token, next := c.FormValue("token"), localPath(c.FormValue("next"))
	if token != "" && s.guard.SignIn(c, token) || s.guard.SignedIn(c) {
		return c.Redirect(http.StatusSeeOther, next)
	}
	status := http.StatusOK
	if token != "" {
		status = http.StatusUnauthorized
	}
	return renderStatus(c, status, "signin", data{"Next": next, "Wrong": token != ""})
}

func (s site) signOut(c echo.Context) error {
	s.guard.SignOut(c)
	return c.Redirect(http.StatusSeeOther, signInPath)
}

func askToSignIn(c echo.Context) error {
	to := signInPath
	if here := c.Request().URL.RequestURI(); c.Request().Method == http.MethodGet && here != "/" {
		to += "?next=" + url.QueryEscape(here)
	}
	return c.Redirect(http.StatusSeeOther, to)
}
