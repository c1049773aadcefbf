package web

import (
	"embed"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/labstack/echo/v4"
	"github.com/zeebo/xxh3"
)

//go:embed assets templates
var files embed.FS

// assetURLs name each asset with a hash of its content, so that a browser may keep it for good.
var assetURLs = func() map[string]string {
	urls := map[string]string{}
	entries, _ := files.ReadDir("assets")
	for _, entry := range entries {
		content, _ := fs.ReadFile(files, "assets/"+entry.Name())
		urls[entry.Name()] = fmt.Sprintf("/assets/%s?v=%x", entry.Name(), xxh3.Hash(content))
	}
	return urls
}()

func serveAsset(c echo.Context) error {
	url, exists := assetURLs[c.Param("name")]
	if !exists {
		return echo.ErrNotFound
	}
	if c.Request().URL.RequestURI() == url {
		c.Response().Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(c.Response(), c.Request(), files, "assets/"+c.Param("name"))
	return nil
}
