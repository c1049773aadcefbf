package catalog

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	secretParameter = regexp.MustCompile(`(?i)token|secret|passw|credential|session|(^|[_-]|api|access|auth|feed|rss)(key|auth|sig|signature|pass|pwd|code|hash|jwt)$`)
	// publicParameters hold long ids that anyone can look up.
	publicParameters = []string{"channel_id", "playlist_id"}

	uuidPattern = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	longWord    = regexp.MustCompile(`[A-Za-z0-9]{16,}`)
	longCode    = regexp.MustCompile(`[A-Za-z0-9_-]{20,}`)
	// A word such as podcast2026 changes between letters and digits once; a token does so often.
	digitInWord = regexp.MustCompile(`[0-9][A-Za-z]`)
	capitalised = regexp.MustCompile(`[A-Za-z0-9][A-Z]`)
)

// IsPrivate reports whether the feed's address and items are not for everyone.
func (f *Feed) IsPrivate() bool {
	if f.Private != nil {
		return *f.Private || f.HasCredentials()
	}
	return f.HasCredentials() || carriesToken(f.URL)
}

// IsSecret reports whether one of the feed's addresses would give a token away.
func (f *Feed) IsSecret(address string) bool {
	return *cmp.Or(f.Private, new(true)) && carriesToken(address)
}

// carriesToken errs towards yes, which one setting corrects, since a leak cannot be undone.
func carriesToken(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return true
	}
	for name, values := range u.Query() {
		if !slices.Contains(publicParameters, name) && (secretParameter.MatchString(name) || looksRandom(name+"="+strings.Join(values, "&"))) {
			return true
		}
	}
	return looksRandom(u.Path)
}

func looksRandom(text string) bool {
	jumbled := func(word string) bool {
		return len(digitInWord.FindAllString(word, 2)) == 2 || len(capitalised.FindAllString(word, 5)) == 5
	}
	return uuidPattern.MatchString(text) || slices.ContainsFunc(longWord.FindAllString(text, -1), jumbled) ||
		slices.ContainsFunc(longCode.FindAllString(text, -1), func(code string) bool { return code != strings.ToLower(code) && jumbled(code) })
}
