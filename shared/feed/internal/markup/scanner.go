// Package markup finds the tags and elements of XML that may be ill-formed.
// It copies nothing, and its work is linear in the document.
package markup

import "bytes"

// Kind is what a token is.
type Kind uint8

// The kinds of token.
const (
	Text Kind = iota
	CData
	Start
	End
	Comment // Also a processing instruction.
	Doctype
)

// Token is a tag, or a run of text.
type Token struct {
	Kind       Kind
	SelfClosed bool
	From, To   int    // Offsets in the scanner's data.
	Name       []byte // With its prefix.
	Body       []byte // A start tag's attributes, or what any other token holds.
}

// Prefix returns what precedes the name's colon.
func (t *Token) Prefix() []byte {
	return t.Name[:max(0, bytes.IndexByte(t.Name, ':'))]
}

// Local returns the name without its prefix.
func (t *Token) Local() []byte {
	return t.Name[bytes.IndexByte(t.Name, ':')+1:]
}

// Is reports whether the local name is this one, in any case.
func (t *Token) Is(local string) bool {
	return equalFold(t.Local(), []byte(local))
}

// Scanner reads tokens and elements in order.
type Scanner struct {
	// Mended is set once the scanner has had to make up for broken markup.
	Mended bool

	data       []byte
	pos        int
	unbalanced bool
	// Recovering from a fault reads ahead and comes back. The budget, shared
	// with inner scanners, keeps that from becoming quadratic.
	budget *int
}

// NewScanner scans a document or a fragment.
func NewScanner(data []byte) Scanner {
	budget := 12*len(data) + 1<<20
	return Scanner{data: data, budget: &budget}
}

// Inside scans the content of an element that s has read.
func (s *Scanner) Inside(content []byte) Scanner {
	return Scanner{data: content, budget: s.budget}
}

// GaveUp reports whether scanning stopped because the markup was too tangled.
func (s *Scanner) GaveUp() bool { return *s.budget < 0 }

// Next reads the next token into t, and returns false at the end.
func (s *Scanner) Next(t *Token) bool {
	if s.pos >= len(s.data) || s.GaveUp() {
		return false
	}
	if s.data[s.pos] == '<' {
		if s.markupAt(s.pos, t) {
			s.pos = t.To
			return true
		}
		s.Mended = true
	}
	to := s.nextBracket(s.pos + 1)
	*t = Token{Kind: Text, From: s.pos, To: to, Body: s.data[s.pos:to]}
	s.pos = to
	return true
}

// Unread makes t the next token again.
func (s *Scanner) Unread(t *Token) { s.pos = t.From }

func (s *Scanner) nextBracket(from int) int {
	if i := bytes.IndexByte(s.data[from:], '<'); i >= 0 {
		return from + i
	}
	return len(s.data)
}

// markupAt reads the markup that opens at a '<', unless that is a stray one.
func (s *Scanner) markupAt(from int, t *Token) bool {
	rest := s.data[from:]
	switch {
	case len(rest) < 3:
		return false
	case rest[1] == '/':
		return s.tagAt(from, from+2, End, t)
	case rest[1] == '?':
		return s.enclosedAt(from, "<?", ">", Comment, t)
	case rest[1] != '!':
		return s.tagAt(from, from+1, Start, t)
	case bytes.HasPrefix(rest, []byte("<![CDATA[")):
		return s.enclosedAt(from, "<![CDATA[", "]]>", CData, t)
	case bytes.HasPrefix(rest, []byte("<!--")):
		return s.enclosedAt(from, "<!--", "-->", Comment, t)
	default:
		// A DOCTYPE's inner declarations come as further tokens of this kind, and declare nothing.
		return isNameStart(rest[2]) && s.declarationAt(from, t)
	}
}

func (s *Scanner) enclosedAt(from int, opener, closer string, kind Kind, t *Token) bool {
	rest := s.data[from+len(opener):]
	end := bytes.Index(rest, []byte(closer))
	if end < 0 {
		*s.budget -= len(rest)
		return false
	}
	*t = Token{Kind: kind, From: from, To: from + len(opener) + end + len(closer), Body: rest[:end]}
	return true
}

func (s *Scanner) declarationAt(from int, t *Token) bool {
	for i := from + 2; i < len(s.data); i++ {
		switch s.data[i] {
		case '>', '[':
			*t = Token{Kind: Doctype, From: from, To: i + 1, Body: s.data[from+2 : i]}
			return true
		case '"', '\'':
			i = s.closingQuote(i)
		}
	}
	*s.budget -= len(s.data) - from
	return false
}

func (s *Scanner) tagAt(from, name int, kind Kind, t *Token) bool {
	data := s.data
	if !isNameStart(data[name]) {
		return false
	}
	nameEnd := name + 1
	for nameEnd < len(data) && !endsName[data[nameEnd]] {
		nameEnd++
	}
	i := nameEnd
	for ; i < len(data) && data[i] != '<'; i++ {
		switch data[i] {
		case '>':
			*t = Token{Kind: kind, From: from, To: i + 1, Name: data[name:nameEnd], Body: data[nameEnd:i]}
			if data[i-1] == '/' {
				t.SelfClosed, t.Body = true, data[nameEnd:i-1]
			}
			return true
		case '"', '\'':
			if data[i-1] == '=' {
				i = s.closingQuote(i)
			}
		}
	}
	*s.budget -= i - from
	return false
}

// closingQuote takes a quote that is never closed for an ordinary character.
func (s *Scanner) closingQuote(open int) int {
	length := bytes.IndexByte(s.data[open+1:], s.data[open])
	if length < 0 {
		*s.budget -= len(s.data) - open
	}
	return open + length + 1
}

var endsName = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, '/': true, '>': true, '<': true}

func isNameStart(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c >= 0x80
}

func equalFold(a, b []byte) bool {
	if len(a) != len(b) {
		return false
	}
	for i, c := range a {
		if c != b[i] && lower(c) != lower(b[i]) {
			return false
		}
	}
	return true
}

func lower(c byte) byte {
	if c >= 'A' && c <= 'Z' {
		return c | 0x20
	}
	return c
}
