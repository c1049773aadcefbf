package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/api"
	"github.com/feedwire/feedwire/services/console/auth"
)

const noticeCookie = "feedwire_notice"

// notice says once, on the next page, what an action came to.
type notice struct {
	Text   string
	Failed bool
}

// redirect leads to a page that shows text, or else the error.
func redirect(c echo.Context, to, text string, err error) error {
	if err != nil {
		text = api.ProblemOf(err).Detail
	}
	if text != "" {
		encoded, _ := json.Marshal(notice{sentence(fmt.Sprintf("%.400s", text)), err != nil})
		auth.SetCookie(c, noticeCookie, encoded, time.Minute)
	}
	return c.Redirect(http.StatusSeeOther, to)
}

// back is redirect to the page that asked.
func back(c echo.Context, text string, err error) error {
	return redirect(c, localPath(c.Request().Referer()), text, err)
}

func takeNotice(c echo.Context) (n notice) {
	if json.Unmarshal(auth.Cookie(c, noticeCookie), &n) == nil {
		auth.DeleteCookie(c, noticeCookie)
	}
	return n
}
