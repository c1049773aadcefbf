package markup

import (
	"bytes"
	"iter"
)

// Element is a start tag with what it holds. To is past its end tag.
type Element struct {
	Token
	Content []byte
	// Unclosed elements hold only the text that follows their tag.
	Unclosed bool
}

// Element reads on to the end of the element whose start tag Next just gave.
// Only tags of the same name count, so faults inside it cannot move its end.
func (s *Scanner) Element(start *Token) Element {
	element := Element{Token: *start}
	if start.SelfClosed {
		return element
	}
	var end Token
	if !s.findEnd(start, &end) {
		s.Mended, element.Unclosed = true, true
		end.From = s.nextBracket(start.To)
		end.To = end.From
	}
	element.Content, element.To = s.data[start.To:end.From], end.To
	s.pos = end.To
	return element
}

func (s *Scanner) findEnd(start, t *Token) bool {
	data, name, depth := s.data, start.Name, 1
	initial := name[0] | 0x20
	i := start.To
	for {
		if i = s.nextBracket(i); i+2 >= len(data) {
			break
		}
		nameAt := i + 1
		if data[nameAt] == '/' {
			nameAt++
		}
		if data[i+1] != '!' && (data[nameAt]|0x20 != initial || !hasName(data[nameAt:], name)) {
			i++
			continue
		}
		if !s.markupAt(i, t) {
			s.Mended = true
			if s.GaveUp() {
				return false
			}
			i++
			continue
		}
		i = t.To
		if t.Kind == End {
			depth--
		} else if t.Kind == Start && !t.SelfClosed {
			depth++
		}
		// Once tags have failed to balance, a second start tag is a sibling.
		if depth == 0 || depth > 1 && s.unbalanced {
			break
		}
	}
	*s.budget -= i - start.To
	s.unbalanced = s.unbalanced || depth > 1
	return depth == 0
}

func hasName(data, name []byte) bool {
	return len(data) > len(name) && endsName[data[len(name)]] && equalFold(data[:len(name)], name)
}

// Attributes yields a start tag's attribute names and undecoded values.
func (t *Token) Attributes() iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		for rest := t.Body; ; {
			name, after, found := bytes.Cut(rest, []byte("="))
			after = bytes.TrimLeft(after, spaces)
			if !found || len(after) == 0 {
				return
			}
			name = bytes.TrimRight(name, spaces)
			name = name[bytes.LastIndexAny(name, spaces)+1:]
			var value []byte
			if after[0] == '"' || after[0] == '\'' {
				value, rest, _ = bytes.Cut(after[1:], after[:1])
			} else {
				value, rest, _ = bytes.Cut(after, []byte(" "))
			}
			if !yield(name, value) {
				return
			}
		}
	}
}

// Attribute returns the undecoded value of an attribute, named in any case.
func (t *Token) Attribute(name string) []byte {
	for key, value := range t.Attributes() {
		if equalFold(key, []byte(name)) {
			return value
		}
	}
	return nil
}

const spaces = " \t\r\n"
