package web

import (
	"bytes"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/api"
	"github.com/feedwire/feedwire/services/console/auth"
)

// pages holds each page's template, joined with the layout and the parts.
var pages = sync.OnceValue(func() map[string]*template.Template {
	shared := template.Must(template.New("").Funcs(functions).ParseFS(files, "templates/*.html"))
	all := map[string]*template.Template{}
	entries, _ := files.ReadDir("templates/pages")
	for _, entry := range entries {
		all[strings.TrimSuffix(entry.Name(), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(files, "templates/pages/"+entry.Name()))
	}
	return all
})

// data is what a page's template sees. Render adds At and Notice.
type data map[string]any

func render(c echo.Context, page string, d data) error {
	status := http.StatusOK
	if f, ok := d["Form"].(*form); ok && f.Problem != nil {
		status = api.ProblemOf(f.Problem).Status
	}
	return renderStatus(c, status, page, d)
}

func renderStatus(c echo.Context, status int, page string, d data) error {
	d["At"], d["Notice"] = location{c.Scheme() + "://" + c.Request().Host, c.Request().URL}, takeNotice(c)
	var out bytes.Buffer
	if err := pages()[page].ExecuteTemplate(&out, "layout", d); err != nil {
		return err
	}
	return c.HTMLBlob(status, out.Bytes())
}

// errorPages answers a handler's error with a page, and a stranger with the way to sign in.
func (s site) errorPages(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Response().Header().Set("Cache-Control", "no-store")
		switch err := next(c); {
		case err == nil || c.Response().Committed:
			return err
		case errors.Is(err, auth.ErrSignedOut):
			return askToSignIn(c)
		default:
			problem := api.ProblemOf(err)
			return renderStatus(c, problem.Status, "error", data{"Problem": problem})
		}
	}
}

// location is the address of the page being rendered.
type location struct {
	origin string
	url    *url.URL
}

// Get returns a query parameter.
func (l location) Get(name string) string { return l.url.Query().Get(name) }

// Absolute returns an address in full, as this browser would reach it.
func (l location) Absolute(address string) string {
	if strings.HasPrefix(address, "/") {
		return l.origin + address
	}
	return address
}

// With returns the address of the list's start with one parameter changed, or with "" removed.
func (l location) With(name, value string) string {
	query := l.url.Query()
	query.Del("after")
	if query.Del(name); value != "" {
		query.Set(name, value)
	}
	return (&url.URL{Path: l.url.Path, RawQuery: query.Encode()}).String()
}

// Is reports whether the page has a path.
func (l location) Is(path string) bool { return l.url.Path == path }

// In reports whether the page belongs to a section of the menu, such as feeds.
func (l location) In(section string) bool {
	first, rest, _ := strings.Cut(strings.TrimPrefix(l.url.Path, "/"), "/")
	return first == section || first == "new" && rest != "" && strings.HasPrefix(section, rest)
}

// localPath returns the path and query of an address, so that it cannot lead to another site.
func localPath(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return "/"
	}
	return (&url.URL{Path: "/" + strings.TrimLeft(u.Path, `/\`), RawQuery: u.Query().Encode()}).String()
}
