package fetch

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// ParseURL accepts an absolute HTTP or HTTPS URL. Its errors never quote the
// URL, which may hold a secret.
func ParseURL(raw string) (*url.URL, error) {
	u, err := url.Parse(raw)
	switch {
	case err != nil:
		return nil, errors.New("not a valid URL")
	case defaultPorts[u.Scheme] == "":
		return nil, errors.New("the URL must start with https:// or http://")
	case u.Hostname() == "":
		return nil, errors.New("the URL has no host")
	}
	return u, nil
}

// Host names the server of a URL: its host, with the port if that is unusual.
func Host(raw string) string {
	u, err := ParseURL(raw)
	if err != nil {
		return ""
	}
	return strings.ToLower(strings.TrimSuffix(u.Host, ":"+defaultPorts[u.Scheme]))
}

// Redact keeps only a URL's origin, since a token can sit anywhere in the rest.
func Redact(raw string) string {
	u, err := ParseURL(raw)
	if err != nil {
		return "…"
	}
	return u.Scheme + "://" + u.Host + "/…"
}

// SameOrigin reports whether two URLs have one scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) &&
		cmp.Or(a.Port(), defaultPorts[a.Scheme]) == cmp.Or(b.Port(), defaultPorts[b.Scheme])
}

func withHTTPS(u *url.URL) *url.URL {
	if u.Scheme == "https" {
		return u
	}
	secure := *u
	secure.Scheme, secure.Host = "https", strings.TrimSuffix(u.Host, ":80")
	return &secure
}

var escapeSpaces = strings.NewReplacer(" ", "%20")
