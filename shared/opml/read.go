// Package opml reads and writes lists of subscriptions: OPML, or a URL on each line.
package opml

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// MaxSize is the most bytes that a list may have, which is room for a million feeds.
const MaxSize = 256 << 20

// Subscription is one entry of a list.
type Subscription struct {
	URL    string
	Title  string // Only written, since a feed states its own.
	Folder string // Nested folders are joined by slashes.

	Line    int
	Problem string // Why the entry cannot be used. It never quotes the URL, which may hold a secret.
}

// An encoding that leaves its own declaration unreadable has a byte order mark, whatever the declaration says.
var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding=["'](?:(?i:utf)|([\w-]+))`)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read returns a list's entries in order, the unusable ones included. It fails only if this is no list at all.
func Read(in io.Reader) ([]Subscription, error) {
	data, err := io.ReadAll(io.LimitReader(in, MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxSize {
		return nil, fmt.Errorf("the list is larger than the limit of %d MiB; import it in parts", MaxSize>>20)
	}
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	switch text = lineEnds.Replace(strings.TrimPrefix(text, "\ufeff")); {
	case strings.TrimSpace(text) == "":
		return nil, errors.New("the list is empty")
	case strings.Contains(text[:min(len(text), 1024)], "\x00"):
		return nil, errors.New("this is not text; unpack it if it is an archive, or save it as UTF-8")
	case strings.HasPrefix(strings.TrimSpace(text), "<"):
		return readOutlines(text)
	}
	return readLines(text), nil
}

func decode(data []byte) (string, error) {
	var label string
	if declared := declaredEncoding.FindSubmatch(data); declared != nil {
		label = string(declared[1])
	}
	decoded, err := charset.NewReader(bytes.NewReader(data), "text/plain; charset="+cmp.Or(label, "utf-8"))
	if errors.Is(err, io.EOF) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	text, err := io.ReadAll(decoded)
	return string(text), err
}

var bareHost = regexp.MustCompile(`^[\w-]+(\.[\w-]+)+(:\d+)?([/?]|$)`)

// subscribe makes an entry of an address as readers and address bars write it.
func subscribe(line int, address, folder string) Subscription {
	address = strings.TrimSpace(address)
	switch scheme, rest, _ := strings.Cut(address, ":"); {
	case bareHost.MatchString(address):
		address = "https://" + address
	case strings.EqualFold(scheme, "feed") && strings.HasPrefix(rest, "//"):
		address = "https:" + rest
	case strings.EqualFold(scheme, "feed"):
		address = rest
	}
	s := Subscription{Line: line, URL: address, Folder: folder}
	if strings.ContainsRune(address+folder, utf8.RuneError) {
		s.Problem = "the text is not UTF-8; save the file as UTF-8"
	}
	return s
}

// readLines passes over comments and over what follows a URL, such as Newsboat's tags.
func readLines(text string) (all []Subscription) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		s := subscribe(number, strings.TrimRight(words[0], ",;"), "")
		if uncommented, _, _ := strings.Cut(line, " #"); secondURL.MatchString(uncommented) {
			s.Problem = "a URL must be first on its line, and alone"
		}
		all = append(all, s)
	}
	return all
}

var secondURL = regexp.MustCompile(`\S[\s,;]+https?://`)
