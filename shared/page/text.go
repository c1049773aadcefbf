package page

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	maxLabel = 1000

	// A word is a token if it is this long, and goes between letters and digits this often.
	tokenLength, tokenTurns = 16, 5
)

// lines collects text with single spaces, and no empty lines.
type lines struct {
	strings.Builder
	gap byte // Written before the next word.
}

func (l *lines) add(text string) {
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			l.endWord()
		case unicode.IsControl(r), r == '\u00ad', r == '\u200b', r == '\ufeff':
		default:
			if l.gap != 0 && l.Len() > 0 {
				l.WriteByte(l.gap)
			}
			l.gap = 0
			l.WriteRune(r)
		}
	}
}

func (l *lines) endWord() {
	if l.gap == 0 {
		l.gap = ' '
	}
}

func (l *lines) endLine() { l.gap = '\n' }

func (l *lines) addPreformatted(text string) {
	for line := range strings.Lines(text) {
		if l.add(line); strings.HasSuffix(line, "\n") {
			l.endLine()
		}
	}
}

func (l *lines) addNode(node *html.Node, preformatted bool) {
	switch {
	case node.Type == html.TextNode && preformatted:
		l.addPreformatted(node.Data)
	case node.Type == html.TextNode:
		l.add(node.Data)
	default:
		l.border(node)
		for child := range node.ChildNodes() {
			l.addNode(child, preformatted || node.DataAtom == atom.Pre)
		}
		l.border(node)
	}
}

func (l *lines) border(node *html.Node) {
	switch node.DataAtom {
	case atom.Td, atom.Th, atom.Button:
		l.endWord()
	case atom.P, atom.Div, atom.Br, atom.Hr, atom.Li, atom.Dt, atom.Dd, atom.Tr, atom.Pre, atom.Blockquote, atom.Address,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Ul, atom.Ol, atom.Dl, atom.Table, atom.Caption,
		atom.Article, atom.Section, atom.Header, atom.Footer, atom.Aside, atom.Nav, atom.Main,
		atom.Figure, atom.Figcaption, atom.Details, atom.Summary, atom.Form, atom.Fieldset, atom.Option:
		l.endLine()
	}
}

// label makes one short line of a text.
func label(text string) string {
	var line lines
	line.add(text)
	return cut(line.String(), maxLabel)
}

func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "")
}

// hashOf leaves out tokens, and white space, which markup moves. It is never zero.
func hashOf(text string) uint64 {
	kept := make([]byte, 0, len(text))
	for word := range strings.FieldsSeq(text) {
		if !isToken(word) {
			kept = append(kept, word...)
		}
	}
	return xxh3.Hash(kept) | 1
}

// isToken recognises request ids, nonces and the like, but not the names of files or versions.
func isToken(word string) bool {
	if word = strings.TrimRight(word, ".,;)"); len(word) < tokenLength {
		return false
	}
	turns, wasDigit := 0, false
	for _, r := range word {
		if r == '.' || r >= utf8.RuneSelf {
			return false
		}
		if isDigit := unicode.IsDigit(r); isDigit != wasDigit && (isDigit || unicode.IsLetter(r)) {
			turns, wasDigit = turns+1, isDigit
		}
	}
	return turns >= tokenTurns
}
