package changes

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// address is a URL without the parts that change while the article stays.
type address struct{ host, path, query, fragment string }

// splitAddress is more lenient than net/url, which refuses many real links.
func splitAddress(raw string) (address, bool) {
	scheme, rest, found := strings.Cut(raw, "://")
	if !found || !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https") {
		return address{}, false
	}
	var a address
	rest, a.fragment, _ = strings.Cut(rest, "#")
	rest, a.query, _ = strings.Cut(rest, "?")
	a.host, a.path, _ = strings.Cut(rest, "/")
	a.host = strings.TrimPrefix(strings.ToLower(a.host), "www.")
	a.host = strings.TrimSuffix(strings.TrimSuffix(a.host, ":443"), ":80")
	a.path, _, _ = strings.Cut(a.path, ";jsessionid=")
	if plain, err := url.PathUnescape(a.path); err == nil {
		a.path = plain
	}
	if folder, file := path.Split(a.path); file == "index.html" || file == "index.htm" {
		a.path = folder
	}
	a.path = strings.TrimSuffix(a.path, "/")
	a.query = withoutTracking(a.query)
	if isTracking(a.fragment) {
		a.fragment = ""
	}
	return a, true
}

func withoutTracking(query string) string {
	if query == "" {
		return ""
	}
	kept := slices.DeleteFunc(strings.Split(strings.ReplaceAll(query, "&amp;", "&"), "&"), isTracking)
	slices.Sort(kept)
	return strings.Join(kept, "&")
}

var (
	trackingPrefixes = []string{"utm_", "at_", "mc_", "pk_", "mtm_", "ns_", "_hs", "wt_", "wt."}
	trackingNames    = []string{
		"fbclid", "gclid", "dclid", "msclkid", "yclid", "igshid", "mkt_tok", "_ga",
		"ocid", "cmpid", "ncid", "xtor", "phpsessid", "jsessionid",
	}
)

func isTracking(parameter string) bool {
	name, _, valued := strings.Cut(strings.ToLower(parameter), "=")
	return parameter == "" || valued && (slices.Contains(trackingNames, name) ||
		slices.ContainsFunc(trackingPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }))
}

// canonical returns the form in which guids and links are compared.
func canonical(raw string) string {
	a, ok := splitAddress(raw)
	if !ok {
		return raw
	}
	return a.host + "/" + a.path + "?" + a.query + "#" + a.fragment
}

// fileName returns what survives of an enclosure's URL when its host, analytics
// prefix or signature changes.
func fileName(raw string) string {
	a, ok := splitAddress(raw)
	if !ok {
		return raw
	}
	name := path.Base(a.path)
	switch path.Ext(name) {
	case "", ".", ".php", ".asp", ".aspx", ".cgi":
		return a.path + "?" + a.query
	}
	return name
}

// slug returns what survives of a link when its story changes section: a closing
// article number, or else a wordy last segment with all of the link's numbers.
func slug(raw string) string {
	a, ok := splitAddress(raw)
	if !ok || a.fragment != "" {
		return ""
	}
	numbers := digitRuns(a.path + "?" + a.query)
	if n := len(numbers); n > 0 && isArticleNumber(numbers[n-1]) {
		return numbers[n-1]
	}
	if last := path.Base(a.path); strings.Count(last, "-") >= 2 {
		return strings.Join(append(numbers, last, a.query), " ")
	}
	return ""
}

// shareArticleNumber reports whether two different links name one article number.
func shareArticleNumber(a, b string) bool {
	others := digitRuns(b)
	return canonical(a) != canonical(b) && slices.ContainsFunc(digitRuns(a), func(number string) bool {
		return isArticleNumber(number) && slices.Contains(others, number)
	})
}

func digitRuns(text string) []string {
	const longest = 2048
	return strings.FieldsFunc(text[:min(len(text), longest)], func(r rune) bool { return !isDigit(r) })
}

// isArticleNumber leaves out what may be a date, such as 202603 or 20260304.
func isArticleNumber(digits string) bool {
	dateLike := (len(digits) == 6 || len(digits) == 8) && strings.HasPrefix(digits, "20")
	return len(digits) >= 6 && !dateLike && strings.Trim(digits, "0123456789") == ""
}

func sameSite(a, b string) bool {
	first, _ := splitAddress(a)
	second, _ := splitAddress(b)
	return first.host == second.host
}
