// Package htmltext turns a publisher's HTML into plain text or into safe HTML.
package htmltext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/feedwire/feedwire/shared/feed/internal/markup"
)

// gap is what stands between two words. A wider one outranks a narrower one.
type gap int

const (
	noGap gap = iota
	space
	line
	paragraph
)

var gapText = [...]string{"", " ", "\n", "\n\n"}

// Plain returns the visible text, with lines broken only at block elements.
func Plain(page string) string { return visibleText(page, paragraph) }

// Words returns the visible text on one line.
func Words(page string) string { return visibleText(page, space) }

// Collapse turns each run of white space in plain text into one space.
func Collapse(text string) string {
	w := writer{widest: space, text: make([]byte, 0, len(text))}
	w.write([]byte(text), false)
	return string(w.text)
}

func visibleText(page string, widest gap) string {
	if strings.IndexByte(page, '<') < 0 && strings.IndexByte(page, '&') < 0 {
		return markup.Clean(Collapse(page))
	}
	w := writer{widest: widest, text: make([]byte, 0, len(page))}
	var hiddenBy atom.Atom
	preformatted := false
	for tokens := html.NewTokenizer(strings.NewReader(page)); ; {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return markup.Clean(string(w.text))
		case html.TextToken:
			if hiddenBy == 0 {
				w.write(tokens.Text(), preformatted)
			}
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			name, _ := tokens.TagName()
			element := atom.Lookup(name)
			switch {
			case kind == html.SelfClosingTagToken:
				tokens.NextIsNotRawText()
			case element == hiddenBy && kind == html.EndTagToken:
				hiddenBy = 0
			case hiddenBy == 0 && kind == html.StartTagToken && isHidden(element):
				hiddenBy = element
			case element == atom.Pre:
				preformatted = kind == html.StartTagToken
			}
			if element == atom.Br {
				w.breakLine()
			}
			w.pending = max(w.pending, gapAround(element))
		}
	}
}

func isHidden(element atom.Atom) bool {
	switch element {
	case atom.Script, atom.Style, atom.Template, atom.Iframe, atom.Noscript, atom.Noembed, atom.Noframes, atom.Title:
		return true
	}
	return false
}

func gapAround(element atom.Atom) gap {
	switch element {
	case atom.P, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Blockquote, atom.Pre,
		atom.Ul, atom.Ol, atom.Dl, atom.Table, atom.Figure, atom.Hr:
		return paragraph
	case atom.Div, atom.Li, atom.Dt, atom.Dd, atom.Tr, atom.Caption, atom.Figcaption, atom.Section, atom.Article,
		atom.Aside, atom.Header, atom.Footer, atom.Main, atom.Nav, atom.Address, atom.Details, atom.Summary, atom.Center:
		return line
	case atom.Td, atom.Th:
		return space
	}
	return noGap
}

// writer holds a gap back until a word follows, so text never begins or ends with one.
type writer struct {
	text            []byte
	pending, widest gap
}

func (w *writer) breakLine() { w.pending = min(max(w.pending+1, line), paragraph) }

func (w *writer) write(text []byte, keepLines bool) {
	for len(text) > 0 {
		size := 0
		for size < len(text) && text[size]-'!' < utf8.RuneSelf-'!' {
			size++
		}
		r := rune(text[0])
		if size == 0 {
			r, size = utf8.DecodeRune(text)
		}
		switch {
		case r == '\n' && keepLines:
			w.breakLine()
		case unicode.IsSpace(r):
			w.pending = max(w.pending, space)
		default:
			if w.pending != noGap && len(w.text) > 0 {
				w.text = append(w.text, gapText[min(w.pending, w.widest)]...)
			}
			w.text, w.pending = append(w.text, text[:size]...), noGap
		}
		text = text[size:]
	}
}
