package page

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Past these limits an address is taken for part of a crawler trap.
const (
	maxAddress    = 2048
	maxSegments   = 20
	maxRepeats    = 2 // Of one segment.
	maxParameters = 5
)

var (
	// These parameters follow the visitor, and choose no page.
	visitorParameter = regexp.MustCompile(`(?i)^(utm_\w+|fbclid|gclid|msclkid|mc_[ce]id|_ga|sid|(php|j|asp)?sess(ion)?_?id\w*|session|replytocom)(=|$)`)
	pathSession      = regexp.MustCompile(`(?i);jsessionid=[^/]*`)

	assetExtensions = strings.Fields(`7z apk atom avi avif bin bmp bz2 c conf css csv deb dmg doc docx eot epub exe flac gif gz ico ics
		inv iso jar jpeg jpg js json m4a m4v map md mjs mkv mov mp3 mp4 msi odt ogg opus otf pdf png ppt pptx ps py rar rpm rss rst
		sig svg tar tgz tif tiff ttf txt wasm wav webm webp whl woff woff2 xls xlsx xml xz zip zst`)
)

// Target returns the path and query that a request for an address needs, in one spelling.
func Target(address *url.URL) string {
	target := cmp.Or(spell(address.EscapedPath()), "/")
	if strings.Contains(target, ";") {
		target = pathSession.ReplaceAllString(target, "")
	}
	if address.RawQuery == "" {
		return target
	}
	parameters := slices.DeleteFunc(strings.Split(spell(address.RawQuery), "&"), func(p string) bool { return p == "" || visitorParameter.MatchString(p) })
	if len(parameters) == 0 {
		return target
	}
	slices.Sort(parameters)
	return target + "?" + strings.Join(slices.Compact(parameters), "&")
}

// Key names a page within its site. A folder and its index file are one page.
func Key(target string) string {
	file, query, hasQuery := strings.Cut(target, "?")
	if folder, name := path.Split(file); name == "index.html" || name == "index.htm" {
		file = folder
	}
	if hasQuery {
		return file + "?" + query
	}
	return file
}

// Extension returns a Target's file extension in lower case, without its dot.
func Extension(target string) string {
	file, _, _ := strings.Cut(target, "?")
	return strings.ToLower(strings.TrimPrefix(path.Ext(file), "."))
}

// SameSite reports whether two addresses differ in no more than scheme and a leading www.
func SameSite(a, b *url.URL) bool { return siteOf(a) == siteOf(b) }

func siteOf(address *url.URL) string {
	host := strings.TrimSuffix(strings.TrimSuffix(address.Host, ":80"), ":443")
	return strings.TrimPrefix(strings.ToLower(host), "www.")
}

// Scope says which of a site's pages are watched.
type Scope struct {
	Start            string // The Key of the page that the operator named, which always is.
	Include, Exclude []string
	Extensions       []string // Empty means any but those of well-known files.
}

// Admits reports whether a Target is to be watched.
func (s Scope) Admits(target string) bool {
	key := Key(target)
	if key == s.Start {
		return true
	}
	file, query, _ := strings.Cut(target, "?")
	extension := Extension(target)
	matches := func(pattern string) bool {
		pattern = spell(pattern)
		return wildcardMatch(pattern, target) || wildcardMatch(pattern, file) || wildcardMatch(pattern, key)
	}
	switch {
	case len(target) > maxAddress, isTrap(file, query), slices.ContainsFunc(s.Exclude, matches):
		return false
	case len(s.Include) > 0 && !slices.ContainsFunc(s.Include, matches):
		return false
	case len(s.Extensions) > 0:
		return extension == "" || slices.Contains(s.Extensions, extension)
	}
	return !slices.Contains(assetExtensions, extension)
}

func isTrap(file, query string) bool {
	if strings.Count(file, "/") > maxSegments || strings.Count(query, "&") >= maxParameters {
		return true
	}
	segments := strings.Split(file[min(1, len(file)):], "/")
	slices.Sort(segments)
	for i := maxRepeats; i < len(segments); i++ {
		// Numbers do repeat, as in /01/01/01.
		if segments[i] == segments[i-maxRepeats] && (segments[i] == "" || strings.Trim(segments[i], "0123456789") != "") {
			return true
		}
	}
	return false
}
