package web

import (
	"io"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/admin"
)

var importSection = section{Fields: []field{
	{Name: "file", Label: "An OPML file", Control: upload, Help: "As feed readers export. Its folders become projects."},
	{Name: "list", Label: "Or feeds’ addresses, one on each line", Control: area},
	{Name: "project", Label: "Project", Help: "Puts every feed into this one project."},
	{Name: "paused", Label: "Add them paused", Control: toggle},
	{Name: "allow_http", Label: "Allow plain HTTP", Control: toggle},
}}

func (s site) importFeeds(c echo.Context) error {
	f := &form{Sections: []section{importSection}}
	d := data{"Form": f}
	if c.Request().Method != http.MethodPost {
		return render(c, "import", d)
	}
	if f.Values, f.Problem = c.FormParams(); f.Problem != nil {
		return render(c, "import", d)
	}
	var list io.Reader = strings.NewReader(f.Values.Get("list"))
	if file, _, err := c.Request().FormFile("file"); err == nil {
		defer file.Close()
		list = file
	}
	options := admin.ImportOptions{Project: f.Values.Get("project"), Paused: f.Values.Has("paused"), AllowHTTP: f.Values.Has("allow_http")}
	result, err := s.Import(c.Request().Context(), list, options)
	if f.Problem = err; err == nil {
		d["Result"] = result
	}
	return render(c, "import", d)
}
